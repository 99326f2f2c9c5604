"""The policy's choices, which depend on counts of positions and not on the clock."""

from math import inf

import pytest

from cgframe import load_game, load_solver, solve
from cgframe.errors import MemoryLimitError
from cgframe.solvers.auto import policy, schedule
from games import CoinRow, Line, Noughts
from helpers import ROOT
from loopy import Tug

GAMES = f"{ROOT}/benchmarks/games"


@pytest.fixture(autouse=True)
def no_clock(monkeypatch):
    monkeypatch.setattr("cgframe.solvers.support.tiers.COMPILE_AFTER", inf)
    monkeypatch.setattr(schedule, "_LONGEST_PROBE", inf)


def coins(count):
    return CoinRow(tuple((at * 7919) ** 3 % 1000 + 2 for at in range(count)))


@pytest.mark.parametrize(
    ("game", "solver"),
    [
        (coins(6), "memo"),
        (Noughts(), "alpha-beta"),
        (coins(120), "memo"),  # little can be pruned
        (Line(5000), "memo"),  # the game is very long
        (Tug(), "retrograde"),
        (load_game(f"{GAMES}/kayles.py", rows=(20, 21)), "grundy"),
        (load_game("gems-fight"), "alpha-beta"),
        (load_game("triangle-war"), "sweep"),
        (load_game("kalah", pits=2, seeds=1), "alpha-beta"),
    ],
    ids=lambda value: value if isinstance(value, str) else type(value).__name__,
)
def test_the_choice_is_the_same_every_time(game, solver):
    first, second = solve(game), solve(game)
    assert first.stats.solver == second.stats.solver == solver
    assert first.stats.positions == second.stats.positions
    assert first.value == solve(game, solver=solver).value


def test_slow_games_that_prune_little_are_valued_in_machine_code(monkeypatch):
    expected = solve(game := coins(120), solver="compiled-retrograde").value
    monkeypatch.setattr("cgframe.solvers.support.tiers.COMPILE_AFTER", 0)
    assert ((found := solve(game)).value, found.stats.solver) == (expected, "compiled-retrograde")


def with_turns(monkeypatch, *turns):
    rows = [row for row in policy.POLICY if row.role == "probe"]
    rows += [row for positions in turns for row in policy._turns(positions)]
    monkeypatch.setattr(schedule, "POLICY", [*rows, *policy.POLICY[-3:]])


def test_the_search_has_its_turns_and_each_goes_on_from_what_it_learned(monkeypatch):
    game, expected = coins(120), solve(coins(120), solver="memo")
    with_turns(monkeypatch, *[1000] * 20)
    found = solve(game)
    assert (found.value, found.stats.solver) == (expected.value, "memo")
    assert (
        expected.stats.positions + 1500 + 2800
        < found.stats.positions
        < 2 * expected.stats.positions
    )
    with_turns(monkeypatch, 1000)
    assert ((found := solve(game)).value, found.stats.solver) == (expected.value, "alpha-beta")


@pytest.mark.parametrize(("short", "solver"), [("alpha-beta", "memo"), ("memo", "alpha-beta")])
def test_a_solver_that_runs_out_of_memory_gives_way(monkeypatch, short, solver):
    game, cls = coins(120), load_solver(short)
    expected, real = solve(game, solver="memo").value, cls.search

    def search(self, state):
        if self.meter.positions > 2000:
            raise MemoryLimitError("the memory ran out")
        return real(self, state)

    monkeypatch.setattr(cls, "search", search)
    monkeypatch.setattr("cgframe.solvers.support.tiers._bytes_needed", lambda: 1 << 60)
    with_turns(monkeypatch, *[10**6] * (short == "memo"))
    assert ((found := solve(game)).value, found.stats.solver) == (expected, solver)
