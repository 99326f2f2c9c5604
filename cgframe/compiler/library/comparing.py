"""Compare sequences and records, and give sets and dicts their order and hash."""

import operator
from collections import deque
from collections.abc import Callable
from typing import Any

from cgframe.compiler.front import operators
from cgframe.compiler.front.attributes import attribute
from cgframe.compiler.front.constants import object_in
from cgframe.compiler.front.context import Context, RefusalError, Value
from cgframe.compiler.front.registry import GENERATED, by_cases, generic, machine, method, recursive
from cgframe.compiler.front.values import boolean, tuple_of
from cgframe.compiler.ir.types import FixedTuple, Instance
from cgframe.compiler.library.intrinsics import (
    get_at,
    intrinsic,
    is_instance,
    is_literal,
    length,
    may_change,
    may_hold,
    may_override,
    rank,
    raw_key,
    unrolled,
)
from cgframe.compiler.library.raw_memory import low_word, unsigned_shift
from cgframe.compiler.objects.marshalling import MULTIPLIER
from cgframe.compiler.objects.records import COMPARISONS, compared_fields

ORDERS = ("lt", "le", "gt", "ge")
_UNHASHABLE = (list, deque, dict)


def _common_length(first: Any, second: Any) -> Any:
    return length(first) if length(first) < length(second) else length(second)


@intrinsic
def _is_one_instance(t: Context, item: Value, other: Value) -> Value:
    is_object = isinstance(item.type, Instance)
    return operators.identical(t, item, other) if is_object else boolean(0)


@intrinsic
def _compared(t: Context, record: Value, method: Value) -> Value:
    """Return what a generated comparison looks at, as a tuple."""
    if isinstance(record.type, FixedTuple):
        return record
    if (names := compared_fields(record.type.cls, object_in(method))) is None:
        raise RefusalError("a field that is compared by a key does not compile; write __eq__")
    return tuple_of(tuple, [attribute(t, record, name) for name in names])


def matches(item: Any, other: Any) -> bool:
    """Compare as a container does. It takes an object as equal to itself, whatever `==` says."""
    if _is_one_instance(item, other) or item == other:
        return True
    if may_override(item, ("__eq__",)) and not is_instance(item) and not item == item:
        raise NotImplementedError("an item is not equal to itself")
    return False


def is_same(item: Any, other: Any) -> bool:
    """Return whether either may stand for the other: they are equal, and cannot change."""
    return not (may_change(item) or may_override(item, ("__eq__",))) and bool(item == other)


def is_totally_ordered(value: Any) -> bool:
    """Return whether, of two such values that differ, one is sure to be the less."""
    return not (may_override(value, COMPARISONS) or may_hold(value, (set, frozenset)))


@recursive
def same_items(first: Any, second: Any) -> bool:
    if length(first) != length(second):
        return False
    for at in unrolled(length(first) if is_literal(length(first)) else length(second)):
        if not matches(get_at(first, at), get_at(second, at)):
            return False
    return True


@generic
@recursive
def _in_order(first: Any, second: Any, holds: Callable[[Any, Any], Any]) -> Any:
    for at in unrolled(_common_length(first, second)):
        if not matches(get_at(first, at), get_at(second, at)):
            return holds(get_at(first, at), get_at(second, at))
    return holds(length(first), length(second))


def _is_alike(first: Any, second: Any, cls: Any) -> bool:
    if cls is None:
        return type(first) is type(second)
    return isinstance(second, (bytes, bytearray) if isinstance(first, (bytes, bytearray)) else cls)


def _compare_as(cls: Any, name: str) -> None:
    holds, special = getattr(operator, name), f"__{name}__"

    @method(special, cls or GENERATED)
    def compare(first: Any, second: Any) -> Any:
        if isinstance(second, int) or not _is_alike(first, second, cls):
            return NotImplemented
        if cls is str:
            first, second = raw_key(first), raw_key(second)
        elif cls is None:
            first, second = _compared(first, special), _compared(second, special)
        return (
            same_items(first, second) if holds is operator.eq else _in_order(first, second, holds)
        )


for _cls in (tuple, str, list, deque, bytes, bytearray, None):
    for _name in ("eq", *ORDERS):
        _compare_as(_cls, _name)


@by_cases
def compare_keys(first: Any, second: Any) -> Any:
    """Return a sign that compares two keys, by a total order that agrees with `==`."""
    if rank(first) != rank(second):
        return -1 if rank(first) < rank(second) else 1
    if isinstance(first, _UNHASHABLE):  # in a union, from which `require_hashable` lets none by
        raise TypeError
    one, other = raw_key(first), raw_key(second)
    if isinstance(one, int):
        return -1 if one < other else 1 if one > other else 0
    for at in unrolled(_common_length(one, other)):
        if sign := compare_keys(get_at(one, at), get_at(other, at)):
            return sign
    return _difference(length(one), length(other))


@machine
def _difference(first: int, second: int) -> int:
    return first - second


@machine
@by_cases
def hash_of(key: Any, so_far: int) -> Any:
    """Return a hash that equal keys share, whatever their types."""
    if isinstance(key, _UNHASHABLE):
        raise TypeError
    content = raw_key(key)
    if isinstance(content, int):
        word = low_word(content)
    else:
        for at in unrolled(length(content)):
            so_far = hash_of(get_at(content, at), so_far)
        word = length(content)
    mixed = (so_far + rank(key) ^ word) * MULTIPLIER
    return mixed ^ unsigned_shift(mixed, 32)
