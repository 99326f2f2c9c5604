"""Our rules beside OpenSpiel's, on seeded random games. It needs the `openspiel` extra."""

import random
import re

import pytest

from cgframe import Case, load_game

pyspiel = pytest.importorskip("pyspiel")


def side_by_side(game, theirs, action_of, seed):
    """Both games after each move; their turn and legal moves must match until the end."""
    case, state, chooser = Case.opening(game), theirs.new_initial_state(), random.Random(seed)
    while moves := game.legal_moves(case.state):
        assert state.current_player() == (0 if case.first_to_move else 1)
        assert sorted(action_of(case, move) for move in moves) == state.legal_actions()
        move = chooser.choice(moves)
        state, case = state.child(action_of(case, move)), case.after(move)
        yield case, state
    assert state.is_terminal()


@pytest.mark.parametrize(("rows", "cols"), [(1, 1), (2, 3), (3, 2), (4, 4)])
def test_dots_and_boxes(rows, cols):
    game = load_game("dots-and-boxes", rows=rows, cols=cols)
    theirs = pyspiel.load_game(
        f"dots_and_boxes(num_rows={rows},num_cols={cols},utility_margin=true)"
    )

    def action_of(_, move):
        (x, y), (_, other_y) = (game.board.dots[dot] for dot in game.board.lines[move])
        return y * cols + x if y == other_y else (rows + 1) * cols + y * (cols + 1) + x

    for seed in range(100):
        *_, (case, state) = side_by_side(game, theirs, action_of, seed)
        assert case.lead == state.returns()[0]


def test_kalah():
    game, theirs = load_game("kalah"), pyspiel.load_game("mancala")
    for seed in range(500):
        for case, state in side_by_side(
            game, theirs, lambda c, m: m + (1 if c.first_to_move else 8), seed
        ):
            numbers = [int(number) for number in re.findall(r"\d+", str(state))]
            second, (second_store, first_store), first = numbers[5::-1], numbers[6:8], numbers[8:14]
            if not state.is_terminal():
                assert list(case.state) == (
                    first + second if case.first_to_move else second + first
                )
                assert case.lead == first_store - second_store
        margin = first_store + sum(first) - second_store - sum(second)
        assert case.margin(game.final_gain(case.state)) == margin


@pytest.mark.parametrize(("rows", "cols"), [(6, 7), (4, 5), (7, 9)])
def test_connect_four(rows, cols):
    game = load_game("connect-four", rows=rows, cols=cols)
    theirs = pyspiel.load_game(f"connect_four(rows={rows},columns={cols})")
    for seed in range(300):
        *_, (case, state) = side_by_side(game, theirs, lambda _, move: move, seed)
        margin = case.margin(game.final_gain(case.state))
        assert (margin > 0) - (margin < 0) == state.returns()[0]


def test_othello():
    game, theirs = load_game("othello"), pyspiel.load_game("othello")
    for seed in range(100):
        for case, state in side_by_side(game, theirs, lambda _, move: move % 65, seed):
            rows = [line for line in str(state).upper().splitlines() if line[:1].isdecimal()]
            assert [row[:17] for row in rows] == game.draw_text(case).splitlines()[1:9]
        margin = case.margin(game.final_gain(case.state))
        assert (margin > 0) - (margin < 0) == state.returns()[0]
