"""Hold any solver, perhaps an outside one, to the contract."""

import operator
from collections.abc import Callable, Iterator
from functools import partial
from typing import Generic, TypeVar

import attrs

from cgframe.errors import CgframeError, GameError, MemoryLimitError, SolverCrashError, brief
from cgframe.game.faults import explain
from cgframe.game.model import ExtraTurnGame, Move, State
from cgframe.game.snapshots import hashable, unboxed
from cgframe.game.solutions import AnySolver, Solution
from cgframe.loading.registry import SolverSpec, load_solver, solver_label
from cgframe.runtime.limits import Limits
from cgframe.solvers.hint_checks.failures import count_failures
from cgframe.solvers.support.base import BulkSolver, DirectSolver

Answer = TypeVar("Answer")
_MOST_VALUES = 10_000


class CheckedSolver(Generic[State, Move]):
    """Wraps a solver, checks its results, and turns its exceptions into cgframe's errors."""

    def __init__(
        self, solver: SolverSpec, game: ExtraTurnGame[State, Move], limits: Limits
    ) -> None:
        self.label, self.game = solver_label(solver), game
        self._values: dict[State, int] = {}
        self._limits, self._failures = limits, count_failures(limits)
        build = load_solver(solver)
        self.solver: AnySolver[State, Move] = self._guard(lambda: build(game, limits))

    def solve(self, state: State) -> Solution[Move]:
        solution = self._guard(lambda: self.solver.solve(unboxed(state)))
        if not isinstance(solution, Solution) or not hasattr(solution.value, "__index__"):
            raise SolverCrashError(
                f"the solver {self.label!r} returned {brief(solution)}, "
                "not a Solution with an integer value"
            )
        if type(solution.value) is not int:
            return attrs.evolve(solution, value=operator.index(solution.value))
        return solution

    def value_of(self, state: State) -> int:
        """Return a state's value. Recent ones are kept, since many moves may lead to one state."""
        if self._failures != (failures := count_failures(self._limits)):
            self._values, self._failures = {}, failures
        if (value := self._values.get(state := hashable(state))) is None:
            if len(self._values) == _MOST_VALUES:
                self._values = {}
            value = self._values[state] = self._found_value(state)
        return value

    def consistently(self, work: Callable[[], Answer]) -> Answer:
        """Do work that asks for several values; and again, if a hint fails in the middle of it."""
        while True:
            failures = count_failures(self._limits)
            try:
                answer = work()
            except GameError:
                if failures == count_failures(self._limits):
                    raise
            else:
                if failures == count_failures(self._limits):
                    return answer

    def _found_value(self, state: State) -> int:
        if not isinstance(solver := self.solver, DirectSolver):
            return self.solve(state).value
        solver.meter.restart()
        return self._guard(lambda: solver.value_of(state))

    def solve_each(self, states: Iterator[State]) -> Iterator[Solution[Move]]:
        if not isinstance(self.solver, BulkSolver):
            return map(self.solve, states)
        return iter(partial(self._guard, partial(next, self.solver.solve_each(states), None)), None)

    def _guard(self, function: Callable[[], Answer]) -> Answer:
        try:
            return function()
        except CgframeError:
            raise
        except MemoryError:
            raise MemoryLimitError("the memory ran out") from None
        except Exception as error:
            raise SolverCrashError(f"the solver {self.label!r} raised {explain(error)}") from error
