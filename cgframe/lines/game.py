"""The rules that every game of lines and shapes shares."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from cgframe.errors import InputError, brief
from cgframe.game.model import Step
from cgframe.lines import hints
from cgframe.lines.board import Board

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from cgframe.display.picture import Picture
    from cgframe.game.cases import Case

_ROW_BITS = 12


class LineGame(ABC):
    """A claim game on a `Board`: closing shapes scores one each, and earns another turn.

    A subclass supplies `board`. It gets the rules, the hints, the array form, moves written
    as `dot-dot`, and drawings.
    """

    __slots__ = ()
    _has_usual_rules = True

    def __init_subclass__(cls, **options: Any) -> None:
        """Note whether a subclass keeps the usual rules, which the bounds from chains need."""
        super().__init_subclass__(**options)
        cls._has_usual_rules = all(
            getattr(cls, name, None) is getattr(LineGame, name, None)
            for name in ("legal_moves", "play", "final_gain")
        )

    @property
    @abstractmethod
    def board(self) -> Board:
        """The board. Build it once, with `functools.cached_property`."""

    def initial_state(self) -> int:
        return 0

    def legal_moves(self, state: int) -> list[int]:
        return self.board.undrawn_lines(state)

    def play(self, state: int, move: int) -> Step[int]:
        drawn = state | 1 << move
        closed = self.board.closed_beside(move, drawn)
        return Step(drawn, closed, closed > 0)

    def value_bounds(self, state: int) -> tuple[int, int]:
        if self._has_usual_rules and self.board.has_chains:
            return hints.chain_bounds(self.board, state)
        return hints.value_bounds(self.board, state)

    def table_key(self, state: int) -> tuple[int, int]:
        if self._has_usual_rules and self.board.has_chains:
            return hints.chain_key(self.board, state)
        return hints.least_image(self.board, state), 0

    def candidate_moves(self, state: int) -> list[int]:
        return hints.candidate_moves(self.board, state)

    def subset_points(self, taken: int, items: Sequence[int]) -> NDArray[Any]:
        import numpy as np

        # Each high item is an axis, so the sets that hold a shape's high lines are a slice.
        low, high = items[:_ROW_BITS], items[_ROW_BITS:][::-1]
        row = np.arange(1 << len(low))
        dtype = np.min_scalar_type(len(self.board.shapes))
        reachable = taken + sum(1 << item for item in items)
        rows: dict[tuple[int, ...], Any] = {}
        for shape in self.board.shapes:
            if shape & reachable == shape:
                needed = sum((shape >> item & 1) << bit for bit, item in enumerate(low))
                axes = tuple(shape >> item & 1 for item in high)
                rows[axes] = rows.get(axes, 0) + (row & needed == needed).astype(dtype)
        points = np.zeros((2,) * len(high) + row.shape, dtype)
        for axes, closed in rows.items():
            points[tuple(slice(needed, 2) for needed in axes)] += closed
        return points.reshape(-1)

    def format_move(self, state: int, move: int) -> str:
        return "-".join(self.board.lines[move])

    def parse_move(self, state: int, text: str) -> int:
        ends = re.split(r"[-\N{EN DASH}\N{MINUS SIGN},\s]+", text.strip())
        if len(ends) == 1:  # as in a1b1
            ends = re.split(r"(?<=\d)(?=[A-Za-z])", ends[0])
        if len(ends) != 2:
            example = self.format_move(state, 0)
            raise InputError(f"{brief(text)} is not a move: write two dots, as in {example}")
        return self.undrawn_line(state, *ends)

    def undrawn_line(self, state: int, first: str, second: str) -> int:
        """Return the move that joins two dots, or raise an `InputError` that says why not."""
        line = self.board.line_between(first, second)
        if state >> line & 1:
            raise InputError(f"the line {first}-{second} is already drawn")
        return line

    def draw_text(self, case: Case[int, int]) -> str:
        from cgframe.lines import drawing

        return drawing.as_text(self.board, case)

    def draw_picture(self, case: Case[int, int]) -> Picture:
        from cgframe.lines import drawing

        return drawing.as_picture(self.board, case)
