"""Pack values into strings of bits, which are equal just if the values are.

`ValueProfile` chooses the widths. A number is written as its distance from its field's bias. If
one does not fit, the key has overflowed, and its words may be those of another value.
"""

from typing import Any

from typing_extensions import override

from cgframe.compiler.front import containers, instances, origins, values
from cgframe.compiler.front.constants import object_in, pointer_to
from cgframe.compiler.front.context import NONE_VALUE, Context, Value
from cgframe.compiler.front.registry import Intrinsic, machine, shared
from cgframe.compiler.front.values import boolean, integer, items_of, tuple_of
from cgframe.compiler.ir import types
from cgframe.compiler.ir.blocks import Operand
from cgframe.compiler.ir.stops import FULL, OTHER_SIZE
from cgframe.compiler.ir.types import CHAR, WORD, EnumMember, FixedTuple, FrozenSeq, Int, Union
from cgframe.compiler.library.comparing import compare_keys
from cgframe.compiler.library.entries import sampled, type_in
from cgframe.compiler.library.intrinsics import concat, get_at, length, set_at, view
from cgframe.compiler.library.raw_memory import store, unsigned_shift
from cgframe.compiler.library.walks import Walk
from cgframe.compiler.objects import key_numbers
from cgframe.compiler.objects.catalogue import members_in
from cgframe.compiler.objects.equality import key_fields, key_items
from cgframe.compiler.objects.key_numbers import Path, bits_to_choose, is_referred_to
from cgframe.compiler.objects.value_profile import FIELD_WORDS, ValueProfile


@machine
@shared
def _put(address: int, word: int, used: int, end: int, value: int, bits: int) -> Any:
    word |= value << used
    if used + bits < 64:
        return address, word, used + bits
    if address >= end:
        raise NotImplementedError(FULL)
    store(address, 0, word)
    return address + 8, unsigned_shift(unsigned_shift(value, 1), 63 - used), used + bits - 64


@machine
def _in_order_of_keys(pairs: Any) -> Any:
    """Return a dict's pairs, sorted by insertion. Those of a board are seldom far out of order."""
    found = concat(list, view(tuple, pairs))
    for end in range(1, length(found)):
        pair, at = get_at(found, end), end
        while at and compare_keys(get_at(found, at - 1)[0], pair[0]) > 0:
            set_at(found, at, get_at(found, at - 1))
            at -= 1
        set_at(found, at, pair)
    return view(tuple, found)


class _Packer(Walk):
    """This writes the bits of one value to the memory between two addresses."""

    def __init__(self, t: Context, profile: ValueProfile, start: Operand, end: Operand) -> None:
        super().__init__(t, type_in(t, profile))
        self._profile, self._end = profile, end
        self._lengths = profile.shape(type_in(t, profile)).lengths
        self._table = pointer_to(t, profile.table)
        # Where the next word goes, its bits, and how many; the bits that did not fit; the objects.
        *self._cursor, self._overflow, self._count = slots = t.slots([WORD] * 5)
        for slot, first in zip(slots, (start, 0, 0, 0, 0), strict=True):
            t.set(slot, first)

    def finish(self) -> Value:
        t = self._t
        address, word, used = map(t.get, self._cursor)
        t.stop_if(t.op("ge", address, self._end), FULL)
        t.store(t.op("to_pointer", address), 0, word, WORD, None)
        after = t.op("add", address, t.op("select", t.op("ne", used, 0), 8, 0))
        return tuple_of(tuple, [integer(after), boolean(t.op("eq", t.get(self._overflow), 0))])

    def _write(self, value: Operand, bits: Operand) -> None:
        t = self._t
        given = map(integer, (*map(t.get, self._cursor), self._end, value, bits))
        for slot, part in zip(self._cursor, t.use(_put, *given).parts, strict=True):
            t.set(slot, part)

    def _number(self, word: Operand, path: Path) -> None:
        t, at = self._t, FIELD_WORDS * self._profile.number_of(path)
        bias, bits, outside = t.load_all(self._table, at, (WORD,) * FIELD_WORDS, "constant")
        distance = t.op("sub", word, bias)
        t.set(self._overflow, t.op("or", t.get(self._overflow), t.op("and", distance, outside)))
        self._write(distance, bits)

    def pack(self, value: Value, path: Path, is_whole: bool) -> Value:
        t = self._t
        match value.type:
            case Int(bits):
                for shift in range(0, bits, WORD):
                    limb = t.resize(t.op("shr", value.parts[0], shift, bits=bits), bits, WORD)
                    self._number(limb, (*path, shift))
            case types.CHAR | types.FLOAT:
                self._number(value.parts[0], (*path, CHAR))
            case types.BOOL:
                self._write(t.resize(value.parts[0], 1, WORD), 1)
            case EnumMember(cls):
                self._write(value.parts[0], bits_to_choose(members_in(cls)))
            case FixedTuple(cls, items):
                for at, is_all in key_items(cls, len(items), is_whole).items():
                    self.pack(items_of(value)[at], (*path, at), is_all)
            case FrozenSeq():
                self._items(value, path, is_whole)
            case types.Container() | types.Instance():
                self._visit(value, lambda obj: self._object(obj, is_whole), is_whole)
            case Union(members):

                def pack_member(member: Value) -> Value:
                    number = members.index(member.type)
                    self._write(number, bits_to_choose(members))
                    return self.pack(member, (*path, number), is_whole)

                values.merge_arms(t, values.map_arms(t, values.split(t, value), pack_member))
        return NONE_VALUE

    def _items(self, items: Value, path: Path, is_whole: bool) -> None:
        t, (data, count) = self._t, items.parts
        if path in self._lengths:
            t.stop_if(t.op("ne", count, count := self._lengths[path]), OTHER_SIZE)
        else:
            self._number(count, (*path, key_numbers.LENGTH))
        with t.counting(count) as index:
            item = values.load_item(t, data, index, containers.item_type(t, items))
            self.pack(item, (*path, key_numbers.ITEM), is_whole)

    def _object(self, obj: Value, is_whole: bool) -> Operand:
        by_value = self._profile.is_by_value
        is_numbered = is_referred_to(obj.type, is_whole=is_whole, is_by_value=by_value)
        pack_contents = self._instance if isinstance(obj.type, types.Instance) else self._container
        with self._t.when(self._reference(obj) if is_numbered else 1):
            pack_contents(obj, is_whole)
        return 0

    def _reference(self, obj: Value) -> Operand:
        """Write which object this is, and return whether it is met for the first time."""
        t, origin = self._t, origins.origin_of(self._t, obj)
        number = t.op("select", t.op("gt", origin, 0), t.op("sub", 0, origin), self._recall(obj))
        self._number(number, key_numbers.REFERENCE)
        with t.when(is_new := t.op("eq", number, 0)):
            t.set(self._count, count := t.op("add", t.get(self._count), 1))
            self._remember(obj, count)
        return is_new

    def _container(self, obj: Value, is_whole: bool) -> None:
        t = self._t
        is_sorted = issubclass(obj.type.cls, dict) and self._profile.is_by_value
        items = t.use(_in_order_of_keys, obj) if is_sorted else containers.view(t, obj)
        items = values.coerce(t, items, FrozenSeq(tuple, containers.item_type(t, obj)))
        self._items(items, (types.kind_of(obj.type),), is_whole)

    def _instance(self, obj: Value, is_whole: bool) -> None:
        t, kind, names = self._t, types.kind_of(obj.type), instances.fields_of(obj)
        fields = key_fields(obj.type.cls, names, is_whole)
        mask = sum(1 << at for at, name in enumerate(names) if name in fields)
        self._number(t.op("and", instances.present_in(t, obj), mask), (kind, CHAR))
        for name, is_all in fields.items():
            with t.when(instances.has_field(t, obj, name)):
                self.pack(instances.get_field(t, obj, name), (kind, name), is_all)


class _WidePacker(_Packer):
    """This gives each number a word, so that none can overflow."""

    @override
    def _number(self, word: Operand, path: Path) -> None:
        self._write(word, WORD)


def _packing(cls: type[_Packer]) -> Intrinsic:
    def pack(t: Context, profile: Value, value: Value, start: Value, end: Value) -> Value:
        held = sampled(t, object_in(profile), value)
        packer = cls(t, object_in(profile), start.parts[0], end.parts[0])
        packer.pack(held, (), not object_in(profile).is_by_value)
        return packer.finish()

    return Intrinsic(pack)


# Each writes a value's words from an address. It gives the address after them, and whether it fits.
pack, pack_wide = _packing(_Packer), _packing(_WidePacker)
