"""The type of any Python object, and the numbers that stand for types and objects in the code."""

import enum
from collections import Counter, defaultdict, deque
from collections.abc import Collection, Hashable
from functools import lru_cache
from typing import Any

from cgframe.compiler.ir import joins, types
from cgframe.compiler.ir.types import Box, Cell, Int, Known, Member, Row, Seq, Type, Union
from cgframe.compiler.objects.equality import ignored_fields
from cgframe.compiler.objects.records import field_names, fields_of, has_own, overrides

INTEGER_BITS = (64, 128, 256)
DICTS = (dict, Counter, defaultdict)
BOXES = (list, deque, set, bytearray, *DICTS)
_FLEETING = types.Closure | types.Generator
_MOST_NESTING = 12
_MOST_MEMBERS = 64  # of one union
_MOST_MIXED_ITEMS = 12  # in a tuple that keeps a type for each
# The library takes a member of an enum of integers or strings as its value for these.
_AS_THE_VALUE = (
    *("__eq__", "__ne__", "__hash__", "__int__", "__index__", "__float__", "__trunc__"),
    *("__bool__", "__abs__", "__floor__", "__ceil__", "__divmod__", "__rdivmod__"),
    *("__len__", "__iter__", "__getitem__", "__contains__"),
)


class MisfitError(Exception):
    """An object cannot be held as a type. The message completes a sentence about the object."""


@lru_cache(maxsize=256)
def members_in(cls: Any) -> tuple[Any, ...]:
    return tuple(cls)


def is_enum(cls: object) -> bool:
    """Return whether it is an enum whose members are all that it has, and are equal as usual."""
    if not isinstance(cls, enum.EnumType) or issubclass(cls, enum.Flag):
        return False
    mixed_in = getattr(cls, "_member_type_", object)
    kept = ("__eq__", "__ne__") if mixed_in is object else _AS_THE_VALUE
    return mixed_in in (object, int, str) and not any(overrides(cls, name) for name in kept)


def integer_type(*numbers: int) -> Int:
    needed = max(~min(numbers), max(numbers)).bit_length()
    for bits in INTEGER_BITS:
        if needed < bits:
            return Int(bits)
    raise MisfitError(f"is or holds a number of over {INTEGER_BITS[-1] - 1} bits")


def fields_in(record: Any) -> list[Any]:
    if isinstance(record, tuple):
        return list(tuple.__iter__(record))
    return [getattr(record, name) for name in field_names(type(record))]


def part_without_key(kind: Type, *, is_packed: bool = False) -> Type | None:
    """Return a part of a type whose equal values need not have equal words, or have no hash.

    A packed value leaves out the fields that `==` ignores. Any other is held whole.
    """
    for part in types.parts_of(kind):
        cls = part.cls
        if isinstance(part, Row) and cls is not tuple:
            is_plain = (
                cls is not range
                and fields_of(cls) is not None
                and (ignored_fields(cls) is not None if is_packed else _hashes_its_fields(cls))
            )
        elif isinstance(part, Union):  # an `__eq__` may take an instance of another class as equal
            rows = [member for member in part.members if member is not types.NONE]
            if len(rows) > 1 and (own := [row for row in rows if has_own(row.cls, "__eq__")]):
                return own[0]
            continue
        else:
            is_plain = not isinstance(part, Known) or cls.__eq__ is object.__eq__
        if not is_plain or cls.__hash__ is None or cls is float or isinstance(part, _FLEETING):
            return part
    return None


def _hashes_its_fields(cls: type) -> bool:
    """Return whether a set takes two records as one just if all their fields are equal."""
    if not overrides(cls, "__hash__"):
        return not has_own(cls, "__eq__")
    if issubclass(cls, tuple) or has_own(cls, "__eq__") or not has_own(cls, "__hash__"):
        return False
    return {"id", "__hash__"}.isdisjoint(cls.__hash__.__code__.co_names)


class Catalogue:
    """It keeps every object that it has numbered alive, so that no id is used twice."""

    def __init__(self, *subjects: object) -> None:
        """The subjects are never taken as records, so Python always reads their properties."""
        self._subjects = {id(subject): subject for subject in subjects}
        self._known: dict[int, Known] = {}
        self._tags: dict[Hashable, int] = {}

    def known(self, thing: object) -> Known:
        if id(thing) not in self._known:
            self._known[id(thing)] = Known(len(self._known), thing)
        return self._known[id(thing)]

    def tag(self, kind: Type) -> int:
        """What tells this type from the others in a union or a variable. It is never 0."""
        return self._tags.setdefault(types.shape_of(kind), len(self._tags) + 1)

    def rank(self, cls: Any, thing: object = None) -> int:
        """Sets keep their items in order, and items of different classes by this."""
        for number, base in enumerate((type(None), int, str, tuple, frozenset | set, bytes)):
            if issubclass(cls, base):
                return number
        return 6 + self.known(cls if is_enum(cls) or fields_of(cls) is not None else thing).number

    def type_of(self, thing: Any, row_lengths: Collection[int], depth: int = 0) -> Type:
        """Tuples of the given lengths get a type for each item. So do short ones of mixed items.

        Any other tuple gets one type for all lengths, so that one compilation serves them all.
        """
        cls = type(thing)
        if cls is float and thing != thing:  # a container finds it by its identity, which is lost
            raise MisfitError("is or holds a NaN; use None")
        if thing is None or cls in (bool, float):
            return {bool: types.BOOL, float: types.FLOAT}.get(cls, types.NONE)
        if cls is int:
            return integer_type(thing)
        if cls is str:
            return types.CHAR if len(thing) == 1 else types.STR
        if cls is bytes:
            return Seq(bytes, types.INT)
        if is_enum(cls):
            return Member(cls)
        if depth < _MOST_NESTING and id(thing) not in self._subjects:
            kind = self._container_type(thing, row_lengths, depth)
            if kind and all(
                len(types.members_of(part)) <= _MOST_MEMBERS for part in types.parts_of(kind)
            ):
                return kind
        return self.known(thing)

    def _container_type(self, thing: Any, row_lengths: Collection[int], depth: int) -> Type | None:
        def type_of(item: object) -> Type:
            return self.type_of(item, row_lengths or (2,), depth + 1)

        def joined(items: Collection[Any]) -> Type:
            if set(map(type, items)) == {int}:
                return integer_type(min(items), max(items))
            return joins.join_all(list(dict.fromkeys(map(type_of, items))))

        cls: Any = type(thing)
        if cls is tuple:
            if len(thing) not in row_lengths:
                item = joined(thing)
                if len(thing) > _MOST_MIXED_ITEMS or not any(map(_is_mixed, types.parts_of(item))):
                    return Seq(tuple, item)
            return Row(tuple, tuple(map(type_of, thing)))
        if cls in (set, frozenset, *DICTS) and part_without_key(joined(thing)):
            return None
        if cls is frozenset:
            return Seq(frozenset, joined(thing))
        if cls in BOXES and getattr(thing, "maxlen", None) is None:
            cell = Cell()
            cell.is_constant = True
            if cls not in DICTS:
                joins.widen_items(cell, joined(thing))
            elif thing:
                joins.widen_items(cell, Row(tuple, (joined(thing), joined(thing.values()))))
            factory = getattr(thing, "default_factory", None)
            return Box(cls, cell, types.NONE if factory is None else self.known(factory))
        if fields_of(cls) is not None and _is_only_fields(thing):
            return Row(cls, tuple(map(type_of, fields_in(thing))))
        return None


def _is_mixed(kind: Type) -> bool:
    if isinstance(kind, Union):
        return len(kind.members) > 2 or types.NONE not in kind.members
    return isinstance(kind, Int) and kind.or_bool


def _is_only_fields(record: Any) -> bool:
    """Other attributes may only be the results of its cached properties."""
    names = field_names(type(record))
    if not all(hasattr(record, name) for name in names):
        return False
    others = getattr(record, "__dict__", {}).keys() - names
    return all(hasattr(getattr(type(record), name, None), "func") for name in others)
