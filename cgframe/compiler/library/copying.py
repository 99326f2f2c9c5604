"""Implement `copy.copy` and `copy.deepcopy`, with a class's own `__copy__` and `__deepcopy__`."""

import copy
import copyreg
import enum
import inspect
import logging
from collections import deque
from typing import Any

from cgframe.compiler.front import containers, origins
from cgframe.compiler.front.constants import object_in
from cgframe.compiler.front.context import Context, RefusalError, Value
from cgframe.compiler.front.registry import by_cases, method, recursive, stands_for
from cgframe.compiler.front.values import boolean, integer, items_of, tuple_of
from cgframe.compiler.ir import joins, types
from cgframe.compiler.ir.types import Container, FixedTuple, Instance, Known, Type
from cgframe.compiler.library.classes import blank
from cgframe.compiler.library.intrinsics import (
    get_at,
    intrinsic,
    is_fixed_tuple,
    length,
    make,
    map_tuple,
    may_override,
    set_at,
    unsupported,
)
from cgframe.compiler.library.memos import new_memo, recall, remember
from cgframe.compiler.library.namespaces import Namespace, copy_attributes, copy_of_namespace
from cgframe.compiler.library.set_order import show_order
from cgframe.compiler.objects.instances import can_be_instance
from cgframe.compiler.objects.records import fields_of, overrides

_PICKLING = ("__reduce__", "__reduce_ex__", "__getstate__", "__setstate__", "__getnewargs__")
_ITSELF = (lambda self: self).__code__.co_code
_CONTAINERS = (list, deque, set, dict, bytearray)


class _Memo:
    """This stands for the dict that `deepcopy` passes on, and holds the address of a memo."""


class _Id:
    """This stands for the result of `id`, and holds the object. It is only a key for a memo."""


def _is_customized(cls: type) -> bool:
    """Return whether a class says how it is pickled, which Python's copies follow too."""
    hooks = [getattr(cls, name) for name in _PICKLING if overrides(cls, name)]
    is_own = any(getattr(hook, "__module__", None) != "dataclasses" for hook in hooks)
    return is_own or cls in copyreg.dispatch_table


def _is_its_own_copy(typ: Type) -> bool:
    """Return whether a deep copy cannot be told from the value, whatever its parts are."""
    if isinstance(typ, Known):
        return inspect.isroutine(typ.obj) or isinstance(typ.obj, type | enum.Enum | logging.Logger)
    if isinstance(typ, FixedTuple) and typ.cls is not tuple and fields_of(typ.cls) is None:
        return False
    if overrides(typ.cls, "__deepcopy__"):
        return _gives_itself(typ.cls.__deepcopy__)
    return not (_is_customized(typ.cls) or isinstance(typ, Container | Instance | types.Generator))


def _gives_itself(method: Any) -> bool:
    """Return whether a method is just `return self`."""
    return inspect.isfunction(method) and method.__code__.co_code == _ITSELF


@intrinsic
def _is_atomic(t: Context, value: Value) -> Value:
    return boolean(all(map(_is_its_own_copy, types.parts_of(value.type))))


@intrinsic
def _has_atomic_items(t: Context, container: Value) -> Value:
    """Return whether all that a container holds is atomic. Its keys must be."""
    item, cls = containers.item_type(t, container), container.type.cls
    keys = item.items[0] if issubclass(cls, dict) and isinstance(item, FixedTuple) else types.NEVER
    keys = item if cls is set else keys
    if not all(map(_is_its_own_copy, types.parts_of(joins.hashable_part(keys)))):
        raise RefusalError("deepcopy would copy the objects in a set, or a dict's keys; use enums")
    return boolean(cls is set or all(map(_is_its_own_copy, types.parts_of(item))))


@intrinsic
def _is_object(t: Context, value: Value, hook: Value) -> Value:
    """Return whether the copy is made attribute by attribute, or by a hook; or else refuse."""
    typ, cls = value.type, value.type.cls
    if isinstance(typ, Known) and _is_its_own_copy(typ):
        return boolean(0)
    is_hooked = overrides(cls, object_in(hook))
    if is_hooked:
        t.catalogue.need_identity(cls)
    elif _is_customized(cls):
        raise RefusalError(f"a {cls.__name__} is copied by its pickling methods; write __copy__")
    if isinstance(typ, Known | Instance) and can_be_instance(cls):
        return boolean(1)
    is_plain = not isinstance(typ, FixedTuple) or cls is tuple or fields_of(cls) is not None
    if is_hooked or not is_plain or isinstance(typ, Known | types.Generator):
        raise RefusalError(
            f"a {cls.__name__} cannot be copied; use a list, a dict or a plain class"
        )
    return boolean(0)


@stands_for(copy.copy)
@by_cases
def shallow_copy(x: Any) -> Any:
    if isinstance(x, Namespace):
        return copy_of_namespace(x, lambda value: value)
    if not _is_object(x, "__copy__"):
        return x.copy() if isinstance(x, _CONTAINERS) else x
    if hasattr(x, "__copy__"):
        return x.__copy__()
    twin = blank(type(x))
    copy_attributes(twin, x, lambda value: value)
    return twin


@intrinsic
def _identity(t: Context, value: Value) -> Value:
    if isinstance(value.type, Known):
        return integer(~value.type.number)
    origins.require_identity(t, value)
    return integer(origins.identity_of(t, value))


def _type_of_copy(t: Context, original: Value) -> Type:
    is_known = isinstance(original.type, Known)
    return t.catalogue.instance_type(original.type.cls) if is_known else original.type


@intrinsic
def _copy_at(t: Context, original: Value, address: Value) -> Value:
    return Value(_type_of_copy(t, original), (t.op("to_pointer", address.parts[0]),))


@intrinsic
def _address_of_copy(t: Context, original: Value, twin: Value) -> Value:
    """Return a copy's address, and make its type the one that `_copy_at` gives."""
    typ = _type_of_copy(t, original)
    if types.shape_of(twin.type) != types.shape_of(typ):
        raise RefusalError(f"__deepcopy__ compiles only if it gives a {typ.cls.__name__}")
    joins.join(typ, twin.type)
    return integer(t.op("to_address", twin.parts[0]))


@intrinsic
def _rebuilt(t: Context, model: Value, items: Value) -> Value:
    return tuple_of(model.type.cls, items_of(items))


@method("__contains__", _Memo)
def has_copy(memo: Any, key: Any) -> bool:
    return bool(recall(get_at(memo, 0), _identity(_object_for(key))))


@method("__getitem__", _Memo)
def get_copy(memo: Any, key: Any) -> Any:
    if not (address := recall(get_at(memo, 0), _identity(original := _object_for(key)))):
        raise KeyError
    return _copy_at(original, address)


@method("__setitem__", _Memo)
def set_copy(memo: Any, key: Any, twin: Any) -> None:
    original = _object_for(key)
    remember(get_at(memo, 0), _identity(original), _address_of_copy(original, twin))


method("get", _Memo)(lambda memo, key, default=None: memo[key] if key in memo else default)  # noqa: SIM401


@method("__len__", _Memo)
@method("__eq__", _Memo, _Id)
@method("__bool__", _Id)
def _only_for_a_memo(*_: Any) -> None:
    unsupported("`id` and deepcopy's memo compile only as `memo[id(x)]`; compare with `is`")


@stands_for(id)
@intrinsic
def id_of(t: Context, value: Value) -> Value:
    t.catalogue.need_identity(value.type.cls)
    if not isinstance(value.type, Known | Instance | Container):
        raise RefusalError(f"`id` does not compile on a {types.name_of(value.type)}; use ==")
    return tuple_of(_Id, [value])


def _object_for(key: Any) -> Any:
    if not isinstance(key, _Id):
        unsupported("deepcopy's memo compiles only with id(...) as its key")
    return get_at(key, 0)


@stands_for(copy.deepcopy)
def deep_copy(x: Any, memo: Any = None) -> Any:
    if memo is None:
        return _deep(x, make(_Memo, new_memo()))
    if not isinstance(memo, _Memo):
        unsupported("deepcopy compiles only with the memo that __deepcopy__ was given, or none")
    return _deep(x, memo)


@by_cases
def _deep(x: Any, memo: Any) -> Any:
    if _is_atomic(x):
        return x
    if isinstance(x, Namespace):
        return copy_of_namespace(x, lambda value: _deep(value, memo))
    if _is_object(x, "__deepcopy__"):
        return _deep_object(x, memo)
    if is_fixed_tuple(x):
        return _rebuilt(x, map_tuple(lambda item: _deep(item, memo), x))
    if isinstance(x, frozenset):
        unsupported("deepcopy would copy the objects in a frozenset; use enums or tuples")
    if isinstance(x, tuple):
        return tuple([_deep(item, memo) for item in x])
    return _deep_container(x, memo)


@recursive
def _deep_container(x: Any, memo: Any) -> Any:
    if address := recall(get_at(memo, 0), _identity(x)):
        return _copy_at(x, address)
    twin = memo[id(x)] = x.copy()
    if may_override(x, ("__deepcopy__",)):
        show_order(x)
    if not _has_atomic_items(x):
        for at in range(length(twin)):
            set_at(twin, at, _deep(get_at(twin, at), memo))
    return twin


@recursive
def _deep_object(x: Any, memo: Any) -> Any:
    if address := recall(get_at(memo, 0), _identity(x)):
        return _copy_at(x, address)
    if hasattr(x, "__deepcopy__"):
        twin = x.__deepcopy__(memo)
        if twin is not x:
            memo[id(x)] = twin
        return twin
    twin = memo[id(x)] = blank(type(x))
    copy_attributes(twin, x, lambda value: _deep(value, memo))
    return twin
