"""Draw a comparison as a chart of each solver's time, positions and memory."""

import io
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from cgframe.comparison.measurements import Sections, Total
from cgframe.comparison.summary import format_seconds
from cgframe.display.notation import printable
from cgframe.errors import InputError, missing_extra
from cgframe.runtime.files import write_whole
from cgframe.runtime.limits import format_size

try:
    import matplotlib
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
except ImportError:
    raise missing_extra("plot", "drawing a comparison") from None

_Measure = Callable[[Total], float]
_SETTINGS: Any = {"text.parse_math": False, "svg.hashsalt": "cgframe"}
_LEAST_BYTES = 4096  # one page, since a logarithmic axis has no zero
_PANELS: tuple[tuple[str, _Measure, Callable[[Total], str]], ...] = (
    ("Time (s)", lambda total: total.seconds, lambda total: format_seconds(total.seconds)),
    ("Positions", lambda total: max(total.positions, 1), lambda total: f"{total.positions:,}"),
    (
        "Peak memory (MB)",
        lambda total: max(total.peak_bytes, _LEAST_BYTES) / 2**20,
        lambda total: format_size(total.peak_bytes),
    ),
)


def require_format(path: str | os.PathLike[str]) -> None:
    if Path(path).suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"{os.fspath(path)}: a plot's name must end in .png, .svg or .pdf")


class _Chart(Figure):
    """A figure that displays in a notebook even if pyplot has not been imported."""

    def as_file(self, kind: str) -> bytes:
        picture = io.BytesIO()
        with matplotlib.rc_context(_SETTINGS):
            self.savefig(picture, format=kind, dpi=110)
        return picture.getvalue()

    def _repr_png_(self) -> bytes:
        return self.as_file("png")


def save(sections: Sections, option: str | None, path: str | os.PathLike[str]) -> None:
    require_format(path)
    write_whole(Path(path), figure_of(sections, option).as_file(Path(path).suffix[1:].lower()))


def figure_of(sections: Sections, option: str | None) -> _Chart:
    with matplotlib.rc_context(_SETTINGS):
        figure = _Chart(figsize=(11, 3.8), layout="constrained")
        for number, (title, measure, label) in enumerate(_PANELS, 1):
            axes = figure.add_subplot(1, len(_PANELS), number)
            axes.set_title(title)
            axes.spines[["top", "right"]].set_visible(False)
            if option:
                _lines(axes, sections, measure)
                axes.set_xlabel(option)
            else:
                _bars(axes, rows := sections[0][1], measure, label)
                names = [printable(row.label) for row in rows]
                axes.set_yticks(range(len(names)), [name * (number == 1) for name in names])
        if option:
            handles, labels = figure.axes[0].get_legend_handles_labels()
            figure.legend(handles, labels, loc="outside right center", frameon=False)
        if any(run.status == "limit" for _, rows in sections for row in rows for run in row.runs):
            figure.supxlabel("Hollow marks and bars were stopped at a limit.", fontsize="small")
    return figure


def _logarithmic(axes: Axes, name: str) -> None:
    axes.set(**{f"{name}scale": "log"})
    axis = axes.xaxis if name == "x" else axes.yaxis
    axis.set_major_formatter(
        lambda value, _: f"{value:g}" if value < 1e4 else f"{value:.0e}".replace("+0", "")
    )
    axis.set_minor_formatter("")
    axis.grid(alpha=0.25)
    axes.set_axisbelow(True)


def _bars(
    axes: Axes, rows: Sequence[Total], measure: _Measure, label: Callable[[Total], str]
) -> None:
    amounts = [measure(row) for row in rows if row.seconds] or [1]
    for place, row in enumerate(rows):
        if row.seconds:
            bar = axes.barh(
                place, measure(row), color=f"C{place}", ec=f"C{place}", fill=row.is_complete
            )
            axes.bar_label(bar, [label(row)], padding=3, fontsize="small")
        else:
            axes.text(min(amounts) / 4, place, row.runs[0].status, va="center", color="grey")
    _logarithmic(axes, "x")
    axes.set(xlim=(min(amounts) / 5, max(amounts) * 20), ylim=(len(rows) - 0.4, -0.6))


def _lines(axes: Axes, sections: Sections, measure: _Measure) -> None:
    columns = [(title.partition("=")[2], rows) for title, rows in sections]
    for index, name in enumerate(printable(row.label) for row in sections[0][1]):
        ran = [(x, rows[index]) for x, (_, rows) in enumerate(columns) if rows[index].seconds]
        solved = [(x, measure(row)) for x, row in ran if row.is_complete]
        stopped = [(x, measure(row)) for x, row in ran if not row.is_complete]
        if solved:
            axes.plot(*zip(*solved, strict=True), "o-", color=f"C{index}", label=name)
        if stopped:
            label = None if solved else name
            points = zip(*solved[-1:], *stopped, strict=True)
            axes.plot(*points, "o:", color=f"C{index}", mfc="white", zorder=1.9, label=label)
    _logarithmic(axes, "y")
    axes.set_xticks(range(len(columns)), [printable(setting) for setting, _ in columns])
