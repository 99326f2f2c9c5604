"""A key for everything that an object holds.

Other libraries never compare states, so a state's `==` proves nothing. It may be missing, or
inherited from `dict` and blind to the player to move.
"""

from collections import OrderedDict, deque
from collections.abc import Callable, Hashable
from enum import Enum
from functools import lru_cache
from types import BuiltinFunctionType, MethodType, SimpleNamespace
from typing import Any, Generic

from cgframe.game.snapshots import fields_of, frozen

_ATOMS = {int, bool, float, str, bytes, type(None)}
_CONTAINERS = (tuple, list, deque, dict, set, frozenset)
_BUILT_IN = 1 << 8  # the flag of a class that cannot be changed


def contents(root: object, is_constant: Callable[[object], bool] = lambda _: False) -> Hashable:
    """Return a key that two objects share only if all their items and attributes are alike.

    A mutable part is numbered when it is first met, so the key also says which parts are shared.
    An object that is hashed by identity stands for itself if it `is_constant`.
    """
    numbers: dict[int, int] = {}

    def key(value: Any) -> Hashable:
        cls: Any = type(value)
        if cls in _ATOMS:
            return value  # type: ignore[no-any-return]
        if cls in (tuple, frozenset):
            return cls, items(value)
        if id(value) in numbers:
            return "part", numbers[id(value)]
        if cls is MethodType:
            return value.__func__, key(value.__self__)
        is_plain, is_container = _is_only_attributes(cls), isinstance(value, _CONTAINERS)
        is_opaque = not (is_plain or is_container or cls.__hash__ is None)  # such as a function
        if is_opaque or (is_plain and cls.__hash__ is object.__hash__ and is_constant(value)):
            return "itself", value
        number = None if isinstance(value, tuple) else numbers.setdefault(id(value), len(numbers))
        held = items(value) if is_container else None if is_plain else frozen(value)
        return cls, number, held, cls in _CONTAINERS or items(fields_of(value))

    def items(container: Any) -> Hashable:
        if isinstance(container, dict):
            pairs = [(key(name), key(item)) for name, item in container.items()]
            return tuple(pairs) if isinstance(container, OrderedDict) else frozenset(pairs)
        keys = [item if type(item) in _ATOMS else key(item) for item in container]
        return frozenset(keys) if isinstance(container, set | frozenset) else tuple(keys)

    return key(root)


@lru_cache(maxsize=256)
def _is_only_attributes(cls: Any) -> bool:
    """Return whether a class's objects are made of their attributes, with nothing hidden in C."""
    return not issubclass(cls, Enum) and not any(
        base.__flags__ & _BUILT_IN or isinstance(vars(base).get("__new__"), BuiltinFunctionType)
        for base in cls.__mro__
        if base not in (object, Generic, SimpleNamespace)
    )
