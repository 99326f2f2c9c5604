"""Look up attributes and methods as Python does: on the object, then class by class."""

import enum
from collections.abc import Iterator
from functools import cached_property, lru_cache, partial
from operator import attrgetter
from types import FunctionType, MemberDescriptorType, MethodType, ModuleType, WrapperDescriptorType
from typing import Any

from cgframe.compiler.front import containers, instances
from cgframe.compiler.front.constants import compute, computed, const_eval, constant, object_in
from cgframe.compiler.front.context import NONE_VALUE, Context, RefusalError, Value
from cgframe.compiler.front.registry import GENERATED, METHODS, is_library_method
from cgframe.compiler.front.values import dispatch, items_of, tuple_of
from cgframe.compiler.ir import types
from cgframe.compiler.ir.types import WORD, EnumMember, FixedTuple, Instance, Known, StructPointer
from cgframe.compiler.objects.catalogue import CONTAINERS, members_in
from cgframe.compiler.objects.records import ABSENT, field_names, fields_of, is_generated, overrides
from cgframe.compiler.objects.structs import layout_of

CACHED = type(lru_cache(int))


class _Raises:
    """This stands in a table of results where Python raised an exception."""

    def __init__(self, cls: type) -> None:
        self.cls = cls


def find(cls: Any, name: str, after: type | None = None) -> Any:
    """Return a class's member, or the library's version of it, or else `ABSENT`."""
    order = cls.__mro__
    for base in order[order.index(after) + 1 :] if after else order:
        if (base, name) in METHODS:
            return METHODS[base, name]
        if name in vars(base):
            member = vars(base)[name]
            if base is object and isinstance(member, WrapperDescriptorType):
                break
            return METHODS.get((GENERATED, name), member) if is_generated(member) else member
    return ABSENT


def call_method(t: Context, value: Value, name: str, *arguments: Value) -> Value:
    """Call a special method, such as `__len__`, which Python looks for on the class alone."""

    def call(receiver: Value) -> Value:
        receiver = unwrap_enum(t, receiver, name)
        if (member := find(receiver.type.cls, name)) is ABSENT or member is None:
            if name in ("__iter__", "__reversed__") and hasattr(receiver.type.cls, "__getitem__"):
                raise RefusalError(
                    f"{types.name_of(receiver.type)} needs its own {name} to compile"
                )
            t.stop("TypeError")
        return t.call(_bound(t, member, receiver), *arguments)

    return dispatch(t, value, call)


def unwrap_enum(t: Context, value: Value, method: str = "") -> Value:
    """Return an int or str enum's member as its value, unless the enum overrides the method."""
    cls = value.type.cls
    is_mixed_in = isinstance(value.type, EnumMember) and issubclass(cls, int | str)
    if is_mixed_in and not overrides(cls, method):
        ask = int.__int__ if issubclass(cls, int) else str.__str__
        return from_table(t, value, "plain value", ask)
    return value


def from_table(t: Context, member: Value, name: str, ask: Any) -> Value:
    """Look up something about an enum's member, in a table that Python makes for all of them."""
    cls, (index,) = member.type.cls, member.parts

    def answer(each: object) -> object:
        try:
            return compute(t, partial(ask, each))
        except Exception as error:
            return _Raises(type(error))

    def checked(value: Value) -> Value:
        obj = object_in(value)
        return t.stop(t.reason_for(obj.cls)) if isinstance(obj, _Raises) else value

    table = const_eval(t, (cls, name), lambda: tuple(map(answer, members_in(cls))))
    if isinstance(index, int):
        return checked(constant(t, table[index], written=True))
    found = containers.get_at(t, constant(t, table, written=True), index)
    return dispatch(t, found, checked) if any(isinstance(x, _Raises) for x in table) else found


def attribute(t: Context, value: Value, name: str) -> Value:
    return dispatch(t, value, lambda owner: _attribute(t, owner, name))


def _attribute(t: Context, value: Value, name: str) -> Value:
    typ, cls = value.type, value.type.cls
    if isinstance(typ, StructPointer):
        offset, field_type = layout_of(cls)[name]
        pointer = t.op("to_pointer", value.parts[0])
        return Value(field_type, (t.load(pointer, offset, WORD, None),))
    if cls is super:
        after, receiver = items_of(value)
        return dispatch(t, receiver, lambda each: _inherited(t, each, name, object_in(after)))
    fields = fields_of(cls) if isinstance(typ, FixedTuple) else None
    is_constant_record = fields is not None and value.origin is not ABSENT
    member = find(cls, name)
    for index, field in enumerate(fields or ()):
        if field.name == name:
            if is_constant_record and value.items is None:
                break
            if t.catalogue.known(ABSENT) in types.members_of(items_of(value)[index].type):
                t.catalogue.need_identity(cls)
                raise RefusalError(f"`{name}` may not have been set; set it on every path, first")
            return items_of(value)[index]
    if isinstance(typ, Known) or (is_constant_record and not is_library_method(member)):
        return _of_constant(t, value, name)
    if isinstance(typ, EnumMember) and not _is_function(member):
        if issubclass(cls, int | str) and is_library_method(member):
            return attribute(t, unwrap_enum(t, value), name)
        return from_table(t, value, name, attrgetter(name))
    if name == "__class__":
        return t.use(type, value)
    if name == "__dict__" and isinstance(typ, FixedTuple | Instance):
        return t.use(vars, value)
    if isinstance(typ, Instance) and not _is_computed(member):
        return instances.field_or(t, value, name, lambda: _unset(t, value, name, member))
    return _class_member(t, value, name, member)


def _is_computed(member: object) -> bool:
    """Return whether a member of a class, such as a property, comes before an object's own."""
    return hasattr(type(member), "__set__") and not isinstance(member, MemberDescriptorType)


def _unset(t: Context, instance: Value, name: str, member: Any) -> Value:
    """Return an attribute that an instance does not hold itself."""
    if isinstance(member, MemberDescriptorType):
        if hasattr(instance.type.cls, "__getattr__"):  # as attrs does for a cached property
            raise RefusalError(f"`{name}` may be cached from fields that change; use a property")
        t.stop("AttributeError")
    if not isinstance(member, cached_property):
        return _class_member(t, instance, name, member)
    store_attribute(t, instance, name, value := t.call(t.known(member.func), instance))
    return value


def _inherited(t: Context, receiver: Value, name: str, after: type) -> Value:
    obj = object_in(receiver)
    if not issubclass(owner := obj if isinstance(obj, type) else receiver.type.cls, after):
        t.stop("TypeError")
    return _class_member(t, receiver, name, find(owner, name, after))


def _is_function(member: object) -> bool:
    is_python = isinstance(member, FunctionType | staticmethod | classmethod | CACHED)
    return is_python and not is_library_method(member)


def _of_constant(t: Context, value: Value, name: str) -> Value:
    """Read a constant's attribute once, in Python, so that a property can run any code at all."""
    owner = object_in(value)
    if is_library_method(member := find(type(owner), name)) and not isinstance(owner, type):
        return _bound(t, member, value)
    obj = computed(t, (t.catalogue.known(owner), name), partial(getattr, owner, name))
    if isinstance(obj, MethodType) and obj.__self__ is owner:
        return tuple_of(MethodType, [t.known(obj.__func__), value])
    if isinstance(obj, Iterator) and isinstance(member, property):
        return _class_member(t, value, name, member)
    is_fixed = isinstance(owner, type | ModuleType) or (
        obj is member and name not in getattr(owner, "__dict__", ())
    )
    return constant(t, obj, written=is_fixed)


def _class_member(t: Context, value: Value, name: str, member: Any) -> Value:
    if member is ABSENT:
        if isinstance(value.type, types.Generator | types.Closure) or hasattr(value.type.cls, name):
            raise RefusalError(f"`{name}` of a {types.name_of(value.type)} does not compile")
        t.stop("AttributeError")
    if isinstance(member, property):
        return t.call(t.known(member.fget), value)
    # attrs keeps the cached properties of a class with slots out of sight.
    hidden = getattr(getattr(value.type.cls, "__getattr__", None), "__defaults__", None)
    if hidden and isinstance(hidden[0], dict) and name in hidden[0]:
        member = cached_property(hidden[0][name])
    if isinstance(member, cached_property):
        if types.is_mutable(value.type):
            t.catalogue.need_identity(value.type.cls)
            raise RefusalError(f"`{name}` is cached from fields that can change; use a property")
        return t.use("frozen_copy", t.call(t.known(member.func), value))
    return _bound(t, member, value, name)


def _bound(t: Context, member: Any, receiver: Value, name: str = "") -> Value:
    if is_library_method(member) and isinstance(receiver.type, Known) and _is_built_on(receiver):
        raise RefusalError(
            f"a {types.name_of(receiver.type)} does not compile here; use a plain tuple, list, "
            "dict, set, string, integer or Enum"
        )
    if isinstance(member, staticmethod):
        return t.known(member.__func__)
    if isinstance(member, classmethod):
        obj = object_in(receiver)
        cls = obj if isinstance(obj, type) else receiver.type.cls
        return tuple_of(MethodType, [t.known(member.__func__), t.known(cls)])
    if is_library_method(member) or (callable(member) and hasattr(member, "__get__")):
        return tuple_of(MethodType, [t.known(member), receiver])
    if hasattr(member, "__get__") and not isinstance(member, enum.Enum):
        raise RefusalError(f"`{name}` of a {types.name_of(receiver.type)} does not compile")
    return constant(t, member, written=True)


def _is_built_on(value: Value) -> bool:
    """Return whether a known object's class is, or derives from, one that the library has."""
    return issubclass(value.type.cls, (*CONTAINERS, tuple, str, int, bytes, frozenset))


def with_field(t: Context, record: Value, name: str, value: Value) -> Value:
    if record.type is types.UNKNOWN:
        return record
    pairs = zip(field_names(record.type.cls), items_of(record), strict=True)
    return tuple_of(record.type.cls, [value if field == name else item for field, item in pairs])


def set_attribute(t: Context, owner: Value, name: str, value: Value) -> Value:
    def assign(each: Value) -> Value:
        cls = each.type.cls
        if isinstance(each.type, FixedTuple | Instance) and is_generated(cls.__setattr__):
            raise RefusalError(
                f"a {cls.__name__} is frozen, or checks what is assigned to it; make a changed "
                "copy with replace or evolve"
            )
        return store_attribute(t, each, name, value)

    return dispatch(t, owner, assign)


def store_attribute(t: Context, owner: Value, name: str, value: Value) -> Value:
    """Assign an attribute as `object.__setattr__` does."""
    cls, member = owner.type.cls, find(owner.type.cls, name)
    if isinstance(owner.type, FixedTuple):
        t.catalogue.need_identity(cls)
    if isinstance(owner.type, StructPointer):
        if value.type is not types.UNKNOWN:
            word = t.resize(value.parts[0], types.widths(value.type)[0], WORD)
            t.store(t.op("to_pointer", owner.parts[0]), layout_of(cls)[name][0], word, WORD, None)
    elif isinstance(owner.type, Known):
        raise RefusalError(
            f"`{name}` belongs to something that outlives the call, and cannot be assigned; keep "
            "it in the state or in a variable, and remember results with @functools.cache"
        )
    elif not isinstance(owner.type, Instance):
        if issubclass(cls, tuple) or cls.__dictoffset__:
            raise RefusalError(f"`{name}` of a {cls.__name__} cannot be assigned; make a new one")
        t.stop("AttributeError")
    elif isinstance(member, property) and member.fset:
        t.call(t.known(member.fset), owner, value)
    elif name == "__dict__":
        t.use("replace_namespace", owner, value)
    elif _is_computed(member) or name == "__class__":
        raise RefusalError(f"`{name}` of a {cls.__name__} cannot be assigned; give it a setter")
    elif not (cls.__dictoffset__ or isinstance(member, MemberDescriptorType)):
        t.stop("AttributeError")
    elif value.type is types.UNKNOWN:
        instances.fields_of(owner).setdefault(name, types.ItemVar()).root.item = types.UNKNOWN
    else:
        instances.set_field(t, owner, name, value)
    return NONE_VALUE
