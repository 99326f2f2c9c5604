"""Make values, take them apart, and hold them as wider types."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from cgframe.compiler.front.context import REFUSED, Context, Point, RefusalError, Value
from cgframe.compiler.ir import joins, types
from cgframe.compiler.ir.blocks import Operand
from cgframe.compiler.ir.builder import UnreachableError
from cgframe.compiler.ir.types import BOOL, CHAR, WORD, Box, Int, Row, Seq, Type, Union, widths

_MOST_PARTS = 2000  # machine values in one type


def integer(operand: Operand, bits: int = WORD) -> Value:
    return Value(types.INT if bits == WORD else Int(bits), (operand,))


def flag(operand: Operand) -> Value:
    return Value(BOOL, (int(operand) if isinstance(operand, bool) else operand,))


def literal_of(value: Value) -> int | None:
    """The number, if it is written into the code."""
    is_literal = types.is_number(value.type) and isinstance(value.parts[0], int)
    return value.parts[0] if is_literal else None  # type: ignore[return-value]


def row(cls: object, items: Sequence[Value]) -> Value:
    if any(item.type is types.UNKNOWN for item in items):
        return REFUSED
    parts = tuple(part for item in items for part in item.parts)
    if len(parts) > _MOST_PARTS:
        raise RefusalError("this value is too large, or nests itself without end; keep it flat")
    return Value(Row(cls, tuple(item.type for item in items)), parts, items=tuple(items))


def items_of(value: Value) -> tuple[Value, ...]:
    assert isinstance(value.type, Row)
    return _cut(value.parts, value.type.items) if value.items is None else value.items


def members_of(value: Value) -> tuple[Value, ...]:
    """What a union would be as each of its types. Only the one that its tag names is real."""
    return _cut(value.parts[1:], value.type.members) if isinstance(value.type, Union) else (value,)


def _cut(parts: Sequence[Operand], kinds: Sequence[Type]) -> tuple[Value, ...]:
    pieces, start = [], 0
    for kind in kinds:
        pieces.append(Value(kind, tuple(parts[start : (start := start + len(widths(kind)))])))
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


def gather(t: Context, arms: Sequence[tuple[Point, Value]]) -> Value:
    """Bring branches together, each with its own value."""
    if len(arms) <= 1:
        t.meet([point for point, _ in arms])
        return arms[0][1]
    kind, first = joins.join_all([value.type for _, value in arms]), arms[0][1]
    is_same = all(v.type == kind and v.parts == first.parts for _, v in arms)
    if kind is types.UNKNOWN or (is_same and all(isinstance(p, int) for p in first.parts)):
        t.meet([point for point, _ in arms])
        return Value(kind, first.parts if is_same else ())
    t.resume(arms[0][0])
    slots, points = t.slots(widths(kind)), []
    for point, value in arms:
        t.resume(point)
        for slot, part in zip(slots, coerce(t, value, kind).parts, strict=True):
            t.set(slot, part)
        points.append(t.here())
    t.meet(points)
    return Value(kind, tuple(map(t.get, slots)))


def each(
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
    return gather(t, each(t, split(t, value), action))


def dispatch_all(t: Context, given: Sequence[Value], action: Callable[..., Value]) -> Value:
    for at, value in enumerate(given):
        if isinstance(value.type, Union) or value.type is types.UNKNOWN:

            def with_member(member: Value, at: int = at) -> Value:
                return dispatch_all(t, [*given[:at], member, *given[at + 1 :]], action)

            return dispatch(t, value, with_member)
    return action(*given)


def coerce(t: Context, value: Value, target: Type) -> Value:
    """The same value, held as a type that it fits."""
    kind = value.type
    if kind is target or kind == target:
        return value
    if types.UNKNOWN in (kind, target):
        raise RefusalError
    match kind, target:
        case Union(), _:
            return Value(target, dispatch(t, value, lambda v: coerce(t, v, target)).parts)
        case _, Union(members):
            fitting = (member for member in members if joins.fits(kind, member))
            chosen = kind if kind in members else next(fitting)
            parts: list[Operand] = [t.catalogue.tag(chosen)]
            for member in members:
                is_chosen = member == chosen
                parts += coerce(t, value, member).parts if is_chosen else [0] * len(widths(member))
            return Value(target, tuple(parts))
        case _, Int(bits):
            return Value(target, (t.resize(value.parts[0], widths(kind)[0], bits),))
        case Box(), Box():
            joins.unify(kind.cell, target.cell)
            return Value(target, value.parts)
        case Row(), Row(_, wanted):
            pairs = zip(items_of(value), wanted, strict=True)
            return Value(target, tuple(p for pair in pairs for p in coerce(t, *pair).parts))
        case Seq(_, item), Seq(_, wanted_item):
            return Value(target, _converted(t, value, item, wanted_item))
        case _, Seq(_, wanted_item):
            listed = (value,) if kind is CHAR else items_of(value)
            return Value(target, (_stored(t, listed, wanted_item), len(listed)))
    raise AssertionError(f"{kind} does not fit {target}")


def hashable(t: Context, value: Value) -> Value:
    """Stop where Python could not hash a value, whose rows may be lists first and tuples later."""
    kind = joins.hashable_part(value.type)
    if kind == value.type:
        return value

    def checked(each: Value) -> Value:
        match each.type:
            case Box():
                t.stop("TypeError")
            case Row(cls, _):
                return row(cls, [hashable(t, item) for item in items_of(each)])
            case Seq(cls, item):
                source, count = each.parts
                data = t.allocate(count, types.size_of(kept := joins.hashable_part(item)))
                with t.counting(count) as index:
                    store_item(t, data, index, hashable(t, load_item(t, source, index, item)), kept)
                return Value(Seq(cls, kept), (data, count))
        return each

    return dispatch(t, value, checked)


def require_lasting(kind: Type) -> None:
    if types.is_fleeting(kind):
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
    require_lasting(item)
    held = [coerce(t, value, item) for value in listed]
    words = [part for value in held for part in value.parts if isinstance(part, int)]
    if len(words) == len(held) * types.size_of(item):
        return t.table(words)
    data = t.allocate(len(held) * types.size_of(item))
    for index, value in enumerate(held):
        store_item(t, data, index, value, item)
    return data


def _converted(t: Context, value: Value, item: Type, wanted: Type) -> tuple[Operand, ...]:
    if _is_laid_out_as(item, wanted):
        joins.join(item, wanted)  # for the containers within
        return value.parts
    source, count = value.parts
    data = t.allocate(count, types.size_of(wanted))
    with t.counting(count) as index:
        store_item(t, data, index, load_item(t, t.alias(source), index, item), wanted)
    t.trace.flows.append((source, result := t.alias(data)))
    return result, count


def _is_laid_out_as(kind: Type, target: Type) -> bool:
    match kind, target:
        case Row(_, items), Row(_, wanted):
            return all(map(_is_laid_out_as, items, wanted))
        case Seq(_, item), Seq(_, wanted_item):
            return _is_laid_out_as(item, wanted_item)
        case _, Int():
            return kind is types.NEVER or types.size_of(kind) == types.size_of(target)
    return kind is types.NEVER or types.shape_of(kind) == types.shape_of(target)
