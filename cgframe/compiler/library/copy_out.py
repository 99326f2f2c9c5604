"""Copy values out of the arena, so that later calls can read them where they lie."""

from cgframe.compiler.front import values
from cgframe.compiler.front.constants import object_in
from cgframe.compiler.front.context import REFUSED, Context, Value
from cgframe.compiler.front.registry import Intrinsic
from cgframe.compiler.front.values import dispatch, integer, items_of
from cgframe.compiler.ir import types
from cgframe.compiler.ir.blocks import Operand
from cgframe.compiler.ir.types import WORD, FixedTuple, FrozenSeq, size_of, widths
from cgframe.compiler.library.entries import receive
from cgframe.compiler.library.value_profile import Path, ValueProfile

FULL = "the room for kept values is full"
OTHER_SIZE = "a sequence or a number has another size than the samples had"


def _as_sampled(
    t: Context, profile: ValueProfile, value: Value, path: Path, *, check: bool
) -> Value:
    """Return the value, with the sizes that all samples share written into the code."""
    shape = profile.shape(profile.type_in(t))
    match value.type:
        case FixedTuple():
            items = (
                _as_sampled(t, profile, item, (*path, at), check=check)
                for at, item in enumerate(items_of(value))
            )
            return Value(value.type, tuple(part for item in items for part in item.parts))
        case FrozenSeq() if path in shape.lengths:
            data, count = value.parts
            if check:
                t.stop_if(t.op("ne", count, shape.lengths[path]), OTHER_SIZE)
            return Value(value.type, (data, shape.lengths[path]))
        case types.Int(bits) if path in shape.bitboards:
            number = t.op("and", value.parts[0], (1 << shape.bitboards[path]) - 1, bits=bits)
            if check:
                t.stop_if(t.op("ne", number, value.parts[0], bits=bits), OTHER_SIZE)
            return Value(value.type, (number,))
    return value


class _Copier:
    """This copies values to the memory between two addresses."""

    def __init__(self, t: Context, start: Operand, end: Operand) -> None:
        self._t, self._end, (self.top,) = t, end, t.slots([WORD])
        t.set(self.top, start)

    def room(self, words: Operand) -> Operand:
        t, start = self._t, self._t.get(self.top)
        t.set(self.top, top := t.op("add", start, t.op("shl", words, 3)))
        t.stop_if(t.op("gt", top, self._end), FULL)
        return t.op("to_pointer", start)

    def moved(self, value: Value) -> Value:
        """Return the same value, with copies of all its sequences."""
        t, typ = self._t, value.type
        if types.POINTER not in widths(typ):
            return value
        match typ:
            case FixedTuple():
                return Value(typ, tuple(p for v in items_of(value) for p in self.moved(v).parts))
            case types.Union():
                return dispatch(t, value, lambda member: values.coerce(t, self.moved(member), typ))
        assert isinstance(typ, FrozenSeq)
        source, count = value.parts
        data = self.room(t.op("mul", count, size_of(typ.item)))
        with t.counting(count) as index:  # most are too short to repay a call of `memcpy`
            item = self.moved(values.load_item(t, source, index, typ.item))
            values.store_item(t, data, index, item, typ.item)
        return Value(typ, (data, count))


@Intrinsic
def keep(t: Context, profile: Value, value: Value, start: Value, end: Value) -> Value:
    """Copy a value that cannot change to an address, and give the address after it."""
    sampled: ValueProfile = object_in(profile)
    held = sampled.held(t, values.hashable(t, value))
    copier = _Copier(t, start.parts[0], end.parts[0])
    address = copier.room(size_of(held.type))
    kept = copier.moved(_as_sampled(t, sampled, held, (), check=True))
    t.store_all(address, 0, kept.parts, widths(held.type), None)
    return integer(t.get(copier.top))


@Intrinsic
def kept(t: Context, profile: Value, address: Value) -> Value:
    """Return what `keep` has put at an address."""
    if (value := receive.write(t, profile, address)).type is types.UNKNOWN:
        return REFUSED
    return _as_sampled(t, object_in(profile), value, (), check=False)
