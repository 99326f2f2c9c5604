"""A finished comparison, which can print and plot itself."""

import os
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Any, Generic, overload

import attrs

from cgframe.comparison.ablation import LEGEND
from cgframe.comparison.measurements import Run, Sections, Total
from cgframe.display.notation import counted
from cgframe.game.cases import Case
from cgframe.game.model import Move, State
from cgframe.loading.registry import DEFAULT_SOLVER

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["Comparison", "Run", "verdict"]

_MOST_TABLES = 4  # more cases than this are added up in one table


@attrs.frozen
class Comparison(Generic[State, Move]):
    """Solvers side by side. It prints as `cgframe compare` shows it, and is a table in a notebook.

    Attributes:
        cases: The cases.
        runs: A run for each case and solver, in that order.
        disagreement: Where the solvers part, or how one failed; `None` if they agree.
        option: The option that was varied, if any.
        settings: That option's value in each case.
        steps: In an ablation, the solvers that climb to the full search, and what each adds.
    """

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
        """Return a solver's name, or the idea that it adds as a step of an ablation."""
        return self.steps.get(solver, solver)

    @property
    def unchecked(self) -> list[int]:
        """The numbers of the cases that fewer than two different solvers finished."""
        finishers: dict[int, set[str]] = {case: set() for case in range(1, len(self.cases) + 1)}
        for run in self.runs:
            if run.solution:
                used = run.solution.stats.solver if run.solver == DEFAULT_SOLVER else run.solver
                finishers[run.case].add(used)
        return [case for case, solvers in finishers.items() if len(solvers) < 2]

    @overload
    def plot(self, path: None = None) -> "Figure": ...
    @overload
    def plot(self, path: str | os.PathLike[str]) -> None: ...
    def plot(self, path: str | os.PathLike[str] | None = None) -> "Figure | None":
        """Draw time, positions and memory per solver. It needs the `plot` extra.

        With no path it gives the Matplotlib figure, which displays in a notebook.
        """
        from cgframe.comparison.plot import figure_of, save

        sections = _sections(self) if self.option else [("", _totals(self, self.runs))]
        if path is None:
            return figure_of(sections, self.option)
        save(sections, self.option, path)
        return None

    def _repr_html_(self) -> str:
        from cgframe.comparison.summary import as_html

        return as_html(_sections(self), _remarks(self))

    def __str__(self) -> str:
        from cgframe.comparison.summary import as_text

        return as_text(_sections(self), _remarks(self))


def verdict(comparison: Comparison) -> str:
    if comparison.disagreement:
        has_failure = any(run.status == "failed" for run in comparison.runs)
        heading = "A solver FAILED" if has_failure else "The solvers DISAGREE"
        return f"{heading}. {comparison.disagreement}"
    unchecked = comparison.unchecked
    checked = len(comparison.cases) - len(unchecked)
    sentences = (
        [f"The solvers agree on {counted(checked, 'case')}."] if checked or not unchecked else []
    )
    if unchecked:
        listed = ", ".join(map(str, unchecked[:8])) + " and others" * (len(unchecked) > 8)
        sentences.append(
            f"{counted(len(unchecked), 'case')} not cross-checked, as fewer than two solvers "
            f"finished: {listed}."
        )
    return " ".join(sentences)


def _totals(comparison: Comparison, runs: Sequence[Run]) -> list[Total]:
    totals = []
    for solver in dict.fromkeys(run.solver for run in runs):
        first, *others = own = [run for run in runs if run.solver == solver]
        case, solution = comparison.cases[first.case - 1], first.solution
        margin = case.margin(solution.value) if solution and not others else None
        totals.append(Total(comparison.label(solver), own, margin))
    return totals


def _sections(comparison: Comparison) -> Sections:
    count = len(comparison.cases)

    def title(run: Run) -> str:
        if comparison.option:
            return f"{comparison.option}={comparison.settings[run.case - 1]}"
        return f"Case {run.case}" if count <= _MOST_TABLES else f"All {count:,} cases"

    return [(name, _totals(comparison, [*runs])) for name, runs in groupby(comparison.runs, title)]


def _remarks(comparison: Comparison) -> list[str]:
    """Say what the steps stand for, why any solver did not finish, and the verdict."""
    remarks = [f"{idea} is {solver}" for solver, idea in comparison.steps.items()]
    remarks += [LEGEND] if remarks else []
    ending = verdict(comparison)
    for total in (total for _, totals in _sections(comparison) for total in totals):
        if (run := total.first_unsolved) and not ending.endswith(
            f"{run.solver} failed: {run.reason}"
        ):
            remarks.append(f"{total.label}: {run.reason}")
    return [*dict.fromkeys(remarks), ending]
