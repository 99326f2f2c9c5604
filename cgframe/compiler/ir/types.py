"""The types of compiled values, and the least type that holds two others."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from types import FunctionType, NoneType
from typing import Any

import attrs

POINTER = 0  # stands where a width in bits would
WORD = 64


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
        self.link: Cell | None = None
        self.item: Type = NEVER
        self.is_constant = False

    @property
    def root(self) -> Cell:
        cell = self
        while cell.link:
            cell = cell.link
        return cell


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
