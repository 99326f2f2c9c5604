"""Lists and deques: all that changes them, and sorting."""

import bisect
import copy
from collections import deque
from collections.abc import Iterator
from typing import Any

from cgframe.compiler.form.workspace import VERSION
from cgframe.compiler.front.registry import indivisible, machine, method, shared, stands_for
from cgframe.compiler.library.intrinsics import (
    MISSING,
    as_word,
    drop_first,
    header,
    is_narrow,
    joined,
    length,
    may_hold,
    new,
    paste,
    peek,
    poke,
    position,
    resize,
    unsupported,
    view,
    window,
)
from cgframe.compiler.library.sequences import (
    FIRST_CAPACITY,
    append,
    append_all,
    collected,
    index_of,
    is_plain,
    repeated,
    slice_places,
)

_SORTED_BY_INSERTION, _SORTED_BY_COUNTING = 16, 8


@stands_for(list)
def to_list(items: Any = MISSING, /) -> Any:
    return new(list, FIRST_CAPACITY) if items is MISSING else collected(list, items)


@stands_for(deque)
def to_deque(iterable: Any = MISSING) -> Any:
    return new(deque, FIRST_CAPACITY) if iterable is MISSING else collected(deque, iterable)


@method("copy", list, deque)
def copied(items: Any) -> Any:
    return joined(type(items), items)


@stands_for(copy.copy)
def shallow_copy(x: Any) -> Any:
    if isinstance(x, (list, deque, set, dict, bytearray)):
        return x.copy()
    if not isinstance(x, (int, str, frozenset)) and type(x) is not tuple:
        unsupported("copy compiles on plain containers only; use _replace, replace or evolve")
    return x


@machine
def make_room(items: Any, start: int, old: int, count: int) -> None:
    """Put a gap of `count` items in place of `old` ones."""
    rest = window(tuple, items, start + old, length(items) - start - old)
    resize(items, length(items) + count - old)
    paste(items, start + count, rest)


@method("__setitem__", list, deque)
@machine
def set_item(items: Any, index: Any, item: Any) -> None:
    if not isinstance(index, slice):
        poke(items, position(items, index), item)
        return
    if isinstance(items, deque):
        raise TypeError
    before = length(items)
    start, step, count = slice_places(before, index)
    source = tuple(item)
    if length(items) != before:
        raise NotImplementedError("a list changes while a slice of it is assigned")
    if step == 1:
        make_room(items, start, count, length(source))
        paste(items, start, source)
    elif length(source) != count:
        raise ValueError
    else:
        for at in range(count):
            poke(items, start + at * step, peek(source, at))


@method("__delitem__", list, deque)
@machine
def delete_item(items: Any, index: Any) -> None:
    if not isinstance(index, slice):
        make_room(items, position(items, index), 1, 0)
        return
    if isinstance(items, deque):
        raise TypeError
    start, step, count = slice_places(length(items), index)
    if step == 1:
        make_room(items, start, count, 0)
    else:
        for at in range(count):  # the last first
            make_room(items, start + (at if step < 0 else count - 1 - at) * step, 1, 0)


@method("insert", list, deque)
@machine
def insert(items: Any, index: int, item: Any, /) -> None:
    at, _, _ = slice_places(length(items), slice(as_word(index), None))
    make_room(items, at, 0, 1)
    poke(items, at, item)


@method("appendleft", deque)
def append_left(items: Any, item: Any, /) -> None:
    insert(items, 0, item)


@method("pop", list, deque)
@machine
def pop(items: Any, index: Any = MISSING, /) -> Any:
    at = position(items, -1 if index is MISSING else index)
    item = peek(items, at)
    if index is MISSING:
        resize(items, at)
    else:
        make_room(items, at, 1, 0)
    return item


@method("popleft", deque)
def pop_left(items: Any) -> Any:
    item = peek(items, position(items, 0))
    drop_first(items)
    return item


@method("remove", list, deque)
def remove(items: Any, item: Any, /) -> None:
    make_room(items, index_of(items, item), 1, 0)


@method("clear", list, deque)
def clear(items: Any) -> None:
    resize(items, 0)


@method("extend", list, deque)
def extend(items: Any, source: Any, /) -> None:
    if is_plain(source):
        append_all(items, view(tuple, source))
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
@machine
def reverse(items: Any) -> None:
    low, high = 0, length(items) - 1
    while low < high:
        item = peek(items, low)
        poke(items, low, peek(items, high))
        poke(items, high, item)
        low, high = low + 1, high - 1


@method("rotate", deque)
def rotate(items: Any, steps: int = 1, /) -> None:
    if (count := length(items)) > 1:
        kept = -steps % count
        turned = joined(
            tuple, window(tuple, items, kept, count - kept), window(tuple, items, 0, kept)
        )
        clear(items)
        append_all(items, turned)


@machine
def _deque_items(items: Any, version: int, count: int, backwards: bool) -> Iterator[Any]:
    for at in range(count):
        if header(items, VERSION) != version:
            raise RuntimeError
        yield peek(items, count - 1 - at if backwards else at)
    if header(items, VERSION) != version and not backwards:
        raise RuntimeError


@method("__iter__", deque)
def each_of_deque(items: Any) -> Iterator[Any]:
    return _deque_items(items, header(items, VERSION), length(items), False)


@method("__reversed__", deque)
def each_of_deque_backwards(items: Any) -> Iterator[Any]:
    return _deque_items(items, header(items, VERSION), length(items), True)


def _goes_before(first: Any, second: Any, is_keyed: Any) -> Any:
    return first < second if is_keyed is None else peek(first, 0) < peek(second, 0)


@machine
@shared
def _sort(items: Any, spare: Any, is_keyed: Any) -> None:
    """Stable: short runs by insertion, which are then merged."""
    count = length(items)
    for next_at in range(1, count):
        item, at = peek(items, next_at), next_at
        while at % _SORTED_BY_INSERTION and _goes_before(item, peek(items, at - 1), is_keyed):
            poke(items, at, peek(items, at - 1))
            at -= 1
        poke(items, at, item)
    run = _SORTED_BY_INSERTION
    while run < count:
        resize(spare, run)
        for start in range(0, count - run, 2 * run):
            paste(spare, 0, window(tuple, items, start, run))
            left, right, stop = 0, start + run, min(start + 2 * run, count)
            while left < run:
                at = left + right - run
                if right < stop and _goes_before(peek(items, right), peek(spare, left), is_keyed):
                    poke(items, at, peek(items, right))
                    right += 1
                else:
                    poke(items, at, peek(spare, left))
                    left += 1
        run *= 2


def _sort_in_direction(items: Any, is_keyed: Any, backwards: Any) -> None:
    if length(items) > 1:
        first = peek(items, 0)
        if may_hold(first if is_keyed is None else peek(first, 0), (set, frozenset)):
            unsupported("sets have no order to sort by; sort with key=sorted")
        if backwards:
            reverse(items)
        _sort(items, new(list, 0), is_keyed)
        if backwards:
            reverse(items)


@method("sort", list)
@indivisible
@machine
def sort(items: Any, *, key: Any = None, reverse: Any = False) -> None:
    if key is None:
        _sort_in_direction(items, None, reverse)
        return
    count, pairs = length(items), new(list, length(items))
    source = view(tuple, items)
    resize(items, 0)  # as Python does, while it calls the key
    resize(pairs, count)
    for at in range(count):
        poke(pairs, at, (key(peek(source, at)), peek(source, at)))
        if length(items):
            raise ValueError
    if 0 < count <= _SORTED_BY_COUNTING and is_narrow(peek(peek(pairs, 0), 0)):
        resize(items, count)
        _place_by_counting(items, pairs, -1 if reverse else 0)
        return
    _sort_in_direction(pairs, MISSING, reverse)
    resize(items, count)
    for at in range(count):
        poke(items, at, peek(peek(pairs, at), 1))


@machine
def _place_by_counting(items: Any, pairs: Any, flip: int) -> None:
    """An item's place is how many go before it. Counting them takes no unpredictable branch."""
    for at in range(length(pairs)):
        (key, item), place = peek(pairs, at), 0
        for other_at in range(length(pairs)):
            other = peek(peek(pairs, other_at), 0)
            place += (other ^ flip < key ^ flip) | (other == key) & (other_at < at)
        poke(items, place, item)


@stands_for(sorted)
def sorted_list(items: Any, /, *, key: Any = None, reverse: Any = False) -> Any:
    found = collected(list, items)
    sort(found, key=key, reverse=reverse)
    return found


def _search(items: Any, wanted: Any, low: int, high: Any, key: Any, after_equals: bool) -> int:
    if low < 0:
        raise ValueError
    stop = len(items) if high is None else high
    while low < stop:
        middle = (low + stop) // 2
        item = items[middle] if key is None else key(items[middle])
        if not wanted < item if after_equals else item < wanted:
            low = middle + 1
        else:
            stop = middle
    return low


@stands_for(bisect.bisect_left)
def bisect_left(a: Any, x: Any, lo: int = 0, hi: Any = None, *, key: Any = None) -> int:
    return _search(a, x, lo, hi, key, False)


@stands_for(bisect.bisect_right)
def bisect_right(a: Any, x: Any, lo: int = 0, hi: Any = None, *, key: Any = None) -> int:
    return _search(a, x, lo, hi, key, True)


@stands_for(bisect.insort_right)
def insort(a: Any, x: Any) -> None:
    a.insert(bisect_right(a, x), x)
