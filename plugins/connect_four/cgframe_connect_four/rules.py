"""The rules of Connect Four."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import attrs
from attrs.validators import ge, in_, le

from cgframe import Case, Example, Result, Source, Step
from cgframe_connect_four import hints, notation
from cgframe_connect_four.grid import Grid, Stones

if TYPE_CHECKING:
    from cgframe import Picture

MOST_ROWS, MOST_COLS = 13, 12


@attrs.frozen
class ConnectFour:
    """Drop stones into columns; four in a line wins, and the sooner the more it is worth.

    A state is the mover's stones and the opponent's, as bits of `Grid`. A move is a column's index.
    """

    rows: int = attrs.field(default=6, validator=[ge(1), le(MOST_ROWS)])
    cols: int = attrs.field(default=7, validator=[ge(1), le(MOST_COLS)])
    first_column: Literal[0, 1] = attrs.field(default=1, validator=in_((0, 1)), kw_only=True)

    examples = (
        Example("445566\n4455667 -18\n44556\n", "18\n-18\n-18\n"),
        Example("-\n1122\n", "0\n0\n", {"rows": 3, "cols": 4}),
    )

    @cached_property
    def grid(self) -> Grid:
        return Grid(self.rows, self.cols)

    def initial_state(self) -> Stones:
        return 0, 0

    def legal_moves(self, state: Stones) -> list[int]:
        mine, theirs = state
        if self.grid.has_four(theirs):
            return []
        return [col for col, cells in enumerate(self.grid.columns) if cells & ~(mine | theirs)]

    def play(self, state: Stones, move: int) -> Step[Stones]:
        mine, theirs = state
        return Step((theirs, mine | self.grid.playable(mine | theirs) & self.grid.columns[move]))

    def final_gain(self, state: Stones) -> int:
        """Score a win as one more than the stones that the winner has not played."""
        mine, theirs = state
        if not self.grid.has_four(theirs):
            return 0
        return -hints.win_score(self.grid, (mine | theirs).bit_count() - 1)

    def value_bounds(self, state: Stones) -> tuple[int, int]:
        return hints.value_bounds(self.grid, *state)

    def candidate_moves(self, state: Stones) -> list[int]:
        return hints.candidate_moves(self.grid, *state)

    def table_key(self, state: Stones) -> tuple[int, int]:
        return hints.table_key(self.grid, *state)

    @classmethod
    def read_cases(cls, source: Source, /, **options: Any) -> Iterator[Case[Stones, int]]:
        game, methods = cls(**options), ("initial_state", "legal_moves", "play")
        is_usual = all(getattr(cls, name) is getattr(ConnectFour, name) for name in methods)
        return notation.read(source, game, game.grid, options, has_usual_moves=is_usual)

    def format_answer(self, case: Case[Stones, int], result: Result[int]) -> str:
        return str(result.solution.value)

    def format_move(self, state: Stones, move: int) -> str:
        return notation.column_names(self.grid, self.first_column)[move]

    def parse_move(self, state: Stones, text: str) -> int:
        return notation.legal_move(self, self.grid, self.first_column, state, text)

    def draw_text(self, case: Case[Stones, int]) -> str:
        from cgframe_connect_four.drawing import as_text

        return as_text(self.grid, self.first_column, case)

    def draw_picture(self, case: Case[Stones, int]) -> Picture:
        from cgframe_connect_four.drawing import as_picture

        return as_picture(self.grid, self.first_column, case)
