"""King and rook against king: a small game whose positions repeat, with known distances to mate."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import attrs

from cgframe import Case, Source, Step

SIDE = 8
SQUARES = {
    file + rank: SIDE * row + col
    for row, rank in enumerate("12345678")
    for col, file in enumerate("abcdefgh")
}
STRAIGHT = ((1, 0), (0, 1), (-1, 0), (0, -1))
DIAGONAL = ((1, 1), (1, -1), (-1, 1), (-1, -1))


class Position(NamedTuple):
    """`rook` is `None` once it is captured."""

    white_king: int
    rook: int | None
    black_king: int
    white_to_move: bool


class Move(NamedTuple):
    origin: int
    target: int


def ray(square: int, up: int, right: int) -> Iterator[int]:
    """The squares from this one, which is left out, to the edge."""
    row, col = divmod(square, SIDE)
    while 0 <= (row := row + up) < SIDE and 0 <= (col := col + right) < SIDE:
        yield SIDE * row + col


def kings_touch(one: int, other: int) -> bool:
    return abs(one // SIDE - other // SIDE) <= 1 and abs(one % SIDE - other % SIDE) <= 1


def king_steps(king: int, other_king: int) -> Iterator[int]:
    for up, right in STRAIGHT + DIAGONAL:
        target = next(ray(king, up, right), None)
        if target is not None and not kings_touch(target, other_king):
            yield target


def rook_reach(rook: int, white_king: int) -> Iterator[int]:
    """The black king blocks nothing, since it cannot flee along the line of a check."""
    for up, right in STRAIGHT:
        for square in ray(rook, up, right):
            if square == white_king:
                break
            yield square


def in_check(state: Position) -> bool:
    return state.rook is not None and state.black_king in rook_reach(state.rook, state.white_king)


def set_up(white_king: str, rook: str, black_king: str, white_to_move: bool) -> Position:
    """The position with pieces on the named squares, or a `ValueError` if it is not legal."""
    names = (white_king, rook, black_king)
    for name in names:
        if name not in SQUARES:
            raise ValueError(f"a square must be from a1 to h8, not {name!r}")
    if len(set(names)) < len(names):
        raise ValueError("two pieces are on one square")
    state = Position(SQUARES[white_king], SQUARES[rook], SQUARES[black_king], white_to_move)
    if kings_touch(state.white_king, state.black_king):
        raise ValueError("the kings are next to each other")
    if white_to_move and in_check(state):
        raise ValueError("Black is in check, with White to move")
    return state


@attrs.frozen
class KingRookKing:
    """White, who moves first, tries to mate. Stalemate or the loss of the rook is a draw.

    There is no fifty-move rule, and no castling.
    """

    white_king: str = "e1"
    rook: str = "a1"
    black_king: str = "e8"

    positions_may_repeat = True

    def __attrs_post_init__(self) -> None:
        self.initial_state()  # to refuse bad squares at once

    def initial_state(self) -> Position:
        return set_up(self.white_king, self.rook, self.black_king, white_to_move=True)

    def legal_moves(self, state: Position) -> list[Move]:
        white_king, rook, black_king, white_to_move = state
        if rook is None:
            return []
        reach = list(rook_reach(rook, white_king))
        if white_to_move:
            steps = [
                Move(white_king, to) for to in king_steps(white_king, black_king) if to != rook
            ]
            return steps + [Move(rook, to) for to in reach]
        return [
            Move(black_king, to) for to in king_steps(black_king, white_king) if to not in reach
        ]

    def play(self, state: Position, move: Move) -> Step[Position]:
        white_king, rook, black_king, white_to_move = state
        if move.origin == white_king:
            white_king = move.target
        elif move.origin == rook:
            rook = move.target
        else:
            black_king = move.target
            if black_king == rook:
                rook = None
        return Step(Position(white_king, rook, black_king, not white_to_move))

    def final_gain(self, state: Position) -> int:
        return -1 if in_check(state) else 0

    @classmethod
    def read_cases(cls, source: Source, /, **options: Any) -> Iterator[Case[Position, Move]]:
        """Lines like `a,1,b,3,c,2,draw`, after a header, with Black to move.

        They give the file and rank of the white king, the rook and the black king. The last
        column is ignored.
        """
        game = cls(**options)
        for index, (_, line) in enumerate(source.numbered_lines()):
            fields = [field.strip() for field in line.split(",")]
            if len(fields) != 7:
                raise source.error(f"a line must have 7 columns, not {len(fields)}")
            if index == 0 and not fields[1].isdigit():  # so that no case is taken for a header
                continue
            white_king, rook, black_king = (fields[at] + fields[at + 1] for at in (0, 2, 4))
            try:
                state = set_up(white_king, rook, black_king, white_to_move=False)
            except ValueError as error:
                raise source.error(str(error)) from None
            yield Case(game, state, first_to_move=False)
