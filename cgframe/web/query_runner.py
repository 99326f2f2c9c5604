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

_POLL_SECONDS = 0.1
_GRACE_SECONDS = 2  # for a solver to stop by itself, besides those that the watchdog gives


@attrs.define(eq=False)
class Query:
    """One question from the page, from when it is queued until its last answer."""

    answers: Iterator[Record]  # worked out as they are asked for
    send: Callable[[Record | None], object]  # takes each answer, and then `None`
    has_begun: bool = False
    deadline: float = inf  # for the time limit, or because it was cancelled
    is_cancelled: bool = False

    def begin(self, seconds: float | None) -> None:
        self.has_begun = True
        self.deadline = min(self.deadline, inf if seconds is None else monotonic() + seconds)

    def cancel(self) -> None:
        self.is_cancelled, self.deadline = True, min(self.deadline, monotonic())


class QueryRunner:
    """Runs the queries. A solver that is built with its `limits` reports its progress here."""

    def __init__(self, solver: SolverSpec, limits: Limits) -> None:
        self._solver, self.given_limits = solver, limits
        self.limits = attrs.evolve(limits, seconds=None, progress=self._watch)
        self._waiting: queue.Queue[Query] = queue.Queue()
        self._query: Query | None = None
        self._analyst: Analyst | None = None
        self._on_progress: Callable[[int, Proved], Record] | None = None
        self._report_due = 0.0

    def submit(self, query: Query) -> None:
        self._waiting.put(query)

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

    def run(self) -> NoReturn:
        # Other threads call the rules for views. No cap is set, since a browser may be starting.
        with watchdog.Watchdog(self.limits, caps=False):
            while True:
                with suppress(queue.Empty):  # Windows sees no Ctrl-C during a wait
                    self._answer(self._waiting.get(timeout=_POLL_SECONDS))

    def _answer(self, query: Query) -> None:
        query.begin(self.given_limits.seconds)
        self._report_due = monotonic() + _POLL_SECONDS

        def overdue() -> LimitError | None:
            return self._stop(query) if monotonic() >= query.deadline + _GRACE_SECONDS else None

        self._query = query
        try:
            budget = Budget(
                until=lambda: monotonic() >= query.deadline, raises=lambda: self._stop(query)
            )
            with watchdog.Watchdog(self.limits, overdue), budget:
                while not query.is_cancelled and (answer := next(query.answers, None)) is not None:
                    watchdog.check()
                    query.send(answer)
        except (Exception, SystemExit) as error:
            is_spoiled = isinstance(error, MemoryLimitError | watchdog.OverrunError)
            if is_spoiled or not isinstance(error, LimitError):
                self._analyst = None  # its tables are full, or else in doubt
            query.send(failure(error))
        self._query = None
        query.send(None)

    def _watch(self, meter: Meter) -> None:
        if (query := self._query) is None:
            return
        is_late = monotonic() >= query.deadline
        if self._on_progress and (is_late or monotonic() >= self._report_due):
            self._report_due = monotonic() + _POLL_SECONDS
            progress = self._on_progress(meter.positions, meter.proved)
            query.send({"progress": {**progress, "remark": meter.remark or meter.note}})

    def _stop(self, query: Query) -> LimitError:
        return LimitError("cancelled") if query.is_cancelled else self.given_limits.time_error()
