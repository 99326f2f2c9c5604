"""Random games in layers, which are large enough to take the kernel down all of its paths."""

import attrs

from cgframe import Limits, Step, load_solver
from games import worth


@attrs.frozen
class Maze:
    """A random game in layers of `width` states, with up to `most` moves in each."""

    seed: int
    depth: int
    width: int
    most: int
    stake: int

    def mixed(self, state, salt):
        number = ((state[0] * 7919 + state[1] + self.seed) * 1009 + salt) % 1_000_003
        return number * number % 999_983

    def initial_state(self):
        return 0, 0

    def legal_moves(self, state):
        return range(1 + self.mixed(state, -1) % self.most if state[0] < self.depth else 0)

    def play(self, state, move):
        number = self.mixed(state, move)
        after = state[0] + 1 + number % 3 // 2, number % self.width
        return Step(after, (number % 5 - 2) * self.stake, number % 7 == 0)

    def final_gain(self, state):
        return state[1] % 3


class HintedMaze(Maze):
    def value_bounds(self, state):
        most = 2 * self.stake * (self.depth - state[0]) + 2
        return -most, most

    def candidate_moves(self, state):
        return sorted(self.legal_moves(state), key=lambda move: -self.play(state, move).gain)


class ListMaze(Maze):
    def legal_moves(self, state):
        return [[move] for move in super().legal_moves(state)]

    def play(self, state, move):
        return super().play(state, move[0])


def assert_solved_like_memo(solver, game, states):
    memo = load_solver("memo")(game, Limits())
    for state, found in zip(states, solver.solve_each(iter(states)), strict=True):
        assert found.value == memo.solve(state).value
        if found.best_move is not None:
            assert worth(game, state, found.best_move, lambda s: memo.solve(s).value) == found.value
