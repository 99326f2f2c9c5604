"""Connect Four positions as other programs and people write them."""

import json
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cgframe import Case, InputError, Source, read_cases
from cgframe_connect_four import ConnectFour


def read(text, **options):
    return read_cases("connect-four", Source(text), **options)


def positions(cases):
    return [(case.state, case.first_to_move) for case in cases]


def random_case(random, game):
    case = Case.opening(game)
    for _ in range(random.randint(3, game.grid.size - 1)):
        if moves := game.legal_moves(case.state):
            case = case.after(random.choice(moves))
    return case


def rows(case, marks=".XO"):
    """The rows from the top, by dropping each stone."""
    columns = [[] for _ in range(case.game.cols)]
    for number, col in enumerate(case.moves):
        columns[col].append(marks[1 + number % 2])
    heights = reversed(range(case.game.rows))
    return [[col[row] if row < len(col) else marks[0] for col in columns] for row in heights]


def cells(case, marks=(0, 1, 2)):
    return [cell for row in rows(case, marks) for cell in row]


def drawn(marks, gap="", left="", right="", above="", below=""):
    def write(case):
        lines = (
            (left + gap.join(row) + right).replace("@", str(case.game.rows - down))
            for down, row in enumerate(rows(case, marks))
        )
        return above + "\n".join(lines) + below

    return write


def named(write, first, second, form):
    return lambda case: form.format(write(case), first if case.first_to_move else second)


def squares(case):
    return [
        f"{'abcdefghijkl'[col]}{case.moves[: at + 1].count(col)}"
        for at, col in enumerate(case.moves)
    ]


def numbered(names, gap):
    return gap.join(
        f"{at // 2 + 1}. {' '.join(names[at : at + 2])}" for at in range(0, len(names), 2)
    )


def uci(case):
    return ",".join(cell for col in zip(*rows(case, "bxo")[::-1], strict=True) for cell in col)


def observation(case):
    return {"step": len(case.moves), "board": cells(case), "mark": 1 + len(case.moves) % 2}


RULE = "+---" * 7 + "+\n"
BOARDS = {
    "joined": drawn(".xo"),
    "dashes": drawn("-XO"),
    "spaced": drawn("_XO", " ", below="\n0 1 2 3 4 5 6"),
    "ours": lambda case: case.game.draw_text(case),
    "digits": drawn("012"),
    "spaced digits": drawn("012", " ", above="1 2 3 4 5 6 7\n"),
    "bars": drawn(" XO", "|", "|", "|", below="\n---------------\n 1 2 3 4 5 6 7"),
    "inner bars": drawn(" XO", " | "),
    "outer bars": drawn(" XO", "", "|", "|", " 1234567\n+-------+\n", "\n+-------+"),
    "leading bars": drawn(" XO", "|", "|"),
    "ruled": drawn(" XO", " | ", "| ", " |\n" + RULE, RULE),
    "underlined": drawn(".XO", below="\n-------\n1234567"),
    "boxes": drawn(" XO", "║", "║", "║", below="\n╚═╩═╩═╩═╩═╩═╩═╝"),
    "brackets": drawn(" XO", "][", "[", "]"),
    "labels": drawn(".XO", " ", "@ ", below="\n  a b c d e f g"),
    "labels twice": drawn(".XO", " ", "@ | ", " | @", "    A B C D E F G\n"),
    "labelled digits": drawn("012", " ", "@: "),
    "markdown": drawn(" XO", " | ", "| ", " |", "|1|2|3|4|5|6|7|\n" + "|---" * 7 + "|\n"),
    "csv": drawn(["", "X", "O"], ","),
    "csv with empty lines": drawn("012", ",", below="\n,,,,,,"),
    "numpy": drawn(["0.", "1.", "2."], " ", " [", "]", "[", "]"),
    "signs": drawn([" 0", " 1", "-1"], " ", " [", "]", "[", "]"),
    "strings": drawn(["' '", "'X'", "'O'"], ", ", "[", "],", "[\n", "\n]"),
    "colours": named(drawn(".RY", " "), "Red", "Yellow", "{}\n{} to move"),
    "mover above": named(drawn("⚪🔴🟡"), "🔴", "🟡", "\nNext: {1}\n{0}"),
    "second starts": named(drawn(".OX"), "O", "X", "{}\n{} to move"),
    "cells": lambda case: str(cells(case)),
    "joined cells": lambda case: "".join(cells(case, ".XO")),
    "cells and a result": lambda case: ",".join(cells(case, ["0", "1", "-1"])) + ",-1",
    "cell a line": lambda case: json.dumps(cells(case), indent=1),
    "nested": lambda case: str(rows(case, (0, 1, 2))),
    "slashes": lambda case: "/".join(map("".join, rows(case))),
    "kaggle": lambda case: json.dumps(observation(case)),
    "kaggle indented": lambda case: json.dumps([{"observation": observation(case)}], indent=2),
    "kaggle printed": lambda case: str(observation(case) | {"done": False}),
    "json rows": lambda case: json.dumps({"board": rows(case, (None, "X", "O"))}),
    "uci": uci,
    "uci with a class": lambda case: uci(case) + ",loss",
}
GAMES = {
    "squares": lambda case: " ".join(squares(case)),
    "joined squares": lambda case: "".join(squares(case)).upper(),
    "numbered squares": lambda case: numbered(squares(case), " ") + "! 1-0",
    "squares on lines": lambda case: numbered(squares(case), "\n"),
    "address": lambda case: (
        "https://connect4.gamesolver.org/en/?a=b&pos=" + "".join(str(col + 1) for col in case.moves)
    ),
    "solver's reply": lambda case: json.dumps({"pos": "".join(str(c + 1) for c in case.moves)}),
}


@pytest.mark.parametrize("form", [*BOARDS, *GAMES])
@settings(max_examples=8)
@given(random=st.randoms(use_true_random=True), gap=st.sampled_from(["\n", "\n\n"]))
def test_random_games_read_back(form, random, gap):
    cases = [random_case(random, ConnectFour()) for _ in range(3)]
    found = read(gap.join(map((BOARDS | GAMES)[form], cases)))
    assert found == cases if form in GAMES else positions(found) == positions(cases)


@settings(max_examples=15)
@given(st.integers(3, 13), st.integers(4, 12), st.randoms(use_true_random=True))
def test_any_size_and_a_mix_of_forms(height, width, random):
    case = random_case(random, ConnectFour(height, width))
    forms = random.sample(["joined", "ours", "cells", "kaggle", "uci", "squares"], 6)
    text = "\n".join((BOARDS | GAMES)[form](case) for form in forms)
    assert positions(read(text, rows=height, cols=width)) == positions([case] * 6)


@settings(max_examples=40)
@given(st.randoms(use_true_random=True), st.sampled_from([0, 1]))
def test_a_list_is_read_rightly_or_refused(random, first):
    case = random_case(random, ConnectFour())
    numbers = [col + first for col in case.moves]
    assert read(str(numbers), first_column=first)[0].moves == case.moves
    if {0, 7} & set(numbers):
        (found,) = read(str(numbers))
        assert (found.moves, found.game.first_column) == (case.moves, first)
    else:
        with pytest.raises(InputError, match=r"from 0 or from 1.*first_column=0"):
            read(str(numbers))


@pytest.mark.parametrize(
    ("text", "options", "moves"),
    [
        ("33\n40", {}, [(3, 3), (4, 0)]),
        ("[3, 3]\n77", {}, [(2, 2), (6, 6)]),
        ("4453 0\n4,4,5 0\n4 4 +0", {}, [(3, 3, 4, 2), (3, 3, 4), (3, 3)]),
        ("[4] 0\n[4, 0]", {}, [(4,), (4, 0)]),
        ("4,4,0", {"first_column": 0}, [(4, 4, 0)]),
        ("4,4,0", {"first_column": 1}, [(3, 3)]),
        ("40\nconnect4.gamesolver.org/?pos=41\nd1", {}, [(4, 0), (3, 0), (3,)]),
        ("1212121\n1234567", {}, [(0, 1, 0, 1, 0, 1, 0), (0, 1, 2, 3, 4, 5, 6)]),
        ("Moves: 44\n,,,,,,\n[]", {}, [(3, 3), ()]),
        ("a1\na1 b1", {"cols": 11}, [(9, 0), (0, 1)]),
    ],
)
def test_how_the_columns_count(text, options, moves):
    assert [case.moves for case in read(text, **options)] == moves


def test_first_column_applies_in_and_out(cli):
    small = "connect-four", "--set", "rows=2", "--set", "cols=4"
    text = cli("analyze", *small, stdin="0033").out
    assert "\n  0 1 2 3\n" in text and "  1  2\n" in text
    assert "move 3 is in column 0, which is full" in cli("solve", *small, stdin="000").err
    (case,) = read("30", first_column=0)
    assert ">0<" in case.game.draw_picture(case).svg()
    assert [case.game.parse_move(case.state, text) for text in ("0", "D2", " g1")] == [0, 3, 6]
    for text in "7", "d1", "":
        with pytest.raises(InputError, match="are: 0 1 2 3 4 5 6, or as squares a2 b1 c1 d2"):
            case.game.parse_move(case.state, text)


def board(*bottom):
    return "\n".join(["......."] * (6 - len(bottom)) + [row.ljust(7, ".") for row in bottom])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (board("..x", "xo"), "the stone on c2 has an empty cell below it$"),
        (board("xo")[::-1], "upside down"),
        (board("xxxo"), "X has 3 stones and O has 1"),
        (board("oxo"), "If O moved first, write 'X to move'"),
        (board("xox") + "\nX to move", "not X's turn"),
        (board("xo") + "\nRed to move", "must be X or O"),
        (board("ry"), "Write 'R to move' or 'Y to move'"),
        (board("ooo", "xxxx..o"), "after the game was won"),
        (board("xoo", "oxoo", "xxxx"), "after the game was won"),
        (board("x", "o"), "in turns. If O moved first"),
        (board("ooo.ooo", "xxx.xxx", "xxx.xxx", "xxx.xxx", "ooo.ooo", "ooo.ooo"), "in turns"),
        (board("xo", "r"), "mark for each player"),
        (board("xo")[8:], "5 rows of 7 cells, and not 6"),
        ("......\n" * 5 + "xo....", "6 cells of a board"),
        ("00000\n00100\n01200", "5 cells of a board, or moves"),
        (str([0] * 40 + [1]), "41 cells of a board"),
        ("b," * 41 + "win", "41 cells of a board"),
        ("0 0 0 0 0 0 0 0\n" * 6, "must have 7 cells"),
        ("1212121\n1212121\n2121212\n2121212\n1212121\n2121212", "full board, or the moves"),
        (json.dumps({"board": [0] * 42, "mark": 2}), "1 is to move"),
        (json.dumps({"board": [0] * 42, "inarow": 5}), '"inarow" must be 4'),
        (json.dumps({"board": [[0] * 6] * 7}), "in 6 rows of 7"),
        ('{"steps": []}', "Kaggle episode"),
        ('{"board": [0,', "looks like JSON"),
        ('{"a":' * 10_000, "looks like JSON"),
        ("1\n" + board("xo"), "belong to a board.* or be a game of one move"),
        ("d1 d3", "would land on d2"),
        ("d1 h1", "squares are a1 to g6"),
        ("4,4,5,3,0", "a move, .* or a score"),
        ("[[3, 3], [4, 0]]", "several lists"),
        ("https://connect4.gamesolver.org/?pos=40", "columns from 1 to 7"),
        ("https://example.org/games/12", "an address with no pos="),
        ('[Event "Club"]', "PGN"),
        ("d d c", "columns named by letters"),
        ("My best games", "a title or a header.* Start a remark with #"),
        ("x" * (2 << 20), "over the limit"),
    ],
    ids=lambda value: ascii(value[-16:]),
)
def test_refusals(text, message):
    with pytest.raises(InputError, match=f"^input, line 3: .*{message}") as refusal:
        read(f"# a remark\n\n{text}")
    assert str(refusal.value).count("input, line") == 1


@pytest.mark.slow
def test_a_board_is_read_if_and_only_if_a_game_reaches_it():
    game, reached = ConnectFour(2, 4), set()
    waiting = [Case.opening(game)]
    while waiting:
        if (text := drawn(".xo")(case := waiting.pop())) not in reached:
            reached.add(text)
            waiting += map(case.after, game.legal_moves(case.state))
    for columns in product(["..", ".x", ".o", "xx", "xo", "ox", "oo"], repeat=4):
        text = "\n".join(map("".join, zip(*columns, strict=True)))
        try:
            assert read(text, rows=2, cols=4) and text in reached
        except InputError:
            assert text not in reached


def test_a_variant_with_its_own_moves_takes_no_board():
    class NoMiddle(ConnectFour):
        def legal_moves(self, state):
            return [col for col in super().legal_moves(state) if col != 3]

    with pytest.raises(InputError, match="rules of its own"):
        read_cases(NoMiddle, Source(board("xo")))
