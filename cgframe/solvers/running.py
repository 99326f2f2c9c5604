"""Solve a position with any solver, held to the contract."""

import enum
import operator
from collections.abc import Callable, Iterator
from functools import partial
from typing import Generic, TypeVar

import attrs

from cgframe.errors import CgframeError, LimitError, SolverCrashError, brief
from cgframe.game.faults import explain
from cgframe.game.model import ExtraTurnGame, Move, State
from cgframe.game.rules import Rules
from cgframe.game.solutions import AnySolver, Solution
from cgframe.loading.registry import SolverSpec, load_solver, solver_label
from cgframe.runtime.limits import Limits
from cgframe.solvers.base import BulkSolver

Answer = TypeVar("Answer")


class Default(enum.Enum):
    """`None` can be a state, so it cannot stand for a missing one."""

    INITIAL_STATE = enum.auto()


def state_or_initial(game: ExtraTurnGame[State, Move], state: State | Default) -> State:
    return Rules(game).initial_state() if state is Default.INITIAL_STATE else state


def solve(
    game: ExtraTurnGame[State, Move],
    state: State | Default = Default.INITIAL_STATE,
    *,
    solver: SolverSpec = "auto",
    time_limit: float | None = None,
    memory_limit: int | str | None = None,
    threads: int | None = None,
) -> Solution[Move]:
    """The exact value of a state for the player to move, with a best move. It starts cold.

    Args:
        game: The rules.
        state: The position; by default the opening one.
        solver: A solver's name or class.
        time_limit: Seconds before a `LimitError`.
        memory_limit: Bytes, or a size such as `"4G"`, that the process may grow by.
        threads: How many threads the solver may run; by default one a core.
    """
    limits = Limits(time_limit, memory_limit, threads).started()
    return Guarded(solver, game, limits).solve(state_or_initial(game, state))


class Guarded(Generic[State, Move]):
    """Any solver, perhaps an outside one, held to the contract: its faults become our errors."""

    def __init__(
        self, solver: SolverSpec, game: ExtraTurnGame[State, Move], limits: Limits
    ) -> None:
        self.label, self.game = solver_label(solver), game
        build = load_solver(solver)
        self.solver: AnySolver[State, Move] = self._guard(lambda: build(game, limits))

    def solve(self, state: State) -> Solution[Move]:
        solution = self._guard(lambda: self.solver.solve(state))
        if not isinstance(solution, Solution) or not hasattr(solution.value, "__index__"):
            raise SolverCrashError(
                f"the solver {self.label!r} returned {brief(solution)}, "
                "not a Solution with an integer value"
            )
        if type(solution.value) is not int:
            return attrs.evolve(solution, value=operator.index(solution.value))
        return solution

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
            raise LimitError("the memory ran out") from None
        except Exception as error:
            raise SolverCrashError(f"the solver {self.label!r} raised {explain(error)}") from error
