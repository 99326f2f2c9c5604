"""Our four games beside OpenSpiel's, move by move and by their solved values."""

import random
import re

import pytest

from cgframe import Case, load_game, solve

pytest.importorskip("pyspiel")


def side_by_side(game, name, action_of, seed):
    """Both games after each move; their turn and legal moves must match until the end."""
    ours, theirs = Case.opening(game), Case.opening(load_game("openspiel", name=name))
    chooser = random.Random(seed)
    while moves := game.legal_moves(ours.state):
        assert ours.first_to_move == theirs.first_to_move
        assert sorted(action_of(ours, m) for m in moves) == theirs.game.legal_moves(theirs.state)
        move = chooser.choice(moves)
        ours, theirs = ours.after(move), theirs.after(action_of(ours, move))
        yield ours, theirs
    assert not theirs.game.legal_moves(theirs.state)


def assert_same_margins(line, seed, scale=lambda margin: (margin > 0) - (margin < 0)):
    """Compare the final margins; and, in the first few games, those of the last positions."""
    for ours, theirs in line[-7 if seed < 4 else -1 :]:
        assert scale(margin_of(ours)) == margin_of(theirs)


def margin_of(case):
    return case.margin(solve(case.game, case.state, solver="alpha-beta").value)


@pytest.mark.parametrize(("rows", "cols"), [(1, 1), (2, 3), (3, 2), (4, 4)])
def test_dots_and_boxes(rows, cols):
    game = load_game("dots-and-boxes", rows=rows, cols=cols)
    name = f"dots_and_boxes(num_rows={rows},num_cols={cols},utility_margin=true)"

    def action_of(_, move):
        (x, y), (_, other_y) = (game.board.dots[dot] for dot in game.board.lines[move])
        return y * cols + x if y == other_y else (rows + 1) * cols + y * (cols + 1) + x

    for seed in range(30):
        assert_same_margins([*side_by_side(game, name, action_of, seed)], seed, scale=int)


def test_kalah():
    game = load_game("kalah")
    for seed in range(60):
        line = [
            *side_by_side(game, "mancala", lambda c, m: m + (1 if c.first_to_move else 8), seed)
        ]
        for ours, theirs in line:
            numbers = [int(number) for number in re.findall(r"\d+", theirs.game.draw_text(theirs))]
            second, (second_store, first_store), first = numbers[5::-1], numbers[6:8], numbers[8:14]
            if game.legal_moves(ours.state):
                assert [*ours.state] == (first + second if ours.first_to_move else second + first)
                assert ours.lead == first_store - second_store
        assert margin_of(ours) == first_store + sum(first) - second_store - sum(second)
        assert_same_margins([pair for pair in line if sum(pair[0].state) < 9] or line[-1:], seed)


@pytest.mark.parametrize(("rows", "cols"), [(6, 7), (4, 4), (4, 5), (7, 9)])
def test_connect_four(rows, cols):
    game = load_game("connect-four", rows=rows, cols=cols)
    name = f"connect_four(rows={rows},columns={cols})"
    for seed in range(50):
        line = [*side_by_side(game, name, lambda _, move: move, seed)]
        assert_same_margins(line[rows * cols - 10 :] or line[-1:], seed)


def test_othello():
    game = load_game("othello")
    for seed in range(15):
        line = [*side_by_side(game, "othello", lambda _, move: move % 65, seed)]
        for ours, theirs in line:
            text = theirs.game.draw_text(theirs).upper()
            rows = [row[:17] for row in text.splitlines() if row[:1].isdecimal()]
            assert rows == game.draw_text(ours).splitlines()[1:9]
        assert_same_margins(line, seed)
