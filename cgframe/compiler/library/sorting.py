"""Implement sorting, and the search of sorted lists by `bisect`."""

import bisect
import itertools
import sys
from typing import Any

from cgframe.compiler.front import numbers, operators, registry
from cgframe.compiler.front.context import Context, RefusalError, Value
from cgframe.compiler.front.registry import by_cases, generic, machine, method, shared, stands_for
from cgframe.compiler.ir.types import Int
from cgframe.compiler.library.comparing import is_same, is_totally_ordered
from cgframe.compiler.library.intrinsics import (
    MISSING,
    as_word,
    concat,
    copy_into,
    get_at,
    intrinsic,
    is_narrow,
    length,
    may_hold,
    may_override,
    new,
    resize,
    set_at,
    subview,
    unsupported,
    view,
)
from cgframe.compiler.library.lists import reverse
from cgframe.compiler.library.sequences import collected, is_plain
from cgframe.compiler.library.set_order import (
    in_any_order,
    is_from_set,
    order_may_show,
    stop_for_order,
)
from cgframe.compiler.objects.records import COMPARISONS, overrides

_SORTED_BY_INSERTION, _SORTED_BY_COUNTING = 16, 8


@generic
def _goes_before(first: Any, second: Any, is_keyed: Any) -> bool:
    return bool(first < second if is_keyed is None else get_at(first, 0) < get_at(second, 0))


@machine
@shared
def _sort(items: Any, spare: Any, is_keyed: Any) -> None:
    """Sort stably: short runs by insertion, which are then merged."""
    count = length(items)
    for next_at in range(1, count):
        item, at = get_at(items, next_at), next_at
        while at % _SORTED_BY_INSERTION and _goes_before(item, get_at(items, at - 1), is_keyed):
            set_at(items, at, get_at(items, at - 1))
            at -= 1
        set_at(items, at, item)
    run = _SORTED_BY_INSERTION
    while run < count:
        resize(spare, run)
        for start in range(0, count - run, 2 * run):
            copy_into(spare, 0, subview(tuple, items, start, run))
            left, right, stop = 0, start + run, min(start + 2 * run, count)
            while left < run:
                at = left + right - run
                if right < stop and _goes_before(
                    get_at(items, right), get_at(spare, left), is_keyed
                ):
                    set_at(items, at, get_at(items, right))
                    right += 1
                else:
                    set_at(items, at, get_at(spare, left))
                    left += 1
        run *= 2


@machine
def _require_consistent(items: Any, is_keyed: Any) -> None:
    """Stop unless `<` ranks the sorted items in groups. Only then do all stable sorts agree."""
    for last in range(1, length(items)):
        is_apart = False
        for at in range(last - 1, -1, -1):
            one, other = get_at(items, at), get_at(items, last)
            is_apart = is_apart or _goes_before(one, get_at(items, at + 1), is_keyed)
            if _goes_before(one, other, is_keyed) != is_apart or _goes_before(other, one, is_keyed):
                raise NotImplementedError("a class's own `<` does not put these items in one order")


def _sort_in_direction(items: Any, is_keyed: Any, backwards: Any) -> None:
    if length(items) > 1:
        score = get_at(items, 0) if is_keyed is None else get_at(get_at(items, 0), 0)
        if may_hold(score, (set, frozenset)):
            unsupported("sets have no order to sort by; sort with key=sorted")
        if backwards:
            reverse(items)
        _sort(items, new(list, 0), is_keyed)
        if may_override(score, COMPARISONS):
            _require_consistent(items, is_keyed)
        if backwards:
            reverse(items)


@intrinsic
def _is_descending(t: Context, reverse: Value) -> Value:
    """Read the argument `reverse`: Python 3.11 takes a C int, and later versions a truth value."""
    if issubclass(cls := reverse.type.cls, int) and overrides(cls, "__bool__"):
        raise RefusalError(f"a {cls.__name__} has its own __bool__; pass bool(...) as `reverse`")
    if sys.version_info < (3, 12):
        t.stop_if(not issubclass(cls, int), "TypeError")
        if isinstance(reverse.type, Int):
            biased = t.op("add", numbers.clamped(t, reverse), 1 << 31)
            t.stop_if(t.op("below", (1 << 32) - 1, biased), "OverflowError")
    return operators.truth(t, reverse)


@registry.indivisible
@machine
def _sort_by(items: Any, key: Any, reverse: Any) -> None:
    descending = _is_descending(reverse)
    if key is None:
        _sort_in_direction(items, None, descending)
        return
    count, pairs = length(items), new(list, length(items))
    source = view(tuple, items)
    resize(items, 0)  # as Python does, while it calls the key
    resize(pairs, count)
    for at in range(count):
        set_at(pairs, at, (key(get_at(source, at)), get_at(source, at)))
        if length(items):
            raise ValueError
    if 0 < count <= _SORTED_BY_COUNTING and is_narrow(get_at(get_at(pairs, 0), 0)):
        resize(items, count)
        _place_by_counting(items, pairs, -1 if descending else 0)
        return
    _sort_in_direction(pairs, MISSING, descending)
    resize(items, count)
    for at in range(count):
        set_at(items, at, get_at(get_at(pairs, at), 1))


@machine
def _place_by_counting(items: Any, pairs: Any, flip: int) -> None:
    """Put each item at the count of those before it, which takes no unpredictable branch."""
    for at in range(length(pairs)):
        (key, item), place = get_at(pairs, at), 0
        for other_at in range(length(pairs)):
            other = get_at(get_at(pairs, other_at), 0)
            place += (other ^ flip < key ^ flip) | (other == key) & (other_at < at)
        set_at(items, place, item)


def _sorted_from_set(items: Any, key: Any, reverse: Any) -> Any:
    """Sort items whose order is arbitrary. Only that of tied items stays so."""
    if key is None and is_totally_ordered(items):
        found = concat(list, in_any_order(items))
        _sort_by(found, None, reverse)
        return found
    pairs = concat(list, in_any_order([(x if key is None else key(x), x) for x in items]))
    _sort_by(pairs, lambda pair: pair[0], reverse)
    ranked = [item for _, item in pairs]
    if order_may_show(ranked):
        for one, other in itertools.pairwise(pairs):
            is_apart = _goes_before(one, other, MISSING) or _goes_before(other, one, MISSING)
            if not (is_apart or is_same(one[1], other[1])):
                stop_for_order()
    return ranked


@method("sort", list)
def sort(items: Any, *, key: Any = None, reverse: Any = False) -> None:
    if is_from_set(items):
        found = _sorted_from_set(items, key, reverse)
        items.clear()
        items.extend(found)
    else:
        _sort_by(items, key, reverse)


@stands_for(sorted)
@by_cases
def sorted_list(items: Any, /, *, key: Any = None, reverse: Any = False) -> Any:
    if isinstance(items, (set, frozenset)):
        return _sorted_from_set(items if key is not None else view(tuple, items), key, reverse)
    source = items if is_plain(items) else iter(items)
    if is_from_set(source):
        return _sorted_from_set(collected(list, source), key, reverse)
    found = collected(list, source)
    _sort_by(found, key, reverse)
    return found


@generic
def _search(items: Any, wanted: Any, start: int, high: Any, key: Any, after_equals: bool) -> int:
    low: int = as_word(start)
    if low < 0:
        raise ValueError
    stop = -1 if high is None else as_word(high)
    if stop == -1:  # Python takes it as `None`
        stop = len(items)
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
