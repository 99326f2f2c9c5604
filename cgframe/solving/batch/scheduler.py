"""Give a file's results in order, whoever finds them.

The main process solves cases from the front, and consecutive ones of one game share its solver.
Where that would leave cores idle, workers take some of the cases. A worker that meets any trouble
gives its cases back, so every error and limit is the main process's to report.
"""

import sys
from collections.abc import Callable, Generator, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from cgframe.errors import CgframeError
from cgframe.game.cases import Case, Result
from cgframe.game.model import Move, State
from cgframe.game.optional import Ties
from cgframe.game.solutions import Solution
from cgframe.loading.registry import SolverSpec
from cgframe.runtime.clock import monotonic
from cgframe.runtime.limits import Limits, Meter
from cgframe.solvers.hint_checks.failures import count_failures
from cgframe.solvers.support.base import BulkSolver
from cgframe.solving.batch.holding import held_back, may_drop_hints
from cgframe.solving.batch.work_queue import Reply, States, WorkQueue
from cgframe.solving.tie_breaking import TieBreaker

if TYPE_CHECKING:
    from cgframe.solving.batch.pool import WorkerProcess

# The seconds of work that must be left. A process that is not forked is sent all the cases.
_WORTH_FORKING, _WORTH_STARTING, _SENDING_A_CASE = 0.05, 1.0, 2e-4
_LEAST_SPENT = 0.005  # seconds, before the pace is believed


def solve_cases(
    cases: Sequence[Case[State, Move]],
    solver: SolverSpec,
    limits: Limits,
    ties: Ties | None = None,
    on_case: Callable[[int], object] = lambda _: None,
) -> Generator[Result[Move], None, None]:
    """Yield each case's result. Close the generator if you leave it early, to end the workers.

    `on_case` is told the number of each case that is waited for.
    """
    in_order = partial(_in_order, cases, solver, limits, ties, on_case)
    return (
        held_back(in_order, partial(count_failures, limits))
        if len(cases) > 1 and may_drop_hints(cases, solver)
        else in_order()
    )


def _in_order(
    cases: Sequence[Case[State, Move]],
    solver: SolverSpec,
    limits: Limits,
    ties: Ties | None,
    on_case: Callable[[int], object],
) -> Generator[Result[Move], None, None]:
    scheduler = _Scheduler(cases, solver, limits, ties)
    try:
        for number, case in enumerate(cases):
            on_case(number + 1)
            solution = scheduler.solution(number)
            yield Result(number + 1, case.margin(solution.value), solution)
    finally:
        for worker in scheduler.workers:
            worker.end()


class _Scheduler:
    """The main process's part: it solves cases, and starts workers when that would pay."""

    def __init__(
        self, cases: Sequence[Case], solver: SolverSpec, limits: Limits, ties: Ties | None
    ) -> None:
        self._queue, self._solver, self._meter = WorkQueue(cases), solver, Meter(limits)
        self._limits, self._ties = limits.watched_by(self._watch), ties
        self.workers: list[WorkerProcess] = []
        self._may_start_workers = (
            self._meter.threads > 1 and not limits.memory and type(solver) is str
        )
        self._current: TieBreaker | None = None
        self._work: Iterator[None] = iter(())
        self._has_failed = False
        self._began, self._solved = monotonic(), 0  # the pace is measured from here
        self._last_solved = self._began

    def solution(self, number: int) -> Solution:
        queue = self._queue
        while number not in queue.solved:
            if next(self._work, True) is None or number in queue.solved:
                continue
            with queue.change:
                free = queue.next_free()
                if free is None or (self._has_failed and free > number):
                    queue.change.wait_for(lambda: number in queue.solved, 0.02)
                    self._meter.tick(0)
                else:
                    self._work = self._solve_from(free)
        if isinstance(found := queue.solved.pop(number), Exception):
            raise found
        return self._adopted(number, found) if isinstance(found, Reply) else found

    def _adopted(self, number: int, reply: Reply) -> Solution:
        """Find a worker's move in this thread, since rules need not be safe to share."""
        from cgframe.solving.batch.outcomes import move_with

        move = reply.best_move and move_with(self._queue.cases[number], reply.best_move)
        if reply.best_move and move is None:
            self._queue.hand_in([number], [])
            return self.solution(number)
        return Solution(reply.value, move, reply.stats, reply.distance)

    def _solve_from(self, first: int) -> Iterator[None]:
        """Solve free cases for as long as they are of one game, and pause after each."""
        queue, done = self._queue, 0
        states = States(queue, game := queue.cases[first].game)
        try:
            if self._current is None or self._current.game is not game:
                self._current = None  # free its tables before the next solver measures the memory
                self._current = TieBreaker(self._solver, game, self._limits, self._ties)
            if self._current.ties == "any":
                solutions = self._current.checked.solve_each(states)
            else:
                solutions = map(
                    self._current.solve, (queue.cases[states.numbers[-1]] for _ in states)
                )
            for solution in solutions:
                queue.solved[states.numbers[done]] = solution
                done += 1
                self._note_progress()
                yield None
        except CgframeError as error:  # an earlier case may still be with a worker
            self._has_failed = True
            queue.solved[states.numbers[done] if states.numbers[done:] else first] = error
            queue.hand_in(states.numbers[done + 1 :], [])

    def _watch(self, meter: Meter) -> None:
        if progress := self._meter.limits.progress:
            progress(meter)
        if self._may_start_workers and monotonic() - self._last_solved >= _WORTH_STARTING:
            self._consider_workers()

    def _note_progress(self) -> None:
        self._solved += 1
        if not self._may_start_workers or (self._solved > 64 and self._solved % 64):
            return
        self._last_solved = monotonic()
        if self._solved == 1:  # the first case pays for the start, and fills the table
            self._began = self._last_solved
        elif self._last_solved - self._began >= _LEAST_SPENT:
            self._consider_workers()

    def _consider_workers(self) -> None:
        cases, untaken = self._queue.cases, self._queue.untaken
        if untaken == len(cases):
            return
        # A fork is quick and starts warm, but is safe only with no other thread.
        fork = sys.platform == "linux" and len(sys._current_frames()) == 1
        worth = _WORTH_FORKING if fork else _WORTH_STARTING + _SENDING_A_CASE * len(cases)
        if cases[untaken].game is cases[untaken - 1].game:  # a worker would miss the shared table
            solver = self._current and self._current.checked.solver
            if not self._solved or (isinstance(solver, BulkSolver) and solver.may_use_all_cores()):
                return
            worth = max(worth, _WORTH_STARTING)
        pace = (monotonic() - self._began) / max(self._solved - 1, 1)
        if pace * (len(cases) - untaken) >= worth:
            from cgframe.solving.batch.pool import start_workers
            from cgframe.solving.batch.worker import WorkerSetup

            self._may_start_workers, count = (
                False,
                min(self._meter.threads - 1, len(cases) - untaken),
            )
            setup = WorkerSetup(cases, str(self._solver), self._ties, 0, self._limits.work_done)
            start_workers(self.workers, count, self._queue, setup, fork=fork)
