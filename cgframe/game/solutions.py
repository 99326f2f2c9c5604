"""What a solver returns."""

from typing import Generic, Protocol

import attrs

from cgframe.game.model import Move_co, State_contra


@attrs.frozen
class Stats:
    """What one call of `solve` cost.

    Attributes:
        solver: The solver that found the answer.
        positions: How often it worked out a position, finished ones included. Finding one in its
            table does not count.
        seconds: How long it took.
        table_size: How many entries its table then held, if it tells.
    """

    solver: str
    positions: int
    seconds: float
    table_size: int | None = None


@attrs.frozen
class Solution(Generic[Move_co]):
    """An exact answer.

    Attributes:
        value: The best lead that the player to move can still force, without banked points.
        best_move: A legal move proved to achieve `value`, or `None` once the game is over.
        stats: What it cost.
        distance: With `ties="quickest"`, how many moves are left, by both players. It is `None`
            otherwise, and for a draw or play that need never end.
    """

    value: int
    best_move: Move_co | None
    stats: Stats
    distance: int | None = None


class AnySolver(Protocol[State_contra, Move_co]):
    """What any solver provides, with or without the base class `Solver`."""

    def solve(self, state: State_contra, /) -> Solution[Move_co]: ...
