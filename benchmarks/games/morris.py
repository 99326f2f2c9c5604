"""Six Men's Morris without flying: a large game whose positions repeat.

The points are numbered round each square:

    0-----1-----2
    |     |     |
    |  8--9-10  |
    7-15    11--3
    | 14-13-12  |
    |     |     |
    6-----5-----4
"""

from collections.abc import Iterator
from typing import NamedTuple

import attrs
from attrs.validators import ge, le

from cgframe import Step

POINTS = range(16)
SIDES = (
    *((0, 1, 2), (2, 3, 4), (4, 5, 6), (6, 7, 0)),
    *((8, 9, 10), (10, 11, 12), (12, 13, 14), (14, 15, 8)),
)
SPOKES = ((1, 9), (3, 11), (5, 13), (7, 15))
LINKS = SPOKES + tuple((middle, end) for first, middle, last in SIDES for end in (first, last))
FEWEST_MEN = 3

# A set of points is an integer, with a bit for each.
BOARD = (1 << len(POINTS)) - 1
MILLS = tuple(sum(1 << point for point in side) for side in SIDES)
MILLS_THROUGH = tuple(tuple(mill for mill in MILLS if mill >> point & 1) for point in POINTS)
NEIGHBOURS = tuple(
    sum(1 << other for other in POINTS if (point, other) in LINKS or (other, point) in LINKS)
    for point in POINTS
)


class Position(NamedTuple):
    """As the player to move sees it."""

    mine: int
    theirs: int
    my_hand: int
    their_hand: int
    white_to_move: bool


class Move(NamedTuple):
    """`origin` is `None` for a man from the hand, and `removed` unless a mill is closed."""

    origin: int | None
    target: int
    removed: int | None = None


def points_in(men: int) -> Iterator[int]:
    while men:
        lowest = men & -men
        yield lowest.bit_length() - 1
        men ^= lowest


def in_mill(men: int, point: int) -> bool:
    return any(men & mill == mill for mill in MILLS_THROUGH[point])


def removable(men: int) -> list[int]:
    """A man in a mill is safe, unless all are."""
    points = list(points_in(men))
    return [point for point in points if not in_mill(men, point)] or points


def moved(men: int, origin: int | None, target: int) -> int:
    if origin is not None:
        men ^= 1 << origin
    return men | 1 << target


def placings_or_slides(state: Position) -> Iterator[tuple[int | None, int]]:
    empty = BOARD & ~(state.mine | state.theirs)
    if state.my_hand:
        for target in points_in(empty):
            yield None, target
    else:
        for origin in points_in(state.mine):
            for target in points_in(NEIGHBOURS[origin] & empty):
                yield origin, target


@attrs.frozen
class Morris:
    """Place your men, then slide them. Three along a side remove one of the opponent's.

    A player with under three men, counting those in hand, or with no move, loses.
    """

    men: int = attrs.field(default=6, validator=[ge(FEWEST_MEN), le(len(POINTS) // 2)])

    positions_may_repeat = True

    def initial_state(self) -> Position:
        return Position(0, 0, self.men, self.men, white_to_move=True)

    def legal_moves(self, state: Position) -> list[Move]:
        if state.mine.bit_count() + state.my_hand < FEWEST_MEN:
            return []
        moves: list[Move] = []
        for origin, target in placings_or_slides(state):
            if in_mill(moved(state.mine, origin, target), target):
                moves.extend(Move(origin, target, removed) for removed in removable(state.theirs))
            else:
                moves.append(Move(origin, target))
        return moves

    def play(self, state: Position, move: Move) -> Step[Position]:
        mine, theirs, my_hand, their_hand, white_to_move = state
        if move.origin is None:
            my_hand -= 1
        if move.removed is not None:
            theirs ^= 1 << move.removed
        mine = moved(mine, move.origin, move.target)
        return Step(Position(theirs, mine, their_hand, my_hand, not white_to_move))

    def final_gain(self, state: Position) -> int:
        return -1
