"""A case is a line: the columns played, and perhaps a score, which is ignored."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from cgframe import Case, InputError, Source

if TYPE_CHECKING:
    from cgframe_connect_four.grid import Grid
    from cgframe_connect_four.rules import ConnectFour, Stones

COLUMNS = "123456789abc"
NO_MOVES = "-"
_SCORE = re.compile(r"[-+\N{MINUS SIGN}]?\d{1,3}")


def read(source: Source, game: ConnectFour) -> Iterator[Case[Stones, int]]:
    source.require_few_lines()
    for _, text in source.numbered_lines():
        played, *rest = text.split(maxsplit=2)
        if rest[1:] or not all(map(_SCORE.fullmatch, rest)):
            raise source.error(
                "a line holds the columns played, with no space between them, and perhaps a "
                f"score: as in 4453 -2. This has {' '.join(rest).strip()[:40]!r} after the columns"
            )
        try:
            moves = _columns("" if played == NO_MOVES else played, game.grid)
            state = _state_after(moves, game.grid)
        except InputError as error:
            raise source.error(str(error)) from None
        yield Case(game, state, first_to_move=len(moves) % 2 == 0, moves=moves)


def _columns(played: str, grid: Grid) -> list[int]:
    if len(played) > grid.size:
        raise InputError(f"there are {len(played):,} moves, but only {grid.size} cells")
    names = COLUMNS[: len(grid.columns)]
    moves = [*map(names.find, played.lower())]
    if -1 in moves:
        raise InputError(
            f"move {moves.index(-1) + 1} is {played[moves.index(-1)]!r}, "
            f"but the columns are 1 to {names[-1]}"
        )
    return moves


def _state_after(moves: list[int], grid: Grid) -> Stones:
    mine = theirs = 0
    bottom, columns = grid.bottom, grid.columns
    for number, col in enumerate(moves, 1):
        if not (cell := (mine | theirs) + bottom & columns[col]):
            _state_after(moves[: number - 1], grid)  # an earlier fault comes first
            raise InputError(f"move {number} is in column {COLUMNS[col]}, which is full")
        mine, theirs = theirs, mine | cell
    if grid.has_four(mine) or (grid.has_four(theirs) and _was_over(moves, grid)):
        _state_after(moves[:-1], grid)
        raise InputError(f"move {len(moves)} comes after the game is won")
    return mine, theirs


def _was_over(moves: list[int], grid: Grid) -> bool:
    return grid.has_four(_state_after(moves[:-1], grid)[1])
