"""Notice rules that change the state that they are given, which would spoil every table."""

from enum import Enum
from numbers import Number
from typing import Any

from cgframe.errors import MutationError, brief
from cgframe.game.model import Game

UNCHANGING: set[type] = {int, str, bytes, bool, tuple, frozenset, type(None)}
_FIRST_CALLS, _THEN_EVERY = 200, 53  # of play, that are watched
_SHALLOW = 4  # the depth from which a fingerprint is quick, whatever a state links to


class MutationCheck:
    """Calls `play`, and now and then checks that it left its state unchanged."""

    def __init__(self, game: Game) -> None:
        self._game, self._calls = game, 0

    def play(self, state: object, move: object) -> Any:
        self._calls += 1
        if (self._calls > _FIRST_CALLS and self._calls % _THEN_EVERY) or not _may_change(
            type(state)
        ):
            return self._game.play(state, move)
        digest, shown, looks = hash(state), brief(state), fingerprint(state, _SHALLOW)
        step = self._game.play(state, move)
        if hash(state) != digest:
            raise _changed(shown, move, brief(state))
        if fingerprint(state, _SHALLOW) != looks and type(state).__hash__ is object.__hash__:
            # What changed may be only a cache, if the move does the same again.
            now, outcome = brief(state), fingerprint(step, _SHALLOW - 1)
            if fingerprint(self._game.play(state, move), _SHALLOW - 1) != outcome:
                raise _changed(shown, move, now)
        return step


def _may_change(cls: type) -> bool:
    is_frozen = getattr(getattr(cls, "__dataclass_params__", None), "frozen", False)
    is_frozen |= getattr(cls.__setattr__, "__name__", "") == "_frozen_setattrs"  # by attrs
    if is_frozen or issubclass(cls, tuple | Number | str | frozenset | Enum):
        UNCHANGING.add(cls)
    return cls not in UNCHANGING and cls.__hash__ is not None  # having none is a fault of its own


def _changed(before: str, move: object, after: str) -> MutationError:
    return MutationError(
        f"play({before}, {brief(move)}) changed the state that it was given, to {after}; "
        "build a new state instead"
    )


def fingerprint(value: Any, depth: int = 0) -> Any:
    """All that a value holds, whatever its `==` ignores, in a form that cannot change."""
    if isinstance(value, int | str | bytes | float | type | None) or depth > 8:
        return value
    if isinstance(value, tuple | list):
        return type(value), *[v if type(v) is int else fingerprint(v, depth + 1) for v in value]
    if isinstance(value, dict):
        return fingerprint(list(value.items()), depth + 1)
    if isinstance(value, set | frozenset):
        return frozenset(value)
    slots = [name for cls in type(value).__mro__ for name in vars(cls).get("__slots__", ())]
    fields = {name: getattr(value, name, None) for name in slots if name[:2] != "__"}
    public = {k: v for k, v in (fields | getattr(value, "__dict__", {})).items() if k[0] != "_"}
    return fingerprint(public, depth + 1) if public else repr(value)
