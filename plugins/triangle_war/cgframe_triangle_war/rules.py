"""The rules of Triangle War."""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import attrs
from typing_extensions import override

from cgframe import Case, Example, Result, Source, Step
from cgframe.lines import Board, LineGame
from cgframe_triangle_war import contest

MOST_ROWS = 12


@attrs.frozen
class TriangleWar(LineGame):
    """Draw lines on a triangle of dots; closing a small triangle scores it and keeps the turn.

    A move is a line's number, and a state has bit i set once line i is drawn. `LineGame` adds the
    hints, the notation and the drawings.
    """

    rows: int = attrs.field(default=4)

    examples = (Example(contest.SAMPLE_INPUT, contest.SAMPLE_OUTPUT),)

    @override
    def initial_state(self) -> int:
        return 0  # no line is drawn

    @override
    def legal_moves(self, state: int) -> list[int]:
        return self.board.undrawn_lines(state)

    @override
    def play(self, state: int, move: int) -> Step[int]:
        drawn = state | 1 << move
        gain = self.board.closed_beside(move, drawn)  # a point for each triangle
        extra_turn = gain > 0
        return Step(drawn, gain, extra_turn)

    # These are the rules that `LineGame` has, so its hints hold.
    value_bounds = LineGame.value_bounds
    table_key = LineGame.table_key
    candidate_moves = LineGame.candidate_moves
    subset_points = LineGame.subset_points

    @cached_property
    def board(self) -> Board:
        def dot(row: int, place: int) -> str:
            return str(row * (row + 1) // 2 + place + 1)

        grid = [(row, place) for row in range(self.rows) for place in range(row + 1)]
        above_last = grid[: -self.rows]
        upright = [(dot(r, p), dot(r + 1, p), dot(r + 1, p + 1)) for r, p in above_last]
        inverted = [(dot(r, p), dot(r, p + 1), dot(r + 1, p + 1)) for r, p in above_last if p < r]
        dots = {dot(r, p): (p - r / 2, r * math.sqrt(3) / 2) for r, p in grid}
        return Board(dots, upright + inverted)

    @rows.validator
    def _check_rows(self, _: object, rows: int) -> None:
        if not 2 <= rows <= MOST_ROWS:
            raise ValueError(f"rows must be 2 to {MOST_ROWS}, not {rows}")

    @classmethod
    def read_cases(cls, source: Source, /, **options: Any) -> Iterator[Case[int, int]]:
        return contest.read(source, cls(**options), has_usual_rules=cls.play is TriangleWar.play)

    def format_answer(self, case: Case[int, int], result: Result[int]) -> str:
        return contest.answer(case, result)
