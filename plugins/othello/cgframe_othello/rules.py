"""The rules of Othello."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

import attrs
from attrs.validators import ge, le

from cgframe import Case, Example, Result, Source, Step
from cgframe_othello import notation
from cgframe_othello.board import PASS, Board, Discs, squares_in
from cgframe_othello.hints import Hints

if TYPE_CHECKING:
    from cgframe import Picture

LONGEST_SIDE = 12


@attrs.frozen
class Othello:
    """Flip the opponent's discs by enclosing them; whoever ends with more wins by the difference.

    A state is the mover's discs and the opponent's, as bits of `Board`. A move is a square's
    number, or `PASS` where only the opponent can play.
    """

    rows: int = attrs.field(default=8, validator=[ge(2), le(LONGEST_SIDE)])
    cols: int = attrs.field(default=8, validator=[ge(2), le(LONGEST_SIDE)])

    examples = (
        Example("d3c3b3d2e1d6d7e3f4\n", "64\n"),
        Example("b1a1a2\nXO-- OO-- ---- ---X O\n", "10\n-16\n", {"rows": 4, "cols": 4}),
    )

    @cached_property
    def board(self) -> Board:
        return Board(self.rows, self.cols)

    @cached_property
    def hints(self) -> Hints:
        return Hints(self.board)

    def initial_state(self) -> Discs:
        upper = 1 << (self.rows // 2 - 1) * self.cols + self.cols // 2 - 1  # d4 on a full board
        lower = upper << self.cols
        return 2 * upper | lower, upper | 2 * lower

    def legal_moves(self, state: Discs) -> list[int]:
        mine, theirs = state
        if moves := self.board.moves(mine, theirs):
            return sorted(squares_in(moves))
        return [PASS] if self.board.moves(theirs, mine) else []

    def play(self, state: Discs, move: int) -> Step[Discs]:
        mine, theirs = state
        return Step((theirs, mine) if move == PASS else self.board.after(mine, theirs, move))

    def final_gain(self, state: Discs) -> int:
        """Return the difference in discs, with the empty squares going to the winner."""
        mine, theirs = (discs.bit_count() for discs in state)
        if mine == theirs:
            return 0
        return self.board.size - 2 * theirs if mine > theirs else 2 * mine - self.board.size

    def value_bounds(self, state: Discs) -> tuple[int, int]:
        return self.hints.value_bounds(*state)

    def candidate_moves(self, state: Discs) -> list[int]:
        return self.hints.candidate_moves(*state)

    @classmethod
    def read_cases(cls, source: Source, /, **options: Any) -> Iterator[Case[Discs, int]]:
        return notation.read(source, game := cls(**options), game.board)

    def format_answer(self, case: Case[Discs, int], result: Result[int]) -> str:
        """Give the value for the mover, even one who must pass; or a played-out game's margin."""
        if case.moves and not self.legal_moves(case.state):
            return str(result.solution.value * (1 if notation.mover_of(case) == "X" else -1))
        return str(result.solution.value)

    def format_move(self, state: Discs, move: int) -> str:
        return notation.name_of(move, self.board)

    def parse_move(self, state: Discs, text: str) -> int:
        return notation.legal_move(self, self.board, state, text)

    def draw_text(self, case: Case[Discs, int]) -> str:
        from cgframe_othello.drawing import as_text

        return as_text(self.board, case)

    def draw_picture(self, case: Case[Discs, int]) -> Picture:
        from cgframe_othello.drawing import as_picture

        return as_picture(self.board, case)
