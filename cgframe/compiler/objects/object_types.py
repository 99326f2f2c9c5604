"""Find the type of any Python object: a constant, or a sample of the values that are passed in."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any

from typing_extensions import override

from cgframe.compiler.ir import joins, types, workspace
from cgframe.compiler.ir.types import FixedTuple, FrozenSeq, Instance, Int, Known, Type, Union
from cgframe.compiler.objects.catalogue import (
    CONTAINERS,
    DICTS,
    Catalogue,
    MarshallingError,
    integer_type,
    is_enum,
)
from cgframe.compiler.objects.equality import compares_every_field
from cgframe.compiler.objects.instances import attributes_in, can_be_instance
from cgframe.compiler.objects.records import field_names, fields_in, fields_of, has_own, overrides

_UNKEYED = types.Closure | types.Generator | Instance
_MAX_NESTING, _MAX_SAMPLE_NESTING = 12, 32
_MAX_MEMBERS = 64  # of one union
_MAX_MIXED_ITEMS = 12  # in a tuple that keeps a type for each
_MAX_KNOWN = 8  # objects of one class in one sample
_SAMPLE_LENGTHS = range(5)  # of the tuples that start with a type for each item


def part_without_key(typ: Type) -> Type | None:
    """Return a part of a type whose equal values need not have equal words, or have no hash."""
    for part in types.parts_of(typ):
        cls = part.cls
        if isinstance(part, FixedTuple) and cls is not tuple:
            is_plain = cls is not range and fields_of(cls) is not None and hashes_its_fields(cls)
        elif isinstance(part, Union):  # an `__eq__` may take an instance of another class as equal
            others = [member for member in part.members if member is not types.NONE]
            if len(others) > 1 and (own := [m for m in others if has_own(m.cls, "__eq__")]):
                return own[0]
            continue
        else:
            is_plain = not isinstance(part, Known) or cls.__eq__ is object.__eq__
        if not is_plain or cls.__hash__ is None or cls is float or isinstance(part, _UNKEYED):
            return part
    return None


def hashes_its_fields(cls: Any) -> bool:
    """Return whether a set takes two records as one just if all their fields are equal."""
    if cls.__hash__ is None or (has_own(cls, "__eq__") and not compares_every_field(cls)):
        return False
    if not overrides(cls, "__hash__"):
        return True
    if issubclass(cls, tuple) or not has_own(cls, "__hash__"):
        return False
    return {"id", "__hash__"}.isdisjoint(cls.__hash__.__code__.co_names)


def type_of_constant(catalogue: Catalogue, obj: object, fixed_lengths: Collection[int]) -> Type:
    """Return an object's type.

    Tuples of the given lengths get a type for each item, and so do short ones of mixed items.
    Any other tuple gets one type for all lengths, so that one compilation serves them all.
    """
    return _Typer(catalogue).type_of(obj, fixed_lengths, 0)


def type_of_samples(catalogue: Catalogue, samples: Iterable[object]) -> Type:
    """Return a type that holds all the samples. Unlike constants, they may hold instances."""
    return joins.join_all([_SampleTyper(catalogue).type_of_whole(sample) for sample in samples])


class _Typer:
    """This finds the type of a constant."""

    marks = frozenset({types.OUTLIVES})
    max_nesting = _MAX_NESTING

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue

    def type_of(self, obj: Any, fixed_lengths: Collection[int], depth: int) -> Type:
        cls = type(obj)
        if cls is float and obj != obj:  # a container finds it by its identity, which is lost
            raise MarshallingError("is or holds a NaN; use None")
        if obj is None or cls in (bool, float):
            return {bool: types.BOOL, float: types.FLOAT}.get(cls, types.NONE)
        if cls is int:
            return types.INT if obj.bit_length() < types.WORD else integer_type(obj)
        if cls is str:
            return types.CHAR if len(obj) == 1 else types.STR
        if cls is bytes:
            return FrozenSeq(bytes, types.INT)
        if is_enum(cls):
            return types.EnumMember(cls)
        if depth < self.max_nesting and not self._catalogue.is_always_known(obj):
            typ = self._compound_type(obj, fixed_lengths, depth)
            if typ and all(
                len(types.members_of(part)) <= _MAX_MEMBERS for part in types.parts_of(typ)
            ):
                return typ
        return self._catalogue.known(obj)

    def _compound_type(self, obj: Any, fixed_lengths: Collection[int], depth: int) -> Type | None:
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
            item_var = self._catalogue.item_var(obj)
            item_var.root.marks |= self.marks
            if cls not in DICTS:
                joins.widen_items(item_var, join_types(obj))
            elif obj:
                pair = FixedTuple(tuple, (join_types(obj), join_types(obj.values())))
                joins.widen_items(item_var, pair)
            factory = getattr(obj, "default_factory", None)
            return types.Container(
                cls, item_var, types.NONE if factory is None else self._catalogue.known(factory)
            )
        if self._catalogue.is_record(cls) and is_only_fields(obj):
            return FixedTuple(cls, tuple(map(type_of, fields_in(obj))))
        return None


class _SampleTyper(_Typer):
    """This finds the type of one sample, and widens the fields of its instances to hold theirs."""

    marks = frozenset({types.OUTLIVES, types.MADE})
    max_nesting = _MAX_SAMPLE_NESTING

    def type_of_whole(self, sample: object) -> Type:
        self._whole = sample
        self._instances: list[tuple[object, type]] = []
        self._known: dict[type, set[int]] = defaultdict(set)
        typ = self.type_of(sample, _SAMPLE_LENGTHS, 0)
        for instance, cls in self._instances:
            fields = self._catalogue.instance_type(cls).fields
            for name, value in attributes_in(instance).items():
                field = fields.setdefault(name, types.ItemVar())
                joins.widen_items(field, self.type_of(value, _SAMPLE_LENGTHS, 0))
            if len(fields) > workspace.MAX_FIELDS:
                raise MarshallingError(f"has over {workspace.MAX_FIELDS} attributes")
        return typ

    @override
    def _compound_type(self, obj: Any, fixed_lengths: Collection[int], depth: int) -> Type | None:
        catalogue, cls = self._catalogue, type(obj)
        schema = catalogue.schema_in_sample(obj) if cls is dict or obj is self._whole else None
        if schema or catalogue.is_instance(obj):
            self._instances += [(obj, schema or cls)] * catalogue.add_sample(obj)
            return catalogue.instance_type(schema or cls)
        if (
            catalogue.is_record(cls) and is_only_fields(obj) and cls in map(type, fields_in(obj))
        ):  # it nests to any depth
            catalogue.need_identity(cls)
        if (typ := super()._compound_type(obj, fixed_lengths, depth)) is None:
            catalogue.need_identity(cls)
            self._known[cls].add(id(obj))
            if len(self._known[cls]) > _MAX_KNOWN and can_be_instance(cls):
                catalogue.note_numerous(cls)
        return typ


def _is_mixed(typ: Type) -> bool:
    if isinstance(typ, Union):
        return len(typ.members) > 2 or types.NONE not in typ.members
    return isinstance(typ, Int) and typ.or_bool


def is_only_fields(record: Any) -> bool:
    """Return whether a record holds its fields, and otherwise only its cached properties."""
    names = field_names(type(record))
    if not all(hasattr(record, name) for name in names):
        return False
    others = getattr(record, "__dict__", {}).keys() - names
    return all(hasattr(getattr(type(record), name, None), "func") for name in others)
