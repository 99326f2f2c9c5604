"""A picture of a board, made of a few shapes, and its SVG."""

from collections.abc import Iterable
from html import escape
from typing import Any

from cgframe.display.notation import printable

Point = tuple[float, float]

PIXELS_PER_UNIT = 90


class Picture:
    """A drawing whose unit is about one cell of the board; y grows downwards.

    Colours are CSS colours, such as the constants here. The frame fits itself to the shapes.

    Attributes:
        spots: Pairs of a move and the point where an analysis writes that move's margin.
        areas: Pairs of a move and the corners of the region where a click plays it.
    """

    INK = "#24292f"
    FAINT = "#d0d7de"
    FIRST = "#cfe3ff"
    SECOND = "#ffd9c7"

    def __init__(self) -> None:
        self.spots: list[tuple[Any, Point]] = []
        self.areas: list[tuple[Any, list[Point]]] = []
        self._shapes: list[str] = []
        self._corners: list[Point] = []

    def line(self, start: Point, end: Point, colour: str = INK, width: float = 0.06) -> None:
        """Draw a line."""
        self._corners += [
            (x + side, y + side) for x, y in (start, end) for side in (-width / 2, width / 2)
        ]
        (x1, y1), (x2, y2) = start, end
        self._add("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke=colour, stroke_width=width)

    def polygon(self, corners: Iterable[Point], fill: str) -> None:
        """Fill a polygon."""
        self._corners += (points := list(corners))
        text = " ".join(f"{x * PIXELS_PER_UNIT:.1f},{y * PIXELS_PER_UNIT:.1f}" for x, y in points)
        self._add("polygon", points=text, fill=fill)

    def circle(self, centre: Point, radius: float, fill: str = INK, outline: str = "none") -> None:
        """Draw a disc."""
        x, y = centre
        self._corners += (x - radius, y - radius), (x + radius, y + radius)
        self._add("circle", cx=x, cy=y, r=radius, fill=fill, stroke=outline, stroke_width=0.015)

    def text(
        self,
        centre: Point,
        text: str,
        size: float = 0.2,
        colour: str = INK,
        *,
        monospace: bool = False,
    ) -> None:
        """Write one line of text, centred on a point."""
        x, y = centre
        reach = 0.29 * size * len(text)
        self._corners += (x - reach, y - size / 2), (x + reach, y + size / 2)
        font = {"font_family": "monospace"} if monospace else {}
        self._add("text", text, x=x, y=y + 0.35 * size, font_size=size, fill=colour, **font)

    def inset(self, other: "Picture", centre: Point, width: float, height: float) -> None:
        """Draw another picture, shrunk if need be to fit in a box."""
        left, top, right, bottom = other.frame()
        scale = min(width / (right - left or 1), height / (bottom - top or 1), 1)
        x, y = centre
        self._corners += (x - width / 2, y - height / 2), (x + width / 2, y + height / 2)
        x, y = x - scale * (left + right) / 2, y - scale * (top + bottom) / 2
        place = f"translate({x * PIXELS_PER_UNIT:.1f} {y * PIXELS_PER_UNIT:.1f}) scale({scale:.4f})"
        self._shapes += [f'<g transform="{place}">', *other._shapes, "</g>"]

    def spot(self, move: Any, centre: Point, area: Iterable[Point] = ()) -> None:
        """Say where a legal move's margin belongs.

        In `cgframe explore` a click there plays the move, as does one in the polygon `area`.
        """
        self.spots.append((move, centre))
        if corners := list(area):
            self.areas.append((move, corners))

    def frame(self) -> tuple[float, float, float, float]:
        """Return the left, top, right and bottom of all that is drawn."""
        xs, ys = zip(*(self._corners or [(0, 0)]), strict=True)
        return min(xs), min(ys), max(xs), max(ys)

    def svg(self) -> str:
        """Return the picture as an SVG document."""
        left, top, right, bottom = (side * PIXELS_PER_UNIT for side in self.frame())
        x, y, width, height = left - 20, top - 20, right - left + 40, bottom - top + 40
        size = f'width="{width:.0f}" height="{height:.0f}"'
        return "\n".join(
            [
                f'<svg xmlns="http://www.w3.org/2000/svg" {size} '
                f'viewBox="{x:.0f} {y:.0f} {width:.0f} {height:.0f}" font-family="sans-serif" '
                'text-anchor="middle" stroke-linecap="round" xml:space="preserve">',
                f'<rect x="{x:.0f}" y="{y:.0f}" {size} rx="8" fill="white"/>',
                *self._shapes,
                "</svg>\n",
            ]
        )

    def _repr_svg_(self) -> str:
        return self.svg()

    def _add(self, tag: str, text: str = "", **attributes: float | str) -> None:
        shown = " ".join(
            f'{name.replace("_", "-")}="'
            + (
                escape(printable(value))
                if isinstance(value, str)
                else f"{value * PIXELS_PER_UNIT:.1f}"
            )
            + '"'
            for name, value in attributes.items()
        )
        self._shapes.append(f"<{tag} {shown}>{escape(printable(text))}</{tag}>")
