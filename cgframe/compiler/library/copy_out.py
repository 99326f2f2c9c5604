"""Copy values out of the arena, so that later calls can read them where they lie."""

from abc import ABC, abstractmethod

from typing_extensions import override

from cgframe.compiler.front import containers, instances, origins, values
from cgframe.compiler.front.constants import object_in
from cgframe.compiler.front.context import REFUSED, Context, Value
from cgframe.compiler.front.registry import Intrinsic
from cgframe.compiler.front.values import dispatch, integer, items_of
from cgframe.compiler.ir import types, workspace
from cgframe.compiler.ir.blocks import Operand
from cgframe.compiler.ir.stops import FULL, OTHER_SIZE
from cgframe.compiler.ir.types import WORD, Container, FixedTuple, FrozenSeq, Type, size_of, widths
from cgframe.compiler.library.entries import receive, sampled, type_in
from cgframe.compiler.library.walks import Walk
from cgframe.compiler.objects.key_numbers import Path
from cgframe.compiler.objects.value_profile import ValueProfile


def _as_sampled(
    t: Context, profile: ValueProfile, value: Value, path: Path, *, check: bool
) -> Value:
    """Return the value, with the sizes that all samples share written into the code."""
    shape = profile.shape(type_in(t, profile))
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


class _Copier(Walk, ABC):
    """This copies all of a value but its constants. What was one object stays one."""

    origin: int  # of the copies

    @abstractmethod
    def room(self, words: Operand) -> Operand: ...

    def moved(self, value: Value) -> Value:
        t, typ = self._t, value.type
        if types.POINTER not in widths(typ):
            return value
        match typ:
            case FixedTuple():
                return Value(typ, tuple(p for v in items_of(value) for p in self.moved(v).parts))
            case types.Union():
                return dispatch(t, value, lambda member: values.coerce(t, self.moved(member), typ))
            case FrozenSeq(_, item):
                source, count = value.parts
                return Value(typ, (self._items(source, count, item), count))
        return Value(typ, (t.op("to_pointer", self._visit(value, self._object)),))

    def _items(self, source: Operand, count: Operand, item: Type) -> Operand:
        t = self._t
        data = self.room(t.op("mul", count, size_of(item)))
        with t.counting(count) as index:  # most are too short to repay a call of `memcpy`
            moved = self.moved(values.load_item(t, source, index, item))
            values.store_item(t, data, index, moved, item)
        return data

    def _object(self, obj: Value) -> Operand:
        """Return the address of an object's copy, which is made when it is first met."""
        t, origin = self._t, origins.origin_of(self._t, obj)
        (result,) = t.slots([WORD])
        t.set(result, self._address_of(obj).parts[0])
        with t.when(t.op("le", origin, 0)):
            t.set(result, self._recall(obj))
            with t.when(t.op("eq", t.get(result), 0)):
                is_container = isinstance(obj.type, Container)
                size = containers.header_words(obj.type.cls)
                pointer = self.room(size if is_container else instances.offset_of(t, obj.type))
                t.set(result, address := t.op("to_address", pointer))
                self._remember(obj, address)
                is_cached = t.op("eq", origin, workspace.CACHED)
                origins.set_origin(t, pointer, t.op("select", is_cached, origin, self.origin))
                fill = self._container if is_container else self._instance
                fill(Value(obj.type, (pointer,)), obj)
        return t.get(result)

    def _container(self, twin: Value, obj: Value) -> None:
        t = self._t
        source, count = containers.view(t, obj).parts
        data = self._items(source, count, containers.item_type(t, obj))
        containers.set_header(t, twin, data, count, count)
        if issubclass(obj.type.cls, dict):
            containers.copy_index(t, twin, obj, self.room)

    def _instance(self, twin: Value, obj: Value) -> None:
        t = self._t
        instances.set_present(t, twin, instances.present_in(t, obj))
        instances.for_each_field(
            t, obj, lambda name, field: instances.store_field(t, twin, name, self.moved(field))
        )


class _Keeper(_Copier):
    """This copies to the memory between two addresses, where nothing may change."""

    origin = workspace.GIVEN

    def __init__(self, t: Context, typ: Type, start: Operand, end: Operand) -> None:
        super().__init__(t, typ)
        self._end, (self.top,) = end, t.slots([WORD])
        t.set(self.top, start)

    @override
    def room(self, words: Operand) -> Operand:
        t, start = self._t, self._t.get(self.top)
        t.set(self.top, top := t.op("add", start, t.op("shl", words, 3)))
        t.stop_if(t.op("gt", top, self._end), FULL)
        return t.op("to_pointer", start)


class _Lender(_Copier):
    """This copies to the arena, where the copy may change."""

    origin = workspace.NEW

    @override
    def room(self, words: Operand) -> Operand:
        return self._t.allocate(words)


@Intrinsic
def keep(t: Context, profile: Value, value: Value, start: Value, end: Value) -> Value:
    """Copy a value to an address, and give the address after it."""
    held = sampled(t, object_in(profile), value)
    copier = _Keeper(t, held.type, start.parts[0], end.parts[0])
    address = copier.room(size_of(held.type))
    kept = copier.moved(_as_sampled(t, object_in(profile), held, (), check=True))
    t.store_all(address, 0, kept.parts, widths(held.type), None)
    return integer(t.get(copier.top))


@Intrinsic
def working_copy(t: Context, value: Value) -> Value:
    """Return a copy of a kept value, which the code may change."""
    for part in types.contents_of(value.type, t.inference.item_of):
        if isinstance(part, Container):
            part.item_var.root.marks.add(types.MADE)
    return _Lender(t, value.type).moved(value)


@Intrinsic
def kept(t: Context, profile: Value, address: Value) -> Value:
    """Return what `keep` has put at an address."""
    if (value := receive.write(t, profile, address)).type is types.UNKNOWN:
        return REFUSED
    return _as_sampled(t, object_in(profile), value, (), check=False)
