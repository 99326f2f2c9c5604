"""Let a state that cannot be hashed, such as a list of lists, be a key in a solver's table."""

import sys
from array import array
from collections import OrderedDict, deque
from collections.abc import Hashable
from functools import cache
from typing import Any, cast

from cgframe.errors import UnhashableError, brief
from cgframe.game.model import State
from cgframe.game.variants import names_used_by

# With these, an `__eq__` may read attributes that it does not name.
_READS_ALL = {"str", "repr", "format", "vars", "getattr", "__dict__"}


class Snapshot:
    """A state, which is hashed and compared by a frozen copy of what it holds."""

    __slots__ = ("_hash", "_key", "state")

    def __init__(self, state: Any) -> None:
        self.state, self._key = state, frozen(state)
        self._hash = hash(self._key)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return type(other) is Snapshot and self._key == other._key

    def __repr__(self) -> str:
        return repr(self.state)

    def __reduce__(self) -> tuple[Any, ...]:
        return Snapshot, (self.state,)  # a hash means nothing in another process

    def is_stale(self) -> bool:
        """Whether the state has been changed since the snapshot was taken."""
        key = frozen(self.state)
        return key != self._key or hash(key) != self._hash


def hashable(state: State) -> State:
    """Return a state if it can be hashed, and otherwise a `Snapshot` of it."""
    try:
        hash(state)
    except TypeError:
        return cast(State, Snapshot(state))
    return state


def unboxed(state: State) -> State:
    """Return a state as the game knows it, whether or not it is in a `Snapshot`."""
    return cast(State, state.state) if isinstance(state, Snapshot) else state


def frozen(value: object) -> Hashable:
    """Return a hashable deep copy. Two such copies are equal only if the values are."""
    try:
        return _frozen(value)
    except RecursionError:
        raise UnhashableError(f"the state {brief(value)} holds itself") from None


def _frozen(value: Any) -> Hashable:
    cls = type(value)
    if cls is list:
        return cls, _frozen_items(value)
    if cls.__hash__ is not None:
        try:
            hash(value)
            return cast(Hashable, value)
        except TypeError:  # it holds something that has no hash
            pass
    if isinstance(value, tuple | list | deque | bytearray | array):
        contents: Hashable = _frozen_items(value)
    elif isinstance(value, dict):
        pairs = zip(value, _frozen_items(value.values()), strict=True)
        contents = tuple(pairs) if isinstance(value, OrderedDict) else frozenset(pairs)
    elif isinstance(value, set):
        contents = frozenset(value)
    elif (numpy := sys.modules.get("numpy")) and isinstance(value, numpy.ndarray):
        cells = _frozen(value.tolist()) if value.dtype.hasobject else value.tobytes()
        contents = value.dtype, value.shape, cells
    else:
        return _FrozenObject(value)
    # A subclass of a container may have attributes too, which the container's `==` ignores.
    attributes = getattr(value, "__dict__", None)
    return cast(Hashable, (cls, contents, _frozen(attributes) if attributes else None))


def _frozen_items(items: Any) -> tuple[Hashable, ...]:
    flat = tuple(items)
    try:
        hash(flat)
    except TypeError:
        return tuple(map(_frozen, flat))
    return flat


class _FrozenObject:
    """An object with an `__eq__` but no hash. It is hashed by the attributes that `==` reads."""

    __slots__ = ("_compared", "_object")

    def __init__(self, value: object) -> None:
        if not (fields := fields_of(value)):
            raise UnhashableError(f"{brief(value)} has no hash, and no attributes to make one from")
        read = _names_read_by_equality(type(value))  # type: ignore[arg-type]
        names = sorted(fields.keys() & read or fields)
        self._compared = type(value), *names, _frozen_items(map(fields.get, names))
        self._object = value

    def __hash__(self) -> int:
        return hash(self._compared)

    def __eq__(self, other: object) -> bool:
        if type(other) is not _FrozenObject or self._compared != other._compared:
            return False
        try:
            return self._object is other._object or bool(self._object == other._object)
        except ValueError:  # an array in it makes `==` ambiguous
            return _frozen(fields_of(self._object)) == _frozen(fields_of(other._object))


@cache
def _names_read_by_equality(cls: type) -> set[str]:
    names = names_used_by(cls, ["__eq__"])
    return set() if names & _READS_ALL else names


def fields_of(value: object) -> dict[str, Any]:
    """Return an object's attributes, whether it keeps them in slots or in a dict."""
    state: Any = object.__getstate__(value)
    in_dict, in_slots = state if isinstance(state, tuple) else (state, {})
    return {**(in_dict or {}), **in_slots}
