"""Recognize records: named tuples, dataclasses and other classes that are just their fields."""

import dataclasses
import dis
import inspect
from functools import lru_cache
from types import FunctionType
from typing import Any, NamedTuple

import attrs

from cgframe.runtime.signatures import signature_of

ABSENT: Any = object()
COMPARISONS = ("__eq__", "__lt__", "__le__", "__gt__", "__ge__")
_HOOKS = ("__new__", "__init__", "__ne__", "__setattr__", "__getattr__", "__getattribute__")


class Field(NamedTuple):
    """A field is one attribute of a record, with the parameter of `__init__` that sets it."""

    name: str
    parameter: str
    default: Any = ABSENT
    factory: Any = None
    converter: Any = None
    validator: Any = None
    is_argument: bool = True


def is_generated(member: object) -> bool:
    """Return whether `namedtuple`, `dataclass` or attrs wrote this method."""
    function = getattr(member, "__func__", member)
    if not isinstance(function, FunctionType):
        return False
    code, module = function.__code__, function.__globals__.get("__name__", "")
    return (
        code.co_filename.startswith("<attrs")
        or code.co_qualname.startswith(("__create_fn__.", "namedtuple."))
        or module.startswith(("namedtuple_", "attr._make"))
    )


def has_own(cls: type, name: str) -> bool:
    """Return whether somebody wrote this method of the class in Python."""
    member = inspect.getattr_static(cls, name, None)
    function = getattr(member, "__func__", member)
    return isinstance(function, FunctionType) and not is_generated(function)


def owner_of(cls: type, name: str) -> type:
    """Return the class that gives a class one of its members."""
    return next((base for base in cls.__mro__ if name in vars(base)), object)


def overrides(cls: type, name: str) -> bool:
    """Return whether a class that is not built in, nor generated, gives the class this member."""
    owner = owner_of(cls, name)
    is_standard = owner.__module__ in ("builtins", "collections", "enum")
    return not is_standard and not is_generated(vars(owner)[name])


def hides_its_items(cls: type) -> bool:
    """Return whether a class is a tuple whose items Python does not always read directly."""
    names = ("__iter__", "__getitem__", "__len__")
    return issubclass(cls, tuple) and any(has_own(cls, name) for name in names)


@lru_cache(maxsize=256)
def fields_of(cls: Any) -> tuple[Field, ...] | None:
    """Return the fields in the order that they are held and compared, or `None` for no record."""
    if cls in (range, slice):
        return tuple(Field(name, name) for name in ("start", "stop", "step"))
    return None if why_not_a_record(cls) else declared_fields(cls)


def field_names(cls: Any) -> list[str]:
    return [field.name for field in fields_of(cls) or ()]


def fields_in(record: Any) -> list[Any]:
    if isinstance(record, tuple):
        return list(tuple.__iter__(record))
    return [getattr(record, name) for name in field_names(type(record))]


def why_not_a_record(cls: type) -> str | None:
    """Return why a class is not a record, as the end of a sentence that begins with its name."""
    if (fields := declared_fields(cls)) is None:
        return "is not a NamedTuple, a frozen dataclass or an attrs class; make it one"
    if has_own(type(cls), "__call__"):
        return "has a metaclass that makes its instances; leave that out"
    for field in fields:
        member = inspect.getattr_static(cls, field.name, None)
        is_storage = type(member).__name__ in ("_tuplegetter", "member_descriptor")
        if not is_storage and (issubclass(cls, tuple) or hasattr(member, "__set__")):
            return f"puts something else in the place of its field `{field.name}`; rename one"
    if is_plain_record(cls):
        return None
    for name in _HOOKS:
        if has_own(cls, name):
            return f"has its own {name}; leave that to the class's fields"
    names = [field.name for field in fields]
    if issubclass(cls, tuple):
        return "has its own __eq__; make it a dataclass" if has_own(cls, "__eq__") else None
    given = set(list(signature_of(cls.__init__).parameters)[1:])
    if given != {field.parameter for field in fields}:
        return "has a field that is not an argument; use a property instead"
    for name in COMPARISONS:
        owner = owner_of(cls, name)
        is_whole = is_generated(vars(owner)[name]) and compared_fields(cls, name) == names
        if not (is_whole or has_own(cls, name) or (owner is object and name != "__eq__")):
            return "does not compare by all of its fields; leave out eq=False and compare=False"
    return None


def declared_fields(cls: type) -> tuple[Field, ...] | None:
    if issubclass(cls, tuple):
        if not is_generated(inspect.getattr_static(cls, "_make", None)):
            return None
        names, defaults = cls._fields, cls.__new__.__defaults__ or ()  # type: ignore[attr-defined]
        padded = (ABSENT,) * (len(names) - len(defaults)) + defaults
        return tuple(map(Field, names, names, padded))
    if attrs.has(cls):
        return tuple(map(_from_attrs, attrs.fields(cls)))
    if dataclasses.is_dataclass(cls):
        return tuple(map(_from_dataclass, dataclasses.fields(cls)))
    if is_plain_record(cls):
        return tuple(Field(name, name) for name in _stored_by(vars(cls)["__init__"]))
    return None


def is_plain_record(cls: type) -> bool:
    """Return whether a plain class has its own `__init__`, `__eq__` and `__hash__`, and no hook."""
    return (
        cls.__bases__ == (object,)
        and not (attrs.has(cls) or dataclasses.is_dataclass(cls))
        and all(has_own(cls, name) for name in ("__init__", "__eq__", "__hash__"))
        and not any(has_own(cls, name) for name in _HOOKS if name != "__init__")
        and not any(
            isinstance(vars(cls).get(name), property) for name in _stored_by(vars(cls)["__init__"])
        )
    )


def _stored_by(function: FunctionType) -> list[str]:
    steps = dis.get_instructions(function)
    return list(dict.fromkeys(step.argval for step in steps if step.opname == "STORE_ATTR"))


def _from_attrs(field: "attrs.Attribute[Any]") -> Field:
    default, factory = ABSENT if field.default is attrs.NOTHING else field.default, None
    if hasattr(default, "takes_self"):
        default, factory = ABSENT, default if default.takes_self else default.factory
    parameter = field.alias or field.name
    hooks = field.converter, field.validator
    return Field(field.name, parameter, default, factory, *hooks, is_argument=field.init)


def _from_dataclass(field: "dataclasses.Field[Any]") -> Field:
    default = ABSENT if field.default is dataclasses.MISSING else field.default
    factory = None if field.default_factory is dataclasses.MISSING else field.default_factory
    return Field(field.name, field.name, default, factory, is_argument=field.init)


def compared_fields(cls: type, method: str) -> list[str] | None:
    """Return the fields that a generated comparison takes, or `None` if it does more than that."""
    if attrs.has(owner := owner_of(cls, method)):
        fields = [f for f in attrs.fields(owner) if (f.eq if method == "__eq__" else f.order)]
        return None if any(f.eq_key or f.order_key for f in fields) else [f.name for f in fields]
    declared = dataclasses.fields(owner) if dataclasses.is_dataclass(owner) else ()
    return [field.name for field in declared if field.compare]
