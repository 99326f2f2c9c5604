"""Recognize a dict or a list that serves as a record, such as `{"board": rows, "turn": 1}`.

One type for all of its values would be slow, and would mix them up. It is held as an instance
instead, with a field for each key, unless the code does more with it than that allows.
"""

from collections.abc import Hashable
from functools import cache
from typing import Any

_MAX_KEYS = 16
_CONTAINERS = (list, tuple, set, frozenset, dict)


class Schema:
    """A subclass of this, and of `dict` or `list`, stands for those that have just these keys."""

    __slots__ = ()
    base: type
    field_by_key: dict[Hashable, str]


@cache
def schema_for(base: type, keys: tuple[Hashable, ...]) -> type[Schema]:
    members = {"__slots__": (), "base": base, "field_by_key": {key: f"[{key}]" for key in keys}}
    return type(base.__name__, (Schema, base), members)


def schema_of(obj: Any) -> type[Schema] | None:
    """Return the schema that an object would have, if it is short and any keys are strings."""
    if type(obj) is list and len(obj) <= _MAX_KEYS:
        return schema_for(list, tuple(range(len(obj))))
    if type(obj) is dict and len(obj) <= _MAX_KEYS and all(type(key) is str for key in obj):
        return schema_for(dict, tuple(obj))
    return None


def fields_by_schema(obj: Any) -> dict[str, Any]:
    schema = schema_of(obj)
    return {name: obj[key] for key, name in schema.field_by_key.items()} if schema else {}


def is_like_a_record(obj: Any) -> bool:
    """Return whether its values differ in kind. A list of numbers and strings is taken as cells."""
    values = list(obj.values() if isinstance(obj, dict) else obj)
    has_container = any(isinstance(value, _CONTAINERS) for value in values)
    return (has_container or isinstance(obj, dict)) and _differ(values)


def _differ(values: list[Any]) -> bool:
    """Return whether values are of several classes, or are containers with different contents."""
    if len({type(value) for value in values if value is not None}) > 1:
        return True
    contents = [value for value in values if isinstance(value, _CONTAINERS) and value]
    firsts = [next(iter(each.values() if isinstance(each, dict) else each)) for each in contents]
    return len({isinstance(first, _CONTAINERS) for first in firsts if first is not None}) > 1
