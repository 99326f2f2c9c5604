"""A helping process: it solves the cases that it is told to, on one core."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple, NoReturn

from cgframe.errors import LimitError
from cgframe.game.cases import Case
from cgframe.game.optional import Ties
from cgframe.runtime import machine
from cgframe.runtime.children import Parent
from cgframe.runtime.clock import monotonic
from cgframe.runtime.limits import Limits, Meter
from cgframe.runtime.watchdog import Watchdog, check
from cgframe.solvers.cases.ledger import Reply
from cgframe.solvers.cases.outcomes import outcome_of
from cgframe.solvers.ties import TieBreaker

_MOST_SECONDS = 2  # for a case that the main process could solve on all cores
_PARALLEL = "compiled", "sweep"


class Job(NamedTuple):
    cases: Sequence[Case]
    solver: str
    ties: Ties | None
    memory: int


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
                move = None if found.best_move is None else outcome_of(case, found.best_move)
                replies.append(Reply(found.value, move, found.stats, found.distance))
        return replies

    def _watch(self, _: Meter) -> None:
        name = getattr(self._current and self._current.guarded.solver, "name", "")
        if name in _PARALLEL and monotonic() - self._began > _MOST_SECONDS:
            raise LimitError("the case is left to the main process")


def serve(job: Job, parent: Parent) -> NoReturn:
    """Reply to each range of cases."""
    desk = _Desk(job)
    with Watchdog(Limits(memory=job.memory, threads=1), last_words=lambda _: None):
        while True:
            replies = desk.solve(parent.receive())
            check()
            parent.send(replies)


def main(parent: Parent) -> None:
    from cgframe.loading.pickling import unpacked

    machine.tune_own_process()
    with suppress(Exception):  # the main process will solve the cases, and report any trouble
        serve(unpacked(parent.receive()), parent)
