"""Define the types of compiled values, and their layout in machine values."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from types import FunctionType, NoneType
from typing import Any

import attrs

POINTER = 0  # stands where a width in bits would
WORD = 64


class Type:
    """Every type derives from this class. `cls` is the class that Python would report."""

    cls: Any


@attrs.frozen(cache_hash=True, slots=False)
class Scalar(Type):
    """A scalar has no parts and no parameters. `bits` gives its width, if it takes room."""

    name: str
    cls: Any = object
    bits: tuple[int, ...] = ()

    def __reduce__(self) -> str:
        """Pickle it by its name here, since scalars are compared by identity."""
        return next(name for name, each in globals().items() if each is self)


NEVER: Type = Scalar("nothing")  # the items of an empty container
UNKNOWN: Type = Scalar("unknown")  # the result of a line that does not compile
NONE = Scalar("None", NoneType)
BOOL = Scalar("bool", bool, (1,))
CHAR = Scalar("str", str, (WORD,))  # a string of one character, held as its code
FLOAT = Scalar("float", float, (WORD,))


@attrs.frozen(cache_hash=True, slots=False)
class Int(Type):
    """An integer has a fixed width. With `or_bool`, Python might hold a bool here instead."""

    bits: int = WORD
    or_bool: bool = False
    cls = int


@attrs.frozen(cache_hash=True, slots=False)
class FixedTuple(Type):
    """A fixed tuple has a type for each item. It holds a tuple, a record, a range or a method."""

    cls: Any
    items: tuple[Type, ...]


@attrs.frozen(cache_hash=True, slots=False)
class FrozenSeq(Type):
    """A frozen sequence has any length. It holds a tuple, a string, or a sorted frozenset."""

    cls: Any
    item: Type


# The marks of an `ItemVar`: what may be so of one of its containers.
OUTLIVES = "outlives"  # it is older than the call, or lasts beyond it
MADE = "made"  # the rules have made it
LISTED = "listed"  # the rules do more with it than look up keys


class ItemVar:
    """This variable is the item type of all containers that may be one object (union-find)."""

    def __init__(self) -> None:
        self.link: ItemVar | None = None
        self.item: Type = NEVER
        self.marks: set[str] = set()

    @property
    def root(self) -> ItemVar:
        item_var = self
        while item_var.link:
            item_var = item_var.link
        return item_var


@attrs.frozen(cache_hash=True, slots=False)
class Container(Type):
    """A container is a list, deque, set, or dict of pairs. `factory` is a defaultdict's."""

    cls: Any
    item_var: ItemVar
    factory: Type = NONE


@attrs.frozen(cache_hash=True, slots=False)
class Instance(Type):
    """An instance is an object with identity. A field has one type throughout its class."""

    cls: Any
    fields: dict[str, ItemVar] = attrs.field(eq=False, repr=False, factory=dict)


@attrs.frozen(cache_hash=True, slots=False)
class EnumMember(Type):
    """An enum's member is held as its index in the class."""

    cls: Any


@attrs.frozen(cache_hash=True, slots=False)
class StructPointer(Type):
    """A pointer to a `Struct` is held as its address."""

    cls: Any


@attrs.frozen(cache_hash=True, slots=False)
class Known(Type):
    """A known object, such as a function, is fixed while compiling and takes no room."""

    number: int
    obj: Any = attrs.field(eq=False)

    @property
    def cls(self) -> Any:
        return type(self.obj)


@attrs.frozen(cache_hash=True, slots=False)
class Closure(Type):
    """A closure is a nested function, identified by the site where it was made."""

    site: int
    cls = FunctionType


@attrs.frozen(cache_hash=True, slots=False)
class Generator(Type):
    """A generator stands for any iterator, identified by the site where it was made."""

    site: int
    cls = Iterator


@attrs.frozen(cache_hash=True, slots=False)
class Union(Type):
    """A union is a tag, then room for each member. None is a union, and no two could merge."""

    members: tuple[Type, ...]
    cls = object


INT = Int()
STR = FrozenSeq(str, CHAR)


class Channel:
    """A channel is a type that Python and the code agree on. It widens to hold all that is sent."""

    def __init__(self, typ: Type = NEVER) -> None:
        self.first = typ


def members_of(typ: Type) -> tuple[Type, ...]:
    return typ.members if isinstance(typ, Union) else () if typ is NEVER else (typ,)


def is_number(typ: Type) -> bool:
    return typ is BOOL or isinstance(typ, Int)


def widths(typ: Type) -> tuple[int, ...]:
    """Return the width of each machine value that holds a value of this type."""
    match typ:
        case Int():
            return (typ.bits,)
        case Scalar():
            return typ.bits
        case FixedTuple():
            return tuple(bits for item in typ.items for bits in widths(item))
        case FrozenSeq():
            return POINTER, WORD
        case Container() | Instance():
            return (POINTER,)
        case EnumMember() | StructPointer():
            return (WORD,)
        case Union():
            return WORD, *(bits for member in typ.members for bits in widths(member))
    return ()


def words_in(bits: int) -> int:
    return max(bits // WORD, 1)


def size_of(typ: Type) -> int:
    """Return the size of a value of this type, in words."""
    return sum(map(words_in, widths(typ)))


def parts_of(typ: Type) -> Iterator[Type]:
    """Yield the type and all within it, short of the items of containers that can change."""
    yield typ
    match typ:
        case FixedTuple(_, inner) | Union(inner):
            for item in inner:
                yield from parts_of(item)
        case FrozenSeq(_, item) | Container(_, _, item):
            yield from parts_of(item)


def contents_of(
    typ: Type, item_of: Callable[[ItemVar], Type] = lambda item_var: item_var.root.item
) -> list[Type]:
    """Return the type and all within it, with the items of containers and the fields of objects."""
    found, item_vars = list(parts_of(typ)), set()
    for part in found:
        inner = [part.item_var] if isinstance(part, Container) else []
        for item_var in part.fields.values() if isinstance(part, Instance) else inner:
            if item_var.root not in item_vars:
                item_vars.add(item_var.root)
                found += parts_of(item_of(item_var))
    return found


def widest(typ: Type) -> int:
    return max((part.bits for part in contents_of(typ) if isinstance(part, Int)), default=WORD)


def is_second_class(typ: Type) -> bool:
    """Return whether a value lives in the variables of its maker, and so cannot be stored."""
    return any(isinstance(part, Closure | Generator) for part in parts_of(typ))


def has_identity(typ: Type) -> bool:
    return isinstance(typ, Container | Instance)


def kind_of(typ: Type) -> Hashable:
    """Return what the types of all containers, or instances, that may be one object share."""
    return (typ.cls, typ.item_var.root) if isinstance(typ, Container) else typ.cls


def is_mutable(typ: Type) -> bool:
    return any(isinstance(part, Container | Instance | Generator) for part in parts_of(typ))


def shape_of(typ: Type) -> Hashable:
    """Return what is left of a type without the items of mutable containers."""
    match typ:
        case Container():
            return typ.cls, typ.factory
        case FixedTuple():
            return FixedTuple, typ.cls, *map(shape_of, typ.items)
        case FrozenSeq():
            return FrozenSeq, typ.cls, shape_of(typ.item)
        case Union():
            return Union, *map(shape_of, typ.members)
    return typ


def name_of(typ: Type) -> str:
    if isinstance(typ, Union):
        return " or ".join(map(name_of, typ.members))
    return "None" if typ is NONE else str(typ.cls.__name__)
