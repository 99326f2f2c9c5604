"""A finished comparison, which can print and plot itself."""

import os

import attrs

from cgframe.comparison.measurements import Measurements, Run
from cgframe.game.model import Move, State

__all__ = ["Comparison", "Run"]


@attrs.frozen
class Comparison(Measurements[State, Move]):
    """Solvers side by side. It prints as `cgframe compare` shows it.

    Attributes:
        cases: The cases.
        runs: A run for each case and solver, in that order.
        disagreement: Where the solvers part, or how one failed; `None` if they agree.
        option: The option that was varied, if any.
        settings: That option's value in each case.
    """

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Draw time, positions and memory per solver. It needs the `plot` extra."""
        from cgframe.comparison.plot import draw

        draw(self, path)

    def __str__(self) -> str:
        from cgframe.comparison.summary import as_text

        return as_text(self)
