"""Implement the `itertools` module."""

import itertools
import operator
from collections.abc import Iterator
from typing import Any

from cgframe.compiler.front.registry import generic, machine, stands_for
from cgframe.compiler.library.comparing import matches
from cgframe.compiler.library.intrinsics import (
    MISSING,
    as_word,
    fixed_slice,
    get_at,
    is_fixed_tuple,
    is_literal,
    length,
    map_tuple,
    unsupported,
    view,
)
from cgframe.compiler.library.iteration_ops import heads_of
from cgframe.compiler.library.set_order import in_any_order, is_from_set, ordered_as

_MAX_FIXED = 4  # items, in a tuple that keeps a fixed length


def _nested(pools: Any) -> Iterator[Any]:
    if not pools:
        yield ()
    else:
        for item in pools[0]:
            for rest in _nested(pools[1:]):
                yield item, *rest


@machine
def _odometer(pools: Any) -> Iterator[Any]:
    indexes, digit = [0] * length(pools), 0 if all(pools) else -1
    while digit >= 0:
        yield tuple([pool[index] for pool, index in zip(pools, indexes, strict=False)])
        digit = length(pools) - 1
        while digit >= 0 and indexes[digit] == length(pools[digit]) - 1:
            indexes[digit] = 0
            digit -= 1
        if digit >= 0:
            indexes[digit] += 1


def _pool(items: Any) -> Any:
    return items if isinstance(items, range) else tuple(items)


@stands_for(itertools.product)
def product(*iterables: Any, repeat: int = 1) -> Iterator[Any]:
    if repeat < 0:
        raise ValueError
    if (
        is_literal(repeat)
        and is_fixed_tuple(iterables)
        and repeat * length(iterables) <= _MAX_FIXED
    ):
        return _nested(map_tuple(_pool, iterables) * repeat if repeat else ())
    return _odometer((map_tuple(tuple, iterables) if repeat else ()) * repeat)


def _chosen(pool: Any, indexes: Any, size: int) -> Any:
    if is_literal(size) and size <= _MAX_FIXED:
        return map_tuple(lambda index: get_at(pool, index), fixed_slice(indexes, 0, 1, size))
    return tuple([get_at(pool, indexes[at]) for at in range(size)])


@machine
def _combinations(pool: Any, size: int, gap: int) -> Iterator[Any]:
    """Yield choices of items in their order, with indexes at least `gap` apart."""
    indexes, last = [at * gap for at in range(size)], length(pool) - 1
    digit = 0 if not size or indexes[-1] <= last else -1
    while digit >= 0:
        yield _chosen(pool, indexes, size)
        digit = size - 1
        while digit >= 0 and indexes[digit] == last - (size - 1 - digit) * gap:
            digit -= 1
        if digit >= 0:
            first = indexes[digit] + 1
            for at in range(digit, size):
                indexes[at] = first + (at - digit) * gap


def _size(count: int) -> Any:
    if as_word(count) < 0:
        raise ValueError
    return as_word(count)


def _choices(pool: Any, size: int, gap: int) -> Iterator[Any]:
    """Return the combinations. If the pool's order is arbitrary, so is theirs, and that in each."""
    if not is_from_set(pool):
        return _combinations(pool, size, gap)
    found = _combinations(in_any_order(pool), size, gap)
    choices = (ordered_as(pool, view(tuple, each)) for each in found)
    ordered_as(pool, choices)
    return choices


@stands_for(itertools.combinations)
def combinations(iterable: Any, r: int) -> Iterator[Any]:
    return _choices(tuple(iterable), _size(r), 1)


@stands_for(itertools.combinations_with_replacement)
def combinations_with_replacement(iterable: Any, r: int) -> Iterator[Any]:
    return _choices(tuple(iterable), _size(r), 0)


@machine
def _permutations(pool: Any, size: int) -> Iterator[Any]:
    """Yield permutations, each the start of the next whole one in dictionary order."""
    indexes, count = list(range(length(pool))), length(pool)
    digit = 0 if size <= count else -1
    while digit >= 0:
        yield _chosen(pool, indexes, size)
        indexes[size:] = indexes[size:][::-1]
        digit = count - 2
        while digit >= 0 and indexes[digit] > indexes[digit + 1]:
            digit -= 1
        if digit >= 0:
            other = count - 1
            while indexes[other] < indexes[digit]:
                other -= 1
            indexes[digit], indexes[other] = indexes[other], indexes[digit]
            indexes[digit + 1 :] = indexes[:digit:-1]


@stands_for(itertools.permutations)
def permutations(iterable: Any, r: Any = None) -> Iterator[Any]:
    pool = tuple(iterable)
    size = length(pool) if r is None else _size(r)
    found = _permutations(in_any_order(pool), size)
    ordered_as(pool, found)
    return found


def _pairs(items: Any) -> Iterator[Any]:
    previous = MISSING
    for item in items:
        if previous is not MISSING:
            yield previous, item
        previous = item


@generic
def _running(items: Any, function: Any, initial: Any) -> Iterator[Any]:
    total = MISSING if initial is None else initial
    if initial is not None:
        yield initial
    for item in items:
        total = item if total is MISSING else function(total, item)
        yield total


@stands_for(itertools.accumulate)
def accumulate(iterable: Any, func: Any = None, *, initial: Any = None) -> Iterator[Any]:
    return _running(iter(iterable), operator.add if func is None else func, initial)


@stands_for(itertools.chain.from_iterable)
def flattened(iterables: Any, /) -> Iterator[Any]:
    return (item for iterable in iterables for item in iterable)


@stands_for(itertools.count)
def count(start: Any = 0, step: Any = 1) -> Iterator[Any]:
    while True:
        yield start
        start = start + step


@stands_for(itertools.repeat)
def repeat(object: Any, times: Any = MISSING) -> Iterator[Any]:
    return (object for _ in (count() if times is MISSING else range(times)))


def _while(test: Any, items: Any) -> Iterator[Any]:
    for item in items:
        if not test(item):
            return
        yield item


def _after(test: Any, items: Any) -> Iterator[Any]:
    is_dropping = True
    for item in items:
        if not (is_dropping and test(item)):
            is_dropping = False
            yield item


def _some(items: Any, start: int, stop: Any, step: int) -> Iterator[Any]:
    at = 0
    if stop is None or max(start, stop) > 0:
        for item in items:
            if at >= start and (at - start) % step == 0:
                yield item
            at += 1
            if stop is not None and at >= max(start, stop):
                return


@stands_for(itertools.islice)
def islice(iterable: Any, *ends: Any) -> Iterator[Any]:
    cut = slice(*ends)
    start, step = cut.start or 0, 1 if cut.step is None else cut.step
    if start < 0 or step < 1 or (cut.stop or 0) < 0:
        raise ValueError
    return _some(iter(iterable), start, cut.stop, step)


def _groups(items: Any, key: Any) -> Iterator[Any]:
    """Yield the groups. `waiting` is an item that is read and not yet given out, with its key."""
    waiting: Any = None

    def read() -> bool:
        nonlocal waiting
        for item in items:
            waiting = item if key is None else key(item), item
            return True
        return False

    def members(label: Any) -> Iterator[Any]:
        nonlocal waiting
        while (waiting is not None or read()) and matches(label, waiting[0]):
            item, waiting = waiting[1], None
            yield item

    last = MISSING
    while waiting is not None or read():
        if last is not MISSING and matches(last, waiting[0]):
            waiting = None
        else:
            last = waiting[0]
            yield last, members(last)


@stands_for(itertools.groupby)
def groupby(iterable: Any, key: Any = None) -> Iterator[Any]:
    return _groups(iter(iterable), key)


def _padded(iterators: Any, filler: Any) -> Iterator[Any]:
    while True:
        heads = map_tuple(lambda iterator: heads_of((iterator,)), iterators)
        if all(head is None for head in heads):
            return
        yield map_tuple(lambda head: filler if head is None else head[0], heads)


@stands_for(itertools.zip_longest)
def zip_longest(*iterables: Any, fillvalue: Any = None) -> Iterator[Any]:
    if not is_fixed_tuple(iterables):
        unsupported("zip_longest(*...) does not compile; loop over the indexes")
    return _padded(map_tuple(iter, iterables), fillvalue)


@stands_for(itertools.filterfalse)
def rejected(test: Any, items: Any, /) -> Iterator[Any]:
    return (item for item in items if not (item if test is None else test(item)))


stands_for(itertools.pairwise)(lambda iterable: _pairs(iter(iterable)))
stands_for(itertools.chain)(lambda *iterables: flattened(iterables))
stands_for(itertools.takewhile)(lambda test, iterable: _while(test, iter(iterable)))
stands_for(itertools.dropwhile)(lambda test, iterable: _after(test, iter(iterable)))
stands_for(itertools.starmap)(lambda function, iterable: (function(*each) for each in iterable))
stands_for(itertools.compress)(
    lambda data, selectors: (item for item, kept in zip(data, selectors, strict=False) if kept)
)
