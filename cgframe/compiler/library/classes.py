"""Implement questions about classes, changed copies of records, and enums."""

import copy
import dataclasses
import enum
import inspect
import typing
from collections.abc import Callable, Iterator
from functools import partial
from types import MemberDescriptorType
from typing import Any

import attrs

from cgframe.compiler.front import construction, displays, instances, operators
from cgframe.compiler.front.attributes import (
    attribute,
    find,
    from_table,
    set_attribute,
    store_attribute,
)
from cgframe.compiler.front.constants import compute, const_eval, constant, object_in
from cgframe.compiler.front.context import Context, RefusalError, Value
from cgframe.compiler.front.registry import GENERATED, Intrinsic, helper, method, stands_for
from cgframe.compiler.front.values import (
    boolean,
    dispatch,
    items_of,
    map_arms,
    merge_arms,
    tuple_of,
)
from cgframe.compiler.ir import types
from cgframe.compiler.ir.types import FixedTuple, Known
from cgframe.compiler.library.intrinsics import intrinsic, unsupported
from cgframe.compiler.objects import records
from cgframe.compiler.objects.catalogue import is_enum, members_in
from cgframe.compiler.objects.instances import can_be_instance, why_not_an_instance
from cgframe.compiler.objects.records import ABSENT, field_names, fields_of
from cgframe.compiler.objects.schemas import Schema


def constant_in(value: Value, what: str) -> Any:
    if (obj := object_in(value)) is ABSENT:
        raise RefusalError(f"{what} must be written out here, and not worked out")
    return obj


def _asked(t: Context, question: Callable[..., bool], *subjects: object) -> Value:
    """Ask Python about some classes. For the user's own code, the answer is noted."""
    ask = partial(question, *subjects)
    return boolean(bool(ask() if t.scope.is_trusted else compute(t, ask)))


@stands_for(isinstance)
@intrinsic
def is_of_class(t: Context, value: Value, classes: Value) -> Value:
    wanted, cls = constant_in(classes, "the class"), value.type.cls
    try:
        if isinstance(value.type, Known):
            return _asked(t, isinstance, value.type.obj, wanted)
        if issubclass(bool, wanted) != issubclass(int, wanted):
            operators.require_known_class(value)
        if cls is Iterator and any(
            issubclass(each, Iterator) and each is not Iterator for each in _listed(wanted)
        ):
            raise RefusalError("iterators cannot be told apart; test for Iterator")
        return _asked(t, issubclass, cls, wanted)
    except TypeError:
        raise RefusalError("isinstance compiles only with plain classes") from None


def _listed(classes: Any) -> tuple[Any, ...]:
    return classes if isinstance(classes, tuple) else typing.get_args(classes) or (classes,)


@stands_for(issubclass)
@intrinsic
def is_subclass(t: Context, cls: Value, classes: Value) -> Value:
    if not isinstance(object_in(cls), type):
        t.stop("TypeError")
    return _asked(t, issubclass, object_in(cls), constant_in(classes, "the class"))


@stands_for(type)
@intrinsic
def class_of(t: Context, value: Value) -> Value:
    operators.require_known_class(value)
    if isinstance(value.type, types.Generator) and not t.scope.is_trusted:
        raise RefusalError("iterators cannot be told apart; test for Iterator")
    cls = value.type.cls
    return t.known(cls.base if issubclass(cls, Schema) and not t.scope.is_trusted else cls)


@stands_for(super)
@intrinsic
def above(t: Context, cls: Value, receiver: Value) -> Value:
    return tuple_of(super, [cls, receiver])


@stands_for(hasattr)
@intrinsic
def has_attribute(t: Context, value: Value, name: Value) -> Value:
    text, cls = constant_in(name, "the attribute's name"), value.type.cls
    if (obj := object_in(value)) is not ABSENT:
        return _asked(t, hasattr, obj, text)
    if isinstance(value.type, types.EnumMember):
        return from_table(t, value, f"has {text}", lambda member: hasattr(member, text))
    if issubclass(cls, Schema):
        return boolean(hasattr(cls.base, text))
    if isinstance(find(cls, text), property):
        raise RefusalError(f"`{text}` is a property, which may raise; test the class instead")
    is_in_class = any(text in vars(base) for base in cls.__mro__)
    if not isinstance(value.type, types.Instance):
        return boolean(text in field_names(cls) or is_in_class)
    if is_in_class and not isinstance(find(cls, text), MemberDescriptorType):
        return boolean(1)
    return boolean(instances.has_field(t, value, text))


@stands_for(getattr)
@intrinsic
def get_attribute(t: Context, value: Value, name: Value, default: Value | None = None) -> Value:
    def get(text: str) -> Value:
        if "." in text:
            raise RefusalError("a dotted name does not compile here; use a lambda")
        if not default:
            return attribute(t, value, text)
        return t.use(_attribute_or, value, constant(t, text, written=True), default)

    return _for_name(t, value, name, get)


def _for_name(t: Context, owner: Value, name: Value, use: Callable[[str], Value]) -> Value:
    """Use an attribute's name. One that is worked out must be that of one of the owner's fields."""
    cls, is_instance = owner.type.cls, isinstance(owner.type, types.Instance)
    names = list(instances.fields_of(owner)) if is_instance else field_names(cls)
    if object_in(name) is not ABSENT or not names:
        return use(constant_in(name, "the attribute's name"))
    arms = []
    for text in names:
        is_it = operators.truth(
            t, operators.compare(t, "eq", name, constant(t, text, written=True))
        )
        matching, others = t.fork(is_it.parts[0])
        arms += map_arms(t, [(point, name) for point in matching], lambda _, text=text: use(text))  # type: ignore[misc]
        if not others:
            return merge_arms(t, arms)
        t.meet(others)
    t.end_with_stop(f"an attribute's name that is worked out is not that of a field {t.place}")
    return merge_arms(t, arms)


def _attribute_or(value: Any, name: str, default: Any) -> Any:
    return getattr(value, name) if hasattr(value, name) else default


@stands_for(setattr)
@Intrinsic
def assign_attribute(t: Context, owner: Value, name: Value, value: Value) -> Value:
    def assign(each: Value) -> Value:
        return _for_name(t, each, name, lambda text: set_attribute(t, each, text, value))

    return dispatch(t, owner, assign)


@stands_for(object.__setattr__)
@Intrinsic
def store_directly(t: Context, owner: Value, name: Value, value: Value) -> Value:
    text = constant_in(name, "the attribute's name")
    return dispatch(t, owner, lambda each: store_attribute(t, each, text, value))


@stands_for(object.__new__)
@intrinsic
def blank(t: Context, held: Value) -> Value:
    """Return an instance of a class, with no attribute set."""
    if why := why_not_an_instance(cls := constant_in(held, "the class")):
        raise RefusalError(f"{cls.__name__} {why}")
    t.catalogue.need_identity(cls)
    return t.stop("TypeError") if inspect.isabstract(cls) else instances.new_instance(t, cls)


stands_for(object.__init__)(method("__init__", object)(lambda _: None))
stands_for(typing.cast)(lambda _, value: value)


def _changed(t: Context, record: Value, changes: dict[str, Value], is_tuple: bool) -> Value:
    cls = record.type.cls
    is_declared = dataclasses.is_dataclass(cls) or attrs.has(cls)
    if is_declared and not t.catalogue.is_record(cls) and can_be_instance(cls):
        fields = [field for field in records.declared_fields(cls) or () if field.is_argument]
        kept = {
            f.parameter: attribute(t, record, f.name) for f in fields if f.parameter not in changes
        }
        return t.call(t.known(cls), **changes, **kept)
    if isinstance(record.type, Known):
        raise RefusalError(
            f"this {cls.__name__} cannot be copied in compiled rules; pass its fields"
        )
    is_record = isinstance(record.type, FixedTuple) and fields_of(cls)
    if not is_record or records.is_plain_record(cls) or issubclass(cls, tuple) != is_tuple:
        t.stop("TypeError")
    if records.has_own(cls, "__iter__") and is_tuple:
        raise RefusalError(
            f"_replace does not compile on {cls.__name__}, which has its own __iter__"
        )
    names = [field.parameter for field in fields_of(cls) or ()]
    if unknown := changes.keys() - names:
        raise RefusalError(f"{cls.__name__} has no field `{min(unknown)}`")
    return construction.build(t, cls, dict(zip(names, items_of(record), strict=True)) | changes)


@method("_replace", GENERATED)
@Intrinsic
def replaced_tuple(t: Context, record: Value, /, **changes: Value) -> Value:
    return dispatch(t, record, lambda each: _changed(t, each, changes, True))


@stands_for(dataclasses.replace, attrs.evolve, getattr(copy, "replace", attrs.evolve))
@Intrinsic
def replaced(t: Context, record: Value, /, **changes: Value) -> Value:
    return dispatch(
        t, record, lambda each: _changed(t, each, changes, issubclass(each.type.cls, tuple))
    )


@method("_make", GENERATED)
@intrinsic
def from_items(t: Context, cls: Value, items: Value) -> Value:
    count = len(field_names(object_in(cls)))
    return tuple_of(object_in(cls), displays.unpack(t, t.use(tuple, items), count, None))


@intrinsic
def _members(t: Context, held: Value) -> Value:
    if not is_enum(cls := object_in(held)):
        raise RefusalError(f"{cls.__name__} does not compile; use a plain Enum, or integers")
    return constant(t, const_eval(t, (cls,), lambda: members_in(cls)), written=True)


method("__iter__", enum.EnumType)(lambda cls: iter(_members(cls)))
method("__reversed__", enum.EnumType)(lambda cls: reversed(_members(cls)))
method("__len__", enum.EnumType)(lambda cls: len(_members(cls)))


@intrinsic
def _by_name(t: Context, held: Value) -> Value:
    cls = object_in(held)
    return constant(t, const_eval(t, (cls, dict), lambda: dict(cls.__members__)))


method("__getitem__", enum.EnumType)(lambda cls, name: _by_name(cls)[name])


@intrinsic
def _has_fallback(t: Context, cls: Value) -> Value:
    return boolean(object_in(cls)._missing_.__func__ is not vars(enum.Enum)["_missing_"].__func__)


@helper
def member_with_value(cls: Any, value: Any) -> Any:
    if isinstance(value, cls):
        return value
    for member in cls:
        if member._value_ == value:
            return member
    if _has_fallback(cls):
        raise NotImplementedError("an enum's own _missing_ is not compiled")
    raise ValueError


@method("__contains__", enum.EnumType)
def has_member(cls: Any, wanted: Any) -> bool:
    if not isinstance(wanted, cls):  # Python 3.11 raises, and later ones look at the values
        unsupported("`in` an enum compiles only for its members; use a set of the values")
    return True
