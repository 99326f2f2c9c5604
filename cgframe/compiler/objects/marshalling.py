"""Python objects as the words that compiled code reads, and back."""

import ctypes
import struct
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from cgframe.compiler.ir import types, workspace
from cgframe.compiler.ir.types import WORD, Box, Int, Known, Member, Row, Seq, Type, Union
from cgframe.compiler.objects.catalogue import (
    DICTS,
    Catalogue,
    MisfitError,
    fields_in,
    is_enum,
    members_in,
)
from cgframe.compiler.objects.records import field_names, fields_of

SEARCHED_IN_TURN = 8  # a dict of more items than this has an index
MULTIPLIER = -0x61C8864680B583EB
_ALL = (1 << WORD) - 1


def signed(word: int) -> int:
    return ((word & _ALL) ^ 1 << WORD - 1) - (1 << WORD - 1)


def float_bits(number: float) -> int:
    return int(struct.unpack("q", struct.pack("d", number))[0])


@lru_cache(maxsize=256)
def _words(count: int) -> "type[ctypes.Array[ctypes.c_int64]]":
    return ctypes.c_int64 * count


def words_at(address: int, count: int) -> list[int]:
    return _words(count).from_address(address)[:] if count else []


class Pointer(int):
    """An address, with the words that lie there. Those may be pointers too."""

    words: Sequence[int] = ()


class Writer:
    """The words that it gives point into memory that lives as long as it does."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._arrays: list[array[int]] = []
        self._boxes: dict[tuple[int, types.Cell], int] = {}

    def address_of(self, words: Sequence[int]) -> Pointer:
        self._arrays.append(array("q", words or [0]))
        pointer = Pointer(self._arrays[-1].buffer_info()[0])
        pointer.words = words
        return pointer

    def words(self, thing: Any, kind: Type) -> list[int]:
        cls = type(thing)
        match kind:
            case Int(bits, or_bool) if cls is int or (cls is bool and or_bool):
                if not -(1 << bits - 1) <= thing < 1 << bits - 1:
                    raise MisfitError(f"overflows {bits} bits")
                if bits == WORD:
                    return [int(thing)]
                return [signed(thing >> shift) for shift in range(0, bits, WORD)]
            case Int() if cls is Pointer:
                return [thing]
            case Union(members):
                return self._union(thing, members)
            case Known(_, known) if thing is known:
                return []
            case Known() | Int():
                pass
            case _ if cls is not kind.cls:
                pass
            case Row(_, items) if len(fields := fields_in(thing)) == len(items):
                return [w for pair in zip(fields, items, strict=True) for w in self.words(*pair)]
            case Seq(_, item):
                return [self._items(thing, item), len(thing)]
            case Box(_, cell):
                if (key := (id(thing), cell.root)) not in self._boxes:
                    self._boxes[key] = self._header(thing, cell.root.item)
                return [self._boxes[key]]
            case Member():
                return [members_in(cls).index(thing)]
            case types.CHAR if len(thing) == 1:
                return [ord(thing)]
            case types.BOOL | types.NONE:
                return [] if thing is None else [int(thing)]
            case types.FLOAT if thing == thing:
                return [float_bits(thing)]
        raise MisfitError(f"is or holds a {cls.__name__} that the compiled code did not expect")

    def _union(self, thing: Any, members: tuple[Type, ...]) -> list[int]:
        before = 0
        for member in members:
            try:
                words = self.words(thing, member)
            except MisfitError as error:
                failure, before = error, before + types.size_of(member)
            else:
                after = sum(map(types.size_of, members)) - before - len(words)
                return [self._catalogue.tag(member), *[0] * before, *words, *[0] * after]
        raise failure

    def _items(self, things: Any, item: Type) -> int:
        if isinstance(things, set | frozenset):
            things = sorted(things, key=self._sort_key)
        elif isinstance(things, dict):
            things = things.items()
        is_integers = item == types.INT and set(map(type, things)) == {int}
        if is_integers and abs(max(things, key=abs)) < _ALL >> 1:
            return self.address_of(list(things))
        return self.address_of([word for thing in things for word in self.words(thing, item)])

    def _header(self, things: Any, item: Type) -> int:
        header = [0] * workspace.HEADER_WORDS
        header[workspace.DATA] = self._items(things, item)
        header[workspace.LENGTH] = header[workspace.CAPACITY] = len(things)
        if isinstance(things, dict) and len(things) > SEARCHED_IN_TURN:
            index = [0] * (2 << len(things).bit_length())
            for number, key in enumerate(things, 1):
                at = self._digest(self._sort_key(key))
                while index[at % len(index)]:
                    at += 1
                index[at % len(index)] = number
            header[workspace.INDEX] = self.address_of(index)
            header[workspace.INDEX_MASK] = len(index) - 1
        return self.address_of(header)

    def _sort_key(self, thing: Any) -> tuple[int, Any]:
        """The twin of `order` in the library: a rank, then a number or a list of such keys."""
        cls: Any = type(thing)
        rank = self._catalogue.rank(cls, thing)
        if isinstance(thing, int):
            return rank, int(thing)
        if isinstance(thing, str):
            return rank, [self._sort_key(ord(letter)) for letter in str.__iter__(thing)]
        if cls is bytes:
            return rank, [*map(self._sort_key, thing)]
        if isinstance(thing, frozenset):
            return rank, sorted(map(self._sort_key, thing))
        if cls is tuple or fields_of(cls) is not None:
            return rank, [*map(self._sort_key, fields_in(thing))]
        return rank, members_in(cls).index(thing) if is_enum(cls) else 0

    def _digest(self, key: tuple[int, Any], so_far: int = 0) -> int:
        """The twin of `digest` in the library."""
        rank, content = key
        if isinstance(content, list):
            for item in content:
                so_far = self._digest(item, so_far)
            content = len(content)
        mixed: int = (so_far + rank ^ content) * MULTIPLIER & _ALL
        return mixed ^ mixed >> 32


def read(kind: Type, address: int, catalogue: Catalogue) -> Any:
    return _take(kind, iter(words_at(address, types.size_of(kind))), catalogue)


def _take(kind: Type, words: Iterator[int], catalogue: Catalogue) -> Any:
    match kind:
        case Int(64):
            return next(words)
        case Int(bits):
            *low, number = [next(words) for _ in range(bits // WORD)]
            for word in reversed(low):
                number = number << WORD | word & _ALL
            return number
        case Row(cls, items):
            return _record(cls, [_take(item, words, catalogue) for item in items])
        case Seq(cls, item):
            found = _many(item, next(words), next(words), catalogue)
            return "".join(found) if cls is str else cls(found)
        case Box(cls, cell, factory):
            data, length = words_at(next(words), 2)  # the start of the header
            found = _many(cell.root.item, data, length, catalogue)
            if cls is defaultdict:
                return cls(getattr(factory, "thing", None), found)
            return cls(dict(found) if cls in DICTS else found)
        case Union(members):
            tag, result = next(words), None
            for member in members:
                own = [next(words) for _ in range(types.size_of(member))]
                if catalogue.tag(member) == tag:
                    result = _take(member, iter(own), catalogue)
            return result
        case Member(cls):
            return members_in(cls)[next(words)]
        case Known(_, thing):
            return thing
        case types.BOOL:
            return bool(next(words))
        case types.CHAR:
            return chr(next(words))
        case types.FLOAT:
            return struct.unpack("d", struct.pack("q", next(words)))[0]
    return None


def _many(item: Type, address: int, count: int, catalogue: Catalogue) -> list[Any]:
    words = words_at(address, count * types.size_of(item))
    if item == types.INT:
        return words
    rest = iter(words)
    return [_take(item, rest, catalogue) for _ in range(count)]


def _record(cls: Any, values: list[Any]) -> Any:
    """Made without `__init__`, which has already done its work on these values."""
    if issubclass(cls, tuple):
        return tuple.__new__(cls, values)
    if cls in (range, slice):
        return cls(*values)
    record = object.__new__(cls)
    for name, value in zip(field_names(cls), values, strict=True):
        object.__setattr__(record, name, value)
    if "_attrs_cached_hash" in getattr(getattr(cls.__hash__, "__code__", None), "co_names", ()):
        object.__setattr__(record, "_attrs_cached_hash", None)
    return record
