"""Convert Python objects to the words that compiled code reads, and back."""

import ctypes
import struct
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from cgframe.compiler.ir import types, workspace
from cgframe.compiler.ir.types import WORD, FixedTuple, FrozenSeq, Int, Known, Type
from cgframe.compiler.objects.catalogue import (
    DICTS,
    Catalogue,
    MarshallingError,
    is_enum,
    members_in,
)
from cgframe.compiler.objects.records import field_names, fields_in, fields_of

MAX_LINEAR_SEARCH = 8  # a dict of more items than this has an index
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
    """A pointer is an address, with the words that lie there. Those may be pointers too."""

    words: Sequence[int] = ()


class Marshaller:
    """This converts objects to words, which point into memory that lives as long as it does."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._arrays: list[array[int]] = []
        self._headers: dict[tuple[int, types.ItemVar], int] = {}

    def address_of(self, words: Sequence[int]) -> Pointer:
        self._arrays.append(array("q", words or [0]))
        pointer = Pointer(self._arrays[-1].buffer_info()[0])
        pointer.words = words
        return pointer

    def words(self, obj: Any, typ: Type) -> list[int]:
        cls = type(obj)
        match typ:
            case Int(bits, or_bool) if cls is int or (cls is bool and or_bool):
                if not -(1 << bits - 1) <= obj < 1 << bits - 1:
                    raise MarshallingError(f"overflows {bits} bits")
                if bits == WORD:
                    return [int(obj)]
                return [signed(obj >> shift) for shift in range(0, bits, WORD)]
            case Int() if cls is Pointer:
                return [obj]
            case types.Union(members):
                return self._union(obj, members)
            case Known(_, known) if obj is known:
                return []
            case Known() | Int():
                pass
            case _ if cls is not typ.cls:
                pass
            case FixedTuple(_, items) if len(fields := fields_in(obj)) == len(items):
                return [w for pair in zip(fields, items, strict=True) for w in self.words(*pair)]
            case FrozenSeq(_, item):
                return [self._items(obj, item), len(obj)]
            case types.Container(_, item_var):
                if (key := (id(obj), item_var.root)) not in self._headers:
                    self._headers[key] = self._header(obj, item_var.root.item)
                return [self._headers[key]]
            case types.EnumMember():
                return [members_in(cls).index(obj)]
            case types.CHAR if len(obj) == 1:
                return [ord(obj)]
            case types.BOOL | types.NONE:
                return [] if obj is None else [int(obj)]
            case types.FLOAT if obj == obj:
                return [float_bits(obj)]
        raise MarshallingError(
            f"is or holds a {cls.__name__} that the compiled code did not expect"
        )

    def _union(self, obj: Any, members: tuple[Type, ...]) -> list[int]:
        before = 0
        for member in members:
            try:
                words = self.words(obj, member)
            except MarshallingError as error:
                failure, before = error, before + types.size_of(member)
            else:
                after = sum(map(types.size_of, members)) - before - len(words)
                return [self._catalogue.tag(member), *[0] * before, *words, *[0] * after]
        raise failure

    def _items(self, objs: Any, item: Type) -> int:
        if isinstance(objs, set | frozenset):
            objs = sorted(objs, key=self._sort_key)
        elif isinstance(objs, dict):
            objs = objs.items()
        is_integers = item == types.INT and set(map(type, objs)) == {int}
        if is_integers and abs(max(objs, key=abs)) < _ALL >> 1:
            return self.address_of(list(objs))
        return self.address_of([word for obj in objs for word in self.words(obj, item)])

    def _header(self, objs: Any, item: Type) -> int:
        header = [0] * workspace.HEADER_WORDS
        header[workspace.DATA] = self._items(objs, item)
        header[workspace.LENGTH] = header[workspace.CAPACITY] = len(objs)
        if isinstance(objs, dict) and len(objs) > MAX_LINEAR_SEARCH:
            index = [0] * (2 << len(objs).bit_length())
            for number, key in enumerate(objs, 1):
                at = self._hash_of(self._sort_key(key))
                while index[at % len(index)]:
                    at += 1
                index[at % len(index)] = number
            header[workspace.INDEX] = self.address_of(index)
            header[workspace.INDEX_MASK] = len(index) - 1
        return self.address_of(header)

    def _sort_key(self, obj: Any) -> tuple[int, Any]:
        """Return a rank, then a number or a list of keys, to sort as `compare_keys` does."""
        cls: Any = type(obj)
        rank = self._catalogue.rank(cls, obj)
        if isinstance(obj, int):
            return rank, int(obj)
        if isinstance(obj, str):
            return rank, [self._sort_key(ord(char)) for char in str.__iter__(obj)]
        if cls is bytes:
            return rank, [*map(self._sort_key, obj)]
        if isinstance(obj, frozenset):
            return rank, sorted(map(self._sort_key, obj))
        if cls is tuple or fields_of(cls) is not None:
            return rank, [*map(self._sort_key, fields_in(obj))]
        return rank, members_in(cls).index(obj) if is_enum(cls) else 0

    def _hash_of(self, key: tuple[int, Any], so_far: int = 0) -> int:
        """Return the hash that the library's `hash_of` gives for this sort key."""
        rank, content = key
        if isinstance(content, list):
            for item in content:
                so_far = self._hash_of(item, so_far)
            content = len(content)
        mixed: int = (so_far + rank ^ content) * MULTIPLIER & _ALL
        return mixed ^ mixed >> 32


def read(typ: Type, address: int, catalogue: Catalogue) -> Any:
    return _take(typ, iter(words_at(address, types.size_of(typ))), catalogue)


def _take(typ: Type, words: Iterator[int], catalogue: Catalogue) -> Any:
    match typ:
        case Int(64):
            return next(words)
        case Int(bits):
            *low, number = [next(words) for _ in range(bits // WORD)]
            for word in reversed(low):
                number = number << WORD | word & _ALL
            return number
        case FixedTuple(cls, items):
            return _record(cls, [_take(item, words, catalogue) for item in items])
        case FrozenSeq(cls, item):
            found = _many(item, next(words), next(words), catalogue)
            return "".join(found) if cls is str else cls(found)
        case types.Container(cls, item_var, factory):
            data, length = words_at(next(words), 2)  # the start of the header
            found = _many(item_var.root.item, data, length, catalogue)
            if cls is defaultdict:
                return cls(getattr(factory, "thing", None), found)
            return cls(dict(found) if cls in DICTS else found)
        case types.Union(members):
            tag, result = next(words), None
            for member in members:
                own = [next(words) for _ in range(types.size_of(member))]
                if catalogue.tag(member) == tag:
                    result = _take(member, iter(own), catalogue)
            return result
        case types.EnumMember(cls):
            return members_in(cls)[next(words)]
        case Known(_, obj):
            return obj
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
    """Make a record without `__init__`, which has already done its work on these values."""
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
