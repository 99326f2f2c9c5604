"""A worker process: it solves the cases that it is told to, on one core."""

import warnings
from collections import Counter
from collections.abc import Hashable, Sequence
from contextlib import suppress
from typing import NamedTuple, NoReturn

from cgframe.errors import HintWarning
from cgframe.game.cases import Case
from cgframe.game.optional import Ties
from cgframe.runtime import resources
from cgframe.runtime.budget import Budget
from cgframe.runtime.children import Parent
from cgframe.runtime.clock import monotonic
from cgframe.runtime.limits import Limits
from cgframe.runtime.watchdog import Watchdog, check
from cgframe.solvers.support.base import is_parallel
from cgframe.solving.batch.outcomes import outcome_of
from cgframe.solving.batch.work_queue import Reply
from cgframe.solving.tie_breaking import TieBreaker

_MOST_SECONDS = 2  # for a case that the main process could solve on all cores


class WorkerSetup(NamedTuple):
    """What a worker is sent when it starts."""

    cases: Sequence[Case]
    solver: str
    ties: Ties | None
    memory: int
    work_done: Counter[Hashable]  # so far, which tells of the hints that have failed


class _Worker:
    """Solves a worker's cases, and keeps one solver for consecutive cases of a game."""

    def __init__(self, setup: WorkerSetup) -> None:
        self._setup, self._began = setup, 0.0
        self._limits = Limits(memory=setup.memory, threads=1, work_done=setup.work_done)
        self._current: TieBreaker | None = None

    def solve(self, numbers: range) -> list[Reply]:
        """Solve these cases, up to the first that gives any trouble or should have all cores."""
        replies = []
        with suppress(Exception), Budget(until=self._needs_all_cores):
            for number in numbers:
                case, self._began = self._setup.cases[number], monotonic()
                if self._current is None or self._current.game is not case.game:
                    self._current = None
                    self._current = TieBreaker(
                        self._setup.solver, case.game, self._limits, self._setup.ties
                    )
                found = self._current.solve(case)
                move = None if found.best_move is None else outcome_of(case, found.best_move)
                replies.append(Reply(found.value, move, found.stats, found.distance))
        return replies

    def _needs_all_cores(self) -> bool:
        solver = self._current and self._current.checked.solver
        return monotonic() - self._began > _MOST_SECONDS and is_parallel(solver)


def serve(setup: WorkerSetup, parent: Parent) -> NoReturn:
    """Reply to each range of cases."""
    worker = _Worker(setup)
    warnings.simplefilter("error", HintWarning)  # so that the case goes back
    with Watchdog(Limits(memory=setup.memory, threads=1), last_words=lambda _: None):
        while True:
            replies = worker.solve(parent.receive())
            check()
            parent.send(replies)


def main(parent: Parent) -> None:
    from cgframe.loading.pickling import unpacked

    resources.tune_own_process()
    with suppress(Exception):  # the main process will solve the cases, and report any trouble
        serve(unpacked(parent.receive()), parent)
