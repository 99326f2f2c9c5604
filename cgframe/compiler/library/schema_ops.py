"""Implement the dicts and lists that are held as instances. Any other use makes them plain ones."""

from typing import Any

from cgframe.compiler.front import instances
from cgframe.compiler.front.constants import constant, object_in
from cgframe.compiler.front.context import NONE_VALUE, REFUSED, Context, Value
from cgframe.compiler.front.registry import METHODS, Intrinsic, method
from cgframe.compiler.front.schemas import values_in
from cgframe.compiler.front.values import boolean, integer, items_of, tuple_of
from cgframe.compiler.ir import types
from cgframe.compiler.library.copying import shallow_copy
from cgframe.compiler.library.intrinsics import (
    get_at,
    intrinsic,
    length,
    require_hashable,
    unrolled,
)
from cgframe.compiler.objects.schemas import Schema


@Intrinsic
def _make_plain(t: Context, obj: Value, *_: Value, **__: Value) -> Value:
    t.catalogue.drop_schema(obj.type.cls)


_INHERITED = {*dir(object), "__class_getitem__", "update"} - {
    "__lt__",
    "__le__",
    "__gt__",
    "__ge__",
}
for _name in {*dir(dict), *dir(list)} - _INHERITED:
    METHODS[Schema, _name] = _make_plain

_values = intrinsic(values_in)
method("copy", Schema)(shallow_copy)


@intrinsic
def _keys(t: Context, obj: Value) -> Value:
    return tuple_of(tuple, [constant(t, key, written=True) for key in obj.type.cls.field_by_key])


@method("__len__", Schema)
@intrinsic
def count_of(t: Context, obj: Value) -> Value:
    return integer(len(obj.type.cls.field_by_key))


def _field_for(obj: Value, key: Value) -> str | None:
    """Return the field for a key or an index, if that is known while compiling."""
    fields, wanted = obj.type.cls.field_by_key, object_in(key)
    if type(wanted) is int and wanted < 0:
        wanted += len(fields)
    return fields.get(wanted) if type(wanted) in (int, str) else None


@method("__getitem__", Schema)
@intrinsic
def get_item(t: Context, obj: Value, key: Value) -> Value:
    if name := _field_for(obj, key):
        return instances.get_field(t, obj, name)
    if issubclass(obj.type.cls, dict):
        return t.use(_search, obj, key)
    if key.type.cls is not slice or any(end.type is not types.NONE for end in items_of(key)):
        t.catalogue.drop_schema(obj.type.cls)
    return t.use(shallow_copy, obj)


def _search(obj: Any, key: Any) -> Any:
    require_hashable(key)
    for at in unrolled(length(_keys(obj))):
        if get_at(_keys(obj), at) == key:
            return get_at(_values(obj), at)
    raise KeyError


@method("__setitem__", Schema)
@Intrinsic
def set_item(t: Context, obj: Value, key: Value, value: Value) -> Value:
    if types.UNKNOWN in (key.type, value.type):
        return REFUSED
    if not (name := _field_for(obj, key)):
        t.catalogue.drop_schema(obj.type.cls)
    instances.set_field(t, obj, name, value)
    return NONE_VALUE


@method("__contains__", Schema)
def holds(obj: Any, key: Any) -> bool:
    if isinstance(obj, list):
        return key in _values(obj)
    require_hashable(key)
    return key in _keys(obj)


@method("get", Schema)
def get(obj: Any, key: Any, default: Any = None, /) -> Any:
    if isinstance(obj, list):
        raise AttributeError
    return obj[key] if key in obj else default  # noqa: SIM401


@intrinsic
def _is_alike(t: Context, obj: Value, other: Value) -> Value:
    return boolean(obj.type == other.type)


@method("__eq__", Schema)
def equal(obj: Any, other: Any) -> Any:
    if _is_alike(obj, other):
        return _values(obj) == _values(other)
    return _make_plain(obj) if isinstance(other, (dict, list)) else NotImplemented
