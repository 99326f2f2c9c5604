"""Values as strings of bits, so that equal values have equal words. `Form` chooses the widths.

A number is written as its distance from its field's bias. One that does not fit is written as all
ones and then in full, so any value can be packed, and a poor choice of widths costs only room.
"""

from contextlib import ExitStack
from typing import Any

from cgframe.compiler.form import types
from cgframe.compiler.form.blocks import Operand
from cgframe.compiler.form.types import CHAR, WORD, Int, Member, Row, Seq, Type, Union
from cgframe.compiler.front.constants import constant, object_in
from cgframe.compiler.front.context import REFUSED, Context, RefusalError, Value
from cgframe.compiler.front.registry import Intrinsic, machine, shared
from cgframe.compiler.front.values import (
    coerce,
    each,
    gather,
    hashable,
    integer,
    items_of,
    load_item,
    row,
    split,
    store_item,
)
from cgframe.compiler.library.packed_form import (
    FIELD_WORDS,
    ITEM,
    LENGTH,
    Form,
    Path,
    bits_to_choose,
)
from cgframe.compiler.library.words import load, store, unsigned_shift
from cgframe.compiler.objects.catalogue import members_in, part_without_key

FULL = "the room for packed values is full"
OTHER_LENGTH = "a sequence has another length than the samples had"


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
@shared
def _put_in_full(address: int, word: int, used: int, end: int, field: int, value: int) -> Any:
    address, word, used = _put(address, word, used, end, load(field, 2), load(field, 1))
    return _put(address, word, used, end, value, 64)


@machine
def _all_fit(items: Any, bias: int, bits: int) -> bool:
    spread = 0
    for item in items:
        distance = _word_of(item) - bias
        spread |= distance | distance + 1
    return bits < 64 and not unsigned_shift(spread, bits & 63)


@machine
def _put_all(address: int, word: int, used: int, end: int, bias: int, bits: int, items: Any) -> Any:
    """As `_put` would write each, where all fit."""
    if address + (used + len(items) * bits >> 6) * 8 > end:
        raise NotImplementedError(FULL)
    for item in items:
        distance = _word_of(item) - bias
        word, used = word | distance << used, used + bits
        if used >= 64:
            store(address, 0, word)
            address, word, used = address + 8, distance >> bits + 64 - used, used - 64
    return address, word, used


@machine
def _word_of(item: Any) -> int:
    return ord(item) if isinstance(item, str) else int(item)


@machine
@shared
def _get(address: int, at: int, mask: int) -> Any:
    low, high = load(address, at >> 6), load(address, (at >> 6) + 1)
    return (unsigned_shift(low, at & 63) | high << 1 << 63 - (at & 63)) & mask


class _Cursor:
    def __init__(self, t: Context, form: Form) -> None:
        self.t, self.form, self.kind = t, form, form.type_in(t)
        if part := part_without_key(self.kind, may_be_finer=True):
            raise RefusalError(
                f"the {form.name} is or holds a {types.name_of(part)}; use integers, strings, "
                "tuples, frozensets, enums, and dataclasses or NamedTuples"
            )
        self.lengths = form.fixed_lengths(self.kind) if self.kind is not types.UNKNOWN else {}
        self._table = t.op("to_pointer", constant(t, form.table.address).parts[0])

    def field(self, path: Path) -> tuple[Operand, ...]:
        """Its address, then its bias, its width and its mask."""
        t, at = self.t, FIELD_WORDS * self.form.number_of(path)
        address = t.op("to_address", t.op("advance", self._table, at))
        return address, *t.load_all(self._table, at, (WORD,) * FIELD_WORDS, "constant")


class _Packer(_Cursor):
    def pack(self, value: Value, start: Operand, end: Operand) -> Operand:
        t, self._end = self.t, end
        self._slots = t.slots([WORD] * 3)  # where the next word goes, its bits, and how many
        for slot, first in zip(self._slots, (start, 0, 0), strict=True):
            t.set(slot, first)
        self._pack(value, ())
        address, word, used = map(t.get, self._slots)
        t.stop_if(t.op("ge", address, end), FULL)
        t.store(t.op("to_pointer", address), 0, word, WORD, None)
        return t.op("add", address, t.op("select", t.op("ne", used, 0), 8, 0))

    def _write(self, how: object, *operands: Operand, items: tuple[Value, ...] = ()) -> None:
        t = self.t
        given = map(integer, (*map(t.get, self._slots), self._end, *operands))
        for slot, part in zip(self._slots, t.use(how, *given, *items).parts, strict=True):
            t.set(slot, part)

    def _number(self, word: Operand, path: Path) -> None:
        t, (address, bias, bits, mask) = self.t, self.field(path)
        distance = t.op("sub", word, bias)
        with t.either(t.op("below", distance, mask)) as otherwise:
            self._write(_put, distance, bits)
            otherwise()
            self._write(_put_in_full, address, word)

    def _items(self, items: Value, kind: Type, path: Path) -> None:
        t, (data, count) = self.t, items.parts
        with ExitStack() as arms:
            if kind is CHAR or (isinstance(kind, Int) and kind.bits == WORD):
                _, bias, bits, _ = self.field((*path, CHAR if kind is CHAR else 0))
                all_fit = t.use(_all_fit, items, integer(bias), integer(bits))
                otherwise = arms.enter_context(t.either(all_fit.parts[0]))
                self._write(_put_all, bias, bits, items=(items,))
                otherwise()
            with t.counting(count) as index:
                self._pack(load_item(t, data, index, kind), path)

    def _pack(self, value: Value, path: Path) -> Value:
        t = self.t
        match value.type:
            case Int(bits):
                for shift in range(0, bits, WORD):
                    limb = t.resize(t.op("shr", value.parts[0], shift, bits=bits), bits, WORD)
                    self._number(limb, (*path, shift))
            case types.CHAR:
                self._number(value.parts[0], (*path, CHAR))
            case types.BOOL:
                self._write(_put, t.resize(value.parts[0], 1, WORD), 1)
            case Member(cls):
                self._write(_put, value.parts[0], bits_to_choose(members_in(cls)))
            case Row():
                for at, item in enumerate(items_of(value)):
                    self._pack(item, (*path, at))
            case Seq(_, item_type):
                data, count = value.parts
                if path in self.lengths:
                    t.stop_if(t.op("ne", count, count := self.lengths[path]), OTHER_LENGTH)
                else:
                    self._number(count, (*path, LENGTH))
                self._items(Value(Seq(tuple, item_type), (data, count)), item_type, (*path, ITEM))
            case Union(members):

                def pack_member(member: Value) -> Value:
                    number = members.index(member.type)
                    self._write(_put, number, bits_to_choose(members))
                    return self._pack(member, (*path, number))

                gather(t, each(t, split(t, value), pack_member))
        return Value(types.NONE)


class _Unpacker(_Cursor):
    def unpack(self, address: Operand) -> Value:
        self._address, (self._at,) = address, self.t.slots([WORD])
        self.t.set(self._at, 0)
        return self._unpack(self.kind, ())

    def _read(self, bits: Operand, mask: Operand | None = None) -> Operand:
        t, at = self.t, self.t.get(self._at)
        t.set(self._at, t.op("add", at, bits))
        if mask is None:
            mask = t.op("sub", t.op("shl", 1, bits), 1)
        return t.use(_get, *map(integer, (self._address, at, mask))).parts[0]

    def _number(self, path: Path) -> Operand:
        t, (_, bias, bits, mask) = self.t, self.field(path)
        distance, (number,) = self._read(bits, mask), t.slots([WORD])
        t.set(number, t.op("add", distance, bias))
        with t.when(t.op("eq", distance, mask), rarely=True):
            t.set(number, self._read(WORD, -1))
        return t.get(number)

    def _unpack(self, kind: Type, path: Path) -> Value:
        t = self.t
        match kind:
            case Int(bits):
                number: Operand = 0
                for shift in range(0, bits, WORD):
                    limb = t.resize(self._number((*path, shift)), WORD, bits, signed=False)
                    number = t.op("or", t.op("shl", limb, shift, bits=bits), number, bits=bits)
                return Value(kind, (number,))
            case types.CHAR:
                return Value(kind, (self._number((*path, CHAR)),))
            case types.BOOL:
                return Value(kind, (t.resize(self._read(1), WORD, 1),))
            case Member(cls):
                return Value(kind, (self._read(bits_to_choose(members_in(cls))),))
            case Row(cls, items):
                return row(cls, [self._unpack(item, (*path, at)) for at, item in enumerate(items)])
            case Seq(_, item):
                count = (
                    self.lengths[path] if path in self.lengths else self._number((*path, LENGTH))
                )
                data = t.allocate(count, types.size_of(item))
                if item is not types.NEVER:
                    with t.counting(count) as index:
                        store_item(t, data, index, self._unpack(item, (*path, ITEM)), item)
                return Value(kind, (data, count))
            case Union(members):
                choice, arms = self._read(bits_to_choose(members)), []
                blocks = {number: t.new_block() for number in range(len(members))}
                t.block.switch(choice, dict([*blocks.items()][1:]), blocks[0])
                for number, t.block in blocks.items():
                    value = coerce(t, self._unpack(members[number], (*path, number)), kind)
                    arms.append((t.here(), value))
                return gather(t, arms)
        return Value(kind)


@Intrinsic
def pack(t: Context, form: Value, value: Value, start: Value, end: Value) -> Value:
    """Write a value's words from an address, and give the address after them."""
    held = object_in(form).held(t, hashable(t, value))
    return integer(_Packer(t, object_in(form)).pack(held, start.parts[0], end.parts[0]))


@Intrinsic
def unpack(t: Context, form: Value, address: Value) -> Value:
    """The word after the packed ones is read too, and must exist."""
    unpacker = _Unpacker(t, object_in(form))
    return REFUSED if unpacker.kind is types.UNKNOWN else unpacker.unpack(address.parts[0])
