"""Recognize the classes whose objects can be held with their identity, and read such objects."""

import enum
import inspect
import sys
from collections import deque
from functools import lru_cache
from types import MemberDescriptorType
from typing import Any

from cgframe.compiler.objects.records import has_own
from cgframe.compiler.objects.schemas import Schema, fields_by_schema

_HOOKS = ("__new__", "__setattr__", "__getattr__", "__getattribute__", "__del__")
_HEAP_TYPE, _IMMUTABLE_TYPE = 1 << 9, 1 << 8  # a class statement sets only the first flag


def _is_written(cls: type) -> bool:
    """Return whether a class holds nothing but what a class statement of the user's gave it."""
    if cls.__module__ in ("abc", "typing"):
        return True
    is_standard = cls.__module__.partition(".")[0] in sys.stdlib_module_names
    is_in_python = cls.__flags__ & (_HEAP_TYPE | _IMMUTABLE_TYPE) == _HEAP_TYPE
    return is_in_python and not is_standard and not inspect.isbuiltin(vars(cls).get("__new__"))


@lru_cache(maxsize=256)
def why_not_an_instance(cls: type) -> str | None:
    """Return why a class has no instances, as the end of a sentence that begins with its name."""
    if issubclass(cls, Schema):
        return None
    if issubclass(cls, enum.Enum):
        return "does not compile; use a plain Enum, or integers"
    if cls is object or not _is_written(cls):
        return "does not compile; use a class of your own"
    for base in cls.__mro__[1:-1]:
        if not _is_written(base):
            return f"derives from {base.__name__}; keep a {base.__name__} in an attribute instead"
    if has_own(type(cls), "__call__"):
        return "has a metaclass that makes its instances; leave that out"
    for name in _HOOKS:
        if has_own(cls, name):
            return f"has its own {name}, which does not compile; use plain methods and properties"
    return None


def can_be_instance(cls: type) -> bool:
    return why_not_an_instance(cls) is None


@lru_cache(maxsize=256)
def slots_of(cls: Any) -> list[str]:
    members = (pair for base in cls.__mro__ for pair in vars(base).items())
    slots = [name for name, member in members if isinstance(member, MemberDescriptorType)]
    return [name for name in slots if name != "_attrs_cached_hash"]


def attributes_in(obj: object) -> dict[str, Any]:
    """Return what an object holds, in its slots and in its `__dict__`, or by its schema."""
    if type(obj) in (dict, list):
        return fields_by_schema(obj)
    cls: Any = type(obj)
    slots = {name: getattr(obj, name) for name in slots_of(cls) if hasattr(obj, name)}
    return slots | getattr(obj, "__dict__", {})


def classes_made(first: object, second: object) -> set[type]:
    """Return the classes of the objects that two runs of the same code did not share."""
    found, pairs, seen = set(), [(first, second)], set()
    for one, other in pairs:
        if one is not other and id(one) not in seen:
            seen.add(id(one))
            found.add(type(one))
            pairs += zip(_parts(one), _parts(other), strict=False)
    return found


def _parts(obj: Any) -> list[Any]:
    if isinstance(obj, dict):
        return [*obj, *obj.values()]
    if isinstance(obj, tuple | list | deque | set | frozenset):
        return list(tuple.__iter__(obj) if isinstance(obj, tuple) else obj)
    return list(attributes_in(obj).values()) if can_be_instance(type(obj)) else []
