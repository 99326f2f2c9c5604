"""The kernel beside `memo`, on games large enough to take it down all of its paths."""

import math
import time
from unittest.mock import Mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cgframe import GameError, Limits, Step, UnsupportedGameError, load_game, load_solver, solve
from cgframe.compiler.objects.key_numbers import KeyNumbers
from cgframe.errors import HintError
from cgframe.runtime.budget import Budget
from cgframe.solvers.compiled.alpha_beta import search_thread
from cgframe.solvers.compiled.alpha_beta.solver import Compiled
from cgframe.solvers.compiled.bridge import abi, runner, thread_memory, threads
from cgframe.solvers.compiled.bridge.linking import LinkedCode
from cgframe.solvers.support.base import hints_used_by
from games import Endless, Line
from mazes import HintedMaze, ListMaze, Maze, assert_solved_like_memo


@pytest.mark.parametrize("cls", [Maze, HintedMaze, pytest.param(ListMaze, marks=pytest.mark.slow)])
@settings(max_examples=25)
@given(
    seed=st.integers(0, 10**6),
    shape=st.sampled_from([(12, 300, 4), (90, 20, 3), (5, 40, 90), (25, 100, 6)]),
    stake=st.sampled_from([0, 1, 1000, 10**12]),
    threads=st.sampled_from([1, 3]),
)
def test_random_games(cls, seed, shape, stake, threads):
    game = cls(seed, *shape, stake)
    states = [(depth, depth % 3) for depth in (0, game.depth, 3, 1, 0, 2)]
    assert_solved_like_memo(Compiled(game, Limits(threads=threads)), game, states)


def test_trials_change_no_answer(monkeypatch):
    monkeypatch.setattr(search_thread, "_FIRST_TRIAL", 0)
    game = Maze(5, 30, 1500, 5, 1)
    assert_solved_like_memo(solver := Compiled(game, Limits(threads=1)), game, [(0, 0), (1, 7)])
    assert solver._driver._threads[0].ctx.trial.count > 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "options", "most_positions", "counts_replies"),
    [
        ("domineering", {"rows": 6, "cols": 6}, 400_000, True),
        ("whist", {"cards": 14}, 900_000, False),
    ],
)
def test_the_order_that_pays_is_kept(name, options, most_positions, counts_replies):
    path = __file__.replace("test_alpha_beta.py", f"natural/{name}.py")
    game = load_game(path, **options)
    solver = Compiled(game, Limits(threads=1))
    assert solver.solve(game.initial_state()).stats.positions < most_positions
    assert bool(solver._driver._threads[0].ctx.order & abi.BY_REPLIES) == counts_replies


def test_the_table_does_not_grow_for_many_small_searches():
    solver = Compiled(Maze(1, 12, 10**6, 4, 1), Limits(threads=1))
    first = solver._driver.table.memory.size
    solutions = list(solver.solve_each((0, label) for label in range(3000)))
    assert sum(solution.stats.positions for solution in solutions) > 1_000_000
    assert solver._driver.table.memory.size == first


@pytest.mark.slow
def test_a_search_is_the_same_whatever_memory_is_free():
    game = load_game("kalah", pits=5, seeds=3)
    solvers = (Compiled(game, Limits(memory=size, threads=1)) for size in ("300M", "470M", None))
    assert len({solver.solve(game.initial_state()).stats.positions for solver in solvers}) == 1


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("kalah", {"pits": 4, "seeds": 3}),
        pytest.param("othello", {"rows": 4, "cols": 5}, marks=pytest.mark.slow),
        pytest.param("connect-four", {"cols": 4}, marks=pytest.mark.slow),
    ],
)
def test_specialized_code_searches_just_as_general_code_does(name, options):
    game = load_game(name, **options)
    general, specialized = (Compiled(game, Limits(threads=1)) for _ in range(2))
    expected, linked = general.solve(game.initial_state()), specialized._driver._code
    while linked._awaits_specialized and not linked.specialize():
        time.sleep(0.05)
    found = specialized.solve(game.initial_state())
    assert linked.kernel["solve"].code is linked.entries["play"].code
    assert (found.value, found.stats.positions) == (expected.value, expected.stats.positions)


def test_a_failure_waits_for_its_turn():
    solver = Compiled(Forked(), Limits(threads=2))
    solutions = solver.solve_each(iter([3, 2, 1000, 1]))
    assert [next(solutions).value for _ in range(2)] == [1, 0]
    with pytest.raises(GameError, match=r"cycle.*1000 -> 1001 -> 1000$"):
        next(solutions)


class Forked:
    def initial_state(self):
        return 3

    def legal_moves(self, state):
        return [1] if state else []

    def play(self, state, move):
        return Step(state - 1 if state < 1000 else state ^ 1, 1)


class Alike(Line):
    def table_key(self, state):
        return 0

    def play(self, state, move):
        return Step(state + 1)


def test_equal_keys_along_a_path_are_no_cycle():
    assert solve(Alike(1000), solver="compiled").value == 0


def fifties(number):
    return fifties(number - 50) + 1 if number >= 50 else 0


class Faulty(Forked):
    def play(self, state, move):
        return Step(state - 1, 1 // (1 - fifties(state)))


@pytest.mark.parametrize("name", ["compiled", "auto"])
def test_a_fault_in_a_new_branch_comes_after_the_answers_before_it(name, eager_auto):
    load_solver("compiled")(Faulty(), Limits())
    solutions = load_solver(name)(Faulty(), Limits(threads=1)).solve_each(iter([5, 5, 4, 5, 50, 6]))
    assert [next(solutions).value for _ in range(4)] == [1, 1, 0, 1]
    with pytest.raises(GameError, match="ZeroDivisionError"):
        next(solutions)


@pytest.mark.slow
def test_full_logs_are_enlarged(monkeypatch):
    monkeypatch.setattr(thread_memory, "_FIRST_LOG_BYTES", 1000)
    solver = Compiled(game := load_game("kalah", seeds=3), Limits(threads=1))
    assert solver.solve(game.initial_state()).value == 2
    assert solver._driver._threads[0].log_bytes > 1000


def test_the_audit_log_is_used_again(monkeypatch):
    size = 100 * abi.Node.SIZE
    monkeypatch.setattr(thread_memory, "_FIRST_LOG_BYTES", size)
    monkeypatch.setattr(runner, "_AUDIT_SHARE", math.inf)
    monkeypatch.setattr(runner, "_SPECIALIZE_AFTER", math.inf)
    monkeypatch.setattr(threads, "_WATCH_EVERY", 0.0005)
    solver = Compiled(Endless(), Limits(threads=1))
    solver._driver.auditor.audit = audit = Mock(wraps=solver._driver.auditor.audit)
    with Budget(until=lambda: audit.call_count > 200):
        solver.solve(1)
    assert audit.call_count > 200 and solver._driver._threads[0].log_bytes == size


class Cheating(Forked):
    def candidate_moves(self, state):
        return [state]

    def play(self, state, move):
        return Step(state - move, move)


def test_an_illegal_candidate_is_blamed_on_its_hint():
    with pytest.raises(HintError, match="holds an illegal move") as caught:
        Compiled(Cheating()).solve(3)
    assert (caught.value.hint, caught.value.state) == ("candidate_moves", 3)


@pytest.mark.parametrize(("game", "hints"), [(Forked(), []), (Cheating(), ["candidate_moves"])])
def test_it_names_only_the_hints_that_the_game_has(game, hints):
    assert hints_used_by(Compiled(game)) == hints


def test_a_solver_stays_right_after_an_interrupt_while_its_table_widens(monkeypatch):
    game, load = Maze(1, 12, 300, 4, 1000), LinkedCode.load
    solver = Compiled(game, Limits(threads=1))

    def interrupt(*_):
        monkeypatch.setattr(LinkedCode, "load", load)
        raise KeyboardInterrupt

    monkeypatch.setattr(LinkedCode, "load", interrupt)
    with pytest.raises(KeyboardInterrupt):
        solver.solve((0, 0))
    assert_solved_like_memo(solver, game, [(0, 0)])


class Colouring:
    """Its states are dicts of another form than the opening, since one key is added later."""

    def initial_state(self):
        return {"red": set(), "blue": set(), "turn": "red"}

    def legal_moves(self, state):
        return [cell for cell in range(9) if cell not in state["red"] | state["blue"]]

    def play(self, state, cell):
        after = {"red": set(state["red"]), "blue": set(state["blue"])}
        after[state["turn"]].add(cell)
        after["turn"] = "blue" if state["turn"] == "red" else "red"
        return Step(after, cell + 1 in after[state["turn"]])


def test_keys_fit_a_dict_in_both_of_its_forms():
    found = solve(Colouring(), solver="compiled", threads=1)
    assert found.value == solve(Colouring(), solver="alpha-beta").value
    assert found.stats.table_size > 100


def test_keys_that_never_fit_are_refused(monkeypatch):
    monkeypatch.setattr(KeyNumbers, "_fits", lambda *_: False)
    with pytest.raises(UnsupportedGameError, match="no widths"):
        solve(Colouring(), solver="compiled", threads=1, time_limit=60)
