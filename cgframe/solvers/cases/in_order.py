"""Give a file's results in order, whoever finds them.

The main thread solves cases from the front, and consecutive ones of one game share its solver.
Where that would leave cores idle, helpers take some of the cases. A helper that meets any trouble
gives its cases back, so every error and limit is the main thread's to report.
"""

from collections.abc import Generator, Iterator, Sequence
from time import monotonic
from typing import TYPE_CHECKING

from cgframe.errors import CgframeError
from cgframe.game.cases import Case, Result
from cgframe.game.model import Move, State
from cgframe.game.solutions import Solution
from cgframe.loading.registry import SolverSpec
from cgframe.runtime.limits import Limits, Meter
from cgframe.solvers.base import BulkSolver
from cgframe.solvers.cases.ledger import Ledger, States
from cgframe.solvers.running import Guarded

if TYPE_CHECKING:
    from cgframe.solvers.cases.helpers import Helper

_WORTH_PROCESSES = 1.0  # seconds of work that is expected to be left
_SENDING_A_CASE = 2e-4  # and this for each case, since all are sent to the processes
_WORTH_THREADS = 0.02
_LEAST_SPENT = 0.1  # seconds, before the pace is believed


def solve_cases(
    cases: Sequence[Case[State, Move]], solver: SolverSpec, limits: Limits
) -> Generator[Result[Move], None, None]:
    """Close the generator if it is not run to its end, to dismiss the helpers."""
    lead = _Lead(cases, solver, limits)
    try:
        for number, case in enumerate(cases):
            solution = lead.solution(number)
            yield Result(number + 1, case.margin(solution.value), solution)
    finally:
        for helper in lead.helpers:
            helper.dismiss()


class _Lead:
    def __init__(self, cases: Sequence[Case], solver: SolverSpec, limits: Limits) -> None:
        self._ledger, self._solver, self._meter = Ledger(cases), solver, Meter(limits)
        self._limits = limits.watched_by(self._watch)
        self.helpers: list[Helper] = []
        self._may_recruit = self._meter.threads > 1 and not limits.memory and type(solver) is str
        self._current: Guarded | None = None
        self._work: Iterator[None] = iter(())
        self._has_failed = False
        self._began, self._solved = monotonic(), 0  # the pace is measured from here

    def solution(self, number: int) -> Solution:
        ledger = self._ledger
        while number not in ledger.solved:
            if next(self._work, True) is None or number in ledger.solved:
                continue
            with ledger.change:
                free = ledger.next_free()
                if free is None or (self._has_failed and free > number):
                    ledger.change.wait_for(lambda: number in ledger.solved, 0.02)
                    self._meter.tick(0)
                else:
                    self._work = self._solve_from(free)
        if isinstance(found := ledger.solved.pop(number), Exception):
            raise found
        return found

    def _solve_from(self, first: int) -> Iterator[None]:
        """Solve free cases for as long as they are of one game, and pause after each."""
        ledger, done = self._ledger, 0
        states = States(ledger, game := ledger.cases[first].game)
        try:
            if self._current is None or self._current.game is not game:
                self._current = None  # free its tables before the next solver measures the memory
                self._current = Guarded(self._solver, game, self._limits)
            for solution in self._current.solve_each(states):
                ledger.solved[states.numbers[done]] = solution
                done += 1
                self._keep_pace(solution)
                yield None
        except CgframeError as error:  # an earlier case may still be with a helper
            self._has_failed = True
            ledger.solved[states.numbers[done] if states.numbers[done:] else first] = error

    def _watch(self, meter: Meter) -> None:
        if progress := self._meter.limits.progress:
            progress(meter)
        if self._may_recruit:
            self._consider_processes()

    def _keep_pace(self, solution: Solution) -> None:
        self._solved += 1
        if not self._may_recruit or (self._solved > 64 and self._solved % 64):
            return
        if self._solved == 1:  # the first case pays for the start, and fills the table
            self._began = monotonic()
        elif solution.stats.solver == "sweep" and not self._shares_a_table():
            if self._seconds_left() >= _WORTH_THREADS:
                self._recruit(in_processes=False)
        else:
            self._consider_processes()

    def _consider_processes(self) -> None:
        worth = _WORTH_PROCESSES + _SENDING_A_CASE * len(self._ledger.cases)
        if monotonic() - self._began < _LEAST_SPENT or self._seconds_left() < worth:
            return
        solver = self._current and self._current.solver
        is_parallel = isinstance(solver, BulkSolver) and solver.may_use_all_cores()
        if not self._shares_a_table() or (self._solved and not is_parallel):
            self._recruit(in_processes=True)

    def _shares_a_table(self) -> bool:
        """Whether the next case is of the game in hand."""
        cases, untaken = self._ledger.cases, self._ledger.untaken
        return untaken == len(cases) or cases[untaken].game is cases[untaken - 1].game

    def _seconds_left(self) -> float:
        left = len(self._ledger.cases) - self._ledger.untaken
        return (monotonic() - self._began) / max(self._solved - 1, 1) * left

    def _recruit(self, *, in_processes: bool) -> None:
        from cgframe.solvers.cases.helpers import processes, sweepers

        self._may_recruit, ledger = False, self._ledger
        count = min(self._meter.threads - 1, len(ledger.cases) - ledger.untaken)
        self.helpers += (
            processes(count, ledger, str(self._solver)) if in_processes else sweepers(count, ledger)
        )
