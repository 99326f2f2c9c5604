"""Notice states that compare by identity, in which no solver can find a transposition."""

from collections.abc import Iterable
from typing import Any

from cgframe.game.faults import ignoring_faults
from cgframe.game.model import Game
from cgframe.game.rules import Rules
from cgframe.game.snapshots import fields_of, unboxed


def identity_advice(one: object, other: object) -> str:
    """Say what to write, if two values that were made alike differ by some part's identity."""
    if cls := _by_identity(one, other):
        return f"{cls.__name__} is compared by identity; write __eq__ and __hash__ for it"
    return ""


def lost_transpositions(game: Game, state: object) -> str:
    """Say why a search from a state finds no transpositions, if one move played twice shows it."""
    rules = Rules(game)
    with ignoring_faults():
        for move in rules.moves(state)[:1]:
            one, other = (rules.play(state, move).state for _ in range(2))
            if len({one, other}) > 1 and (advice := identity_advice(one, other)):
                return f"no position is ever recognised again, as {advice}"
    return ""


def _by_identity(one: Any, other: Any, depth: int = 8) -> type | None:
    one, other = unboxed(one), unboxed(other)
    if one is other or (cls := type(one)) is not type(other) or not depth:
        return None
    if any(getattr(cls, name) is getattr(object, name) for name in ("__eq__", "__hash__")):
        return cls
    pairs = zip(_parts(one), _parts(other), strict=False)
    return next(filter(None, (_by_identity(a, b, depth - 1) for a, b in pairs)), None)


def _parts(value: Any) -> Iterable[object]:
    if isinstance(value, dict):
        return value.values()
    return value if isinstance(value, tuple | list) else fields_of(value).values()
