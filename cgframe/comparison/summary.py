"""A comparison as tables, in text or HTML."""

import io
from collections.abc import Sequence
from itertools import groupby

import attrs
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from cgframe.comparison.measurements import Measurements, Run
from cgframe.display import markup
from cgframe.display.notation import counted, printable
from cgframe.runtime.limits import format_size

MOST_TABLES = 4  # more cases than this are added up in one table
# In ASCII, since Windows writes to files and pipes in a code page with no lines to draw.
_RULED_HEAD = box.Box(str(box.SIMPLE_HEAD).replace("\u2500", "-"), ascii=True)


@attrs.frozen
class Total:
    """One solver's runs, added up."""

    solver: str
    runs: Sequence[Run]

    @property
    def solved(self) -> int:
        return sum(run.status == "solved" for run in self.runs)

    @property
    def is_complete(self) -> bool:
        return self.solved == len(self.runs)

    @property
    def seconds(self) -> float:
        return sum(run.seconds for run in self.runs)

    @property
    def positions(self) -> int:
        return sum(run.positions or 0 for run in self.runs)

    @property
    def peak_bytes(self) -> int:
        return max(run.peak_bytes or 0 for run in self.runs)

    @property
    def setback(self) -> Run | None:
        return next((run for run in self.runs if run.status != "solved"), None)


def totals(runs: Sequence[Run]) -> list[Total]:
    names = dict.fromkeys(run.solver for run in runs)
    return [Total(name, [run for run in runs if run.solver == name]) for name in names]


def sections(comparison: Measurements) -> list[tuple[str, list[Run]]]:
    """The runs that each table holds, with its title."""
    count = len(comparison.cases)

    def title(run: Run) -> str:
        if comparison.option:
            return f"{comparison.option}={comparison.settings[run.case - 1]}"
        return f"Case {run.case}" if count <= MOST_TABLES else f"All {count:,} cases"

    return [(name, list(runs)) for name, runs in groupby(comparison.runs, key=title)]


def as_text(comparison: Measurements) -> str:
    tables = [
        f"{title}\n{_table(*_grid(comparison, runs))}\n" for title, runs in sections(comparison)
    ]
    return printable("\n".join([*tables, *_remarks(comparison)]))


def as_html(comparison: Measurements) -> str:
    tables = (
        markup.table(title, *_grid(comparison, runs), "lrrrrrrr")
        for title, runs in sections(comparison)
    )
    return "".join(tables) + markup.paragraphs(_remarks(comparison))


def _remarks(comparison: Measurements) -> list[str]:
    """What the steps stand for, why any solver did not finish, and the verdict."""
    remarks = [f"{idea} is {solver}" for solver, idea in comparison.steps.items()]
    remarks += ["alpha-beta adds the null window. Each row after it lacks one idea."] * bool(
        remarks
    )
    ending = verdict(comparison)
    for _, runs in sections(comparison):
        for total in totals(runs):
            setback = total.setback
            if setback and not ending.endswith(f"{total.solver} failed: {setback.reason}"):
                remarks.append(f"{comparison.label(total.solver)}: {setback.reason}")
    return [*dict.fromkeys(remarks), ending]


def verdict(comparison: Measurements) -> str:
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


def format_seconds(seconds: float) -> str:
    return (
        f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.{1 if seconds < 0.1 else 0}f} ms"
    )


def _grid(comparison: Measurements, runs: list[Run]) -> tuple[list[str], list[list[str]]]:
    """The headings and the cells."""
    rows = totals(runs)
    answer = "Margin" if len(rows[0].runs) == 1 else "Solved"
    best = min((row.seconds for row in rows if row.is_complete), default=0)
    headings = ["Solver", answer, "Positions", "Table", "Time", "vs best", "Memory", "Start-up"]
    return headings, [[comparison.label(r.solver), *_cells(comparison, r, best)] for r in rows]


def _table(headings: list[str], rows: list[list[str]]) -> str:
    table = Table(box=_RULED_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for at, heading in enumerate(headings):
        table.add_column(heading, justify="right" if at else "left")
    for row in rows:
        table.add_row(*map(Text, row))
    console = Console(
        file=(text := io.StringIO()), width=240, color_system=None, force_jupyter=False
    )
    console.print(table)
    return "\n".join(line.rstrip() for line in text.getvalue().splitlines())


def _cells(comparison: Measurements, row: Total, best: float) -> list[str]:
    first, setback = row.runs[0], row.setback
    if len(row.runs) == 1 and first.solution:
        answer = str(comparison.cases[first.case - 1].margin(first.solution.value))
    elif setback and not row.solved:
        answer = setback.status
    else:
        answer = f"{row.solved:,}" + (f", then {setback.status}" if setback else "")
    if all(run.peak_bytes is None for run in row.runs):  # it never began to solve
        return [answer]
    sizes = [run.solution.stats.table_size for run in row.runs if run.solution]
    known = [size for size in sizes if size is not None]
    return [
        answer,
        f"{row.positions:,}",
        f"{max(known):,}" if known else "",
        format_seconds(row.seconds),
        f"{row.seconds / best:,.1f}x" if row.is_complete and best else "",
        format_size(row.peak_bytes),
        format_seconds(sum(run.startup_seconds for run in row.runs)),
    ]
