"""Join types: find the least type that holds the values of two others."""

from functools import reduce
from types import MethodType

from cgframe.compiler.ir import types
from cgframe.compiler.ir.types import Container, FixedTuple, FrozenSeq, Int, Type, Union

_MAX_LENGTHS = 4  # of tuples in one union, before they are taken as one tuple of any length


def join(first: Type, second: Type) -> Type:
    """Return a type that holds both. Containers that meet here share their item type from now."""
    if first is second or second is types.NEVER or first == second:
        return first
    if first is types.NEVER:
        return second
    if first is types.UNKNOWN or second is types.UNKNOWN:
        return types.UNKNOWN
    members = list(types.members_of(first))
    for member in types.members_of(second):
        _absorb(members, member)
    if sum(member.cls is tuple for member in members) > _MAX_LENGTHS:
        _absorb(members, FrozenSeq(tuple, types.NEVER))
    return members[0] if len(members) == 1 else Union(tuple(sorted(members, key=_union_key)))


def join_all(typs: tuple[Type, ...] | list[Type]) -> Type:
    return reduce(join, typs, types.NEVER)


def widen_items(item_var: types.ItemVar, item: Type) -> None:
    """Widen the item type of some containers, so that they can hold this type too."""
    joined = join(item_var.root.item, item)  # which may change the root
    item_var.root.item = joined


def unify(item_var: types.ItemVar, other: types.ItemVar) -> None:
    """Give two groups of containers the same item type from now on."""
    kept, dropped = item_var.root, other.root
    if kept is not dropped:
        dropped.link = kept
        kept.marks |= dropped.marks
        widen_items(kept, dropped.item)


def fits(typ: Type, target: Type) -> bool:
    """Return whether any value of one type can be held as the other."""
    if typ == target or typ is types.NEVER:
        return True
    match typ, target:
        case Union(members), _:
            return all(fits(member, target) for member in members)
        case _, Union(members):
            return any(fits(typ, member) for member in members)
        case Int(), Int():
            return typ.bits <= target.bits and typ.or_bool <= target.or_bool
        case _, Int(_, or_bool):
            return typ is types.BOOL and or_bool
        case FixedTuple(cls, items), FixedTuple(other, wanted):
            return cls is other and len(items) == len(wanted) and all(map(fits, items, wanted))
        case FixedTuple(cls, items), FrozenSeq(other, wanted):
            return cls is other and all(fits(item, wanted) for item in items)
        case FrozenSeq(cls, item), FrozenSeq(other, wanted):
            return cls is other and fits(item, wanted)
        case Container(), Container():
            return types.shape_of(typ) == types.shape_of(target)
    return typ is types.CHAR and target == types.STR


def hashable_part(typ: Type) -> Type:
    """Return the type without the members of its unions that Python could not hash."""
    match typ:
        case Union(members):
            hashable = [member for member in members if not isinstance(member, Container)]
            return join_all([*map(hashable_part, hashable)])
        case FixedTuple(cls, items):
            kept = tuple(map(hashable_part, items))
            return typ if types.NEVER in kept else FixedTuple(cls, kept)
        case FrozenSeq(cls, item):
            return FrozenSeq(cls, hashable_part(item))
    return typ


def _union_key(typ: Type) -> tuple[object, ...]:
    """Return a member's sort key. No two tie, so the same members are always laid out alike."""
    match typ:
        case types.Known(number) | types.Closure(number) | types.Generator(number):
            detail: tuple[object, ...] = (number,)
        case FixedTuple(cls, items):
            detail = len(items), *(_union_key(items[0]) if cls is MethodType else ())
        case Container(_, _, factory):
            detail = _union_key(factory)
        case _:
            detail = ()
    return types.name_of(typ), id(typ.cls), type(typ).__name__, *detail


def _absorb(members: list[Type], new: Type) -> None:
    for old in members:
        if (merged := _merged(old, new)) is not None:
            members.remove(old)
            return _absorb(members, merged)
    return members.append(new)


def _merged(first: Type, second: Type) -> Type | None:
    if first == second:
        return first
    if types.is_number(first) and types.is_number(second):
        numbers = [Int(types.WORD, True) if typ is types.BOOL else typ for typ in (first, second)]
        ints = [typ for typ in numbers if isinstance(typ, Int)]
        return Int(max(typ.bits for typ in ints), any(typ.or_bool for typ in ints))
    if first.cls is not second.cls:
        return None
    match first, second:
        case Container(), Container() if first.factory == second.factory:
            unify(first.item_var, second.item_var)
            return first
        case FixedTuple(cls, items), FixedTuple(_, others) if len(items) == len(others):
            if cls is MethodType and items[0] != others[0]:
                return None
            return FixedTuple(cls, tuple(map(join, items, others)))
        case FixedTuple(cls, items), FixedTuple(_, others):
            item = join_all(items + others)
            # Moves such as ("pass",) and ("put", 3) are quicker kept apart.
            is_alike = not isinstance(item, Union) or item in items + others
            return FrozenSeq(cls, item) if is_alike and not types.is_second_class(item) else None
        case FixedTuple(), FrozenSeq():
            return _merged(second, first)
        case FrozenSeq(cls, item), FixedTuple(_, items):
            return FrozenSeq(cls, join_all((item, *items)))
        case FrozenSeq(cls, item), FrozenSeq(_, other):
            return FrozenSeq(cls, join(item, other))
    return types.STR if first.cls is str else None
