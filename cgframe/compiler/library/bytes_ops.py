"""`bytes` and `bytearray`, as rows of numbers."""

from typing import Any

from cgframe.compiler.front.registry import by_cases, method, stands_for
from cgframe.compiler.library import lists, sequences
from cgframe.compiler.library.intrinsics import as_word, joined, length, unsupported, view

_BOTH = (bytes, bytearray)


def _octet(number: Any) -> Any:
    if not 0 <= as_word(number) <= 255:
        raise ValueError
    return as_word(number)


@by_cases
def _octets(source: Any) -> Any:
    if isinstance(source, _BOTH):
        return view(tuple, source)
    if isinstance(source, str):
        unsupported("a string does not compile as bytes; use ord on each letter")
    if isinstance(source, int):
        if source < 0:
            raise ValueError
        return (0,) * as_word(source)
    return view(tuple, [_octet(number) for number in source])


@stands_for(bytearray)
def to_array(source: Any = b"", /) -> Any:
    return joined(bytearray, _octets(source))


@stands_for(bytes)
def to_bytes(source: Any = b"", /) -> Any:
    return view(bytes, joined(tuple, view(tuple, _octets(source))))


def _like(model: Any, numbers: Any) -> Any:
    return view(bytes, numbers) if isinstance(model, bytes) else joined(bytearray, numbers)


@method("__getitem__", *_BOTH)
def item_at(octets: Any, index: Any) -> Any:
    found = view(tuple, octets)[index]
    return _like(octets, found) if isinstance(index, slice) else found


@method("__setitem__", bytearray)
def set_item(octets: Any, index: Any, item: Any) -> None:
    if isinstance(index, slice):
        unsupported("a slice of a bytearray cannot be assigned; use a list")
    lists.set_item(octets, index, _octet(item))


@method("__add__", *_BOTH)
def concatenated(octets: Any, others: Any) -> Any:
    if not isinstance(others, _BOTH):
        return NotImplemented
    return _like(octets, joined(tuple, octets, others))


def _single(wanted: Any) -> Any:
    if isinstance(wanted, _BOTH):
        if length(wanted) != 1:
            raise NotImplementedError("bytes are searched for one byte at a time only")
        return wanted[0]
    return _octet(wanted)


method("__len__", *_BOTH)(length)
method("__iter__", *_BOTH)(sequences.each_item)
method("__reversed__", *_BOTH)(sequences.each_item_backwards)
method("__mul__ __rmul__", *_BOTH)(lambda octets, times: _like(octets, view(tuple, octets) * times))
method("__contains__", *_BOTH)(lambda octets, wanted: _single(wanted) in view(tuple, octets))
method("count", *_BOTH)(lambda octets, wanted: view(tuple, octets).count(_single(wanted)))
method("index", *_BOTH)(lambda octets, wanted: view(tuple, octets).index(_single(wanted)))
method("append", bytearray)(lambda octets, item: sequences.append(octets, _octet(item)))
method("copy", bytearray)(to_array)
