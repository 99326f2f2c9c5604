"""What every game provides: three methods, over states and moves of its own."""

from collections.abc import Iterable
from typing import Any, Generic, NamedTuple, Protocol, TypeAlias

from typing_extensions import TypeVar

# With these defaults, a bare `Case` or `Solution` is that of any game.
State = TypeVar("State", default=Any)
Move = TypeVar("Move", default=Any)
State_co = TypeVar("State_co", covariant=True, default=Any)
Move_co = TypeVar("Move_co", covariant=True, default=Any)
State_contra = TypeVar("State_contra", contravariant=True, default=Any)
Item = TypeVar("Item")


class Step(NamedTuple, Generic[State_co]):
    """What a move leads to.

    Attributes:
        state: The position after the move.
        gain: The mover's points from this move, minus the opponent's.
        extra_turn: Whether the same player moves next.
    """

    state: State_co
    gain: int = 0
    extra_turn: bool = False


class ExtraTurnGame(Protocol[State, Move]):
    """A game of two players with perfect information and no chance.

    States compare by value and hold no banked score. Moves are any values but `None`.
    """

    def initial_state(self) -> State:
        """The opening position."""

    def legal_moves(self, state: State, /) -> Iterable[Move]:
        """The moves open to the player to move; none once the game is over."""

    def play(self, state: State, move: Move, /) -> Step[State]:
        """The outcome of a legal move."""


Game: TypeAlias = ExtraTurnGame[Any, Any]
"""A game whose types are unknown, as when it is loaded by name."""

REQUIRED_METHODS = ("initial_state", "legal_moves", "play")
SEARCH_HINTS = ("value_bounds", "table_key", "candidate_moves")
HINTS = (*SEARCH_HINTS, "independent_parts", "subset_points")


def replace_item(items: tuple[Item, ...], index: int, item: Item) -> tuple[Item, ...]:
    """A copy of a tuple with one item replaced."""
    changed = list(items)
    changed[index] = item
    return tuple(changed)
