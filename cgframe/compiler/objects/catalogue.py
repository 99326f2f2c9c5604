"""Number the types and objects that the code names, and decide how each class is held."""

import enum
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple, NoReturn, TypeVar

from cgframe.compiler.ir import types
from cgframe.compiler.ir.types import (
    Instance,
    Int,
    ItemVar,
    Known,
    Type,
)
from cgframe.compiler.objects.instances import can_be_instance
from cgframe.compiler.objects.records import fields_of, overrides
from cgframe.compiler.objects.schemas import Schema, is_like_a_record, schema_of

Result = TypeVar("Result")

INTEGER_BITS = (64, 128, 256)
DICTS = (dict, Counter, defaultdict)
CONTAINERS = (list, deque, set, bytearray, *DICTS)
_MAX_ATTEMPTS = 40
_KEPT = "_with_identity", "_schemas", "_tags", "_instances"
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


class RetypeError(Exception):
    """The catalogue has learned that its types so far will not do, and has forgotten them."""


def retyping(attempt: Callable[[], Result]) -> Result:
    """Repeat an attempt to find types and translate, until the catalogue learns nothing new."""
    for _ in range(_MAX_ATTEMPTS):
        with suppress(RetypeError):
            return attempt()
    raise MarshallingError("is one of too many objects that states hold too")


class Held(NamedTuple):
    """This is a container or an instance that has been written to memory, and its address."""

    obj: object
    type: Type
    address: int


class Catalogue:
    """A catalogue numbers objects and types. It keeps each object alive, so no id is reused.

    A class of the user's may be held in three ways. A *record* is just its fields, and is quickest.
    An *instance* has identity and may change. A *known* object is one that the rules do not make.

    Attributes:
        originals: The constant containers, by id and in the order of their numbers.
    """

    def __init__(
        self, *subjects: object, is_made: Callable[[type], bool] = lambda cls: False
    ) -> None:
        """Take the subjects as known. `is_made` tells whether the rules make a class's objects."""
        self._always_known = {id(subject): subject for subject in subjects}
        self._is_made = is_made
        self._with_identity: set[type] = set()
        self._numerous: set[type] = set()
        self._schemas: dict[type[Schema], bool] = {}  # whether each is still in use
        self._forget()

    def _forget(self) -> None:
        self._known: dict[int, Known] = {}
        self._tags: dict[Hashable, int] = {}
        self._item_vars: dict[int, tuple[object, ItemVar]] = {}
        self._instances: dict[type, Instance] = {}
        self._sampled: dict[int, object] = {}
        self.originals: dict[int, Held] = {}

    def __getstate__(self) -> dict[str, Any]:
        """Keep what marshalling needs. The ids and addresses will be others."""
        kept = {name: vars(self)[name] for name in _KEPT}
        return kept | {"always": [*self._always_known.values()], "known": [*self._known.values()]}

    def __setstate__(self, state: dict[str, Any]) -> None:
        Catalogue.__init__(self, *state.pop("always"))
        self._known = {id(known.obj): known for known in state.pop("known")}
        vars(self).update(state)

    def _retype(self) -> NoReturn:
        self._forget()
        raise RetypeError

    def known(self, obj: object) -> Known:
        if id(obj) in self._sampled:  # a state holds it too, and must hold the very same
            self._always_known[id(obj)] = obj
            self._retype()
        if id(obj) not in self._known:
            self._known[id(obj)] = Known(len(self._known), obj)
        return self._known[id(obj)]

    def is_known(self, obj: object) -> bool:
        return id(obj) in self._known or id(obj) in self._always_known

    def is_always_known(self, obj: object) -> bool:
        return id(obj) in self._always_known

    def is_record(self, cls: type) -> bool:
        return cls not in self._with_identity and fields_of(cls) is not None

    def need_identity(self, cls: type) -> None:
        """Start again with instances in place of a class's records, if it can have them."""
        if self.is_record(cls) and can_be_instance(cls):
            self._with_identity.add(cls)
            self._retype()

    def note_numerous(self, cls: type) -> None:
        """Start again, since a state holds too many of a class's objects to know each one."""
        self._numerous.add(cls)
        self._retype()

    def is_instance(self, obj: object) -> bool:
        """Return whether an object in a state is held as an instance."""
        if self.is_record(cls := type(obj)) or not can_be_instance(cls) or self.is_known(obj):
            return False
        return cls in self._numerous or self._is_made(cls)

    def schema_in_sample(self, obj: object) -> type[Schema] | None:
        """Return the schema of a dict or a list in a state, if it is held as an instance."""
        if (schema := schema_of(obj)) and schema not in self._schemas and is_like_a_record(obj):
            self._schemas[schema] = True
            self._retype()
        return schema if schema and self.uses_schema(schema) else None

    def uses_schema(self, schema: type[Schema]) -> bool:
        return self._schemas.get(schema, False)

    def drop_schema(self, schema: type[Schema]) -> NoReturn:
        """Start again with plain dicts or lists in place of a schema's instances."""
        self._schemas[schema] = False
        self._retype()

    def add_sample(self, instance: object) -> bool:
        """Note that a state holds an instance, and return whether that is news."""
        is_new = id(instance) not in self._sampled
        self._sampled[id(instance)] = instance
        return is_new

    def instance_type(self, cls: type) -> Instance:
        return self._instances.setdefault(cls, Instance(cls))

    def count_fields(self) -> int:
        return sum(len(typ.fields) for typ in self._instances.values())

    def item_var(self, container: object) -> ItemVar:
        """Return a container's item type, which is the same however the container is reached."""
        if id(container) in self._sampled and (schema := schema_of(container)):
            self.drop_schema(schema)
        return self._item_vars.setdefault(id(container), (container, ItemVar()))[1]

    def tag(self, typ: Type) -> int:
        """Return the number, never 0, that tells a type from others in a union or a variable."""
        return self._tags.setdefault(types.shape_of(typ), len(self._tags) + 1)

    def rank(self, cls: Any, obj: object = None) -> int:
        """Return the number by which a set orders items of different classes."""
        for number, base in enumerate((type(None), int, str, tuple, frozenset | set, bytes)):
            if issubclass(cls, base):
                return number
        return 6 + self.known(cls if is_enum(cls) or self.is_record(cls) else obj).number
