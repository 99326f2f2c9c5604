"""List in Python the numbers that `packing` writes for a value, so that their widths can be chosen.

A *path* names a field of the key. It starts afresh at each container and instance, so that there
are only so many paths however deep a value is.
"""

from collections.abc import Hashable, Iterator, Sized
from typing import Any

from cgframe.compiler.ir import types
from cgframe.compiler.ir.types import CHAR, WORD, Container, FixedTuple, Instance, Int, Known, Type
from cgframe.compiler.objects.catalogue import Catalogue, MarshallingError, members_in
from cgframe.compiler.objects.equality import key_fields, key_items
from cgframe.compiler.objects.instances import attributes_in
from cgframe.compiler.objects.marshalling import Marshaller, float_bits, signed
from cgframe.compiler.objects.records import fields_in
from cgframe.compiler.objects.schemas import schema_of

Path = tuple[Hashable, ...]
Numbers = Iterator[tuple[Path, int]]

ITEM, LENGTH = "item", "length"
CHOICE = ("choice",)  # its number is how many bits the choice takes
REFERENCE = ("reference",)  # 0 for a new object; else its number, which is negative for a constant


def bits_to_choose(choices: Sized) -> int:
    return max(len(choices) - 1, 0).bit_length()


def is_referred_to(typ: Type, *, is_whole: bool, is_by_value: bool) -> bool:
    """Return whether a key says which object this is, and not only what it holds."""
    return not is_by_value or (is_whole and isinstance(typ, Instance))


class KeyNumbers:
    """This lists the numbers of one value, each with its path. `ValueProfile` explains the flag."""

    def __init__(self, catalogue: Catalogue, *, is_by_value: bool) -> None:
        self._catalogue, self._is_by_value, self._count = catalogue, is_by_value, 0
        self._references = {key: -number for number, key in enumerate(catalogue.originals, 1)}

    def of(self, obj: Any, typ: Type, path: Path, is_whole: bool) -> Numbers:
        match typ:
            case Int(bits):
                for shift in range(0, bits, WORD):
                    yield (*path, shift), signed(obj >> shift)
            case types.CHAR | types.FLOAT:
                yield (*path, CHAR), ord(obj) if typ is CHAR else float_bits(obj)
            case types.BOOL:
                yield CHOICE, 1
            case types.EnumMember(cls):
                yield CHOICE, bits_to_choose(members_in(cls))
            case FixedTuple(cls, items):
                fields = fields_in(obj)
                for at, is_all in key_items(cls, len(items), is_whole).items():
                    yield from self.of(fields[at], items[at], (*path, at), is_all)
            case types.FrozenSeq(_, item):
                yield from self._of_items(obj, item, path, is_whole)
            case Container() | Instance():
                yield from self._of_object(obj, typ, is_whole)
            case types.Union(members):
                yield CHOICE, bits_to_choose(members)
                fitting = [at for at, member in enumerate(members) if _is_member(obj, member)]
                # The rules may make a dict in either of two forms, so the keys must fit both.
                others = fitting[1:] if isinstance(obj, dict) else []
                for at in fitting[:1] + [at for at in others if self._fits(obj, members[at])]:
                    yield from self.of(obj, members[at], (*path, at), is_whole)

    def _fits(self, obj: object, typ: Type) -> bool:
        try:
            Marshaller(self._catalogue).words(obj, typ)
        except MarshallingError:
            return False
        return True

    def _of_items(self, objs: Any, item: Type, path: Path, is_whole: bool) -> Numbers:
        yield (*path, LENGTH), len(objs)
        for each in objs.items() if isinstance(objs, dict) else objs:
            yield from self.of(each, item, (*path, ITEM), is_whole)

    def _of_object(self, obj: Any, typ: Container | Instance, is_whole: bool) -> Numbers:
        if is_referred_to(typ, is_whole=is_whole, is_by_value=self._is_by_value):
            yield REFERENCE, self._references.get(id(obj), 0)
            if id(obj) in self._references:
                return
            self._references[id(obj)] = self._count = self._count + 1
        kind = types.kind_of(typ)
        if isinstance(typ, Container):
            yield from self._of_items(obj, typ.item_var.root.item, (kind,), is_whole)
            return
        found, fields = attributes_in(obj), key_fields(typ.cls, typ.fields, is_whole)
        present = [name in found and name in fields for name in typ.fields]
        yield (kind, CHAR), sum(bit << at for at, bit in enumerate(present))
        for name, is_all in fields.items():
            if name in found:
                yield from self.of(found[name], typ.fields[name].root.item, (kind, name), is_all)


def _is_member(obj: Any, typ: Type) -> bool:
    if isinstance(typ, Known):
        return obj is typ.obj
    if isinstance(typ, FixedTuple) and type(obj) is tuple:
        return typ.cls is tuple and len(obj) == len(typ.items)
    return typ.cls in (type(obj), schema_of(obj)) or (type(obj) is bool and isinstance(typ, Int))
