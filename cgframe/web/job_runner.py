"""Work through the page's questions one at a time, with a solver that keeps what it learns.

This has the main thread, where Ctrl-C stops a solver as it does in any other command.
"""

import queue
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from math import inf
from typing import NoReturn

import attrs

from cgframe.analysis.analyst import Analyst
from cgframe.errors import LimitError, MemoryLimitError, Proved
from cgframe.game.cases import Case
from cgframe.loading.registry import SolverSpec
from cgframe.runtime import watchdog
from cgframe.runtime.budget import Budget
from cgframe.runtime.clock import monotonic
from cgframe.runtime.limits import Limits, Meter
from cgframe.web.requests import Record, failure

_GLANCE = 0.1  # seconds
_GRACE = 2  # seconds for a solver to stop by itself, besides those that the watchdog gives


@attrs.define(eq=False)
class Job:
    """One question.

    Attributes:
        answers: They are worked out as they are asked for.
        tell: Takes each of them, and then `None`.
        deadline: When it must stop, be it for the time limit or because it was cancelled.
    """

    answers: Iterator[Record]
    tell: Callable[[Record | None], object]
    has_begun: bool = False
    deadline: float = inf
    is_cancelled: bool = False

    def cancel(self) -> None:
        self.is_cancelled, self.deadline = True, min(self.deadline, monotonic())


class Desk:
    """Runs the jobs. A solver that is built with its `limits` reports its progress here."""

    def __init__(self, solver: SolverSpec, limits: Limits) -> None:
        self._solver, self._given_limits = solver, limits
        self.limits = attrs.evolve(limits, seconds=None, progress=self._watch)
        self._waiting: queue.Queue[Job] = queue.Queue()
        self._job: Job | None = None
        self._analyst: Analyst | None = None
        self._on_progress: Callable[[int, Proved], Record] | None = None
        self._report_due = 0.0

    def submit(self, job: Job) -> None:
        self._waiting.put(job)

    def analyst(self, case: Case) -> Analyst:
        if self._analyst is None or self._analyst.game is not case.game:
            self._analyst = None  # frees its tables
            self._analyst = Analyst(case.game, self._solver, self.limits)
        return self._analyst

    @contextmanager
    def reporting(self, describe: Callable[[int, Proved], Record]) -> Iterator[None]:
        """Tell of a block's progress, from the count of positions and what is proved."""
        self._on_progress = describe
        try:
            yield
        finally:
            self._on_progress = None

    def work(self) -> NoReturn:
        # Other threads call the rules for views. No cap is set, since a browser may be starting.
        with watchdog.Watchdog(self.limits, caps=False):
            while True:
                with suppress(queue.Empty):  # Windows sees no Ctrl-C during a wait
                    self._do(self._waiting.get(timeout=_GLANCE))

    def _do(self, job: Job) -> None:
        job.has_begun, seconds = True, self._given_limits.seconds
        job.deadline = min(job.deadline, inf if seconds is None else monotonic() + seconds)
        self._report_due = monotonic() + _GLANCE

        def overdue() -> LimitError | None:
            return self._stop(job) if monotonic() >= job.deadline + _GRACE else None

        self._job = job
        try:
            budget = Budget(
                until=lambda: monotonic() >= job.deadline, raises=lambda: self._stop(job)
            )
            with watchdog.Watchdog(self.limits, overdue), budget:
                while not job.is_cancelled and (answer := next(job.answers, None)) is not None:
                    watchdog.check()
                    job.tell(answer)
        except (Exception, SystemExit) as error:
            is_spoiled = isinstance(error, MemoryLimitError | watchdog.OverrunError)
            if is_spoiled or not isinstance(error, LimitError):
                self._analyst = None  # its tables are full, or else in doubt
            job.tell(failure(error))
        self._job = None
        job.tell(None)

    def _watch(self, meter: Meter) -> None:
        if (job := self._job) is None:
            return
        is_late = monotonic() >= job.deadline
        if self._on_progress and (is_late or monotonic() >= self._report_due):
            self._report_due = monotonic() + _GLANCE
            progress = self._on_progress(meter.positions, meter.proved)
            job.tell({"progress": {**progress, "remark": meter.remark or meter.note}})

    def _stop(self, job: Job) -> LimitError:
        return LimitError("cancelled") if job.is_cancelled else self._given_limits.time_error()
