"""Implement `bytes` and `bytearray`, as sequences of numbers."""

from typing import Any

from cgframe.compiler.front.registry import by_cases, method, stands_for
from cgframe.compiler.library import lists, sequences
from cgframe.compiler.library.intrinsics import as_word, concat, length, unsupported, view

_BOTH = (bytes, bytearray)


def _byte(number: Any) -> Any:
    if not 0 <= as_word(number) <= 255:
        raise ValueError
    return as_word(number)


@by_cases
def _byte_values(source: Any) -> Any:
    if isinstance(source, _BOTH):
        return view(tuple, source)
    if isinstance(source, str):
        unsupported("a string does not compile as bytes; use ord on each letter")
    if isinstance(source, int):
        if source < 0:
            raise ValueError
        return (0,) * as_word(source)
    return view(tuple, [_byte(number) for number in source])


@stands_for(bytearray)
def to_array(source: Any = b"", /) -> Any:
    return concat(bytearray, _byte_values(source))


@stands_for(bytes)
def to_bytes(source: Any = b"", /) -> Any:
    return view(bytes, concat(tuple, view(tuple, _byte_values(source))))


def _like(model: Any, numbers: Any) -> Any:
    return view(bytes, numbers) if isinstance(model, bytes) else concat(bytearray, numbers)


@method("__getitem__", *_BOTH)
def item_at(data: Any, index: Any) -> Any:
    found = view(tuple, data)[index]
    return _like(data, found) if isinstance(index, slice) else found


@method("__setitem__", bytearray)
def set_item(data: Any, index: Any, item: Any) -> None:
    if isinstance(index, slice):
        unsupported("a slice of a bytearray cannot be assigned; use a list")
    lists.set_item(data, index, _byte(item))


@method("__add__", *_BOTH)
def concatenated(data: Any, others: Any) -> Any:
    if not isinstance(others, _BOTH):
        return NotImplemented
    return _like(data, concat(tuple, data, others))


def _single(wanted: Any) -> Any:
    if isinstance(wanted, _BOTH):
        if length(wanted) != 1:
            raise NotImplementedError("bytes are searched for one byte at a time only")
        return wanted[0]
    return _byte(wanted)


method("__len__", *_BOTH)(length)
method("__iter__", *_BOTH)(sequences.each_item)
method("__reversed__", *_BOTH)(sequences.each_item_backwards)
method("__mul__ __rmul__", *_BOTH)(lambda data, times: _like(data, view(tuple, data) * times))
method("__contains__", *_BOTH)(lambda data, wanted: _single(wanted) in view(tuple, data))
method("count", *_BOTH)(lambda data, wanted: view(tuple, data).count(_single(wanted)))
method("index", *_BOTH)(lambda data, wanted: view(tuple, data).index(_single(wanted)))
method("append", bytearray)(lambda data, item: sequences.append(data, _byte(item)))
method("copy", bytearray)(to_array)
