"""Implement tuples, and what lists, deques and strings share with them."""

from collections import deque
from collections.abc import Iterator
from typing import Any

from cgframe.compiler.front import registry
from cgframe.compiler.front.registry import by_cases, changes, helper, machine, method, stands_for
from cgframe.compiler.library.comparing import matches
from cgframe.compiler.library.intrinsics import (
    as_word,
    concat,
    copy_into,
    fixed_slice,
    get_at,
    is_fixed_tuple,
    is_literal,
    length,
    new,
    position,
    resize,
    set_at,
    subview,
    unrolled,
    view,
)
from cgframe.compiler.library.set_order import in_any_order, is_from_set, listed, to_yield
from cgframe.compiler.order.trace import APPEND

FIRST_CAPACITY = 24
FAR = 1 << 62
_MAX_REPEATED = 4  # items, in a repeated tuple that keeps its fixed length

method("__len__", tuple, str, list, deque, set, frozenset, dict)(length)


@method("append", list, deque)
@changes(APPEND)
@machine
def append(items: Any, item: Any, /) -> None:
    count = length(items)
    resize(items, count + 1)
    set_at(items, count, item)


@changes(APPEND)
@machine
def append_all(items: Any, source: Any) -> None:
    """Append the items of a view, which must be taken before the list grows."""
    count = length(items)
    resize(items, count + length(source))
    copy_into(items, count, in_any_order(source, items))


@machine
def each_item(items: Any) -> Iterator[Any]:
    at = 0
    while at < length(items):
        yield to_yield(items, at)
        at += 1


method("__iter__", tuple, str, list)(each_item)
method("__iter__", frozenset)(lambda items: each_item(listed(items)))


@machine
def _backwards(items: Any, at: int) -> Iterator[Any]:
    while 0 < at <= length(items):
        at -= 1
        yield to_yield(items, at)


@method("__reversed__", tuple, str, list)
def each_item_backwards(items: Any) -> Iterator[Any]:
    return _backwards(items, length(items))


def is_plain(items: Any) -> bool:
    """Return whether its items can be taken from memory with no loop."""
    if isinstance(items, (int, set, dict)):
        return False
    return type(items) is tuple or isinstance(items, (str, list, deque, frozenset))


@by_cases
def collected(cls: Any, items: Any) -> Any:
    if is_plain(items):
        return concat(cls, listed(items))
    found = new(cls, FIRST_CAPACITY)
    for item in items:
        append(found, item)
    return found


@changes(APPEND)
@machine
def _write_last(items: Any, at: int, item: Any) -> None:
    resize(items, at + 1)
    set_at(items, at, item)


@helper
@registry.order_free
@machine
def filter_flagged(flagged: Any) -> Any:
    """Filter without a branch: write each item, and let the next overwrite an unwanted one."""
    found, count = new(list, FIRST_CAPACITY), 0
    for item, is_unwanted in flagged:
        _write_last(found, count, item)
        count += 1 - is_unwanted
    resize(found, count)
    return found


@stands_for(tuple)
@by_cases
def to_tuple(items: Any = (), /) -> Any:
    if isinstance(items, (list, deque)):
        return concat(tuple, items)
    if is_plain(items):
        return items if is_fixed_tuple(items) else view(tuple, listed(items))
    return view(tuple, collected(list, items))


@helper
@machine
def first_items(iterator: Any, most: int) -> Any:
    found = new(list, FIRST_CAPACITY)
    for item in iterator:
        append(found, item)
        if length(found) == most:
            break
    return found


@machine
def _clipped(end: Any, count: int, low: int, high: int) -> Any:
    at = as_word(end)
    if at < 0:
        return low if at + count < low else at + count
    return high if at > high else at


@machine
def slice_indexes(count: int, cut: slice) -> tuple[Any, Any, Any]:
    """Return the first index, the step and the number of items."""
    step = 1 if cut.step is None else _clipped(cut.step, 0, -FAR, FAR)
    if step == 0:
        raise ValueError
    if step > 0:
        start = 0 if cut.start is None else _clipped(cut.start, count, 0, count)
        stop = count if cut.stop is None else _clipped(cut.stop, count, 0, count)
        return start, step, (stop - start - 1) // step + 1 if start < stop else 0
    start = count - 1 if cut.start is None else _clipped(cut.start, count, -1, count - 1)
    stop = -1 if cut.stop is None else _clipped(cut.stop, count, -1, count - 1)
    return start, step, (start - stop - 1) // -step + 1 if stop < start else 0


def _base_of(items: Any) -> Any:
    return str if isinstance(items, str) else tuple if isinstance(items, tuple) else type(items)


@machine
def _section(items: Any, cut: slice) -> Any:
    cls = _base_of(items)
    if cls is deque:
        raise TypeError
    start, step, count = slice_indexes(length(items), cut)
    is_whole = cut.start is None and cut.stop is None and is_literal(step) and step * step == 1
    if is_whole and is_from_set(items):
        whole = concat(list, items)  # which does not show the order, as a part would
        if step < 0:
            whole.reverse()
        return whole if cls is list else view(cls, whole)
    if is_fixed_tuple(items) and is_literal(start) and is_literal(step) and is_literal(count):
        return fixed_slice(items, start, step, count)
    if step == 1:
        if cls is list:
            return concat(list, subview(tuple, items, start, count))
        return subview(cls, items, start, count)
    found = new(list, count)
    resize(found, count)
    for at in range(count):
        set_at(found, at, get_at(items, start + at * step))
    return found if cls is list else view(cls, found)


@method("__getitem__", tuple, str, list, deque)
def item_at(items: Any, index: Any) -> Any:
    if isinstance(index, slice):
        return _section(items, index)
    return get_at(items, position(items, index))


@method("__add__", tuple, str, list)
def concatenated(items: Any, others: Any) -> Any:
    cls = _base_of(items)
    return concat(cls, items, others) if isinstance(others, cls) else NotImplemented


@method("__mul__ __rmul__", tuple, str, list)
@machine
def repeated(items: Any, times: Any) -> Any:
    if not (isinstance(times, int) or hasattr(times, "__index__")):
        return NotImplemented
    times = as_word(times)
    cls, count = _base_of(items), length(items)
    copies = times if times > 0 and count else 0
    if is_fixed_tuple(items) and is_literal(copies) and copies <= _MAX_REPEATED >= copies * count:
        return () if copies == 0 else concat(tuple, items, repeated(items, copies - 1))
    if copies >> 31 or count >> 31:
        raise MemoryError
    found, source = new(list, copies * count), view(tuple, items)
    resize(found, copies * count)
    for at in range(copies):
        copy_into(found, at * count, source)
    return found if cls is list else view(cls, found)


@method("__contains__", tuple, list, deque)
def holds(items: Any, wanted: Any) -> bool:
    for at in unrolled(length(items)):  # noqa: SIM110
        if matches(get_at(in_any_order(items), at), wanted):
            return True
    return False


@helper
def is_yielded(wanted: Any, items: Any) -> bool:
    return any(matches(item, wanted) for item in items)


@method("count", tuple, list, deque)
@machine
def count_of(items: Any, wanted: Any, /) -> int:
    total = 0
    for item in each_item(items):
        total += matches(item, wanted)
    return total


@method("index", tuple, list, deque)
@machine
def index_of(items: Any, wanted: Any, start: int = 0, stop: int = FAR, /) -> int:
    first, _, count = slice_indexes(length(items), slice(start, stop))
    for at in range(first, first + count):
        if matches(get_at(items, at), wanted):
            return at
    raise ValueError
