"""Pack values into strings of bits, which are equal just if the values are.

`ValueProfile` chooses the widths. A number is written as its distance from its field's bias. If
one does not fit, the key has overflowed, and its words may be those of another value.
"""

from typing import Any

from cgframe.compiler.front import values
from cgframe.compiler.front.constants import object_in, pointer_to
from cgframe.compiler.front.context import Context, Value
from cgframe.compiler.front.registry import Intrinsic, machine, shared
from cgframe.compiler.front.values import boolean, integer, items_of, tuple_of
from cgframe.compiler.ir import types
from cgframe.compiler.ir.blocks import Operand
from cgframe.compiler.ir.types import CHAR, WORD, EnumMember, FixedTuple, FrozenSeq, Int, Union
from cgframe.compiler.library import value_profile
from cgframe.compiler.library.copy_out import FULL, OTHER_SIZE
from cgframe.compiler.library.raw_memory import store, unsigned_shift
from cgframe.compiler.library.value_profile import Path, ValueProfile, bits_to_choose
from cgframe.compiler.objects.catalogue import members_in
from cgframe.compiler.objects.equality import ignored_fields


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


class _Packer:
    """This writes the bits of one value to the memory between two addresses."""

    def __init__(self, t: Context, profile: ValueProfile, start: Operand, end: Operand) -> None:
        self._t, self._profile, self._end = t, profile, end
        self._lengths = profile.shape(profile.type_in(t)).lengths
        self._table = pointer_to(t, profile.table)
        # Where the next word goes, its bits, and how many; then the bits that did not fit.
        *self._cursor, self._overflow = t.slots([WORD] * 4)
        for slot, first in zip((*self._cursor, self._overflow), (start, 0, 0, 0), strict=True):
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
        t, at = self._t, value_profile.FIELD_WORDS * self._profile.number_of(path)
        bias, bits, outside = t.load_all(
            self._table, at, (WORD,) * value_profile.FIELD_WORDS, "constant"
        )
        distance = t.op("sub", word, bias)
        t.set(self._overflow, t.op("or", t.get(self._overflow), t.op("and", distance, outside)))
        self._write(distance, bits)

    def pack(self, value: Value, path: Path) -> Value:
        t = self._t
        match value.type:
            case Int(bits):
                for shift in range(0, bits, WORD):
                    limb = t.resize(t.op("shr", value.parts[0], shift, bits=bits), bits, WORD)
                    self._number(limb, (*path, shift))
            case types.CHAR:
                self._number(value.parts[0], (*path, CHAR))
            case types.BOOL:
                self._write(t.resize(value.parts[0], 1, WORD), 1)
            case EnumMember(cls):
                self._write(value.parts[0], bits_to_choose(members_in(cls)))
            case FixedTuple(cls):
                for at, item in enumerate(items_of(value)):
                    if at not in (ignored_fields(cls) or ()):
                        self.pack(item, (*path, at))
            case FrozenSeq(_, item_type):
                data, count = value.parts
                if path in self._lengths:
                    t.stop_if(t.op("ne", count, count := self._lengths[path]), OTHER_SIZE)
                else:
                    self._number(count, (*path, value_profile.LENGTH))
                with t.counting(count) as index:
                    self.pack(
                        values.load_item(t, data, index, item_type), (*path, value_profile.ITEM)
                    )
            case Union(members):

                def pack_member(member: Value) -> Value:
                    number = members.index(member.type)
                    self._write(number, bits_to_choose(members))
                    return self.pack(member, (*path, number))

                values.merge_arms(t, values.map_arms(t, values.split(t, value), pack_member))
        return Value(types.NONE)


@Intrinsic
def pack(t: Context, profile: Value, value: Value, start: Value, end: Value) -> Value:
    """Write a value's words from an address. Return the address after them, and whether it fits."""
    held = object_in(profile).held(t, values.hashable(t, value))
    packer = _Packer(t, object_in(profile), start.parts[0], end.parts[0])
    packer.pack(held, ())
    return packer.finish()
