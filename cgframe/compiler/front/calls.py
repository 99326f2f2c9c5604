"""Translate a call of each kind of object."""

import dataclasses
import functools
import inspect
import operator
import sys
import typing
from collections.abc import Hashable, Mapping, Sequence
from contextlib import contextmanager
from types import FunctionType, MethodType
from typing import Any

from cgframe.compiler.front import binding, construction, instances, invocation, registry
from cgframe.compiler.front.advice import not_in_the_library
from cgframe.compiler.front.attributes import CACHED, attribute, find
from cgframe.compiler.front.constants import computed, constant, object_in
from cgframe.compiler.front.context import REFUSED, Context, RefusalError, Routine, Value
from cgframe.compiler.front.registry import Intrinsic, is_library_method, is_trusted
from cgframe.compiler.front.values import dispatch, items_of, tuple_of
from cgframe.compiler.ir import types
from cgframe.compiler.ir.types import Closure, Known, StructPointer
from cgframe.compiler.objects import records, sources
from cgframe.compiler.objects.catalogue import is_enum
from cgframe.compiler.objects.definitions import Definition, definition_of
from cgframe.compiler.objects.instances import can_be_instance, why_not_an_instance
from cgframe.compiler.objects.records import ABSENT, fields_of
from cgframe.compiler.objects.structs import Struct

Keywords = Mapping[str, Value]

_MANAGER_CODE = contextmanager(lambda: iter(())).__code__
_OUR_DEFINITIONS: dict[Hashable, object] = {}  # a user's are checked against the file each time


class GeneratorManager:
    """This stands for a call of a `@contextmanager`, and holds its function and arguments."""


def call(
    t: Context, callee: Value, given: Sequence[Value], keywords: Keywords, rest: Value | None = None
) -> Value:
    """Translate a call. `rest` is a tuple of further arguments, of unknown length."""

    def apply(each: Value) -> Value:
        typ = each.type
        if typ.cls is MethodType and not isinstance(typ, Known):
            function, receiver = items_of(each)
            return call(t, function, [receiver, *given], keywords, rest)
        if isinstance(typ, Closure):
            return _invoke(t, t.closures[typ.site], given, keywords, rest)
        if isinstance(typ, Known):
            return _call_object(t, typ.obj, given, keywords, rest)
        if find(typ.cls, "__call__") is ABSENT:
            t.stop("TypeError")
        return call(t, attribute(t, each, "__call__"), given, keywords, rest)

    return dispatch(t, callee, apply)


def routine_of(t: Context, function: FunctionType) -> Routine:
    known = _OUR_DEFINITIONS if is_trusted(function) else t.inference.evaluated
    if (key := ("definition", function)) not in known:
        try:
            known[key] = definition_of(sources.node_of(function, trusted=is_trusted(function)))
        except sources.NoSourceError as error:
            raise RefusalError(str(error)) from None
    definition = known[key]
    assert isinstance(definition, Definition)
    if not (function.__defaults__ or function.__kwdefaults__):
        return Routine(definition, function)
    signature = definition.signature
    names = reversed([arg.arg for arg in signature.posonlyargs + signature.args])
    defaults = dict(zip(names, reversed(function.__defaults__ or ()), strict=False))
    defaults |= function.__kwdefaults__ or {}
    held = {name: constant(t, obj, written=True) for name, obj in defaults.items()}
    return Routine(definition, function, held)


def _invoke(
    t: Context, routine: Routine, given: Sequence[Value], keywords: Keywords, rest: Value | None
) -> Value:
    return invocation.invoke(t, routine, binding.bind(t, routine, given, keywords, rest))


def _stand_in(obj: Any) -> Any:
    if isinstance(obj, type) or inspect.isroutine(obj):
        if obj in registry.FUNCTIONS:
            return registry.FUNCTIONS[obj]
        if records.is_generated(obj):
            return registry.METHODS.get((registry.GENERATED, obj.__name__), obj)
    return obj


def _call_object(
    t: Context, obj: Any, given: Sequence[Value], keywords: Keywords, rest: Value | None
) -> Value:
    obj = dict if typing.is_typeddict(obj) else obj
    obj = obj if type(obj) is Intrinsic else _stand_in(typing.get_origin(obj) or obj)
    if getattr(obj, "__code__", None) is _MANAGER_CODE:
        routine = routine_of(t, obj.__wrapped__)
        arguments = binding.bind(t, routine, given, keywords, rest)
        return tuple_of(GeneratorManager, [t.known(obj.__wrapped__), *arguments.values()])
    if isinstance(obj, FunctionType) and not sources.is_standard(obj):
        if not records.is_generated(obj):
            return _invoke(t, routine_of(t, obj), given, keywords, rest)
    elif any(value.type is types.UNKNOWN for value in (*given, *keywords.values())):
        is_class = isinstance(obj, type) and (fields_of(obj) or can_be_instance(obj))
        if is_class or isinstance(obj, Intrinsic | CACHED):
            return REFUSED
    elif isinstance(obj, Intrinsic) and not rest:
        if not obj.takes(len(given), keywords):
            raise RefusalError("this call does not compile with these arguments; check them")
        return typing.cast(Value, obj.write(t, *given, **keywords))
    elif isinstance(obj, type) and obj.__module__ != "builtins":
        return _construct(t, obj, given, keywords, rest)
    elif isinstance(obj, CACHED) and not rest:
        return _call_cached(t, obj, given, keywords)
    elif redirected := _redirected(t, obj, given):
        callee, before, named = redirected
        return call(t, callee, [*before, *given], {**named, **keywords}, rest)
    raise not_in_the_library(obj)


def _redirected(
    t: Context, obj: Any, given: Sequence[Value]
) -> tuple[Value, list[Value], dict[str, Value]] | None:
    """Return the callee that a call comes down to, with arguments to go before the given ones."""
    if type(obj) is functools.partial:
        named = {name: constant(t, value) for name, value in obj.keywords.items()}
        return constant(t, obj.func), [constant(t, each) for each in obj.args], named
    if type(obj) in (operator.itemgetter, operator.attrgetter):
        keys = [constant(t, key, written=True) for key in obj.__reduce__()[1]]
        return t.use(type(obj), *keys), [], {}
    if (owner := getattr(obj, "__objclass__", None)) and given:  # as in `str.upper`
        member = find(owner, obj.__name__)
        is_its_own = all(issubclass(k.cls, owner) for k in types.members_of(given[0].type))
        return (t.known(member), [], {}) if is_library_method(member) and is_its_own else None
    if (held := constant(t, obj)).type.cls is MethodType and held.items:
        return held, [], {}
    if isinstance(member := find(type(obj), "__call__"), FunctionType):
        return t.known(member), [t.known(obj)], {}
    return None


def _call_cached(t: Context, cached: Any, given: Sequence[Value], keywords: Keywords) -> Value:
    objs = [object_in(value) for value in (*given, *keywords.values())]
    if all(obj is not ABSENT for obj in objs):
        named = dict(zip(keywords, objs[len(given) :], strict=True))
        key = cached, *keywords, _key_of(t, tuple(objs))
        ask = functools.partial(cached, *objs[: len(given)], **named)
        return constant(t, computed(t, key, ask))
    if cached.cache_parameters()["typed"]:
        raise RefusalError("a cache does not compile with typed=True; leave that out")
    function = t.known(cached.__wrapped__)
    if not isinstance(cached.__wrapped__, FunctionType) or sources.is_standard(cached.__wrapped__):
        return call(t, function, given, keywords)
    routine = routine_of(t, cached.__wrapped__)
    if routine.definition.is_generator:
        raise RefusalError("a cached generator can be read only once; return a tuple from it")
    signature = routine.definition.signature
    if not routine.definition.loops_or_calls or signature.kwonlyargs or signature.vararg:
        result = t.use("frozen_copy", call(t, function, given, keywords))
        if t.inference.is_recursive(routine.definition):
            raise RefusalError("a cached recursive function takes plain parameters only, with no *")
        return result
    arguments = binding.bind(t, routine, given, keywords, None)
    return t.use("call_cached", function, tuple_of(tuple, list(arguments.values())))


def _key_of(t: Context, obj: object) -> object:
    """Return a key for a constant. Numbers and tuples are made afresh, so their ids will not do."""
    if type(obj) is tuple:
        return tuple(_key_of(t, item) for item in obj)
    return obj if type(obj) is int else t.catalogue.known(obj)


def _construct(
    t: Context, cls: Any, given: Sequence[Value], keywords: Keywords, rest: Value | None
) -> Value:
    if issubclass(cls, Struct):
        return Value(StructPointer(cls), given[0].parts)
    if is_enum(cls) and len(given) == 1 and not (keywords or rest):
        return t.use("member_with_value", t.known(cls), *given)
    is_record = t.catalogue.is_record(cls)
    if not is_record and (why := why_not_an_instance(cls)):
        if cls.__module__.partition(".")[0] in sys.stdlib_module_names:
            raise not_in_the_library(cls)
        is_tuple = hasattr(cls, "_fields")
        raise RefusalError(f"{cls.__name__} {records.why_not_a_record(cls) if is_tuple else why}")
    if inspect.isabstract(cls):
        t.stop("TypeError")
    if issubclass(cls, tuple) or records.is_generated(cls.__init__):
        return construction.from_arguments(t, cls, given, keywords, rest)
    if not is_record:
        instance = instances.new_instance(t, cls)
        call(t, t.known(find(cls, "__init__")), [instance, *given], keywords, rest)
        return instance
    routine = dataclasses.replace(routine_of(t, cls.__init__), builds="self")
    definition = routine.definition
    if definition.parameters[:1] != ["self"] or not definition.only_uses_attributes_of("self"):
        t.catalogue.need_identity(cls)
        raise RefusalError(f"{cls.__name__}.__init__ may only set and read self's attributes")
    blank = tuple_of(cls, [t.known(ABSENT)] * len(records.field_names(cls)))
    return _invoke(t, routine, [blank, *given], keywords, rest)
