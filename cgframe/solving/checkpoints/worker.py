"""Do jobs, keeping a solver and its table from one to the next."""

import warnings
from collections.abc import Sequence
from functools import cache
from typing import Any

import attrs

from cgframe.display.notation import format_move, named_moves
from cgframe.errors import CgframeError, DisagreementWarning, MemoryLimitError
from cgframe.game.cases import Case
from cgframe.game.optional import Ties, ties_for, without_hints
from cgframe.game.snapshots import hashable
from cgframe.loading.registry import SolverSpec
from cgframe.runtime.budget import Budget
from cgframe.runtime.clock import monotonic
from cgframe.runtime.limits import Limits
from cgframe.solvers.hint_checks.failures import count_failures, failed_hints
from cgframe.solvers.support.splittable import Entries, SplittableSolver
from cgframe.solving.checkpoints.records import Answer, Ends, Job, Record, Report, by_name
from cgframe.solving.tie_breaking import TieBreaker


class Worker:
    """Does any job of one run."""

    def __init__(
        self, cases: Sequence[Case], solver: SolverSpec, ties: Ties | None, limits: Limits
    ) -> None:
        self._cases, self._spec, self._ties, self._limits = cases, solver, ties, limits
        self._built_for: tuple[int, tuple[str, ...]] | None = None
        self._solver: SplittableSolver[Any, Any] | None = None
        self._unread: Sequence[Entries] = ()

    def do(self, job: Job) -> Report:
        case, began, failures = self._cases[job.case - 1], monotonic(), count_failures(self._limits)
        is_fresh = self._built_for != (id(case.game), job.without)
        record: Record = {"case": job.case, "positions": 0, "seconds": 0}
        with warnings.catch_warnings(record=True) as warned:
            warnings.simplefilter("always", DisagreementWarning)
            try:
                if is_fresh:
                    self._build(case, job.without)
                getattr(self, f"_{job.kind}")(job, case, record)
                record["seconds"] = round(monotonic() - began, 4)
                report = Report(record)
            except CgframeError as error:
                report = Report(error=error)
        if isinstance(report.error, MemoryLimitError) and not is_fresh:
            report, self._built_for = Report(), None  # the journal has what matters of the table
        failed = []
        if failures != count_failures(self._limits):
            failed += failed_hints(self._breaker.game, self._limits)
        if any(each.category is DisagreementWarning for each in warned):
            failed.append("may_compile")
        told = tuple(each.category(str(each.message)) for each in warned)
        remark = self._solver.meter.remark if self._solver else ""
        return report._replace(failed_hints=tuple(failed), warnings=told, remark=remark)

    def do_with(self, job: Job, received: Sequence[Entries]) -> Report:
        """Do a job with the help of other tables' entries, and report this one's new ones."""
        self._exchange(received)
        return self.do(job)._replace(entries=self._exchange(()))

    def _exchange(self, received: Sequence[Entries]) -> Entries | None:
        self._unread = received or self._unread  # until there is compiled code to take them
        found = self._solver.exchange(self._unread) if self._solver else None
        if found is not None:
            self._unread = ()
        return found if found and found.records else None

    def _build(self, case: Case, without: tuple[str, ...]) -> None:
        self._solver = self._built_for = None
        vars(self).pop("_breaker", None)  # which frees its table
        game = without_hints(case.game, without)
        self._breaker: TieBreaker = TieBreaker(
            self._spec, game, self._limits, ties_for(case.game, self._ties)
        )
        solver = self._breaker.checked.solver
        self._solver = solver if isinstance(solver, SplittableSolver) else None
        self._built_for = id(case.game), without

    def _whole(self, job: Job, case: Case, record: Record) -> None:
        solver, end = self._solver, monotonic() + job.seconds

        @cache  # it is asked afresh only after a hint fails, and not as a sweep fills the memory
        def can_split(_failures: int) -> bool:
            return solver is not None and solver.can_split(case.state)

        def is_time_to_split() -> bool:
            return can_split(count_failures(self._limits)) and monotonic() >= end

        is_time_to_split()
        with Budget(until=is_time_to_split):
            value, move, stats, distance = attrs.astuple(self._breaker.solve(case), recurse=False)
            record["answer"] = _answer(case, value, move, distance, stats.solver)
            record["positions"] = stats.positions
            return
        record["positions"] = solver.meter.positions if solver else 0

    def _test(self, job: Job, case: Case, record: Record) -> None:
        solver = self._solver
        assert solver
        rules, state = solver.rules, hashable(case.state)
        for name in job.moves:
            state = rules.play(state, by_name(named_moves(rules, state), name, state)).state
        solver.meter.restart()
        bounds, splits = solver.work_on(state, job.target, job.seconds, job.depth)
        record.update({"moves": job.moves, "target": job.target, "bounds": bounds[:2]})
        record["positions"], record["splits"] = solver.meter.positions, []
        for state, busy, known in splits:
            ends: dict[str, Ends] = {}
            ways_on = []
            for name, move in named_moves(rules, state).items():
                child, gain, _ = rules.play(state, move)
                if child in known and any(end is not None for end in known[child]):
                    ends[name] = known[child][:2]
                if child == busy:
                    ways_on.append((gain, name))
            if not ways_on:  # as with states that are compared by identity
                break
            record["splits"].append((max(ways_on)[1], ends))

    def _finish(self, job: Job, case: Case, record: Record) -> None:
        solver = self._solver
        assert solver
        state, value, distance = hashable(case.state), job.target, None
        move = by_name(named_moves(solver.rules, state), job.moves[0], state)
        solver.meter.restart()
        solver.check_value(state, value)
        if self._breaker.ties == "quickest" and case.margin(value):
            move, distance = self._breaker.quickest(case, value)
        record["answer"] = _answer(case, value, move, distance, solver.name)


def _answer(case: Case, value: int, move: object, distance: int | None, solver: str) -> Answer:
    name = None if move is None else format_move(case.game, case.state, move)
    return {"value": value, "move": name, "distance": distance, "solver": solver}
