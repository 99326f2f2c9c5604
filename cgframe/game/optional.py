"""How a game's optional methods are found, and the types of those that solvers use."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeAlias, cast, get_args

from typing_extensions import TypeIs

from cgframe.errors import GameError, InputError, brief
from cgframe.game.model import HINTS, REQUIRED_METHODS, Game, Move_co, State, State_contra
from cgframe.game.variants import foreign_origin

if TYPE_CHECKING:
    from numpy.typing import NDArray

Ties: TypeAlias = Literal["any", "first", "quickest"]
TIES: tuple[Ties, ...] = get_args(Ties)


def find_optional(plugin: object, name: str) -> Any:
    """An optional member of a game or solver, or `None`.

    Setting one to `None` switches it off. A hint that was written for other rules is absent too.
    """
    member = getattr(plugin, name, None)
    return None if member is None or (name in HINTS and foreign_origin(plugin, name)) else member


def hints_of(game: object) -> tuple[str, ...]:
    """The names of the hints that solvers may use."""
    return tuple([name for name in HINTS if find_optional(game, name) is not None])


def without_hints(game: Game, hints: Collection[str]) -> Game:
    """The same rules for a solver, with these hints left out. `may_compile` counts as one."""
    if not hints:
        return game
    others = "final_gain", "positions_may_repeat", "format_move"
    names = (*REQUIRED_METHODS, *others, *HINTS)
    members = {name: None if name in hints else find_optional(game, name) for name in names}
    members["may_compile"] = may_compile(game) and "may_compile" not in hints
    return cast(Game, _Reduced(members))


class _Reduced:
    """A game that is made of another's methods."""

    def __init__(self, members: dict[str, object]) -> None:
        vars(self).update(members)


class HasFinalGain(Protocol[State_contra]):
    def final_gain(self, state: State_contra, /) -> int:
        """What the player to move gains when no move is left. The default is 0."""


class HasValueBounds(Protocol[State_contra]):
    def value_bounds(self, state: State_contra, /) -> tuple[int, int]:
        """Hint: inclusive `(low, high)` around the value."""


class HasTableKey(Protocol[State_contra]):
    def table_key(self, state: State_contra, /) -> Hashable:
        """Hint: a key that only states of equal value share, as under symmetry."""


class HasCandidateMoves(Protocol[State_contra, Move_co]):
    def candidate_moves(self, state: State_contra, /) -> Iterable[Move_co]:
        """Hint: legal moves, most promising first. It may drop moves but keeps an optimal one."""


class HasIndependentParts(Protocol[State]):
    def independent_parts(self, state: State, /) -> Iterable[State]:
        """Hint: states whose sum this state is, in an impartial game that the last mover wins."""


class HasSubsetPoints(Protocol):
    def subset_points(self, taken: int, items: Sequence[int], /) -> NDArray[Any]:
        """Declares a claim game: the points of `taken` plus each subset of `items`.

        Entry k of the integer array is for the set that adds `items[j]` for each bit j of k.
        """


def has_final_gain(game: object) -> TypeIs[HasFinalGain]:
    return find_optional(game, "final_gain") is not None


def has_value_bounds(game: object) -> TypeIs[HasValueBounds]:
    return find_optional(game, "value_bounds") is not None


def has_table_key(game: object) -> TypeIs[HasTableKey]:
    return find_optional(game, "table_key") is not None


def has_candidate_moves(game: object) -> TypeIs[HasCandidateMoves]:
    return find_optional(game, "candidate_moves") is not None


def has_independent_parts(game: object) -> TypeIs[HasIndependentParts]:
    return find_optional(game, "independent_parts") is not None


def has_subset_points(game: object) -> TypeIs[HasSubsetPoints]:
    return find_optional(game, "subset_points") is not None


def may_repeat(game: object) -> bool:
    declared = find_optional(game, "positions_may_repeat")
    if declared not in (None, True, False):
        raise GameError(f"positions_may_repeat must be True or False, not {brief(declared)}")
    return bool(declared)


def may_compile(game: object) -> bool:
    return find_optional(game, "may_compile") is not False


def ties_for(game: object, asked: Ties | None) -> Ties:
    """The rule that was asked for, or else the game's own."""
    rule: Ties | None = find_optional(game, "break_ties") if asked is None else asked
    if rule is not None and rule not in TIES:
        problem = f"must be 'any', 'first' or 'quickest', not {brief(rule)}"
        raise GameError(f"break_ties {problem}") if asked is None else InputError(f"ties {problem}")
    return rule or "any"
