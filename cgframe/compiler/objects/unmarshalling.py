"""Convert the words that compiled code has written back to Python objects."""

import struct
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from cgframe.compiler.ir import types, workspace
from cgframe.compiler.ir.types import WORD, FixedTuple, FrozenSeq, Int, Known, Type
from cgframe.compiler.objects.catalogue import DICTS, Catalogue, members_in
from cgframe.compiler.objects.marshalling import words_at
from cgframe.compiler.objects.records import field_names
from cgframe.compiler.objects.schemas import Schema


def read(typ: Type, address: int, catalogue: Catalogue, *, reverses_dicts: bool = False) -> Any:
    reader = _Reader(catalogue, reverses_dicts)
    return reader.take(typ, iter(words_at(address, types.size_of(typ))))


class _Reader:
    """This reads one value. What is one object in memory becomes one object in Python."""

    def __init__(self, catalogue: Catalogue, reverses_dicts: bool) -> None:
        self._catalogue, self._reverses_dicts = catalogue, reverses_dicts
        self._objects: dict[int, Any] = {}  # by address

    def take(self, typ: Type, words: Iterator[int]) -> Any:
        match typ:
            case Int(64):
                return next(words)
            case Int(bits):
                *low, number = [next(words) for _ in range(bits // WORD)]
                for word in reversed(low):
                    number = number << WORD | word % (1 << WORD)
                return number
            case FixedTuple(cls, items):
                return _record(cls, [self.take(item, words) for item in items])
            case FrozenSeq(cls, item):
                found = self._many(item, next(words), next(words))
                return "".join(found) if cls is str else cls(found)
            case types.Container() | types.Instance():
                if (address := next(words)) in self._objects:
                    return self._objects[address]
                if isinstance(typ, types.Container):
                    return self._container(typ, address)
                return self._instance(typ, address)
            case types.Union(members):
                tag, result = next(words), None
                for member in members:
                    own = [next(words) for _ in range(types.size_of(member))]
                    if self._catalogue.tag(member) == tag:
                        result = self.take(member, iter(own))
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

    def _many(self, item: Type, address: int, count: int) -> list[Any]:
        words = words_at(address, count * types.size_of(item))
        if item == types.INT:
            return words
        rest = iter(words)
        return [self.take(item, rest) for _ in range(count)]

    def _container(self, typ: types.Container, address: int) -> Any:
        origin, data, length = words_at(address, workspace.LENGTH + 1)
        if origin > 0:
            return list(self._catalogue.originals.values())[origin - 1].obj
        cls, factory = typ.cls, getattr(typ.factory, "obj", None)
        container = self._objects[address] = cls(factory) if cls is defaultdict else cls()
        found = self._many(typ.item_var.root.item, data, length)
        fill: Any = dict.update if cls in DICTS else set.update if cls is set else cls.extend
        fill(container, found[::-1] if cls in DICTS and self._reverses_dicts else found)
        return container

    def _instance(self, typ: types.Instance, address: int) -> Any:
        cls = typ.cls
        instance = self._objects[address] = cls.base() if issubclass(cls, Schema) else _blank(cls)
        found = {}
        present, at = words_at(address, workspace.FIELDS)[workspace.PRESENT], workspace.FIELDS
        for number, (name, field) in enumerate(typ.fields.items()):
            size = types.size_of(item := field.root.item)
            if present >> number & 1:
                found[name] = self.take(item, iter(words_at(address + 8 * at, size)))
            at += size
        if type(instance) is dict:
            instance.update((key, found[name]) for key, name in cls.field_by_key.items())
        elif type(instance) is list:
            instance.extend(found[name] for name in cls.field_by_key.values())
        else:
            for name, value in found.items():
                object.__setattr__(instance, name, value)
        return instance


def _blank(cls: Any) -> Any:
    """Make an object without `__init__`, which has already done its work on the values."""
    obj = object.__new__(cls)
    if "_attrs_cached_hash" in getattr(getattr(cls.__hash__, "__code__", None), "co_names", ()):
        object.__setattr__(obj, "_attrs_cached_hash", None)
    return obj


def _record(cls: Any, values: list[Any]) -> Any:
    if issubclass(cls, tuple):
        return tuple.__new__(cls, values)
    if cls in (range, slice):
        return cls(*values)
    record = _blank(cls)
    for name, value in zip(field_names(cls), values, strict=True):
        object.__setattr__(record, name, value)
    return record
