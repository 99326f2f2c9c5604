"""Implement the methods that change lists and deques."""

from collections import deque
from collections.abc import Iterator
from typing import Any

from cgframe.compiler.front.registry import by_cases, changes, machine, method, stands_for
from cgframe.compiler.ir.workspace import VERSION
from cgframe.compiler.library.intrinsics import (
    MISSING,
    as_word,
    concat,
    copy_into,
    drop_first,
    get_at,
    has_schema,
    header,
    length,
    may_override,
    new,
    position,
    resize,
    set_at,
    subview,
    view,
)
from cgframe.compiler.library.sequences import (
    FIRST_CAPACITY,
    append,
    append_all,
    collected,
    index_of,
    is_plain,
    repeated,
    slice_indexes,
)
from cgframe.compiler.library.set_order import listed, show_order, to_yield
from cgframe.compiler.order.trace import REARRANGE


@stands_for(list)
@by_cases
def to_list(items: Any = MISSING, /) -> Any:
    if has_schema(items, list):
        return items.copy()
    return new(list, FIRST_CAPACITY) if items is MISSING else collected(list, items)


@stands_for(deque)
def to_deque(iterable: Any = MISSING) -> Any:
    return new(deque, FIRST_CAPACITY) if iterable is MISSING else collected(deque, iterable)


@method("copy", list, deque, set)
def copied(items: Any) -> Any:
    return concat(type(items), items)


@machine
def make_room(items: Any, start: int, old: int, count: int) -> None:
    """Put a gap of `count` items in place of `old` ones."""
    rest = subview(tuple, items, start + old, length(items) - start - old)
    resize(items, length(items) + count - old)
    copy_into(items, start + count, rest)


@method("__setitem__", list, deque)
@machine
def set_item(items: Any, index: Any, item: Any) -> None:
    if not isinstance(index, slice):
        set_at(items, position(items, index), item)
        return
    if isinstance(items, deque):
        raise TypeError
    before = length(items)
    start, step, count = slice_indexes(before, index)
    source = tuple(item)
    if length(items) != before:
        raise NotImplementedError("a list changes while a slice of it is assigned")
    if step == 1:
        make_room(items, start, count, length(source))
        copy_into(items, start, source)
    elif length(source) != count:
        raise ValueError
    else:
        for at in range(count):
            set_at(items, start + at * step, get_at(source, at))


@method("__delitem__", list, deque)
@machine
def delete_item(items: Any, index: Any) -> None:
    if not isinstance(index, slice):
        make_room(items, position(items, index), 1, 0)
        return
    if isinstance(items, deque):
        raise TypeError
    start, step, count = slice_indexes(length(items), index)
    if step == 1:
        make_room(items, start, count, 0)
    else:
        for at in range(count):  # the last first
            make_room(items, start + (at if step < 0 else count - 1 - at) * step, 1, 0)


@method("insert", list, deque)
@changes(REARRANGE)
@machine
def insert(items: Any, index: int, item: Any, /) -> None:
    at, _, _ = slice_indexes(length(items), slice(as_word(index), None))
    make_room(items, at, 0, 1)
    set_at(items, at, item)


@method("appendleft", deque)
def append_left(items: Any, item: Any, /) -> None:
    insert(items, 0, item)


@method("pop", list, deque)
@machine
def pop(items: Any, index: Any = MISSING, /) -> Any:
    at = position(items, -1 if index is MISSING else index)
    item = get_at(items, at)
    if index is MISSING:
        resize(items, at)
    else:
        make_room(items, at, 1, 0)
    return item


@method("popleft", deque)
def pop_left(items: Any) -> Any:
    item = get_at(items, position(items, 0))
    drop_first(items)
    return item


@method("remove", list, deque)
@changes(REARRANGE)
def remove(items: Any, item: Any, /) -> None:
    if may_override((items, item), ("__eq__",)):  # the first match may differ from the others
        show_order(items)
    make_room(items, index_of(items, item), 1, 0)


@method("clear", list, deque, set, dict)
def clear(items: Any) -> None:
    resize(items, 0)


@method("extend", list, deque)
def extend(items: Any, source: Any, /) -> None:
    if is_plain(source):
        append_all(items, view(tuple, listed(source)))
    else:
        for item in source:
            append(items, item)


@method("__iadd__", list, deque)
def extended(items: Any, source: Any) -> Any:
    extend(items, source)
    return items


@method("__imul__", list)
def multiplied(items: Any, times: Any) -> Any:
    whole = repeated(items, as_word(times))
    clear(items)
    return extended(items, whole)


@method("reverse", list, deque)
@changes(REARRANGE)
@machine
def reverse(items: Any) -> None:
    low, high = 0, length(items) - 1
    while low < high:
        item = get_at(items, low)
        set_at(items, low, get_at(items, high))
        set_at(items, high, item)
        low, high = low + 1, high - 1


@method("rotate", deque)
def rotate(items: Any, steps: int = 1, /) -> None:
    if (count := length(items)) > 1:
        kept = -steps % count
        turned = concat(
            tuple, subview(tuple, items, kept, count - kept), subview(tuple, items, 0, kept)
        )
        clear(items)
        append_all(items, turned)


@machine
def _deque_items(items: Any, version: int, count: int, backwards: bool) -> Iterator[Any]:
    for at in range(count):
        if header(items, VERSION) != version:
            raise RuntimeError
        yield to_yield(items, count - 1 - at if backwards else at)
    if header(items, VERSION) != version and not backwards:
        raise RuntimeError


@method("__iter__", deque)
def each_of_deque(items: Any) -> Iterator[Any]:
    return _deque_items(items, header(items, VERSION), length(items), False)


@method("__reversed__", deque)
def each_of_deque_backwards(items: Any) -> Iterator[Any]:
    return _deque_items(items, header(items, VERSION), length(items), True)
