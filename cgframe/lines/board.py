"""A board of dots, lines and shapes, as bit masks."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import cycle, pairwise
from operator import or_

from cgframe.errors import InputError, brief

CHUNK_BITS = 8  # the tables are indexed by so many lines at a time


class Board:
    """Dots in the plane, and shapes whose sides are the lines to draw.

    Args:
        dots: Each dot's name and its `(x, y)`; y grows downwards, and a line is about 1 long.
        shapes: Each shape as the names of its corners, in order around it.

    Attributes:
        lines: The two dots of each line, sorted by the order of `dots`. Line i is move i,
            and bit i of a state.
    """

    def __init__(
        self, dots: Mapping[str, tuple[float, float]], shapes: Iterable[Sequence[str]]
    ) -> None:
        self.dots = dict(dots)
        self.corners = tuple(map(tuple, shapes))
        if unknown := {dot for shape in self.corners for dot in shape} - self.dots.keys():
            raise ValueError(f"a shape has the corner {min(unknown)!r}, which is not a dot")
        rank = {dot: number for number, dot in enumerate(self.dots)}
        sides = [
            {(a, b) if rank[a] < rank[b] else (b, a) for a, b in pairwise((*shape, shape[0]))}
            for shape in self.corners
        ]
        self.lines = tuple(sorted(set().union(*sides), key=lambda line: [*map(rank.get, line)]))
        self._line_of = {
            ends: i for i, (a, b) in enumerate(self.lines) for ends in ((a, b), (b, a))
        }
        self._dot_of = {dot.casefold(): dot for dot in self.dots}
        self._bits = tuple((line, 1 << line) for line in range(len(self.lines)))
        self.all_lines = (1 << len(self.lines)) - 1
        self.shapes = tuple(sum(1 << self._line_of[side] for side in shape) for shape in sides)
        self.shapes_at = tuple(
            tuple(shape for shape in self.shapes if shape >> line & 1)
            for line in range(len(self.lines))
        )

    def line_between(self, first: str, second: str) -> int:
        """Return the line joining two dots, named in either order and any letter case."""
        if (line := self._line_of.get((first, second))) is not None:
            return line
        for dot in (first, second):
            if dot.casefold() not in self._dot_of:
                names = list(self.dots)
                raise InputError(f"no dot {brief(dot)}: they run from {names[0]} to {names[-1]}")
        ends = self._dot_of[first.casefold()], self._dot_of[second.casefold()]
        if ends not in self._line_of:
            raise InputError(f"no line joins the dots {first} and {second}")
        return self._line_of[ends]

    def undrawn_lines(self, state: int) -> list[int]:
        """Return the lines whose bits are not set in a state."""
        return [line for line, bit in self._bits if not state & bit]

    def closed_beside(self, line: int, state: int) -> int:
        """Return how many of the shapes beside a line have all their sides drawn in a state."""
        closed = 0
        for shape in self.shapes_at[line]:
            if state & shape == shape:
                closed += 1
        return closed

    def middle(self, dots: Iterable[str]) -> tuple[float, float]:
        xs, ys = zip(*(self.dots[dot] for dot in dots), strict=True)
        return sum(xs) / len(xs), sum(ys) / len(ys)

    @cached_property
    def has_chains(self) -> bool:
        """Whether the chain rules hold: each line borders one shape, or two different ones."""
        return all(len(shapes) == len(set(shapes)) <= 2 for shapes in self.shapes_at)

    @cached_property
    def borders(self) -> tuple[int, ...]:
        """Give each line's shapes XORed together, so that XOR with one gives the other, or 0."""
        return tuple(shapes[0] ^ (shapes[1] if shapes[1:] else 0) for shapes in self.shapes_at)

    @cached_property
    def centre_first(self) -> tuple[int, ...]:
        """The lines, nearest to the middle of the board first."""
        centre = self.middle(self.dots)
        away = [round(math.dist(self.middle(line), centre), 6) for line in self.lines]
        return tuple(sorted(range(len(self.lines)), key=away.__getitem__))

    @cached_property
    def twin_groups(self) -> list[list[int]]:
        """Group the lines by their shapes. Those in one group are interchangeable."""
        groups: dict[tuple[int, ...], list[int]] = {}
        for line, shapes in enumerate(self.shapes_at):
            groups.setdefault(shapes, []).append(line)
        return list(groups.values())

    @cached_property
    def twins(self) -> tuple[tuple[int, int], ...]:
        """Pairs of interchangeable lines, as masks."""
        return tuple((1 << a, 1 << b) for group in self.twin_groups for a, b in pairwise(group))

    @cached_property
    def images(self) -> tuple[int, ...]:
        """Give, for each chunk of lines, its image under each symmetry in turn."""
        table: list[int] = []
        for lines in self._chunks():
            chunk = [0] * len(self.symmetries)
            for line in lines:
                moved = cycle(1 << goals[line] for goals in self.symmetries)
                chunk += [*map(or_, chunk, moved)]
            table += chunk
        return tuple(table)

    @cached_property
    def shapes_touched(self) -> tuple[tuple[int, int], ...]:
        """Give, for each chunk of lines, the shapes that have any of them and that have several."""
        table: list[tuple[int, int]] = []
        for lines in self._chunks():
            chunk = [(0, 0)]
            for line in lines:
                own = sum((shape >> line & 1) << at for at, shape in enumerate(self.shapes))
                chunk += [(some | own, several | some & own) for some, several in chunk]
            table += chunk
        return tuple(table)

    def _chunks(self) -> list[range]:
        lines = range(len(self.lines))
        return [lines[start : start + CHUNK_BITS] for start in lines[::CHUNK_BITS]]

    @cached_property
    def symmetries(self) -> tuple[tuple[int, ...], ...]:
        """Give where each symmetry of the board, other than the identity, sends the lines."""
        centre = complex(*self.middle(self.dots))
        place = {dot: complex(*point) - centre for dot, point in self.dots.items()}
        dot_at = {_rounded(point): dot for dot, point in place.items()}
        far = max(place.values(), key=abs)
        found = set()
        for target in (
            point for point in place.values() if far and math.isclose(abs(point), abs(far))
        ):
            for flip in (complex, complex.conjugate):
                moved = {
                    d: dot_at.get(_rounded(flip(p / far) * target), "") for d, p in place.items()
                }
                image = [self._line_of.get((moved[a], moved[b]), -1) for a, b in self.lines]
                if self._keeps_shapes(image):
                    for group in self.twin_groups:  # keep twins in order
                        for line, goal in zip(group, sorted(image[i] for i in group), strict=True):
                            image[line] = goal
                    found.add(tuple(image))
        return tuple(sorted(found - {tuple(range(len(self.lines)))}))

    def _keeps_shapes(self, image: list[int]) -> bool:
        return sorted(image) == list(range(len(image))) and sorted(self.shapes) == sorted(
            sum(1 << goal for line, goal in enumerate(image) if shape >> line & 1)
            for shape in self.shapes
        )


def _rounded(point: complex) -> tuple[float, float]:
    return round(point.real, 4), round(point.imag, 4)
