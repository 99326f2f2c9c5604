"""Convert Python objects to the words that compiled code reads."""

import ctypes
import struct
from array import array
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import attrs

from cgframe.compiler.ir import types, workspace
from cgframe.compiler.ir.types import WORD, FixedTuple, FrozenSeq, Int, Known, Type
from cgframe.compiler.objects.catalogue import (
    Catalogue,
    Held,
    MarshallingError,
    is_enum,
    members_in,
)
from cgframe.compiler.objects.instances import attributes_in
from cgframe.compiler.objects.object_types import is_only_fields
from cgframe.compiler.objects.records import fields_in
from cgframe.compiler.objects.schemas import schema_of
from cgframe.runtime.buffers import Buffer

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
    memory: Buffer  # if the pointer is what keeps it alive


class Marshaller:
    """This converts objects to words, which point into memory that lives as long as it does."""

    def __init__(self, catalogue: Catalogue, *, of_constants: bool = False) -> None:
        self._catalogue, self._of_constants = catalogue, of_constants
        self._arrays: list[array[int]] = []
        self._held: dict[int, Held] = catalogue.originals if of_constants else {}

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
            case types.Instance() if typ.cls is schema_of(obj):
                return [self._once(obj, typ)]
            case _ if cls is not typ.cls:
                pass
            case FixedTuple() if not isinstance(obj, tuple) and not is_only_fields(obj):
                pass
            case FixedTuple(_, items) if len(fields := fields_in(obj)) == len(items):
                return [w for pair in zip(fields, items, strict=True) for w in self.words(*pair)]
            case FrozenSeq(_, item):
                return [self._items(obj, item), len(obj)]
            case types.Container(_, _, factory) if _has_factory(obj, factory):
                return [self._once(obj, typ)]
            case types.Instance() if not self._catalogue.is_known(obj):
                return [self._once(obj, typ)]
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

    def _once(self, obj: Any, typ: types.Container | types.Instance) -> int:
        """Return the address of an object with identity, which is written when it is first met."""
        if isinstance(typ, types.Container):
            typ = attrs.evolve(typ, item_var=typ.item_var.root)
            size = workspace.HEADER_WORDS
        else:
            size = workspace.FIELDS + sum(types.size_of(f.root.item) for f in typ.fields.values())
        if held := self._catalogue.originals.get(id(obj)) or self._held.get(id(obj)):
            if held.type != typ:
                raise MarshallingError("holds one list in two places that held different ones")
            return held.address
        pointer, memory, count = self.address_of([0] * size), self._arrays[-1], len(self._held)
        self._held[id(obj)] = Held(obj, typ, pointer)
        try:
            if isinstance(typ, types.Container):
                words = self._header(obj, typ.item_var.item)
            else:
                words = self._fields(obj, typ)
        except MarshallingError:
            while len(self._held) > count:  # another member of a union may yet be tried
                self._held.popitem()
            raise
        words[workspace.ORIGIN] = count + 1 if self._of_constants else workspace.GIVEN
        pointer.words, memory[:] = words, array("q", words)
        return pointer

    def _fields(self, obj: object, typ: types.Instance) -> list[int]:
        words, found = [0] * workspace.FIELDS, attributes_in(obj)
        if found.keys() - typ.fields.keys():
            raise MarshallingError("has an attribute that the compiled code did not expect")
        for number, (name, field) in enumerate(typ.fields.items()):
            if name in found:
                words[workspace.PRESENT] |= 1 << number
                words += self.words(found[name], field.root.item)
            else:
                words += [0] * types.size_of(field.root.item)
        return words

    def _header(self, objs: Any, item: Type) -> list[int]:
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
        return header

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
        if cls is tuple or self._catalogue.is_record(cls):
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


def _has_factory(container: object, factory: Type) -> bool:
    return getattr(container, "default_factory", None) is getattr(factory, "obj", None)
