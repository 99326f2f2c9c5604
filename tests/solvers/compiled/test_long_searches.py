"""What the kernel adds for a long search: a second lane, a lookahead and shared entries."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cgframe import Limits, Step
from cgframe.runtime.budget import Budget
from cgframe.solvers.compiled.alpha_beta import search_thread
from cgframe.solvers.compiled.alpha_beta.solver import Compiled
from mazes import HintedMaze, Maze, assert_solved_like_memo


@pytest.fixture
def eager_kernel(monkeypatch):
    """Make the smallest search use both lanes, and look ahead."""
    monkeypatch.setattr(search_thread, "_FIRST_SWITCH", 0)
    monkeypatch.setattr(search_thread, "_LONG_SEARCH", 64)


@pytest.mark.parametrize("cls", [Maze, HintedMaze])
@settings(max_examples=15)
@given(
    seed=st.integers(0, 10**6),
    shape=st.sampled_from([(16, 500, 4), (90, 20, 3), (5, 40, 90), (25, 100, 6)]),
    stake=st.sampled_from([1, 1000, 10**15]),
    threads=st.sampled_from([1, 2]),
    count=st.sampled_from([1, 5]),
)
def test_lanes_and_lookahead_change_no_answer(
    eager_kernel, cls, seed, shape, stake, threads, count
):
    game = cls(seed, *shape, stake)
    states = [(0, label) for label in range(count)]
    assert_solved_like_memo(Compiled(game, Limits(threads=threads)), game, states)


def test_each_case_is_told_of_the_positions_of_its_own_lane(monkeypatch):
    game, totals = HintedMaze(3, 30, 10**6, 4, 1), []
    cases = [(6, 1), *((20, label) for label in range(50))]
    for first_switch in (1 << 60, 0):
        monkeypatch.setattr(search_thread, "_FIRST_SWITCH", first_switch)
        solver = Compiled(game, Limits(threads=1))
        large, *small = (each.stats.positions for each in solver.solve_each(iter(cases)))
        totals.append((large, sum(small)))
    assert solver._driver._threads[0].ctx.parked.task
    assert totals[1] == pytest.approx(totals[0], rel=0.2)


class Trap(HintedMaze):
    """Its first candidate throws away a point, so a long search must find that it loses."""

    def legal_moves(self, state):
        return super().legal_moves(state) if state[0] else range(2)

    def play(self, state, move):
        return super().play(state, move) if state[0] else Step((1, 1), 3 * move, True)

    def candidate_moves(self, state):
        return super().candidate_moves(state) if state[0] else [0, 1]


def test_a_lookahead_leaves_a_bad_first_move(monkeypatch):
    game, counts = Trap(2, 30, 10**6, 4, 1), []
    target = Compiled(game).solve((1, 1)).value + 1
    for long in (1 << 60, 256):
        monkeypatch.setattr(search_thread, "_LONG_SEARCH", long)
        solver = Compiled(game, Limits(threads=1))
        assert solver.test((0, 0), target).low >= target
        counts.append(solver._driver._threads[0].ctx.positions)
    assert counts[1] < 0.7 * counts[0]


def test_the_lookaheads_of_a_long_path_stay_cheap(monkeypatch):
    monkeypatch.setattr(search_thread, "_LONG_SEARCH", 1 << 14)
    solver = Compiled(HintedMaze(3, 200, 10**6, 4, 1), Limits(threads=1))
    with Budget(positions=2_000_000, meter=solver.meter):
        solver.test((0, 0), 0)
    ctx = solver._driver._threads[0].ctx
    assert ctx.leaves < 3 * ctx.positions


@pytest.mark.parametrize("cls", [Maze, HintedMaze])
def test_entries_serve_only_the_same_game(monkeypatch, cls):
    monkeypatch.setattr(search_thread, "_FIRST_TRIAL", 0)

    def started(seed):
        solver = Compiled(cls(seed, 26, 1000, 5, 1), Limits(threads=1))
        solver.solve((25, 0))
        assert not solver.exchange([]).records
        return solver

    sender, same, other = map(started, (5, 5, 6))
    alone = sender.solve((0, 0)).stats.positions
    entries = sender.exchange([])
    for solver in (same, other):
        filled = solver.table_size()
        solver.exchange([entries])
        assert (solver.table_size() > filled) == (solver is same)
    assert same.solve((0, 0)).stats.positions < alone / 2
    for solver in (same, other):
        assert_solved_like_memo(solver, solver.rules.game, [(depth, 0) for depth in range(8)])
