"""A helping process: it solves the cases that it is told to, on one core."""

import os
import pickle
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from queue import SimpleQueue
from time import monotonic
from typing import IO, NamedTuple, NoReturn

from cgframe.errors import LimitError
from cgframe.game.cases import Case
from cgframe.game.optional import Ties
from cgframe.game.solutions import Stats
from cgframe.runtime import machine
from cgframe.runtime.limits import Limits, Meter
from cgframe.solvers.ties import TieBreaker

_MOST_SECONDS = 2  # for a case that the main process could solve on all cores
_PARALLEL = "compiled", "sweep"


class Job(NamedTuple):
    cases: Sequence[Case]
    solver: str
    ties: Ties | None
    memory: int


class Reply(NamedTuple):
    value: int
    best_move: str | None  # its `repr`, since a move need not survive pickling
    stats: Stats
    distance: int | None


class _Desk:
    def __init__(self, job: Job) -> None:
        self._job, self._began = job, 0.0
        self._limits = Limits(memory=job.memory, threads=1).watched_by(self._watch)
        self._current: TieBreaker | None = None

    def solve(self, numbers: range) -> list[Reply]:
        """It stops at the first case that gives any trouble."""
        replies = []
        with suppress(Exception):
            for number in numbers:
                case, self._began = self._job.cases[number], monotonic()
                if self._current is None or self._current.game is not case.game:
                    self._current = None
                    self._current = TieBreaker(
                        self._job.solver, case.game, self._limits, self._job.ties
                    )
                found = self._current.solve(case)
                move = None if found.best_move is None else repr(found.best_move)
                replies.append(Reply(found.value, move, found.stats, found.distance))
        return replies

    def _watch(self, _: Meter) -> None:
        name = getattr(self._current and self._current.guarded.solver, "name", "")
        if name in _PARALLEL and monotonic() - self._began > _MOST_SECONDS:
            raise LimitError("the case is left to the main process")


def serve(get_job: Callable[[], Job], orders: IO[bytes], replies: IO[bytes]) -> NoReturn:
    """Reply to each range of cases."""
    waiting: SimpleQueue[range] = SimpleQueue()

    def listen() -> None:
        """The pipe closes however the parent ends, and this process must not outlive it."""
        with suppress(Exception):
            while True:
                waiting.put(pickle.load(orders))
        os._exit(0)

    try:
        desk = _Desk(get_job())
        threading.Thread(target=listen, daemon=True).start()
        while True:
            pickle.dump(desk.solve(waiting.get()), replies)
            replies.flush()
    finally:
        os._exit(0)


def main() -> NoReturn:
    from cgframe.loading.pickling import unpacked

    machine.tune_own_process()
    replies, orders = os.fdopen(os.dup(1), "wb"), sys.stdin.buffer
    os.dup2(2, 1)  # what the rules print must not mix with the replies
    serve(lambda: unpacked(pickle.load(orders)), orders, replies)
