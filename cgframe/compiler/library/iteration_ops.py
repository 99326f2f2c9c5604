"""Implement the built-in functions that loop over iterables."""

import functools
import math
import operator
from collections.abc import Iterator
from typing import Any

from cgframe.compiler.front import operators
from cgframe.compiler.front.attributes import call_method
from cgframe.compiler.front.constants import object_in
from cgframe.compiler.front.context import NONE_VALUE, Context, RefusalError, Value
from cgframe.compiler.front.generators import PAUSE
from cgframe.compiler.front.registry import generic, machine, order_free, stands_for
from cgframe.compiler.front.values import integer
from cgframe.compiler.ir import types
from cgframe.compiler.library.comparing import is_same, is_totally_ordered
from cgframe.compiler.library.intrinsics import (
    MISSING,
    all_indexable,
    get_at,
    intrinsic,
    is_fixed_tuple,
    is_literal,
    is_narrow,
    length,
    map_tuple,
    may_hold,
    unrolled,
    unsupported,
    word_of,
)
from cgframe.compiler.library.set_order import is_from_set, stop_for_order
from cgframe.compiler.objects.records import has_own, hides_its_items, overrides
from cgframe.compiler.order.trace import UNKNOWN_EFFECT


@stands_for(iter)
@intrinsic
def iterator_of(t: Context, items: Value, sentinel: Value | None = None) -> Value:
    if sentinel:
        raise RefusalError("iter does not compile with two arguments; use a while loop")
    is_iterator = isinstance(items.type, types.Generator)
    iterator = items if is_iterator else call_method(t, items, "__iter__")
    for typ in types.members_of(iterator.type):
        if not isinstance(typ, types.Generator) and typ is not types.UNKNOWN:
            raise RefusalError("__iter__ compiles only if it yields, or returns iter(...)")
    return iterator


@stands_for(len)
@intrinsic
def length_of(t: Context, items: Value) -> Value:
    count = call_method(t, items, "__len__")
    if overrides(items.type.cls, "__len__") and count.type is not types.UNKNOWN:
        count = integer(word_of(t, count))
        t.stop_if(t.op("lt", count.parts[0], 0), "ValueError")
    return count


@stands_for(reversed)
@intrinsic
def backwards(t: Context, items: Value) -> Value:
    if hides_its_items(cls := items.type.cls) and not has_own(cls, "__reversed__"):
        raise RefusalError(f"{cls.__name__} needs its own __reversed__ to compile")
    return call_method(t, items, "__reversed__")


@stands_for(next)
def next_of(iterator: Any, default: Any = MISSING, /) -> Any:
    if not isinstance(iterator, Iterator):
        unsupported("next compiles only on generators and on what iter gives")
    for item in iterator:
        return item
    if default is MISSING:
        raise StopIteration
    return default


@stands_for(any)
def any_true(items: Any, /) -> bool:
    for item in items:  # noqa: SIM110
        if item:
            return True
    return False


@stands_for(all)
def all_true(items: Any, /) -> bool:
    for item in items:  # noqa: SIM110
        if not item:
            return False
    return True


@stands_for(sum)
@generic
def total_of(items: Any, /, start: Any = 0) -> Any:
    if isinstance(start, str):
        raise TypeError
    total = start
    for item in items:
        if may_hold(item, float):
            unsupported("Python's versions add up floats differently; use a loop with +=")
        total = total + item
    return total


@stands_for(math.prod)
def product_of(items: Any, /, *, start: Any = 1) -> Any:
    return reduced(operator.mul, items, start)


_COMMUTING = {
    operator.add: "add",
    operator.mul: "mul",
    operator.or_: "or",
    operator.and_: "and",
    operator.xor: "xor",
    math.gcd: "mod",
}


@intrinsic
def _note_operation(t: Context, function: Value, left: Value, right: Value) -> Value:
    """Tell the analysis of set order if the steps of a reduction do not commute."""
    names = [name for known, name in _COMMUTING.items() if known is object_in(function)]
    if not any(operators.commute(name, left, right) for name in names):
        t.trace.effects.append(UNKNOWN_EFFECT)
    return NONE_VALUE


@stands_for(functools.reduce)
@generic
@order_free
def reduced(function: Any, items: Any, initial: Any = MISSING, /) -> Any:
    result = initial
    for item in items:
        if result is MISSING:
            result = item
        else:
            _note_operation(function, result, item)
            result = function(result, item)
    if result is MISSING:
        raise TypeError
    return result


@generic
def _require_one_winner(candidates: Any, best: Any, beats: Any) -> None:
    """Stop unless the best beats each other item and none beats it. It then wins in any order."""
    unbeaten = 0 if is_same(best[1], best[1]) else -1
    for score, item in candidates:
        if not is_same(item, best[1]) and (beats(score, best[0]) or not beats(best[0], score)):
            unbeaten += 1
    if unbeaten > 0:
        stop_for_order()


@generic
@order_free
def _extreme(given: Any, key: Any, default: Any, beats: Any) -> Any:
    if length(given) == 0 or (length(given) > 1 and default is not MISSING):
        raise TypeError
    if is_fixed_tuple(given) and length(given) == 2 and key is None:
        return given[1] if beats(given[1], given[0]) else given[0]
    best: Any = None
    items = iter(given[0] if length(given) == 1 else given)
    candidates: Any = [] if is_from_set(items) else None
    for item in items:
        score = item if key is None else key(item)
        if candidates is not None and (key is not None or not is_totally_ordered(item)):
            candidates.append((score, item))
        if best is None or beats(score, best[0]):
            best = score, item
    if best is not None:
        if candidates is not None:
            _require_one_winner(candidates, best, beats)
        return best[1]
    if default is MISSING:
        raise ValueError
    return default


@stands_for(min)
def least(*given: Any, key: Any = None, default: Any = MISSING) -> Any:
    return _extreme(given, key, default, operator.lt)


@stands_for(max)
def greatest(*given: Any, key: Any = None, default: Any = MISSING) -> Any:
    return _extreme(given, key, default, operator.gt)


@machine
def _numbered_from_near(items: Any, number: int) -> Iterator[Any]:
    for item in items:
        yield number, item
        number += 1


@stands_for(enumerate)
def numbered(iterable: Any, start: int = 0) -> Iterator[Any]:
    first = operator.index(start)
    if is_literal(first) and is_narrow(first) and first < 1 << 62:
        return _numbered_from_near(iter(iterable), first)
    return ((first + at, item) for at, item in _numbered_from_near(iter(iterable), 0))


def heads_of(iterators: Any) -> Any:
    """Return the next item of each, or `None` as soon as one has none."""
    if not iterators:
        return ()
    for head in iterators[0]:
        rest = heads_of(iterators[1:])
        return None if rest is None else (head, *rest)
    return None


def _zipped(iterators: Any, strict: bool) -> Iterator[Any]:
    for head in iterators[0]:
        rest = heads_of(iterators[1:])
        if rest is None:
            if strict:
                raise ValueError
            yield PAUSE
        else:
            yield head, *rest
    if strict:
        for at in unrolled(length(iterators) - 1):
            if heads_of((iterators[at + 1],)) is not None:
                raise ValueError


@machine
def _column(sequences: Any, at: int) -> Any:
    return map_tuple(lambda sequence: get_at(sequence, at), sequences)


@machine
def _how_many_reach(sequences: Any, at: int) -> int:
    count = 0
    for number in unrolled(length(sequences)):
        count += at < length(get_at(sequences, number))
    return count


@machine
def _zipped_by_index(sequences: Any, strict: bool) -> Iterator[Any]:
    at = 0
    while (count := _how_many_reach(sequences, at)) == length(sequences) > 0:
        yield _column(sequences, at)
        at += 1
    if strict and count:
        raise ValueError


@stands_for(zip)
def zipped(*iterables: Any, strict: bool = False) -> Iterator[Any]:
    if all_indexable(iterables):
        return _zipped_by_index(iterables, strict)
    if not is_fixed_tuple(iterables):
        if may_hold(iterables, (set, dict)):
            unsupported("zip(*...) compiles on sequences only; make each one a list")
        return _zipped_by_index(map_tuple(tuple, iterables), strict)
    return _zipped(map_tuple(iter, iterables), strict)


@stands_for(map)
@generic
def results_of(function: Any, *iterables: Any) -> Iterator[Any]:
    if is_fixed_tuple(iterables) and length(iterables) == 1:
        return (function(item) for item in iterables[0])
    return (function(*items) for items in zipped(*iterables))


@stands_for(filter)
def filtered(test: Any, items: Any, /) -> Iterator[Any]:
    return (item for item in items if (item if test is None else test(item)))
