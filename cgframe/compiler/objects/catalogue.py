"""Find the type of any Python object, and number the types and objects that the code names."""

import enum
from collections import Counter, defaultdict, deque
from collections.abc import Collection, Hashable
from functools import lru_cache
from typing import Any

from cgframe.compiler.ir import joins, types
from cgframe.compiler.ir.types import FixedTuple, FrozenSeq, Int, Known, Type, Union
from cgframe.compiler.objects.equality import ignored_fields
from cgframe.compiler.objects.records import field_names, fields_in, fields_of, has_own, overrides

INTEGER_BITS = (64, 128, 256)
DICTS = (dict, Counter, defaultdict)
CONTAINERS = (list, deque, set, bytearray, *DICTS)
_SECOND_CLASS = types.Closure | types.Generator
_MAX_NESTING = 12
_MAX_MEMBERS = 64  # of one union
_MAX_MIXED_ITEMS = 12  # in a tuple that keeps a type for each
# The library takes a member of an enum of integers or strings as its value for these.
_AS_THE_VALUE = (
    *("__eq__", "__ne__", "__hash__", "__int__", "__index__", "__float__", "__trunc__"),
    *("__bool__", "__abs__", "__floor__", "__ceil__", "__divmod__", "__rdivmod__"),
    *("__len__", "__iter__", "__getitem__", "__contains__"),
)


class MarshallingError(Exception):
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
    raise MarshallingError(f"is or holds a number of over {INTEGER_BITS[-1] - 1} bits")


def part_without_key(typ: Type, *, is_packed: bool = False) -> Type | None:
    """Return a part of a type whose equal values need not have equal words, or have no hash.

    A packed value leaves out the fields that `==` ignores. Any other is held whole.
    """
    for part in types.parts_of(typ):
        cls = part.cls
        if isinstance(part, FixedTuple) and cls is not tuple:
            is_plain = (
                cls is not range
                and fields_of(cls) is not None
                and (ignored_fields(cls) is not None if is_packed else _hashes_its_fields(cls))
            )
        elif isinstance(part, Union):  # an `__eq__` may take an instance of another class as equal
            others = [member for member in part.members if member is not types.NONE]
            if len(others) > 1 and (own := [m for m in others if has_own(m.cls, "__eq__")]):
                return own[0]
            continue
        else:
            is_plain = not isinstance(part, Known) or cls.__eq__ is object.__eq__
        if not is_plain or cls.__hash__ is None or cls is float or isinstance(part, _SECOND_CLASS):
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
    """A catalogue numbers objects and types. It keeps each object alive, so no id is reused."""

    def __init__(self, *subjects: object) -> None:
        """Never take the subjects as records, so that Python always reads their properties."""
        self._subjects = {id(subject): subject for subject in subjects}
        self._known: dict[int, Known] = {}
        self._tags: dict[Hashable, int] = {}

    def known(self, obj: object) -> Known:
        if id(obj) not in self._known:
            self._known[id(obj)] = Known(len(self._known), obj)
        return self._known[id(obj)]

    def tag(self, typ: Type) -> int:
        """Return the number, never 0, that tells a type from others in a union or a variable."""
        return self._tags.setdefault(types.shape_of(typ), len(self._tags) + 1)

    def rank(self, cls: Any, obj: object = None) -> int:
        """Return the number by which a set orders items of different classes."""
        for number, base in enumerate((type(None), int, str, tuple, frozenset | set, bytes)):
            if issubclass(cls, base):
                return number
        return 6 + self.known(cls if is_enum(cls) or fields_of(cls) is not None else obj).number

    def type_of(self, obj: Any, fixed_lengths: Collection[int], depth: int = 0) -> Type:
        """Return an object's type.

        Tuples of the given lengths get a type for each item, and so do short ones of mixed items.
        Any other tuple gets one type for all lengths, so that one compilation serves them all.
        """
        cls = type(obj)
        if cls is float and obj != obj:  # a container finds it by its identity, which is lost
            raise MarshallingError("is or holds a NaN; use None")
        if obj is None or cls in (bool, float):
            return {bool: types.BOOL, float: types.FLOAT}.get(cls, types.NONE)
        if cls is int:
            return integer_type(obj)
        if cls is str:
            return types.CHAR if len(obj) == 1 else types.STR
        if cls is bytes:
            return FrozenSeq(bytes, types.INT)
        if is_enum(cls):
            return types.EnumMember(cls)
        if depth < _MAX_NESTING and id(obj) not in self._subjects:
            typ = self._container_type(obj, fixed_lengths, depth)
            if typ and all(
                len(types.members_of(part)) <= _MAX_MEMBERS for part in types.parts_of(typ)
            ):
                return typ
        return self.known(obj)

    def _container_type(self, obj: Any, fixed_lengths: Collection[int], depth: int) -> Type | None:
        def type_of(item: object) -> Type:
            return self.type_of(item, fixed_lengths or (2,), depth + 1)

        def join_types(items: Collection[Any]) -> Type:
            if set(map(type, items)) == {int}:
                return integer_type(min(items), max(items))
            return joins.join_all(list(dict.fromkeys(map(type_of, items))))

        cls: Any = type(obj)
        if cls is tuple:
            if len(obj) not in fixed_lengths:
                item = join_types(obj)
                if len(obj) > _MAX_MIXED_ITEMS or not any(map(_is_mixed, types.parts_of(item))):
                    return FrozenSeq(tuple, item)
            return FixedTuple(tuple, tuple(map(type_of, obj)))
        if cls in (set, frozenset, *DICTS) and part_without_key(join_types(obj)):
            return None
        if cls is frozenset:
            return FrozenSeq(frozenset, join_types(obj))
        if cls in CONTAINERS and getattr(obj, "maxlen", None) is None:
            item_var = types.ItemVar()
            item_var.is_constant = True
            if cls not in DICTS:
                joins.widen_items(item_var, join_types(obj))
            elif obj:
                pair = FixedTuple(tuple, (join_types(obj), join_types(obj.values())))
                joins.widen_items(item_var, pair)
            factory = getattr(obj, "default_factory", None)
            return types.Container(
                cls, item_var, types.NONE if factory is None else self.known(factory)
            )
        if fields_of(cls) is not None and _is_only_fields(obj):
            return FixedTuple(cls, tuple(map(type_of, fields_in(obj))))
        return None


def _is_mixed(typ: Type) -> bool:
    if isinstance(typ, Union):
        return len(typ.members) > 2 or types.NONE not in typ.members
    return isinstance(typ, Int) and typ.or_bool


def _is_only_fields(record: Any) -> bool:
    """Return whether a record holds its fields, and otherwise only its cached properties."""
    names = field_names(type(record))
    if not all(hasattr(record, name) for name in names):
        return False
    others = getattr(record, "__dict__", {}).keys() - names
    return all(hasattr(getattr(type(record), name, None), "func") for name in others)
