"""The rules of Dots-and-Boxes."""

from collections.abc import Iterator
from functools import cache, cached_property
from string import ascii_lowercase
from typing import Any

import attrs

from cgframe import Case, Example, Source
from cgframe.lines import Board, LineGame
from cgframe_dots_and_boxes import notation

MOST_BOXES_A_SIDE = 12


def _check_side(_: object, field: "attrs.Attribute[int]", boxes: int) -> None:
    if not 1 <= boxes <= MOST_BOXES_A_SIDE:
        raise ValueError(f"{field.name} must be 1 to {MOST_BOXES_A_SIDE}, not {boxes}")


@attrs.frozen
class DotsAndBoxes(LineGame):
    """Draw lines on a grid of dots; closing a box scores it and obliges another move."""

    rows: int = attrs.field(default=3, validator=_check_side)
    cols: int = attrs.field(default=3, validator=_check_side)

    examples = (Example("1x1\n2x2\n2x3\n1x2 a1-b1 a1-a2 a2-b2\n", "-1\n2\n-2\n-2\n"),)

    @cached_property
    def board(self) -> Board:
        def dot(x: int, y: int) -> str:
            return f"{ascii_lowercase[x]}{y + 1}"

        dots = {dot(x, y): (x, y) for y in range(self.rows + 1) for x in range(self.cols + 1)}
        boxes = [
            (dot(x, y), dot(x + 1, y), dot(x + 1, y + 1), dot(x, y + 1))
            for y in range(self.rows)
            for x in range(self.cols)
        ]
        return Board(dots, boxes)

    @classmethod
    def read_cases(cls, source: Source, /, **options: Any) -> Iterator[Case]:
        return notation.read(source, cache(cls))
