"""The process that runs one solver on the cases, and reports each run as it ends."""

import gc
import os
import sys
from collections.abc import Callable, Iterator, Sequence

import attrs

from cgframe.comparison.measurements import Run
from cgframe.comparison.memory import PeakMemory
from cgframe.display.notation import format_move
from cgframe.errors import (
    CgframeError,
    DisagreementError,
    LimitError,
    PluginError,
    SolverCrashError,
    UnsupportedGameError,
    brief,
)
from cgframe.game.cases import Case
from cgframe.game.moves import is_legal
from cgframe.game.optional import find_optional
from cgframe.game.rules import Rules
from cgframe.game.solutions import Solution
from cgframe.loading.pickling import unpickled
from cgframe.loading.registry import SolverSpec
from cgframe.runtime import resources
from cgframe.runtime.budget import Budget
from cgframe.runtime.children import Parent
from cgframe.runtime.clock import monotonic
from cgframe.runtime.limits import Limits, Meter
from cgframe.runtime.resources import release_memory
from cgframe.runtime.watchdog import OverrunError, Watchdog
from cgframe.solving.checked_solver import CheckedSolver

READY = "ready"  # sent when the first start-up is over, and the budget begins


@attrs.frozen
class WorkOrder:
    """What a worker is asked to do: one solver, its numbered cases, and its limits."""

    solver: SolverSpec
    label: str
    cases: Sequence[tuple[int, Case]]
    seconds: float
    memory: int | None
    threads: int | None
    share: bool

    def out_of_time(self) -> str:
        return f"out of time ({self.seconds:g} s)"


class _Worker:
    """Builds one solver and measures it on each case of a work order."""

    def __init__(self, order: WorkOrder, last_words: Callable[[LimitError], object]) -> None:
        self._last_words = last_words
        self._order, self._deadline = order, float("inf")
        self._solver: CheckedSolver | None = None
        self._positions: int | None = None
        self._peak = PeakMemory()
        self._limits = Limits(
            None, order.memory, order.threads, progress=self._watch, memory_before=0
        )

    def runs(self) -> Iterator[Run | str]:
        gc.freeze()  # the cases are not the solver's to collect
        order, declined = self._order, None
        for number, case in order.cases:
            run = Run(number, order.label, "limit", reason=order.out_of_time())
            if declined and declined[0] is case.game:
                run = attrs.evolve(declined[1], case=number)
            elif monotonic() < self._deadline:
                began = monotonic()
                try:
                    with self._watchdog(), self._budget():
                        self._build(case)
                except (UnsupportedGameError, PluginError, DisagreementError) as error:
                    run = _declined_or_failed(run, error)
                    declined = case.game, run
                except OverrunError:
                    raise
                except LimitError as error:
                    run = attrs.evolve(run, reason=str(error))
                else:
                    run = attrs.evolve(run, startup_seconds=monotonic() - began)
                    if self._deadline == float("inf"):
                        gc.freeze()
                        yield READY
                        self._deadline = monotonic() + order.seconds
                    run = self._measure(run, case)
            yield run

    def _build(self, case: Case) -> None:
        order = self._order
        if self._solver and self._solver.game is case.game:
            if order.share:
                return
            if forget := find_optional(self._solver.solver, "forget"):
                forget()
                release_memory()
                return
        self._solver = None
        release_memory()
        self._solver = CheckedSolver(order.solver, case.game, self._limits)
        if warm_up := find_optional(self._solver.solver, "warm_up"):
            warm_up()

    def _watchdog(self) -> Watchdog:
        """Return a watchdog for the memory. The time is the parent's to enforce."""
        return Watchdog(self._limits, last_words=self._last_words)

    def _watch(self, meter: Meter) -> None:
        self._positions = meter.positions
        self._peak.sample()

    def _budget(self) -> Budget:
        reason = self._order.out_of_time()
        return Budget(seconds=self._deadline - monotonic(), raises=lambda: LimitError(reason))

    def _measure(self, run: Run, case: Case) -> Run:
        assert self._solver
        self._positions = None
        self._peak, began = PeakMemory(), monotonic()

        def ended() -> Run:
            return attrs.evolve(run, seconds=monotonic() - began, peak_bytes=self._peak.rise())

        try:
            with self._watchdog(), self._budget():
                began = monotonic()
                solution = self._solver.solve(case.state)
                measured = ended()
        except OverrunError:
            raise
        except LimitError as error:
            return attrs.evolve(ended(), positions=self._positions, reason=str(error))
        except (UnsupportedGameError, PluginError, DisagreementError) as error:
            return _declined_or_failed(ended(), error)
        move, rules = solution.best_move, Rules(case.game)
        if (move is not None or rules.moves(case.state)) and not is_legal(rules, case.state, move):
            reason = f"it gives the move {brief(move)}, which is not legal."
            return attrs.evolve(measured, status="failed", reason=reason)
        name = None if move is None else format_move(case.game, case.state, move)
        return attrs.evolve(
            measured,
            status="solved",
            solution=Solution(solution.value, name, solution.stats),
            best_move_name=name,
            positions=solution.stats.positions,
            reason="",
        )


def _declined_or_failed(run: Run, error: CgframeError) -> Run:
    has_failed = isinstance(error, SolverCrashError | DisagreementError)
    return attrs.evolve(run, status="failed" if has_failed else "declined", reason=str(error))


def main(parent: Parent) -> None:
    resources.tune_own_process()
    parent.send(os.getpid())
    try:
        for report in _Worker(unpickled(parent.receive()), parent.send).runs():
            sys.stdout.flush()  # what the rules printed, as the parent may now end this process
            parent.send(report)
    except CgframeError as error:
        sys.stdout.flush()
        parent.send(error)
