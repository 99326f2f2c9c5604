import itertools
import signal
import time
import weakref

import pytest

from cgframe import InputError, LimitError, Limits, load_game, load_solver, solve
from cgframe.runtime.limits import parse_size
from clocks import WorkClock
from games import PLAIN, Endless, Line
from helpers import GAMES, finish, not_on_windows

ENDLESS = f"{GAMES}:Endless"


@pytest.mark.parametrize("name", [*PLAIN, "compiled", "auto"])
def test_time_limit(name):
    with pytest.raises(LimitError, match=r"time limit of 0\.05 s"):
        solve(Endless(), solver=name, time_limit=0.05)


def test_time_limit_in_a_sweep():
    with pytest.raises(LimitError, match="time limit"):
        solve(load_game("dots-and-boxes", rows=2, cols=5), solver="sweep", time_limit=0.001)


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.slow] * (name != "bottom-up")) for name in PLAIN]
)
def test_memory_limit(spawn, name):
    ran = finish(spawn("solve", ENDLESS, "--start", "--solver", name, "--memory-limit", "70M"))
    assert (ran.status, ran.out) == (3, "")
    assert ran.err == (
        "cgframe: case 1 of 1: the memory limit of 70.0 MB was reached. "
        "With --checkpoint DIR, a run goes on from where the last one stopped\n"
    )


def test_a_table_that_cannot_fit_is_refused_before_it_is_made():
    with pytest.raises(LimitError, match=r"2\^60 sets needs"):
        solve(load_game("dots-and-boxes", rows=5, cols=5), solver="sweep")


@pytest.mark.slow
def test_auto_searches_when_the_table_would_not_fit():
    solution = solve(load_game("dots-and-boxes", rows=1, cols=8), memory_limit="40M")
    assert solution.stats.solver != "sweep"
    assert (
        solution.value == solve(load_game("dots-and-boxes", rows=1, cols=8), solver="sweep").value
    )


def test_auto_frees_its_tables_as_soon_as_it_is_dropped():
    solver = load_solver("auto")(load_game("triangle-war"), Limits())
    solver.solve(0)
    link = weakref.ref(solver)
    del solver
    assert link() is None


def test_endless_moves_are_refused():
    class Flood(Line):
        def legal_moves(self, state):
            return itertools.count()

    with pytest.raises(LimitError, match="over 1,000,000 moves"):
        solve(Flood(1))


def test_answers_before_a_limit_are_printed(cli, monkeypatch):
    WorkClock(monkeypatch)
    options = "--solver", "memo", "--threads", 1, "--time-limit", 1
    ran = cli("solve", "dots-and-boxes", *options, stdin="1x1\n5x5")
    assert (ran.status, ran.out) == (3, "-1\n") and "case 2 of 2" in ran.err


@pytest.mark.slow
@not_on_windows("cannot send Ctrl-C to just one process")
@pytest.mark.parametrize("name", ["memo", "compiled"])
def test_ctrl_c(spawn, write, name):
    process = spawn("solve", "dots-and-boxes", write("in", "1x1\n5x5"), "--solver", name)
    assert process.stdout.readline() == "-1\n"
    time.sleep(0.3)
    process.send_signal(signal.SIGINT)
    assert finish(process) == (130, "", "cgframe: interrupted\n")


@pytest.mark.parametrize(("text", "size"), [("4G", 4 << 30), ("1.5 mb", 3 << 19), (77, 77)])
def test_sizes(text, size):
    assert parse_size(text) == size


@pytest.mark.parametrize(
    "limit",
    [{"memory_limit": "lots"}, {"memory_limit": -1}, {"time_limit": float("nan")}, {"threads": 0}],
)
def test_bad_limits(limit):
    with pytest.raises(InputError):
        solve(Line(1), **limit)
