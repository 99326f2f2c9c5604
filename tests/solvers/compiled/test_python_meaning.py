"""The compiled solvers follow a state's own equality, and leave a set's order to Python."""

import sys

import pytest

from cgframe import Limits, Step, UnsupportedGameError, load_solver, solve


class Position:
    def __init__(self, at, ply):
        self.at, self.ply = at, ply

    def __eq__(self, other):
        return self.at == other.at

    def __hash__(self):
        return hash(self.at)


class Race:
    """Many routes of different lengths lead to each place."""

    steps = (1, 2)

    def initial_state(self):
        return Position(0, 0), "nested"

    def legal_moves(self, state):
        return [step for step in self.steps if 0 <= state[0].at + step <= 40 > state[0].at]

    def play(self, state, step):
        position, label = state
        return Step((Position(position.at + step, position.ply + 1), label))

    def final_gain(self, state):
        return -1


@pytest.mark.parametrize("name", ["compiled", "compiled-retrograde"])
def test_a_key_leaves_out_what_equality_ignores(name):
    solver = load_solver(name)(game := Race(), Limits(threads=1))
    assert solver.solve(game.initial_state()).value == solve(game, solver="memo").value
    assert solver.table_size() <= 41


class Lap:
    def __init__(self, at):
        self.at = at

    def __eq__(self, other):
        return self.at % 5 == other.at % 5

    def __hash__(self):
        return self.at % 5


class Laps:
    positions_may_repeat = True

    def initial_state(self):
        return Lap(0)

    def legal_moves(self, lap):
        return [1]

    def play(self, lap, step):
        return Step(Lap(lap.at + step))


def test_an_equality_that_does_more_than_compare_fields_is_refused():
    with pytest.raises(UnsupportedGameError, match="a Lap, whose __eq__ does more"):
        solve(Laps(), solver="compiled-retrograde")


class Mode:
    """Two numbers name a hand, which scores its commonest card. Only one hand has a tie."""

    def initial_state(self):
        return 0, 0

    def legal_moves(self, state):
        """The order of these sets, with its ties, is only that of the moves."""
        moves = [move for move in set(range((40, 40, 1, 0)[state[0]])) if move != 3]
        return tuple(sorted(moves, key=lambda move: move % 2))

    def play(self, state, move):
        depth, n = state
        if depth < 2:
            return Step((depth + 1, n * 40 + move), 0, True)
        hand = [1, 1 + 7 * (n == 777), 8 * (n == 777) + 1]
        return Step((3, 0), max(set(hand), key=hand.count))


def test_a_tie_in_a_set_is_left_to_python(eager_auto):
    with pytest.raises(UnsupportedGameError, match=r"at \(2, 777\): .* order of a set"):
        solve(Mode(), solver="compiled")
    assert solve(Mode()).value == solve(Mode(), solver="memo").value == 8


class Flagged:
    positions_may_repeat = True

    def initial_state(self):
        return 2, 7

    def legal_moves(self, state):
        return [1] if state[0] else []

    def play(self, state, move):
        return Step((state[0] - move, state[0] > 1))


def test_states_that_mix_bools_and_integers_are_not_listed_as_integers():
    solver = load_solver("compiled-retrograde")(Flagged(), Limits())
    with pytest.raises(UnsupportedGameError, match="a bool at some times"):
        solver.verdicts_from((2, 7))


LAZY = """
    from dataclasses import dataclass
    from typing import TYPE_CHECKING
    from cgframe import Step
    if TYPE_CHECKING:
        from collections.abc import Sequence
    @dataclass(frozen=True)
    class Hand:
        cards: Sequence[int]
    @dataclass(frozen=True)
    class Draft:
        cards: Sequence[int] = (1, 2, 3, 4)
        bonus: int = 0
        def initial_state(self) -> Hand:
            return Hand(self.cards)
        def legal_moves(self, hand: Hand) -> Sequence[int]:
            return hand.cards
        def play(self, hand: Hand, card: int) -> Step[Hand]:
            return Step(Hand(tuple(c for c in hand.cards if c != card)), card + self.bonus)
"""


@pytest.mark.skipif(sys.version_info < (3, 14), reason="annotations are evaluated at once")
def test_an_annotation_may_name_what_only_a_type_checker_imports(cli, write):
    file = write("draft.py", LAZY)
    options = ("--set", "cards=1,2,5", "--set", "bonus=1")
    assert cli("solve", file, "--start", "--solver", "compiled", *options)[:2] == (0, "5\n")
    assert cli("check", file).status == 0
