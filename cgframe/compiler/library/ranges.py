"""Implement ranges and slices, which are held as their three numbers."""

import operator
from collections.abc import Iterator
from typing import Any

from cgframe.compiler.front.context import Context, Value
from cgframe.compiler.front.registry import Intrinsic, machine, method, stands_for
from cgframe.compiler.front.values import boolean, items_of, literal_of
from cgframe.compiler.ir.types import INT
from cgframe.compiler.library.intrinsics import MISSING, as_word, is_narrow, make, raw_key
from cgframe.compiler.library.sequences import slice_indexes


@stands_for(range)
def to_range(first: int, stop: Any = MISSING, step: int = 1, /) -> Any:
    if stop is MISSING:
        return make(range, 0, operator.index(first), 1)
    numbers = make(range, operator.index(first), operator.index(stop), operator.index(step))
    if step == 0:
        raise ValueError
    return numbers


@stands_for(slice)
def to_slice(first: Any, stop: Any = MISSING, step: Any = None, /) -> Any:
    return make(slice, None, first, None) if stop is MISSING else make(slice, first, stop, step)


@machine
def _by_ones(at: int, stop: int, step: int) -> Iterator[int]:
    while at < stop if step > 0 else at > stop:
        yield at
        at += step


def _by_steps(at: int, stop: int, step: int) -> Iterator[int]:
    while at < stop if step > 0 else at > stop:
        yield at
        at += step


@Intrinsic
def _goes_by_ones(t: Context, numbers: Value) -> Value:
    """Return whether the step is 1 or -1, so that the loop cannot overflow and needs no check."""
    start, stop, step = items_of(numbers)
    return boolean(start.type == stop.type == INT and literal_of(step) in (1, -1))


@method("__iter__", range)
def each_number(numbers: range) -> Iterator[int]:
    return (_by_ones if _goes_by_ones(numbers) else _by_steps)(*raw_key(numbers))


@method("__bool__", range)
def has_any(numbers: range) -> bool:
    return numbers.start < numbers.stop if numbers.step > 0 else numbers.start > numbers.stop


def count(numbers: range) -> int:
    return -((numbers.start - numbers.stop) // numbers.step) if numbers else 0


@method("__len__", range)
def length_of(numbers: range) -> Any:
    if not is_narrow(size := count(numbers)) and size >> 62:
        raise NotImplementedError("a range is too long")
    return as_word(size)


@method("__reversed__", range)
def each_number_backwards(numbers: range) -> Iterator[int]:
    start, step = numbers.start, numbers.step
    return each_number(range(start + (count(numbers) - 1) * step, start - step, -step))


@method("__contains__", range)
def holds(numbers: range, wanted: Any) -> bool:
    if not isinstance(wanted, int):
        return any(number == wanted for number in numbers)
    start, stop, step = numbers.start, numbers.stop, numbers.step
    is_between = start <= wanted < stop if step > 0 else stop < wanted <= start
    return is_between and wanted % step == start % step


@method("__getitem__", range)
def number_at(numbers: range, index: Any) -> Any:
    size, start, step = count(numbers), numbers.start, numbers.step
    if isinstance(index, slice):
        first, stride, taken = slice_indexes(length_of(numbers), index)
        return range(start + first * step, start + (first + taken * stride) * step, stride * step)
    if not -size <= operator.index(index) < size:
        raise IndexError
    return start + (index + size if index < 0 else index) * step


@method("index", range)
def index_of(numbers: range, wanted: int, /) -> int:
    if wanted not in numbers:
        raise ValueError
    return (wanted - numbers.start) // numbers.step


method("count", range)(lambda numbers, wanted: int(wanted in numbers))


@method("__eq__", range)
def equal(numbers: range, others: Any) -> Any:
    return tuple(numbers) == tuple(others) if isinstance(others, range) else NotImplemented
