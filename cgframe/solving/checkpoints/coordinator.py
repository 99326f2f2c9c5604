"""Hand out a run's jobs, and keep what they find in the journal."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from cgframe.display.notation import counted, duration, named_moves
from cgframe.errors import HintError, LimitError, Proved
from cgframe.game.cases import Case
from cgframe.game.model import SEARCH_HINTS
from cgframe.game.optional import Ties, ties_for, without_hints
from cgframe.game.rules import Rules
from cgframe.game.solutions import Solution, Stats
from cgframe.runtime.clock import monotonic
from cgframe.runtime.limits import Limits, Meter
from cgframe.solvers.hint_checks.failures import report_failure
from cgframe.solvers.support.base import give_account
from cgframe.solving.checkpoints.journal import Journal
from cgframe.solving.checkpoints.pools import Pool
from cgframe.solving.checkpoints.records import Answer, Job, Line, Record, Report, by_name
from cgframe.solving.checkpoints.search import JobSearch

JOB_SECONDS = 2.0
_SHARE_WHILE_IDLE = 0.25  # of that, while other workers wait for a job to be split
_SHARE_OF_THIS_RUN = 0.125  # its first tests are shorter, so that an early stop loses little
_SHARE_OF_TIME_LEFT = 0.6  # so that even a short run has something to keep
_OVERDUE = 8  # seconds


class Coordinator:
    """Solves a file's cases by jobs. Earlier cases come first, and idle workers take later ones.

    Attributes:
        restarts: How often a hint has failed, so that everything was dropped.
    """

    def __init__(
        self,
        cases: Sequence[Case],
        ties: Ties | None,
        journal: Journal,
        limits: Limits,
        announce: Callable[[str], None],
        *,
        drops_hints: bool,
    ) -> None:
        self._cases, self._ties, self._journal, self._limits = cases, ties, journal, limits
        self._announce, self._drops_hints, self._meter = announce, drops_hints, Meter(limits)
        self._running: dict[str, tuple[Job, float]] = {}  # with the time at which each began
        self._overdue_case = self.restarts = self._jobs = 0
        self._began = self._run_began = monotonic()
        self._number = 1
        self._forget()
        earlier = 0.0
        for record in journal.records(announce):
            self._meter.tick(0)
            earlier = max(earlier, record["elapsed"])
            if not self._learn(record):
                break
        self._began -= earlier

    def _forget(self) -> None:
        self._without = tuple(self._journal.header["without"])
        self._answers: dict[int, Answer] = {}
        self._searches: dict[int, JobSearch] = {}
        self._errors: dict[int, Exception] = {}
        self._positions: Counter[int] = Counter()
        self._seconds: dict[int, float] = {}
        self._warmth: dict[int, dict[str, Counter[Line]]] = {}  # by case and worker

    def is_answered(self, number: int) -> bool:
        return number in self._answers

    def solution(self, number: int, pool: Callable[[], Pool]) -> Solution:
        """Return a case's solution, once jobs have found it."""
        self._number, case = number, self._cases[number - 1]
        try:
            while number not in self._answers:
                if number in self._errors:
                    raise self._errors[number]
                self._hand_out(pool())
                for worker, report in pool().reports().items():
                    self._note_warmth(worker, report.record)
                    self._take(self._running.pop(worker)[0], report)
                self.show_progress()
        except LimitError as error:
            proved = self._proved()
            proved = proved._replace(best_move=_move_named(case, proved.best_move))
            give_account(error, proved, case.game, case.state)
            error.advice = f"The checkpoint holds {self.work_done()}; run this again to go on"
            raise
        answer = self._answers[number]
        move = _move_named(case, answer["move"])
        stats = Stats(answer["solver"], self._positions[number], self._seconds[number])
        return Solution(answer["value"], move, stats, answer["distance"])

    def work_done(self) -> str:
        return f"{counted(self._jobs, 'job')}, done in {duration(monotonic() - self._began)}"

    def show_progress(self, at_work: Meter | None = None) -> None:
        """Report progress and keep the limits. A job in this process gives its meter."""
        meter, bounds = self._meter, self._proved().in_words()
        meter.remark = (at_work and at_work.remark) or meter.remark
        meter.positions = self._positions[self._number] + (at_work.positions if at_work else 0)
        meter.note = " | ".join(filter(None, (bounds and f"value {bounds}", self.work_done())))
        meter.check_limits()
        for job, began in self._running.values():
            if job.kind != "test" and monotonic() - began > _OVERDUE and not self._overdue_case:
                self._overdue_case = job.case
                self._announce(
                    f"this work on case {job.case} cannot be cut into jobs, so the checkpoint "
                    "will keep it only once it is finished"
                )

    def _proved(self) -> Proved:
        search = self._searches.get(self._number)
        return search.proved() if search else Proved()

    def _hand_out(self, pool: Pool) -> None:
        idle, given = [worker for worker in pool.workers() if worker not in self._running], []
        for worker in idle:
            if (job := self._job_for(worker)) is None:
                break
            self._running[worker] = job._replace(without=self._without), monotonic()
            given.append(worker)
        share = 1 if given == idle else _SHARE_WHILE_IDLE
        for worker in given:
            job, _ = self._running[worker]
            pool.start(worker, job._replace(seconds=share * job.seconds))

    def _job_for(self, worker: str) -> Job | None:
        while True:
            try:
                return next(filter(None, self._offers(worker)), None)
            except HintError as error:
                self._drop_search_hints(error)

    def _offers(self, worker: str) -> Iterator[Job | None]:
        seconds = min(JOB_SECONDS, _SHARE_OF_TIME_LEFT * (self._meter.deadline - monotonic()))
        ramp = (JOB_SECONDS + monotonic() - self._run_began) * _SHARE_OF_THIS_RUN
        for speculates in (False, True):
            for number in range(self._number, len(self._cases) + 1):
                if number in self._answers or number in self._errors:
                    continue
                running = [job for job, _ in self._running.values() if job.case == number]
                if search := self._searches.get(number):
                    warmth = self._warmth.get(number, {}).get(worker, Counter())
                    yield search.job_for(warmth, running, min(seconds, ramp), speculates=speculates)
                elif not running:
                    yield Job("whole", number, seconds=seconds)

    def _note_warmth(self, worker: str, record: Record | None) -> None:
        """Count a job's positions for its worker, and against the others, along its line."""
        if record and "moves" in record:
            line = (*record["moves"], *(busy for busy, _ in record["splits"]))
            (workers := self._warmth.setdefault(record["case"], {})).setdefault(worker, Counter())
            for each, warmth in workers.items():
                for depth in range(len(line)):
                    warmth[line[: depth + 1]] += record["positions"] * (1 if each == worker else -1)

    def _take(self, job: Job, report: Report) -> None:
        self._meter.remark = report.remark or self._meter.remark
        failed = {*report.failed_hints} - {*self._without}
        if job.without != self._without and not failed:
            return
        for warning in report.warnings:
            warnings.warn(warning, stacklevel=1)
        if report.failed_hints:
            self._restart(report.failed_hints)
        elif report.error:
            self._errors[job.case] = report.error
        elif record := report.record:
            record["elapsed"] = round(monotonic() - self._began, 2)
            self._journal.append(record)
            self._learn(record)
            if report.entries:
                self._journal.entries.add(report.entries)

    def _learn(self, record: Record) -> bool:
        """Take in a record. Return whether the earlier ones still stand."""
        self._jobs, number = self._jobs + 1, record["case"]
        self._positions[number] += record["positions"]
        self._seconds[number] = self._seconds.get(number, 0) + record["seconds"]
        if "answer" in record:
            self._answers[number] = record["answer"]
            self._searches.pop(number, None)
            self._warmth.pop(number, None)
        if number in self._answers:
            return True
        try:
            if number not in self._searches:
                case = self._cases[number - 1]
                rules = Rules(without_hints(case.game, self._without))
                ties = ties_for(case.game, self._ties)
                self._searches[number] = JobSearch(number, case, rules, ties)
            if "moves" in record:
                self._searches[number].learn(record)
        except HintError as error:
            self._drop_search_hints(error)
            return False
        return True

    def _drop_search_hints(self, error: HintError) -> None:
        game = self._cases[self._number - 1].game
        suspects = [error.hint] if error.hint else [*filter(Rules(game).has, SEARCH_HINTS)]
        suspects = [hint for hint in suspects if hint not in self._without]
        if not (suspects and self._drops_hints):
            raise error
        report_failure(error, suspects, game, Limits(), has_answered=True)
        self._restart(suspects)

    def _restart(self, failed: Sequence[str]) -> None:
        """Drop all that was found, since it may rest on a hint that has failed."""
        self._journal.begin(self._journal.header | {"without": sorted({*self._without, *failed})})
        self._forget()
        self.restarts += 1


def _move_named(case: Case, name: str | None) -> object:
    if name is None:
        return None
    return by_name(named_moves(Rules(case.game), case.state), name, case.state)
