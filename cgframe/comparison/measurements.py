"""The measurements of a comparison: single runs, and their totals."""

from collections.abc import Sequence
from typing import Literal

import attrs

from cgframe.game.solutions import Solution


@attrs.frozen
class Run:
    """The measurements of one solver on one case.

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


class Total:
    """One solver's runs, added up. It has a margin if there is just one run, which was solved."""

    def __init__(self, label: str, runs: Sequence[Run], margin: int | None) -> None:
        self.label, self.runs, self.margin = label, runs, margin
        self.solved = sum(run.status == "solved" for run in runs)
        self.is_complete = self.solved == len(runs)
        self.first_unsolved = next((run for run in runs if run.status != "solved"), None)
        self.seconds = sum(run.seconds for run in runs)
        self.positions = sum(run.positions or 0 for run in runs)
        self.peak_bytes = max(run.peak_bytes or 0 for run in runs)


Sections = Sequence[tuple[str, Sequence[Total]]]
"""The title of each table, with its rows."""
