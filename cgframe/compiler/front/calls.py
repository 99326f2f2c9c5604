"""Translate a call of each kind of object."""

import dataclasses
import functools
import inspect
import operator
import sys
import typing
from collections.abc import Hashable, Mapping, Sequence
from itertools import takewhile
from types import FunctionType, MethodType
from typing import Any

from cgframe.compiler.front import binding, invocation, registry
from cgframe.compiler.front.attributes import CACHED, attribute, find
from cgframe.compiler.front.constants import const_eval, constant, object_in
from cgframe.compiler.front.context import REFUSED, Context, RefusalError, Routine, Value
from cgframe.compiler.front.registry import Intrinsic, is_library_method, is_trusted
from cgframe.compiler.front.values import dispatch, items_of, tuple_of
from cgframe.compiler.ir import types
from cgframe.compiler.ir.types import Closure, Known, StructPointer
from cgframe.compiler.objects import records, sources
from cgframe.compiler.objects.catalogue import is_enum
from cgframe.compiler.objects.definitions import Definition, definition_of
from cgframe.compiler.objects.records import ABSENT, fields_of
from cgframe.compiler.objects.structs import Struct
from cgframe.runtime.signatures import signature_of

Keywords = Mapping[str, Value]

_ADVICE = {
    "print": "remove it",
    "deepcopy": "copy each level with list() or a comprehension",
    "re": "use loops and string methods",
    "random": "rules must give the same answer every time; shuffle in __init__",
    "numpy": "use tuples and lists; tolist() turns an array into one",
    "hash": "compare the values themselves",
}
_OUR_DEFINITIONS: dict[Hashable, object] = {}  # a user's are checked against the file each time
_USUAL_ADVICE = "write it out with loops, or work it out once in a cached_property"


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
    obj = obj if type(obj) is Intrinsic else _stand_in(typing.get_origin(obj) or obj)
    if isinstance(obj, FunctionType) and not sources.is_standard(obj):
        if not records.is_generated(obj):
            return _invoke(t, routine_of(t, obj), given, keywords, rest)
    elif any(value.type is types.UNKNOWN for value in (*given, *keywords.values())):
        if isinstance(obj, Intrinsic | CACHED) or (isinstance(obj, type) and fields_of(obj)):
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
    raise _not_in_the_library(obj)


def _not_in_the_library(obj: Any) -> RefusalError:
    name = getattr(obj, "__qualname__", type(obj).__name__)
    owner = getattr(obj, "__objclass__", None) or getattr(obj, "__self__", None)
    modules = (getattr(each, "__module__", None) for each in (obj, owner, type(obj)))
    package = str(next(filter(None, modules))).partition(".")[0].lstrip("_")
    advice = _ADVICE.get(name) or _ADVICE.get(package, _USUAL_ADVICE)
    shown = name if package == "builtins" or "." in name else f"{package}.{name}"
    return RefusalError(f"`{shown}` does not compile; {advice}")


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
        return constant(t, const_eval(t, key, lambda: cached(*objs[: len(given)], **named)))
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
    if (fields := fields_of(cls)) is None:
        if cls.__module__.partition(".")[0] in sys.stdlib_module_names:
            raise _not_in_the_library(cls)
        raise RefusalError(f"{cls.__name__} {records.why_not_a_record(cls)}")
    if records.is_plain_record(cls):
        routine = dataclasses.replace(routine_of(t, cls.__init__), builds="self")
        definition = routine.definition
        if definition.parameters[:1] != ["self"] or not definition.only_uses_attributes_of("self"):
            raise RefusalError(f"{cls.__name__}.__init__ may only set and read self's attributes")
        blank = tuple_of(cls, [t.known(ABSENT)] * len(fields))
        return _invoke(t, routine, [blank, *given], keywords, rest)
    if rest:
        wanted = takewhile(lambda field: field.parameter not in keywords, fields[len(given) :])
        defaults = [None if f.default is ABSENT else constant(t, f.default) for f in wanted]
        taken, rest = binding.fill_from(t, rest, defaults)
        t.stop_if(t.op("gt", rest.parts[1], 0), "TypeError")
        given = [*given, *taken]
    try:
        return build_record(t, cls, _signature(cls).bind(*given, **keywords).arguments)
    except TypeError as error:
        raise RefusalError(f"this call of {cls.__name__} is wrong: {error}") from None


_signature = functools.lru_cache(maxsize=256)(signature_of)


def build_record(t: Context, cls: Any, given: Mapping[str, Value]) -> Value:
    """Do as the class's generated `__init__` does, given its arguments by name."""
    fields, items = fields_of(cls) or (), []
    if hasattr(cls, "__attrs_pre_init__"):
        raise RefusalError(f"{cls.__name__} has __attrs_pre_init__, which does not compile")
    for field in fields:
        if field.parameter in given:
            item = given[field.parameter]
        elif field.factory:
            item = t.call(t.known(field.factory))
        else:
            item = constant(t, field.default, written=True)
        items.append(t.call(t.known(field.converter), item) if field.converter else item)
    record = tuple_of(cls, items)
    for field, item in zip(fields, items, strict=True):
        if field.validator:
            described = getattr(cls.__attrs_attrs__, field.name)
            t.call(t.known(field.validator), record, t.known(described), item)
    after = "__attrs_post_init__" if hasattr(cls, "__attrs_attrs__") else "__post_init__"
    if not issubclass(cls, tuple) and after in cls.__init__.__code__.co_names:
        t.call(attribute(t, record, after))
    return record
