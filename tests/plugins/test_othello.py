import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cgframe import Limits, Source, load_game, load_solver, read_cases, solve

SMALL = "--set", "rows=4", "--set", "cols=4"
WAYS = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]


def flipped(rows, cols, marks, square):
    """By walking the board, where 1 marks the mover's discs and 2 the opponent's."""
    found = []
    for down, right in WAYS * (not marks[square]):
        (row, col), run = divmod(square, cols), []
        while 0 <= (row := row + down) < rows and 0 <= (col := col + right) < cols:
            if (mark := marks[row * cols + col]) != 2:
                found += run * (mark == 1)
                break
            run.append(row * cols + col)
    return found


@given(st.integers(2, 12), st.integers(2, 12), st.randoms(use_true_random=True))
def test_bitboards_flip_what_a_walk_does(rows, cols, random):
    game = load_game("othello", rows=rows, cols=cols)
    marks = random.choices((0, 1, 2), (1, 1, 6), k=rows * cols)
    mine, theirs = (sum((m == mark) << at for at, m in enumerate(marks)) for mark in (1, 2))
    flips = {s: sum(1 << at for at in flipped(rows, cols, marks, s)) for s in range(rows * cols)}
    moves = [move for move in game.legal_moves((mine, theirs)) if move >= 0]
    assert moves == [square for square, bits in flips.items() if bits]
    for move in moves:
        after = theirs - flips[move], mine + flips[move] + (1 << move)
        assert game.play((mine, theirs), move).state == after


@pytest.mark.parametrize(
    ("rows", "cols", "value"), [pytest.param(4, 4, -10, marks=pytest.mark.slow), (3, 4, 12)]
)
def test_the_hints_hold_across_a_whole_game(rows, cols, value):
    game = load_game("othello", rows=rows, cols=cols)
    memo = load_solver("memo")(game, Limits())
    assert memo.solve(game.initial_state()).value == solve(game, solver="compiled").value == value
    for state in filter(game.legal_moves, list(memo.table)[::5]):
        low, high = game.value_bounds(state)
        assert low <= memo.table[state] <= high
        assert sorted(game.candidate_moves(state)) == game.legal_moves(state)


def test_a_full_board_compiles():
    (case,) = read_cases("othello", Source("f5"))
    while (case.state[0] | case.state[1]).bit_count() < 55:
        case = case.after(case.game.candidate_moves(case.state)[0])
    plain, compiled = (solve(case.game, case.state, solver=s) for s in ("memo", "compiled"))
    assert plain.value == compiled.value


def test_the_answer_is_the_movers_even_if_they_must_pass(cli):
    ran = cli("solve", "othello", *SMALL, "--json", stdin="XO-- OO-- ---- ---X O; a remark")
    assert [json.loads(ran.out)[key] for key in ("value", "margin", "best_move")] == [
        -16,
        -16,
        "pass",
    ]


@pytest.mark.parametrize("passing", ["", "pass", "PA", "--"])
def test_a_pass_may_be_left_out(passing):
    (case,) = read_cases("othello", Source(f"D3 c3b3 b2f5a3a1c1 {passing} e3"))
    assert [case.game.format_move(None, move) for move in case.moves[-3:]] == ["c1", "pass", "e3"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("b1a2", "move 2: a2 flips no disc. The legal moves are: a1 c1 a3"),
        ("b1b2", "move 2: b2 is taken"),
        ("b1e1", "move 2: 'e1' is not a square from a1 to d4"),
        ("b1 pass", "move 2: a player who has a move cannot pass"),
        ("-" * 16, "followed by who is to move"),
        ("-" * 17, "the mover must be X or O"),
        ("-" * 64 + " X", "take 17 marks, but there are 65"),
        ("--Q-", "mark 3 is 'q'"),
        ("; 4", "but there are 0"),
    ],
)
def test_bad_lines(cli, line, message):
    ran = cli("solve", "othello", *SMALL, stdin=f"b1\n{line}\n")
    assert (ran.status, ran.out) == (2, "") and "line 2: " in ran.err and message in ran.err


def test_the_text_board_says_who_has_which_discs():
    (case,) = read_cases("othello", Source("XO- --O O"), rows=2, cols=3)
    board = "  a b c\n1 X O -\n2 - - O\n\nA is O, with 2; B is X, with 1."
    assert case.game.draw_text(case) == case.game.draw_text(case.after(-1)) == board
