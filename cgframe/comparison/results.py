"""A finished comparison, which can print and plot itself."""

import os
from typing import TYPE_CHECKING, overload

import attrs

from cgframe.comparison.measurements import Measurements, Run
from cgframe.game.model import Move, State

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["Comparison", "Run"]


@attrs.frozen
class Comparison(Measurements[State, Move]):
    """Solvers side by side. It prints as `cgframe compare` shows it, and is a table in a notebook.

    Attributes:
        cases: The cases.
        runs: A run for each case and solver, in that order.
        disagreement: Where the solvers part, or how one failed; `None` if they agree.
        option: The option that was varied, if any.
        settings: That option's value in each case.
        steps: In an ablation, the solvers that climb to the full search, and what each adds.
    """

    @overload
    def plot(self, path: None = None) -> "Figure": ...
    @overload
    def plot(self, path: str | os.PathLike[str]) -> None: ...
    def plot(self, path: str | os.PathLike[str] | None = None) -> "Figure | None":
        """Draw time, positions and memory per solver. It needs the `plot` extra.

        With no path it gives the Matplotlib figure, which displays in a notebook.
        """
        from cgframe.comparison.plot import figure_of, save

        if path is None:
            return figure_of(self)
        save(self, path)
        return None

    def _repr_html_(self) -> str:
        from cgframe.comparison.summary import as_html

        return as_html(self)

    def __str__(self) -> str:
        from cgframe.comparison.summary import as_text

        return as_text(self)
