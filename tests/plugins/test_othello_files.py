"""Othello positions and games as other programs and people write them."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cgframe import Case, InputError, Source, read_cases
from cgframe_othello import Othello

GAME = Othello()
OPENING = "-" * 27 + "OX------XO" + "-" * 27
BLACK_WINS = "e6f4e3f6g5d6e7f5c5"  # with white to move


def read(text, **options):
    return read_cases("othello", Source(text), **options)


def played(case, random, count):
    while count and (moves := case.game.legal_moves(case.state)):
        case, count = case.after(random.choice(moves)), count - 1
    while case.moves[-1] < 0:  # a record may leave out a pass at its end
        case = case.after(random.choice(case.game.legal_moves(case.state)))
    return case


def rows(case, marks="-XO"):
    black, white = case.state if case.first_to_move else case.state[::-1]
    kinds = [(black >> at & 1) + 2 * (white >> at & 1) for at in range(case.game.board.size)]
    width = case.game.cols
    return [[marks[kind] for kind in kinds[at : at + width]] for at in range(0, len(kinds), width)]


def drawn(marks, movers, form, row_form="{}", gap="", between="\n"):
    def write(case):
        lines = [row_form.format(gap.join(row), n) for n, row in enumerate(rows(case, marks), 1)]
        return form.format(between.join(lines), movers[not case.first_to_move])

    return write


def with_notes(case):
    lines = drawn("-*O", "XO", "{}", "{1} {0} {1}", " ")(case).split("\n")
    lines[1] += f" {'*' if case.first_to_move else 'O'} to move"
    lines[3] += " *: discs =  2    moves =  4"
    return "\n".join([HEADING, *lines, HEADING])


def fen(case):
    text = "/".join(map("".join, rows(case, "-pP")[::-1]))
    text = re.sub("-+", lambda empties: str(len(empties[0])), text)
    return f"{text} {'b' if case.first_to_move else 'w'} - - 0 1"


def names(moves, passing):
    return [GAME.format_move(None, move).replace("pass", passing) for move in moves]


def pgn(moves, passing="", tags='[Event "Game #1; a [test]"]\n[Black "X"]\n\n', note="", end=""):
    words = [*filter(None, names(moves, passing))]
    pairs = (" ".join(words[at : at + 2]).upper() for at in range(0, len(words), 2))
    return tags + "\n".join(f"{n}. {pair}{note}" for n, pair in enumerate(pairs, 1)) + end


def ggf(start, moves, passing):
    colours = "BW" if start.first_to_move else "WB"
    board = drawn("-*O", "*O", "{} {}", between=" ")(start)
    text = (f"{colours[at % 2]}[{name}/-1.50/0.2]" for at, name in enumerate(names(moves, passing)))
    return f"1 (;GM[Othello]PB[no. #1]TY[8r]RE[+2.0]\nBO[8 {board}]{''.join(text)};)"


HEADING, RULE, WORDS = "  A B C D E F G H", "  " + "+---" * 8 + "+", ("Black", "White")
ONE_LINE = drawn("-XO", "XO", "{} {}", between="")
BOARDS = {
    "letters": drawn(".bw", "bw", "{} {}", between=""),
    "words": drawn("-XO", WORDS, "{} {} to move % a remark", between=""),
    "mover below": drawn("-XO", WORDS, "{}\n{}", between=""),
    "slashes": drawn("-*O", "*O", "{} {}; a1", between="/"),
    "spreadsheet": drawn("-XO", "XO", ";{};{}; best", gap=";", between=";"),
    "server": drawn("-*O", "*O", "BO[8 {} {}]", between=" "),
    "fen": fen,
    "rows": drawn(".xo", "xo", "; a remark\n{}\n{}"),
    "mover on the last row": drawn("-XO", "XO", "{} {}"),
    "mover above": drawn("-xo", ("Black (x)", "White (o)"), f"{{1}} to play:\n{HEADING}\n{{0}}"),
    "labels": drawn(".BW", WORDS, f"{HEADING}\n{{}}\n{HEADING}\n\n{{}}'s turn", "{1} {0}", " "),
    "ruled": drawn(" XO", "XO", f"{RULE}\n{{}}\nNext: {{}}", f"{{1}} | {{0}} |\n{RULE}", " | "),
    "bars": drawn(" ●○", "●○", "{}\n{} to move", "|{}|", "|"),
    "rows from 8": lambda case: "\n".join(
        drawn("-XO", "XO", "{1}\n{0}", "{1} {0}")(case).split("\n")[::-1]
    ),
    "notes beside": with_notes,
}
RECORDS = {
    "pgn": pgn,
    "pgn with passes": lambda moves: pgn(moves, "--", end=" 33-31\n"),
    "pgn with notes": lambda moves: pgn(
        moves, "pa", note="!? $1 {#2: a1\n(} (1. d3 (c4)) ; h8", end="\n*"
    ),
    "pgn with no tags": lambda moves: pgn(moves, tags="", end=" *"),
    "ggf": lambda moves: ggf(Case.opening(GAME), moves, "PA"),
    "line": lambda moves: "".join(names(moves, "")) + " 30-34 % a1",
    "opening and moves": lambda moves: f"{OPENING} X {''.join(names(moves, 'ps'))}",
}
RANDOM = st.randoms(use_true_random=True)


def position(case):
    return case.state, case.label or ("X" if case.first_to_move else "O")


@pytest.mark.parametrize("form", BOARDS)
@settings(max_examples=6)
@given(random=RANDOM, gap=st.sampled_from(["\n", "\n\n"]))
def test_random_boards_read_back(form, random, gap):
    cases = [played(Case.opening(GAME), random, random.randint(1, 60)) for _ in range(3)]
    found = read(gap.join(map(BOARDS[form], cases)))
    assert [*map(position, found)] == [*map(position, cases)]


@pytest.mark.parametrize("form", RECORDS)
@settings(max_examples=5)
@given(random=RANDOM)
def test_random_games_read_back(form, random):
    cases = [played(Case.opening(GAME), random, count) for count in (70, 1, random.randint(1, 60))]
    assert read("\n".join(RECORDS[form](case.moves) for case in cases)) == cases


@settings(max_examples=20)
@given(RANDOM)
def test_moves_go_on_from_a_board(random):
    start = played(Case.opening(GAME), random, random.randint(1, 45))
    end = played(start, random, random.randint(1, 9))
    moves = end.moves[len(start.moves) :]
    for text in (
        f"{ONE_LINE(start)} {''.join(names(moves, '')).upper()}; a1:+2",
        f"{BOARDS['words'](start).partition(' to')[0]} {' '.join(names(moves, 'pass'))}",
        ggf(start, moves, "pass"),
        pgn(moves, tags=f'[FEN "{fen(start)}"]\n'),
    ):
        assert [*map(position, read(text))] == [position(end)]


@settings(max_examples=20)
@given(st.integers(3, 12), st.integers(3, 12), RANDOM)
def test_a_diagram_of_any_size(height, width, random):
    case = played(Case.opening(Othello(height, width)), random, 9)
    text = case.game.draw_text(case).partition("A is")[0] + WORDS[not case.first_to_move]
    assert position(*read(text, rows=height, cols=width)) == position(case)


def test_a_finished_game_gets_blacks_margin_and_a_board_its_movers(cli):
    before, end = read(f"{BLACK_WINS[:-4]}\n{BLACK_WINS}")
    lines = BLACK_WINS, f"{BLACK_WINS} pass pass", f"{ONE_LINE(before)} f5c5", ONE_LINE(end)
    assert cli("solve", "othello", stdin="\n".join(lines)) == (0, "64\n64\n64\n-64\n", "")


def test_names_in_a_record_need_not_be_utf_8(cli):
    text = f'[Black "Ren\xe9"]\n{BLACK_WINS}'
    assert cli("solve", "othello", stdin=text.encode("latin-1")).out == "64\n"


EIGHT_ROWS = "\n".join(re.findall("." * 8, OPENING))


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        (f"{EIGHT_ROWS}\nf5", 8, "followed by who is to move"),
        (f"{EIGHT_ROWS[9:]}\nX", 8, "starts on line 1 needs 8 rows .* only 7"),
        (f"{EIGHT_ROWS}\n--------\nX", 9, "has 8 rows"),
        (f"White\n{OPENING} X", 1, "both players"),
        (f"*{OPENING[1:]} X", 1, "Both could be black discs, or one could mark empty"),
        (f"{OPENING}- X", 1, "there are 66"),
        (f"{OPENING} X f5 f5", 1, "move 2: f5 is taken"),
        (f"X {OPENING[:-1]}O", 1, "could be the mover, or the square a1"),
        (f"{OPENING}\nBlack 33-31", 1, "followed by who is to move"),
        ("% one\n; two", 2, "only remarks"),
        ("0 0 0 1 2 0 0 0", 1, "a board of numbers"),
        ("56 64 33", 1, "moves written as numbers"),
        ('{"board": []}', 1, "looks like JSON"),
        ("Friday's games\nf5", 1, "a title or a header"),
        ('[Event "?"]\n1. f5 d6\n2. a1', 3, "move 3: a1 flips no disc"),
        ('[Event "?"]\n1. f5 {d6\n', 2, "no closing }"),
        ('[Event "?"]\n1. f5 (d6\n[Event "?"]', 3, r"no closing \)"),
        ('[Event "?"]\n1. Nf3', 2, "'Nf3' is no tag, move or result"),
        ('[Variant "Antiflipello"]', 1, "standard Othello"),
        ('[Event "?"]\n' + "f5 " * 999, 2, "over the limit"),
        ("1. f5; d6\n2. c3", 1, "could start a remark"),
        ("(;GM[Othello]TY[8a]B[f5];)", 1, "anti game"),
        ("(;GM[Othello]\nW[f5];)", 2, "not white's turn"),
        ("(;GM[Othello]\nB[f5]", 1, r"no closing ;\)"),
        (f"(;GM[Othello]BO[10 {'-' * 100} *];)", 1, "size is 10.* set rows and cols"),
        ("(;GM[2]FF[4];B[fe])", 1, "SGF"),
    ],
    ids=lambda value: ascii(str(value)[-16:]),
)
def test_refusals(text, line, message):
    with pytest.raises(InputError, match=f"^input, line {line}: .*{message}"):
        read(text)
