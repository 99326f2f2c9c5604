"""The types of compiled values, and the least type that holds two others."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from functools import reduce
from types import FunctionType, MethodType, NoneType
from typing import Any

import attrs

POINTER = 0  # stands where a width in bits would
WORD = 64
_MOST_LENGTHS = 4  # of tuples in one union, before they are taken as one tuple of any length


class Type:
    """`cls` is the class that Python would report."""

    cls: Any


@attrs.frozen(cache_hash=True, slots=False)
class Simple(Type):
    name: str
    cls: Any = object
    bits: tuple[int, ...] = ()


NEVER: Type = Simple("nothing")  # the items of an empty container
UNKNOWN: Type = Simple("unknown")  # the result of a line that does not compile
NONE = Simple("None", NoneType)
BOOL = Simple("bool", bool, (1,))
CHAR = Simple("str", str, (WORD,))  # a string of one character, held as its code
FLOAT = Simple("float", float, (WORD,))


@attrs.frozen(cache_hash=True, slots=False)
class Int(Type):
    """With `or_bool`, Python might hold a bool here, and only its number is kept."""

    bits: int = WORD
    or_bool: bool = False
    cls = int


@attrs.frozen(cache_hash=True, slots=False)
class Row(Type):
    """A fixed number of items, each of its own type: a tuple, a record, a range or a method."""

    cls: Any
    items: tuple[Type, ...]


@attrs.frozen(cache_hash=True, slots=False)
class Seq(Type):
    """Any number of items that never change: a tuple, a string, or a frozenset in rising order."""

    cls: Any
    item: Type


class Cell:
    """The type of the items of every container that may be the same object as another of them."""

    def __init__(self) -> None:
        self._link: Cell | None = None
        self.item: Type = NEVER
        self.is_constant = False

    @property
    def root(self) -> Cell:
        cell = self
        while cell._link:
            cell = cell._link
        return cell

    def admit(self, item: Type) -> None:
        joined = join(self.root.item, item)
        self.root.item = joined

    def unite(self, other: Cell) -> None:
        kept, dropped = self.root, other.root
        if kept is not dropped:
            dropped._link = kept
            kept.is_constant |= dropped.is_constant
            kept.admit(dropped.item)


@attrs.frozen(cache_hash=True, slots=False)
class Box(Type):
    """A list, deque, set or dict. A dict's items are pairs; `factory` is a defaultdict's."""

    cls: Any
    cell: Cell
    factory: Type = NONE


@attrs.frozen(cache_hash=True, slots=False)
class Member(Type):
    """A member of an enum, held as its place in the class."""

    cls: Any


@attrs.frozen(cache_hash=True, slots=False)
class Address(Type):
    """The address of a `Struct`."""

    cls: Any


@attrs.frozen(cache_hash=True, slots=False)
class Known(Type):
    """One object that is known while compiling, such as a function. It takes no room."""

    number: int
    thing: Any = attrs.field(eq=False)

    @property
    def cls(self) -> Any:
        return type(self.thing)


@attrs.frozen(cache_hash=True, slots=False)
class Closure(Type):
    """A nested function, by the place where it was made."""

    site: int
    cls = FunctionType


@attrs.frozen(cache_hash=True, slots=False)
class Generator(Type):
    """Any iterator, by the place where it was made."""

    site: int
    cls = Iterator


@attrs.frozen(cache_hash=True, slots=False)
class Union(Type):
    """A tag, then room for each member. No member is a union, and no two could be merged."""

    members: tuple[Type, ...]
    cls = object


INT = Int()
STR = Seq(str, CHAR)


def members_of(kind: Type) -> tuple[Type, ...]:
    return kind.members if isinstance(kind, Union) else () if kind is NEVER else (kind,)


def is_number(kind: Type) -> bool:
    return kind is BOOL or isinstance(kind, Int)


def widths(kind: Type) -> tuple[int, ...]:
    """The width of each machine value that holds a value of this type."""
    match kind:
        case Int():
            return (kind.bits,)
        case Simple():
            return kind.bits
        case Row():
            return tuple(bits for item in kind.items for bits in widths(item))
        case Seq():
            return POINTER, WORD
        case Box():
            return (POINTER,)
        case Member() | Address():
            return (WORD,)
        case Union():
            return WORD, *(bits for member in kind.members for bits in widths(member))
    return ()


def words_in(bits: int) -> int:
    return max(bits // WORD, 1)


def size_of(kind: Type) -> int:
    """In words of memory."""
    return sum(map(words_in, widths(kind)))


def parts_of(kind: Type) -> Iterator[Type]:
    """The type and all within it, short of the items of containers that can change."""
    yield kind
    match kind:
        case Row(_, inner) | Union(inner):
            for item in inner:
                yield from parts_of(item)
        case Seq(_, item) | Box(_, _, item):
            yield from parts_of(item)


def contents_of(kind: Type, item_of: Callable[[Cell], Type]) -> list[Type]:
    """Return the type and all within it, with the items of containers that can change."""
    found, cells = list(parts_of(kind)), set()
    for part in found:
        if isinstance(part, Box) and part.cell.root not in cells:
            cells.add(part.cell.root)
            found += parts_of(item_of(part.cell))
    return found


def is_fleeting(kind: Type) -> bool:
    """Whether a value lives in the variables of the code that made it, and so cannot be stored."""
    return any(isinstance(part, Closure | Generator) for part in parts_of(kind))


def is_mutable(kind: Type) -> bool:
    return any(isinstance(part, Box | Generator) for part in parts_of(kind))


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


def shape_of(kind: Type) -> Hashable:
    """What is left of a type without the items of containers that can change."""
    match kind:
        case Box():
            return kind.cls, kind.factory
        case Row():
            return Row, kind.cls, *map(shape_of, kind.items)
        case Seq():
            return Seq, kind.cls, shape_of(kind.item)
        case Union():
            return Union, *map(shape_of, kind.members)
    return kind


def name_of(kind: Type) -> str:
    if isinstance(kind, Union):
        return " or ".join(map(name_of, kind.members))
    return "None" if kind is NONE else str(kind.cls.__name__)


def join(first: Type, second: Type) -> Type:
    """A type that holds both. Containers that meet here share their item type from now on."""
    if first is second or second is NEVER or first == second:
        return first
    if first is NEVER:
        return second
    if first is UNKNOWN or second is UNKNOWN:
        return UNKNOWN
    members = list(members_of(first))
    for member in members_of(second):
        _absorb(members, member)
    if sum(member.cls is tuple for member in members) > _MOST_LENGTHS:
        _absorb(members, Seq(tuple, NEVER))
    return members[0] if len(members) == 1 else Union(tuple(sorted(members, key=_place_in_union)))


def join_all(kinds: tuple[Type, ...] | list[Type]) -> Type:
    return reduce(join, kinds, NEVER)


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
            return kind is BOOL and or_bool
        case Row(cls, items), Row(other, wanted):
            return cls is other and len(items) == len(wanted) and all(map(fits, items, wanted))
        case Row(cls, items), Seq(other, wanted):
            return cls is other and all(fits(item, wanted) for item in items)
        case Seq(cls, item), Seq(other, wanted):
            return cls is other and fits(item, wanted)
        case Box(), Box():
            return shape_of(kind) == shape_of(target)
    return kind is CHAR and target == STR


def _place_in_union(kind: Type) -> tuple[object, ...]:
    """No two members of a union tie, so that the same members are always laid out alike."""
    match kind:
        case Known(number) | Closure(number) | Generator(number):
            detail: tuple[object, ...] = (type(kind).__name__, number)
        case Row(cls, items):
            detail = "Row", len(items), *(_place_in_union(items[0]) if cls is MethodType else ())
        case Box(_, _, factory):
            detail = "Box", *_place_in_union(factory)
        case _:
            detail = (type(kind).__name__,)
    return name_of(kind), id(kind.cls), *detail


def _absorb(members: list[Type], new: Type) -> None:
    for old in members:
        if (merged := _merged(old, new)) is not None:
            members.remove(old)
            return _absorb(members, merged)
    return members.append(new)


def _merged(first: Type, second: Type) -> Type | None:
    if first == second:
        return first
    if is_number(first) and is_number(second):
        numbers = [Int(WORD, True) if kind is BOOL else kind for kind in (first, second)]
        ints = [kind for kind in numbers if isinstance(kind, Int)]
        return Int(max(kind.bits for kind in ints), any(kind.or_bool for kind in ints))
    if first.cls is not second.cls:
        return None
    match first, second:
        case Box(), Box() if first.factory == second.factory:
            first.cell.unite(second.cell)
            return first
        case Row(cls, items), Row(_, others) if len(items) == len(others):
            if cls is MethodType and items[0] != others[0]:
                return None
            return Row(cls, tuple(map(join, items, others)))
        case Row(cls, items), Row(_, others):
            item = join_all(items + others)
            # Moves such as ("pass",) and ("put", 3) are quicker kept apart.
            is_alike = not isinstance(item, Union) or item in items + others
            return Seq(cls, item) if is_alike and not is_fleeting(item) else None
        case (Seq(cls, item), Row(_, items)) | (Row(_, items), Seq(cls, item)):
            return Seq(cls, join_all((item, *items)))
        case Seq(cls, item), Seq(_, other):
            return Seq(cls, join(item, other))
    return STR if first.cls is str else None
