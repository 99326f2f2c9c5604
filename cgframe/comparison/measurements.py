"""What a comparison measured."""

from collections.abc import Mapping
from typing import Any, Generic, Literal

import attrs

from cgframe.game.cases import Case
from cgframe.game.model import Move, State
from cgframe.game.solutions import Solution


@attrs.frozen
class Run:
    """One solver on one case.

    Attributes:
        case: The case's number, from 1.
        solver: The solver, as it was named.
        status: `solved`; `declined` if it does not load or take the game; `limit`; or `failed`
            if it crashed, gave an illegal move, or its compiled rules differed from Python's.
        solution: The answer, if solved. It comes from another process, so its move is a name.
        positions: How many positions it worked out, if known.
        seconds: The time spent solving.
        startup_seconds: The time spent importing, compiling and building the solver.
        peak_bytes: How far the process's memory rose while solving.
        reason: Why it was not solved.
        best_move_name: The best move in the game's notation, or `None` if there is none.
    """

    case: int
    solver: str
    status: Literal["solved", "declined", "limit", "failed"]
    solution: Solution[str] | None = None
    positions: int | None = None
    seconds: float = 0.0
    startup_seconds: float = 0.0
    peak_bytes: int | None = None
    reason: str = ""
    best_move_name: str | None = None


@attrs.frozen
class Measurements(Generic[State, Move]):
    """The fields of a `Comparison`, which describes them."""

    cases: tuple[Case[State, Move], ...]
    runs: tuple[Run, ...]
    disagreement: str | None = None
    option: str | None = None
    settings: tuple[Any, ...] = ()
    steps: Mapping[str, str] = attrs.field(factory=dict, hash=False)

    @property
    def solvers(self) -> list[str]:
        """The solvers' names."""
        return list(dict.fromkeys(run.solver for run in self.runs))

    def label(self, solver: str) -> str:
        """A solver's name, or the idea that it adds as a step of an ablation."""
        return self.steps.get(solver, solver)

    @property
    def unchecked(self) -> list[int]:
        """The numbers of the cases that fewer than two different solvers finished."""
        finishers: dict[int, set[str]] = {case: set() for case in range(1, len(self.cases) + 1)}
        for run in self.runs:
            if run.solution:
                used = run.solution.stats.solver if run.solver == "auto" else run.solver
                finishers[run.case].add(used)
        return [case for case, solvers in finishers.items() if len(solvers) < 2]
