"""The search next to the leaves, on trees where the table never helps, so that it does the most."""

import sys

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cgframe import GameError, Limits, Step, UnsupportedGameError, solve
from cgframe.solvers.compiled.alpha_beta.solver import Compiled


@attrs.frozen
class Tree:
    """A state is the moves left and a label. A few moves begin a subtree that is much larger."""

    seed: int
    stake: int
    depth: int = 11
    ending: int = 0  # with one move left: -1 for a cycle, or else a gain

    def initial_state(self):
        return self.depth, self.seed, 1

    def legal_moves(self, state):
        return range(2 + state[1] % 2 if state[0] else 0)

    def play(self, state, move):
        left, label, may_grow = state
        number = (label * 48271 + 16807 * move + 11) % 2147483647
        if self.ending and left == 1 and label % 997 == 0:
            return Step(state) if self.ending < 0 else Step((0, number, 0), self.ending)
        after = (7, number, 0) if may_grow and left < 3 and not number % 101 else None
        gain = (number % 5 - 2) * self.stake
        return Step(after or (left - 1, number, may_grow), gain, number % 7 == 0)

    def final_gain(self, state):
        return state[1] % 9 - 4

    def candidate_moves(self, state):
        return self.legal_moves(state)


class BoundedTree(Tree):
    def value_bounds(self, state):
        most = 2 * self.stake * (state[0] + 7 * state[2]) + 4
        return -most, most


@pytest.mark.parametrize("cls", [Tree, BoundedTree])
@settings(max_examples=10)
@given(
    seed=st.integers(0, 10**6),
    stake=st.sampled_from([0, 1, 10**12]),
    threads=st.sampled_from([1, 3]),
)
def test_random_trees(cls, seed, stake, threads):
    game = cls(seed, stake)
    found = solve(game, solver="compiled", threads=threads)
    assert found.value == solve(game, solver="alpha-beta:hints=false").value


def test_most_positions_of_a_tree_are_not_stored():
    game = Tree(1, 1, depth=20)
    stats = Compiled(game, Limits(threads=1)).solve(game.initial_state()).stats
    assert stats.table_size < stats.positions / 6


@pytest.mark.parametrize(
    ("ending", "error", "said"),
    [(-1, GameError, "repeat"), (2**61 - 1, UnsupportedGameError, "overflows")],
)
def test_a_rare_fault_beside_the_leaves(ending, error, said):
    with pytest.raises(error, match=said):
        solve(Tree(1, 1, 22, ending), solver="compiled", threads=1)


class Unbounded(Tree):
    def value_bounds(self, state):
        return sys.maxsize, sys.maxsize


def test_the_largest_bounds_are_refused_after_their_audit():
    for seed in range(4):
        with pytest.raises(UnsupportedGameError, match="overflows"):
            solve(Unbounded(seed, 1), solver="compiled")
