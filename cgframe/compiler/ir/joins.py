"""Join types: find the least type that holds the values of two others."""

from functools import reduce
from types import MethodType

from cgframe.compiler.ir import types
from cgframe.compiler.ir.types import NEVER, Box, Cell, Int, Row, Seq, Type, Union

_MOST_LENGTHS = 4  # of tuples in one union, before they are taken as one tuple of any length


def join(first: Type, second: Type) -> Type:
    """A type that holds both. Containers that meet here share their item type from now on."""
    if first is second or second is NEVER or first == second:
        return first
    if first is NEVER:
        return second
    if first is types.UNKNOWN or second is types.UNKNOWN:
        return types.UNKNOWN
    members = list(types.members_of(first))
    for member in types.members_of(second):
        _absorb(members, member)
    if sum(member.cls is tuple for member in members) > _MOST_LENGTHS:
        _absorb(members, Seq(tuple, NEVER))
    return members[0] if len(members) == 1 else Union(tuple(sorted(members, key=_place_in_union)))


def join_all(kinds: tuple[Type, ...] | list[Type]) -> Type:
    return reduce(join, kinds, NEVER)


def widen_items(cell: Cell, item: Type) -> None:
    """Widen the item type of some containers, so that they can hold this type too."""
    joined = join(cell.root.item, item)  # which may change the root
    cell.root.item = joined


def unify(cell: Cell, other: Cell) -> None:
    """Give two groups of containers the same item type from now on."""
    kept, dropped = cell.root, other.root
    if kept is not dropped:
        dropped.link = kept
        kept.is_constant |= dropped.is_constant
        widen_items(kept, dropped.item)


def fits(kind: Type, target: Type) -> bool:
    """Whether any value of one type can be held as the other."""
    if kind == target or kind is NEVER:
        return True
    match kind, target:
        case Union(members), _:
            return all(fits(member, target) for member in members)
        case _, Union(members):
            return any(fits(kind, member) for member in members)
        case Int(), Int():
            return kind.bits <= target.bits and kind.or_bool <= target.or_bool
        case _, Int(_, or_bool):
            return kind is types.BOOL and or_bool
        case Row(cls, items), Row(other, wanted):
            return cls is other and len(items) == len(wanted) and all(map(fits, items, wanted))
        case Row(cls, items), Seq(other, wanted):
            return cls is other and all(fits(item, wanted) for item in items)
        case Seq(cls, item), Seq(other, wanted):
            return cls is other and fits(item, wanted)
        case Box(), Box():
            return types.shape_of(kind) == types.shape_of(target)
    return kind is types.CHAR and target == types.STR


def hashable_part(kind: Type) -> Type:
    """The type without the members of its unions that Python could not hash."""
    match kind:
        case Union(members):
            return join_all([hashable_part(each) for each in members if not isinstance(each, Box)])
        case Row(cls, items):
            kept = tuple(map(hashable_part, items))
            return kind if NEVER in kept else Row(cls, kept)
        case Seq(cls, item):
            return Seq(cls, hashable_part(item))
    return kind


def _place_in_union(kind: Type) -> tuple[object, ...]:
    """No two members of a union tie, so that the same members are always laid out alike."""
    match kind:
        case types.Known(number) | types.Closure(number) | types.Generator(number):
            detail: tuple[object, ...] = (type(kind).__name__, number)
        case Row(cls, items):
            detail = "Row", len(items), *(_place_in_union(items[0]) if cls is MethodType else ())
        case Box(_, _, factory):
            detail = "Box", *_place_in_union(factory)
        case _:
            detail = (type(kind).__name__,)
    return types.name_of(kind), id(kind.cls), *detail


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
        numbers = [
            Int(types.WORD, True) if kind is types.BOOL else kind for kind in (first, second)
        ]
        ints = [kind for kind in numbers if isinstance(kind, Int)]
        return Int(max(kind.bits for kind in ints), any(kind.or_bool for kind in ints))
    if first.cls is not second.cls:
        return None
    match first, second:
        case Box(), Box() if first.factory == second.factory:
            unify(first.cell, second.cell)
            return first
        case Row(cls, items), Row(_, others) if len(items) == len(others):
            if cls is MethodType and items[0] != others[0]:
                return None
            return Row(cls, tuple(map(join, items, others)))
        case Row(cls, items), Row(_, others):
            item = join_all(items + others)
            # Moves such as ("pass",) and ("put", 3) are quicker kept apart.
            is_alike = not isinstance(item, Union) or item in items + others
            return Seq(cls, item) if is_alike and not types.is_fleeting(item) else None
        case (Seq(cls, item), Row(_, items)) | (Row(_, items), Seq(cls, item)):
            return Seq(cls, join_all((item, *items)))
        case Seq(cls, item), Seq(_, other):
            return Seq(cls, join(item, other))
    return types.STR if first.cls is str else None
