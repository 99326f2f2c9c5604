"""Copy values out of the arena, so that later calls can read them where they lie."""

from cgframe.compiler.front import values
from cgframe.compiler.front.constants import object_in
from cgframe.compiler.front.context import REFUSED, Context, Value
from cgframe.compiler.front.registry import Intrinsic
from cgframe.compiler.front.values import dispatch, integer, items_of
from cgframe.compiler.ir import types
from cgframe.compiler.ir.blocks import Operand
from cgframe.compiler.ir.types import POINTER, WORD, Int, Row, Seq, Union, size_of, widths
from cgframe.compiler.library.entries import receive
from cgframe.compiler.library.value_profile import Form, Path

FULL = "the room for kept values is full"
OTHER_SIZE = "a sequence or a number has another size than the samples had"


def _as_sampled(t: Context, form: Form, value: Value, path: Path, *, check: bool) -> Value:
    """The value, with the sizes that all samples share written into the code."""
    habits = form.habits(form.type_in(t))
    match value.type:
        case Row():
            items = (
                _as_sampled(t, form, item, (*path, at), check=check)
                for at, item in enumerate(items_of(value))
            )
            return Value(value.type, tuple(part for item in items for part in item.parts))
        case Seq() if path in habits.lengths:
            data, count = value.parts
            if check:
                t.stop_if(t.op("ne", count, habits.lengths[path]), OTHER_SIZE)
            return Value(value.type, (data, habits.lengths[path]))
        case Int(bits) if path in habits.bitboards:
            number = t.op("and", value.parts[0], (1 << habits.bitboards[path]) - 1, bits=bits)
            if check:
                t.stop_if(t.op("ne", number, value.parts[0], bits=bits), OTHER_SIZE)
            return Value(value.type, (number,))
    return value


class _Keeper:
    def __init__(self, t: Context, start: Operand, end: Operand) -> None:
        self._t, self._end, (self.top,) = t, end, t.slots([WORD])
        t.set(self.top, start)

    def room(self, words: Operand) -> Operand:
        t, start = self._t, self._t.get(self.top)
        t.set(self.top, top := t.op("add", start, t.op("shl", words, 3)))
        t.stop_if(t.op("gt", top, self._end), FULL)
        return t.op("to_pointer", start)

    def moved(self, value: Value) -> Value:
        """The same value, with copies of all its sequences."""
        t, kind = self._t, value.type
        if POINTER not in widths(kind):
            return value
        match kind:
            case Row():
                return Value(kind, tuple(p for v in items_of(value) for p in self.moved(v).parts))
            case Union():
                return dispatch(t, value, lambda member: values.coerce(t, self.moved(member), kind))
        assert isinstance(kind, Seq)
        source, count = value.parts
        data = self.room(t.op("mul", count, size_of(kind.item)))
        with t.counting(count) as index:  # most are too short to repay a call of `memcpy`
            item = self.moved(values.load_item(t, source, index, kind.item))
            values.store_item(t, data, index, item, kind.item)
        return Value(kind, (data, count))


@Intrinsic
def keep(t: Context, form: Value, value: Value, start: Value, end: Value) -> Value:
    """Copy a value that cannot change to an address, and give the address after it."""
    sampled: Form = object_in(form)
    held = sampled.held(t, values.hashable(t, value))
    keeper = _Keeper(t, start.parts[0], end.parts[0])
    place = keeper.room(size_of(held.type))
    kept = keeper.moved(_as_sampled(t, sampled, held, (), check=True))
    t.store_all(place, 0, kept.parts, widths(held.type), None)
    return integer(t.get(keeper.top))


@Intrinsic
def kept(t: Context, form: Value, address: Value) -> Value:
    """What `keep` has put at an address."""
    if (value := receive.write(t, form, address)).type is types.UNKNOWN:
        return REFUSED
    return _as_sampled(t, object_in(form), value, (), check=False)
