"""The records that an analysis holds for each legal move and each move played."""

from typing import Generic

import attrs

from cgframe.game.model import Move_co


@attrs.frozen
class MoveMargin(Generic[Move_co]):
    """A legal move, and where it leads.

    Attributes:
        move: The move.
        name: The move in the game's notation.
        margin: The first player's final lead under best play after it.
        is_best: Whether no move is better for its player.
        distance: How many moves the win or loss takes, this one included. It is `None` for a draw,
            for play that need never end, and if it could not be proved in a moment.
    """

    move: Move_co
    name: str
    margin: int
    is_best: bool
    distance: int | None = None


@attrs.frozen
class PlayedMove:
    """A move that was played, reviewed.

    Attributes:
        number: Its place in the game, from 1.
        by_first: Whether the first player made it.
        name: The move in the game's notation.
        loss: How much margin it gave away; 0 for a best move.
        better: The name of a best move, if this was not one.
    """

    number: int
    by_first: bool
    name: str
    loss: int
    better: str | None
