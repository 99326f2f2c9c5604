"""Solve one position."""

import enum
import os

from cgframe.errors import InputError
from cgframe.game.cases import Case
from cgframe.game.model import ExtraTurnGame, Move, State
from cgframe.game.optional import Ties
from cgframe.game.rules import Rules
from cgframe.game.solutions import Solution
from cgframe.loading.registry import DEFAULT_SOLVER, SolverSpec
from cgframe.runtime.limits import Limits
from cgframe.solving.tie_breaking import TieBreaker


class Default(enum.Enum):
    """The default for an argument that is a state, since `None` can be a state."""

    INITIAL_STATE = enum.auto()


def state_or_initial(game: ExtraTurnGame[State, Move], state: State | Default) -> State:
    return Rules(game).initial_state() if state is Default.INITIAL_STATE else state


def solve(
    game: ExtraTurnGame[State, Move],
    state: State | Default = Default.INITIAL_STATE,
    *,
    solver: SolverSpec = DEFAULT_SOLVER,
    ties: Ties | None = None,
    time_limit: float | None = None,
    memory_limit: int | str | None = None,
    threads: int | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    scheduler: str | None = None,
) -> Solution[Move]:
    """The exact value of a state for the player to move, with a best move.

    Args:
        game: The rules.
        state: The position; by default the opening one.
        solver: A solver's name or class.
        ties: Which best move: `"any"`, the `"first"` of `legal_moves`, or the `"quickest"` win and
            longest defence. By default it is the game's `break_ties`, or else any.
        time_limit: Seconds before a `LimitError`.
        memory_limit: Bytes, or a size such as `"4G"`, that the process may grow by.
        threads: How many threads the solver may run; by default one a core.
        checkpoint: A folder that keeps the work done, so that the same call goes on from it.
            Without one, each call starts cold.
        scheduler: The address of a Dask scheduler, on whose workers a checkpoint's jobs run.
    """
    limits = Limits(time_limit, memory_limit, threads).started()
    case = Case(game, state_or_initial(game, state))
    if checkpoint is None:
        if scheduler is not None:
            raise InputError("a scheduler needs a checkpoint, to keep what its workers find")
        return TieBreaker(solver, game, limits, ties).solve(case)
    from cgframe.solving.checkpoints.run import solve_with_checkpoint

    (result,) = solve_with_checkpoint(
        [case], solver, limits, ties, folder=checkpoint, scheduler=scheduler
    )
    return result.solution
