"""Notice rules that change the state that they are given, which would spoil every table."""

from collections.abc import Iterator
from enum import Enum
from functools import lru_cache
from itertools import count
from numbers import Number
from typing import Any

from cgframe.errors import MutationError, brief
from cgframe.game.model import Game
from cgframe.game.snapshots import Snapshot, fields_of, hashable

_FIRST_CALLS, _THEN_EVERY = 200, 53  # of play, that are watched
_ENOUGH_FROZEN = 30  # states of a game that hold nothing mutable, after which no more are watched
_SHALLOW = 4  # the depth from which a fingerprint is quick, whatever a state links to
_NO_HASH_OF_ITS_OWN = None, object.__hash__, tuple.__hash__


class MutationCheck:
    """Calls `play`, and now and then checks that it left its state unchanged.

    Attributes:
        unchanging: The types of this game's states that need no check.
    """

    def __init__(self, game: Game) -> None:
        self._game, self._calls = game, 0
        self.unchanging, self._seen_frozen = _record_of(type(game))

    def play(self, state: object, move: object) -> Any:
        self._calls += 1
        is_watched = self._calls <= _FIRST_CALLS or not self._calls % _THEN_EVERY
        if type(state) is Snapshot:  # lists are so easily changed that every call is checked
            before = brief(state) if is_watched else "a state"
            step = (self._watched if is_watched else self._game.play)(state.state, move)
            if state.is_stale():
                raise _changed(before, move, brief(state))
            return step
        if is_watched and _may_change(state):
            return self._watched(state, move)
        if is_watched and next(self._seen_frozen) >= _ENOUGH_FROZEN:
            self.unchanging.add(type(state))
        return self._game.play(state, move)

    def _watched(self, state: object, move: object) -> Any:
        digest, shown, looks = hash(hashable(state)), brief(state), fingerprint(state, _SHALLOW)
        step = self._game.play(state, move)
        if hash(hashable(state)) != digest:
            raise _changed(shown, move, brief(state))
        if fingerprint(state, _SHALLOW) != looks and type(state).__hash__ in _NO_HASH_OF_ITS_OWN:
            # What changed may be only a cache, if the move does the same again.
            now, outcome = brief(state), fingerprint(step, _SHALLOW - 1)
            if fingerprint(self._game.play(state, move), _SHALLOW - 1) != outcome:
                raise _changed(shown, move, now)
        return step


@lru_cache(maxsize=256)  # each case of a long file may have a game of its own
def _record_of(cls: type) -> tuple[set[type], Iterator[int]]:
    return {int, str, bytes}, count()


def _may_change(value: object, depth: int = _SHALLOW) -> bool:
    """Whether a value is, or holds, anything whose attributes can be set."""
    if isinstance(value, Number | str | bytes | Enum | None) or depth > 8:
        return False
    if isinstance(value, tuple | frozenset):
        return any(_may_change(item, depth + 1) for item in value)
    cls = type(value)
    is_frozen = getattr(getattr(cls, "__dataclass_params__", None), "frozen", False)
    is_frozen |= getattr(cls.__setattr__, "__name__", "") == "_frozen_setattrs"  # by attrs
    return not is_frozen or _may_change(tuple(fields_of(value).values()), depth)


def _changed(before: str, move: object, after: str) -> MutationError:
    return MutationError(
        f"play({before}, {brief(move)}) changed the state that it was given, to {after}; "
        "build a new state instead"
    )


def fingerprint(value: Any, depth: int = 0) -> Any:
    """All that a value holds, whatever its `==` ignores, in a form that cannot change."""
    if isinstance(value, Snapshot):
        return fingerprint(value.state, depth)
    if isinstance(value, int | str | bytes | float | type | None) or depth > 8:
        return value
    if isinstance(value, tuple | list):
        return type(value), *[v if type(v) is int else fingerprint(v, depth + 1) for v in value]
    if isinstance(value, dict):
        return fingerprint(list(value.items()), depth + 1)
    if type(value).__name__ == "ndarray":  # whose repr is slow, and leaves cells out
        return fingerprint(value.tolist(), depth)
    if isinstance(value, set | frozenset):
        return frozenset(value)
    slots = [name for cls in type(value).__mro__ for name in vars(cls).get("__slots__", ())]
    fields = {name: getattr(value, name, None) for name in slots if name[:2] != "__"}
    public = {k: v for k, v in (fields | getattr(value, "__dict__", {})).items() if k[0] != "_"}
    return fingerprint(public, depth + 1) if public else repr(value)
