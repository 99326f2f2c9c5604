"""Lay out a comparison as tables, in text or HTML."""

import io
from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from cgframe.comparison.measurements import Sections, Total
from cgframe.display import markup
from cgframe.display.notation import printable
from cgframe.runtime.limits import format_size

# In ASCII, since Windows writes to files and pipes in a code page with no lines to draw.
_RULED_HEAD = box.Box(str(box.SIMPLE_HEAD).replace("\u2500", "-"), ascii=True)


def as_text(sections: Sections, remarks: list[str]) -> str:
    tables = [f"{title}\n{_table(*_grid(rows))}\n" for title, rows in sections]
    return printable("\n".join([*tables, *remarks]))


def as_html(sections: Sections, remarks: list[str]) -> str:
    tables = (markup.table(title, *_grid(rows), "lrrrrrrr") for title, rows in sections)
    return "".join(tables) + markup.paragraphs(remarks)


def format_seconds(seconds: float) -> str:
    return (
        f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.{1 if seconds < 0.1 else 0}f} ms"
    )


def _grid(rows: Sequence[Total]) -> tuple[list[str], list[list[str]]]:
    """Return the headings and the cells."""
    answer = "Margin" if len(rows[0].runs) == 1 else "Solved"
    best = min((row.seconds for row in rows if row.is_complete), default=0)
    headings = ["Solver", answer, "Positions", "Table", "Time", "vs best", "Memory", "Start-up"]
    return headings, [[row.label, *_cells(row, best)] for row in rows]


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


def _cells(row: Total, best: float) -> list[str]:
    if row.margin is not None:
        answer = str(row.margin)
    elif unsolved := row.first_unsolved:
        answer = f"{row.solved:,}, then {unsolved.status}" if row.solved else unsolved.status
    else:
        answer = f"{row.solved:,}"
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
