"""Make values, take them apart, and hold them as wider types."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from cgframe.compiler.front.context import REFUSED, Context, Point, RefusalError, Value
from cgframe.compiler.ir import joins, types
from cgframe.compiler.ir.blocks import Operand
from cgframe.compiler.ir.builder import UnreachableError
from cgframe.compiler.ir.types import FixedTuple, FrozenSeq, Type, Union, widths

_MAX_PARTS = 2000  # machine values in one type


def integer(operand: Operand, bits: int = types.WORD) -> Value:
    return Value(types.INT if bits == types.WORD else types.Int(bits), (operand,))


def boolean(operand: Operand) -> Value:
    return Value(types.BOOL, (int(operand) if isinstance(operand, bool) else operand,))


def literal_of(value: Value) -> int | None:
    """Return the number, if it is written into the code."""
    is_literal = types.is_number(value.type) and isinstance(value.parts[0], int)
    return value.parts[0] if is_literal else None  # type: ignore[return-value]


def tuple_of(cls: object, items: Sequence[Value]) -> Value:
    if any(item.type is types.UNKNOWN for item in items):
        return REFUSED
    parts = tuple(part for item in items for part in item.parts)
    if len(parts) > _MAX_PARTS:
        raise RefusalError("this value is too large, or nests itself without end; keep it flat")
    return Value(FixedTuple(cls, tuple(item.type for item in items)), parts, items=tuple(items))


def items_of(value: Value) -> tuple[Value, ...]:
    assert isinstance(value.type, FixedTuple)
    return _cut(value.parts, value.type.items) if value.items is None else value.items


def members_of(value: Value) -> tuple[Value, ...]:
    """Return a union as each of its types. Only the one that its tag names is real."""
    return _cut(value.parts[1:], value.type.members) if isinstance(value.type, Union) else (value,)


def _cut(parts: Sequence[Operand], typs: Sequence[Type]) -> tuple[Value, ...]:
    pieces, start = [], 0
    for typ in typs:
        pieces.append(Value(typ, tuple(parts[start : (start := start + len(widths(typ)))])))
    return tuple(pieces)


def split(t: Context, value: Value) -> list[tuple[Point, Value]]:
    """Branch on a value's type."""
    if not isinstance(value.type, Union):
        return [(t.here(), value)]
    members = members_of(value)
    blocks = {t.catalogue.tag(member.type): t.new_block() for member in members}
    arms = [(Point(b, t.scope.bindings), m) for b, m in zip(blocks.values(), members, strict=True)]
    t.block.switch(value.parts[0], blocks, blocks.popitem()[1])
    return arms


def merge_arms(t: Context, arms: Sequence[tuple[Point, Value]]) -> Value:
    """Bring branches together, each with its own value."""
    if len(arms) <= 1:
        t.meet([point for point, _ in arms])
        return arms[0][1]
    typ, first = joins.join_all([value.type for _, value in arms]), arms[0][1]
    is_same = all(v.type == typ and v.parts == first.parts for _, v in arms)
    if typ is types.UNKNOWN or (is_same and all(isinstance(p, int) for p in first.parts)):
        t.meet([point for point, _ in arms])
        return Value(typ, first.parts if is_same else ())
    t.resume(arms[0][0])
    slots, points = t.slots(widths(typ)), []
    for point, value in arms:
        t.resume(point)
        for slot, part in zip(slots, coerce(t, value, typ).parts, strict=True):
            t.set(slot, part)
        points.append(t.here())
    t.meet(points)
    return Value(typ, tuple(map(t.get, slots)))


def map_arms(
    t: Context, arms: Sequence[tuple[Point, Value]], action: Callable[[Value], Value]
) -> list[tuple[Point, Value]]:
    results = []
    for point, value in arms:
        t.resume(point)
        with suppress(UnreachableError):
            result = action(value)
            results.append((t.here(), result))
    return results


def dispatch(t: Context, value: Value, action: Callable[[Value], Value]) -> Value:
    """Do something for each type that a value may have."""
    if value.type is types.UNKNOWN:
        return REFUSED
    if not isinstance(value.type, Union):
        return action(value)
    return merge_arms(t, map_arms(t, split(t, value), action))


def dispatch_all(t: Context, given: Sequence[Value], action: Callable[..., Value]) -> Value:
    for at, value in enumerate(given):
        if isinstance(value.type, Union) or value.type is types.UNKNOWN:

            def with_member(member: Value, at: int = at) -> Value:
                return dispatch_all(t, [*given[:at], member, *given[at + 1 :]], action)

            return dispatch(t, value, with_member)
    return action(*given)


def coerce(t: Context, value: Value, target: Type) -> Value:
    """Return the same value, held as a type that it fits."""
    typ = value.type
    if typ is target or typ == target:
        return value
    if types.UNKNOWN in (typ, target):
        raise RefusalError
    match typ, target:
        case Union(), _:
            return Value(target, dispatch(t, value, lambda v: coerce(t, v, target)).parts)
        case _, Union(members):
            fitting = (member for member in members if joins.fits(typ, member))
            chosen = typ if typ in members else next(fitting)
            parts: list[Operand] = [t.catalogue.tag(chosen)]
            for member in members:
                is_chosen = member == chosen
                parts += coerce(t, value, member).parts if is_chosen else [0] * len(widths(member))
            return Value(target, tuple(parts))
        case _, types.Int(bits):
            return Value(target, (t.resize(value.parts[0], widths(typ)[0], bits),))
        case types.Container(), types.Container():
            joins.unify(typ.item_var, target.item_var)
            return Value(target, value.parts)
        case FixedTuple(), FixedTuple(_, wanted):
            pairs = zip(items_of(value), wanted, strict=True)
            return Value(target, tuple(p for pair in pairs for p in coerce(t, *pair).parts))
        case FrozenSeq(_, item), FrozenSeq(_, wanted_item):
            return Value(target, _converted(t, value, item, wanted_item))
        case _, FrozenSeq(_, wanted_item):
            listed = (value,) if typ is types.CHAR else items_of(value)
            return Value(target, (_stored(t, listed, wanted_item), len(listed)))
    raise AssertionError(f"{typ} does not fit {target}")


def without_containers(t: Context, value: Value, reason: str) -> Value:
    """Stop at a container in a union. Items that are lists first and tuples later have one."""
    typ = joins.hashable_part(value.type)
    if typ == value.type:
        return value

    def checked(each: Value) -> Value:
        match each.type:
            case types.Container():
                t.stop(reason)
            case FixedTuple(cls, _):
                return tuple_of(cls, [without_containers(t, v, reason) for v in items_of(each)])
            case FrozenSeq(cls, item):
                source, count = each.parts
                data = t.allocate(count, types.size_of(kept := joins.hashable_part(item)))
                with t.counting(count) as index:
                    held = without_containers(t, load_item(t, source, index, item), reason)
                    store_item(t, data, index, held, kept)
                return Value(FrozenSeq(cls, kept), (data, count))
        return each

    return dispatch(t, value, checked)


def require_storable(typ: Type) -> None:
    if types.is_second_class(typ):
        raise RefusalError(
            "an iterator or a nested function cannot be kept in a container; "
            "make the iterator a list, or define the function outside"
        )


def load_item(t: Context, data: Operand, index: Operand, item: Type) -> Value:
    if item is types.NEVER:  # the container is always empty, so its length was checked in vain
        t.stop("IndexError")
    return Value(item, t.load_all(data, t.op("mul", index, types.size_of(item)), widths(item)))


def store_item(t: Context, data: Operand, index: Operand, value: Value, item: Type) -> None:
    parts = coerce(t, value, item).parts
    t.store_all(data, t.op("mul", index, types.size_of(item)), parts, widths(item))


def _stored(t: Context, listed: Sequence[Value], item: Type) -> Operand:
    require_storable(item)
    held = [coerce(t, value, item) for value in listed]
    words = [part for value in held for part in value.parts if isinstance(part, int)]
    if len(words) == len(held) * types.size_of(item):
        return t.table(words)
    data = t.allocate(len(held) * types.size_of(item))
    for index, value in enumerate(held):
        store_item(t, data, index, value, item)
    return data


def _converted(t: Context, value: Value, item: Type, wanted: Type) -> tuple[Operand, ...]:
    if _has_layout_of(item, wanted):
        joins.join(item, wanted)  # for the containers within
        return value.parts
    source, count = value.parts
    data = t.allocate(count, types.size_of(wanted))
    with t.counting(count) as index:
        store_item(t, data, index, load_item(t, t.alias(source), index, item), wanted)
    t.trace.flows.append((source, result := t.alias(data)))
    return result, count


def _has_layout_of(typ: Type, target: Type) -> bool:
    match typ, target:
        case FixedTuple(_, items), FixedTuple(_, wanted):
            return all(map(_has_layout_of, items, wanted))
        case FrozenSeq(_, item), FrozenSeq(_, wanted_item):
            return _has_layout_of(item, wanted_item)
        case _, types.Int():
            return typ is types.NEVER or types.size_of(typ) == types.size_of(target)
    return typ is types.NEVER or types.shape_of(typ) == types.shape_of(target)
