"""A file's cases are shared among processes, and still come out in order."""

import json
import os
import pickle
import sys
from collections import Counter

import psutil
import pytest

from cgframe import Case, Limits, Step, load_solver, solve
from cgframe.solving.batch.scheduler import _Scheduler
from cgframe.solving.batch.worker import WorkerSetup, _Worker
from games import Line
from helpers import ends, finish

RULES = """
    import os, threading, time
    from cgframe import Step
    if os.environ.get("ANOTHER_THREAD"):  # which rules out a fork
        threading.Thread(target=time.sleep, args=(60,), daemon=True).start()
    class Slow:
        def __init__(self, prize: int = 0, seconds: float = 0.05):
            self.prize, self.seconds = prize, seconds
        def initial_state(self): return 1
        def legal_moves(self, state): return {"pass", "take", "wait"} if state else []
        def play(self, state, move):
            if move == "take":
                os.write(2, b"in %d\\n" % os.getpid())
                time.sleep(self.seconds)
            return Step(0, 60 // self.prize if move == "take" else 0)
"""


def start(spawn, write, cases, *options, another_thread=""):
    rules, file = write("slow.py", RULES), write("cases", "\n".join(map(json.dumps, cases)))
    environment = {**os.environ, "ANOTHER_THREAD": another_thread}
    return spawn("solve", rules, file, "--solver", "memo", "--json", *options, env=environment)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "another_thread", "processes"),
    [("--threads 3", "", 3), ("--threads 2", "1", 2), ("--threads 1", "", 1)],
)
def test_answers_keep_their_order(spawn, write, options, another_thread, processes):
    prizes = range(1, 41 if another_thread or sys.platform != "linux" else 13)
    cases = [{"prize": prize} for prize in prizes]
    ran = finish(start(spawn, write, cases, *options.split(), another_thread=another_thread))
    found = [(r["value"], r["best_move"]) for r in map(json.loads, ran.out.splitlines())]
    assert found == [(60 // prize, "take") for prize in prizes]
    assert len(set(ran.err.splitlines())) == processes


@pytest.mark.parametrize("place", [5, 6])
def test_an_error_comes_after_the_answers_before_it(spawn, write, place):
    cases = [{"prize": abs(number - place)} for number in range(12)]
    ran = finish(start(spawn, write, cases, "--threads", 2))
    assert (ran.status, len(ran.out.splitlines())) == (1, place)
    assert ran.err.count("ZeroDivisionError") == 1 and "Traceback" not in ran.err


@pytest.mark.parametrize("another_thread", ["", "1"])
def test_no_helper_outlives_a_parent_that_is_killed(spawn, write, another_thread):
    cases = [{"prize": prize, "seconds": 0.05 if prize < 3 else 600} for prize in range(1, 99)]
    process = start(spawn, write, cases, "--threads", 3, another_thread=another_thread)
    pids = {}
    while len(pids) < 3:
        pids[int(process.stderr.readline().split()[1])] = None
    parent, *workers = map(psutil.Process, pids)
    parent.kill()
    assert all(map(ends, workers))


def test_auto_keeps_order_among_new_and_repeated_states(eager_auto):
    game, states = Line(50), [3, 7, 3, 3, 50, 9, 7, 11, 3]
    found = load_solver("auto")(game, Limits()).solve_each(iter(states))
    assert [s.value for s in found] == [solve(game, s, solver="memo").value for s in states]


class Take:
    """It has the default repr, and cannot be pickled."""

    def __init__(self, count):
        self.count = count

    def __eq__(self, other):
        return self.count == other.count

    def __reduce__(self):
        raise TypeError


class Pile:
    """One process's game. Its moves are places in an order, which a set could have given."""

    def __init__(self, order, wrap):
        self.order, self.wrap = order, wrap

    def initial_state(self):
        return 6, frozenset("ab")

    def legal_moves(self, state):
        return [self.wrap(at) for at, count in enumerate(self.order) if count <= state[0]]

    def play(self, state, move):
        return Step((state[0] - self.order[getattr(move, "count", move)], state[1]))

    def final_gain(self, state):
        return -1


@pytest.mark.parametrize("wrap", [int, Take])
@pytest.mark.parametrize(
    ("theirs", "solver"), [((1, 2, 3), "bottom-up"), ((2, 3, 1), "bottom-up"), ((6,), "memo")]
)
def test_a_helpers_move_is_known_by_its_outcome(theirs, solver, wrap):
    """A case whose move has no match here is solved again."""
    setup = WorkerSetup([Case.opening(Pile(theirs, wrap))], "bottom-up", None, 1 << 40, Counter())
    replies = pickle.loads(pickle.dumps(_Worker(setup).solve(range(1))))
    scheduler = _Scheduler([Case.opening(Pile((3, 1, 2), wrap))], "memo", Limits(threads=1), None)
    scheduler._queue.hand_in(scheduler._queue.take_for_worker(1), replies)
    found = scheduler.solution(0)
    assert (found.value, found.best_move, found.stats.solver) == (1, wrap(2), solver)
