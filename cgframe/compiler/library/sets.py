"""Implement sets and frozensets as sorted arrays, so that equal ones look alike."""

from collections.abc import Iterator
from typing import Any

from cgframe.compiler.front.registry import by_cases, changes, machine, method, shared, stands_for
from cgframe.compiler.ir.workspace import VERSION
from cgframe.compiler.library.comparing import compare_keys, same_items
from cgframe.compiler.library.intrinsics import (
    concat,
    copy_into,
    get_at,
    header,
    length,
    new,
    require_hashable,
    resize,
    set_at,
    subview,
    view,
)
from cgframe.compiler.library.lists import make_room
from cgframe.compiler.library.sequences import FIRST_CAPACITY, append, each_item
from cgframe.compiler.library.set_order import order_may_show, stop_for_order, to_yield
from cgframe.compiler.order.trace import ADD, DISCARD

SETS = (set, frozenset)
_ANY_DICT: dict[None, None] = {}
KEYS, VALUES, ITEMS = type(_ANY_DICT.keys()), type(_ANY_DICT.values()), type(_ANY_DICT.items())
VIEWS = (KEYS, ITEMS)


@machine
@shared
def _bisect(items: Any, wanted: Any) -> int:
    """Return the index of an item; or else the complement of the index where it belongs."""
    low: int = 0
    high = length(items)
    while low < high:
        middle: int = low + high >> 1
        sign = compare_keys(get_at(items, middle), wanted)
        if sign == 0:
            return middle
        if sign < 0:
            low = middle + 1
        else:
            high = middle
    return ~low


def _find(items: Any, wanted: Any) -> int:
    if not isinstance(wanted, set):
        require_hashable(wanted)
    return _bisect(view(tuple, items), wanted)


@method("__contains__", *SETS)
def holds(items: Any, wanted: Any) -> bool:
    return _find(items, wanted) >= 0


@method("add", set)
@changes(ADD)
@machine
def add(items: Any, item: Any, /) -> None:
    require_hashable(item)
    count = length(items)
    if not count or compare_keys(get_at(items, count - 1), item) < 0:
        append(items, item)
    elif (at := ~_bisect(view(tuple, items), item)) >= 0:
        make_room(items, at, 0, 1)
        set_at(items, at, item)


@method("discard", set)
@changes(DISCARD)
def discard(items: Any, item: Any, /) -> None:
    if (at := _find(items, item)) >= 0:
        make_room(items, at, 1, 0)


@method("remove", set)
@changes(DISCARD)
def remove(items: Any, item: Any, /) -> None:
    if (at := _find(items, item)) < 0:
        raise KeyError
    make_room(items, at, 1, 0)


@method("pop", set)
def pop(items: Any) -> Any:
    if not items:
        raise KeyError
    if length(items) > 1:
        stop_for_order()
    item = get_at(items, 0)
    make_room(items, 0, 1, 0)
    return item


@machine
def guarded_items(items: Any, count: int, version: int, backwards: bool) -> Iterator[Any]:
    """Yield the items of a set or dict, which must not gain or lose any meanwhile."""
    at = 0
    while True:
        if length(items) != count:
            raise RuntimeError
        if header(items, VERSION) != version:
            raise NotImplementedError("a set or dict is changed while it is looped over")
        if at == count:
            return
        yield to_yield(items, count - 1 - at if backwards else at)
        at += 1


@method("__iter__", set)
def each_of_set(items: Any) -> Iterator[Any]:
    found = guarded_items(items, length(items), header(items, VERSION), False)
    if order_may_show(found) and length(items) > 1:
        stop_for_order()
    return found


@stands_for(set)
@by_cases
def to_set(items: Any = (), /) -> Any:
    if isinstance(items, SETS):
        return concat(set, items)
    found = new(set, FIRST_CAPACITY)
    for item in items:
        add(found, item)
    return found


@stands_for(frozenset)
@by_cases
def to_frozenset(items: Any = (), /) -> Any:
    return items if isinstance(items, frozenset) else view(frozenset, to_set(items))


@by_cases
def _as_set(items: Any) -> Any:
    return items if isinstance(items, SETS) else to_frozenset(items)


def _like(model: Any, found: Any) -> Any:
    return view(frozenset, found) if isinstance(model, frozenset) else found


method("copy", frozenset)(lambda items: items)


@by_cases
def _add_all(items: Any, source: Any) -> None:
    for item in each_item(source) if isinstance(source, SETS) else source:
        add(items, item)


@method("update", set)
def update(items: Any, *sources: Any) -> None:
    for source in sources:
        _add_all(items, source)


@method("difference_update", set)
def difference_update(items: Any, *sources: Any) -> None:
    for source in sources:
        for item in view(tuple, concat(tuple, source)) if isinstance(source, set) else source:
            require_hashable(item)
            discard(items, item)


@method("intersection_update", set)
@machine
def intersection_update(items: Any, *sources: Any) -> None:
    for source in sources:
        others, kept = _as_set(source), 0
        copy_into(items, 0, subview(tuple, others, 0, 0))  # Python may keep either equal item
        for item in each_item(view(tuple, items)):
            if holds(others, item):
                set_at(items, kept, item)
                kept += 1
        resize(items, kept)


@method("symmetric_difference_update", set)
def symmetric_difference_update(items: Any, source: Any, /) -> None:
    for item in each_item(to_frozenset(source)):
        if holds(items, item):
            discard(items, item)
        else:
            add(items, item)


@machine
def _with_room(items: Any) -> Any:
    found = new(set, length(items) + 4)
    resize(found, length(items))
    copy_into(found, 0, items)
    return found


def _operation(name: str, symbol: str, change: Any) -> None:
    @method(name, *SETS)
    def named(items: Any, *sources: Any) -> Any:
        found = _with_room(items)
        change(found, *sources)
        return _like(items, found)

    @method(f"__{symbol}__", *SETS)
    def operator(items: Any, others: Any) -> Any:
        return named(items, others) if isinstance(others, SETS) else NotImplemented

    @method(f"__r{symbol}__", *SETS)
    def reflected(items: Any, others: Any) -> Any:
        return named(others, items) if isinstance(others, SETS) else NotImplemented

    @method(f"__i{symbol}__", set)
    def in_place(items: Any, others: Any) -> Any:
        if not isinstance(others, SETS):
            return NotImplemented
        change(items, others)
        return items

    @method(f"__{symbol}__", *VIEWS)
    def on_view(items: Any, others: Any) -> Any:
        return named(to_set(items), others)

    @method(f"__r{symbol}__", *VIEWS)
    def with_view(items: Any, others: Any) -> Any:
        return named(to_set(others), items)


_operation("union", "or", update)
_operation("intersection", "and", intersection_update)
_operation("difference", "sub", difference_update)
_operation("symmetric_difference", "xor", symmetric_difference_update)


@method("issubset", *SETS)
def is_subset(items: Any, source: Any, /) -> bool:
    others = _as_set(source)
    return length(items) <= length(others) and all(holds(others, item) for item in items)


@method("issuperset", *SETS)
def is_superset(items: Any, source: Any, /) -> bool:
    return all(holds(items, item) for item in source)


@method("isdisjoint", *SETS)
def is_disjoint(items: Any, source: Any, /) -> bool:
    return not any(holds(items, item) for item in source)


def _comparison(name: str, holds_for: Any) -> None:
    @method(f"__{name}__", *SETS, *VIEWS)
    def compare(items: Any, others: Any) -> Any:
        if isinstance(others, SETS) or isinstance(others, VIEWS):  # noqa: SIM101
            return holds_for(_as_set(items), _as_set(others))
        return NotImplemented


_comparison("eq", same_items)
_comparison("le", is_subset)
_comparison("ge", is_superset)
_comparison("lt", lambda items, others: length(items) < length(others) and is_subset(items, others))
_comparison("gt", lambda items, others: length(items) > length(others) and is_subset(others, items))
