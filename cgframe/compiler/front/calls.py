"""What calling each kind of object means."""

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
from cgframe.compiler.front.constants import ask_python, constant, object_in
from cgframe.compiler.front.context import REFUSED, Context, RefusalError, Routine, Value
from cgframe.compiler.front.registry import Intrinsic, is_library_method, is_trusted
from cgframe.compiler.front.values import dispatch, items_of, row
from cgframe.compiler.ir import types
from cgframe.compiler.ir.types import Address, Closure, Known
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
    """`rest` is a tuple of further arguments, of unknown length."""

    def apply(each: Value) -> Value:
        kind = each.type
        if kind.cls is MethodType and not isinstance(kind, Known):
            function, receiver = items_of(each)
            return call(t, function, [receiver, *given], keywords, rest)
        if isinstance(kind, Closure):
            return _invoke(t, t.closures[kind.site], given, keywords, rest)
        if isinstance(kind, Known):
            return _call_object(t, kind.thing, given, keywords, rest)
        if find(kind.cls, "__call__") is ABSENT:
            t.stop("TypeError")
        return call(t, attribute(t, each, "__call__"), given, keywords, rest)

    return dispatch(t, callee, apply)


def routine_of(t: Context, function: FunctionType) -> Routine:
    known = _OUR_DEFINITIONS if is_trusted(function) else t.facts.answers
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
    held = {name: constant(t, thing, written=True) for name, thing in defaults.items()}
    return Routine(definition, function, held)


def _invoke(
    t: Context, routine: Routine, given: Sequence[Value], keywords: Keywords, rest: Value | None
) -> Value:
    return invocation.invoke(t, routine, binding.bind(t, routine, given, keywords, rest))


def _stand_in(thing: Any) -> Any:
    if isinstance(thing, type) or inspect.isroutine(thing):
        if thing in registry.FUNCTIONS:
            return registry.FUNCTIONS[thing]
        if records.is_generated(thing):
            return registry.METHODS.get((registry.GENERATED, thing.__name__), thing)
    return thing


def _call_object(
    t: Context, thing: Any, given: Sequence[Value], keywords: Keywords, rest: Value | None
) -> Value:
    thing = thing if type(thing) is Intrinsic else _stand_in(typing.get_origin(thing) or thing)
    if isinstance(thing, FunctionType) and not sources.is_standard(thing):
        if not records.is_generated(thing):
            return _invoke(t, routine_of(t, thing), given, keywords, rest)
    elif any(value.type is types.UNKNOWN for value in (*given, *keywords.values())):
        if isinstance(thing, Intrinsic | CACHED) or (isinstance(thing, type) and fields_of(thing)):
            return REFUSED
    elif isinstance(thing, Intrinsic) and not rest:
        if not thing.takes(len(given), keywords):
            raise RefusalError("this call does not compile with these arguments; check them")
        return typing.cast(Value, thing.write(t, *given, **keywords))
    elif isinstance(thing, type) and thing.__module__ != "builtins":
        return _construct(t, thing, given, keywords, rest)
    elif isinstance(thing, CACHED) and not rest:
        return _call_cached(t, thing, given, keywords)
    elif redirected := _redirected(t, thing, given):
        callee, before, named = redirected
        return call(t, callee, [*before, *given], {**named, **keywords}, rest)
    raise _not_in_the_library(thing)


def _not_in_the_library(thing: Any) -> RefusalError:
    name = getattr(thing, "__qualname__", type(thing).__name__)
    owner = getattr(thing, "__objclass__", None) or getattr(thing, "__self__", None)
    modules = (getattr(each, "__module__", None) for each in (thing, owner, type(thing)))
    package = str(next(filter(None, modules))).partition(".")[0].lstrip("_")
    advice = _ADVICE.get(name) or _ADVICE.get(package, _USUAL_ADVICE)
    shown = name if package == "builtins" or "." in name else f"{package}.{name}"
    return RefusalError(f"`{shown}` does not compile; {advice}")


def _redirected(
    t: Context, thing: Any, given: Sequence[Value]
) -> tuple[Value, list[Value], dict[str, Value]] | None:
    """What a call comes down to: another callee, and arguments to go before the given ones."""
    if type(thing) is functools.partial:
        named = {name: constant(t, value) for name, value in thing.keywords.items()}
        return constant(t, thing.func), [constant(t, each) for each in thing.args], named
    if type(thing) in (operator.itemgetter, operator.attrgetter):
        keys = [constant(t, key, written=True) for key in thing.__reduce__()[1]]
        return t.use(type(thing), *keys), [], {}
    if (owner := getattr(thing, "__objclass__", None)) and given:  # as in `str.upper`
        member = find(owner, thing.__name__)
        is_its_own = all(issubclass(k.cls, owner) for k in types.members_of(given[0].type))
        return (t.known(member), [], {}) if is_library_method(member) and is_its_own else None
    if (held := constant(t, thing)).type.cls is MethodType and held.items:
        return held, [], {}
    if isinstance(member := find(type(thing), "__call__"), FunctionType):
        return t.known(member), [t.known(thing)], {}
    return None


def _call_cached(t: Context, cached: Any, given: Sequence[Value], keywords: Keywords) -> Value:
    things = [object_in(value) for value in (*given, *keywords.values())]
    if all(thing is not ABSENT for thing in things):
        named = dict(zip(keywords, things[len(given) :], strict=True))
        key = cached, *keywords, _key_of(t, tuple(things))
        return constant(t, ask_python(t, key, lambda: cached(*things[: len(given)], **named)))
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
        result = t.use("kept_as_it_is", call(t, function, given, keywords))
        if t.facts.is_recursive(routine.definition):
            raise RefusalError("a cached recursive function takes plain parameters only, with no *")
        return result
    arguments = binding.bind(t, routine, given, keywords, None)
    return t.use("remembered", function, row(tuple, list(arguments.values())))


def _key_of(t: Context, thing: object) -> object:
    """Numbers and tuples are made afresh in each pass, so they cannot be told by their ids."""
    if type(thing) is tuple:
        return tuple(_key_of(t, item) for item in thing)
    return thing if type(thing) is int else t.catalogue.known(thing)


def _construct(
    t: Context, cls: Any, given: Sequence[Value], keywords: Keywords, rest: Value | None
) -> Value:
    if issubclass(cls, Struct):
        return Value(Address(cls), given[0].parts)
    if is_enum(cls) and len(given) == 1 and not (keywords or rest):
        return t.use("member_with_value", t.known(cls), *given)
    if (fields := fields_of(cls)) is None:
        if cls.__module__.partition(".")[0] in sys.stdlib_module_names:
            raise _not_in_the_library(cls)
        raise RefusalError(f"{cls.__name__} {records.objection_to(cls)}")
    if records.is_hand_made(cls):
        routine = dataclasses.replace(routine_of(t, cls.__init__), builds="self")
        definition = routine.definition
        if definition.parameters[:1] != ["self"] or not definition.only_uses_attributes_of("self"):
            raise RefusalError(f"{cls.__name__}.__init__ may only set and read self's attributes")
        blank = row(cls, [t.known(ABSENT)] * len(fields))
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
    record = row(cls, items)
    for field, item in zip(fields, items, strict=True):
        if field.validator:
            described = getattr(cls.__attrs_attrs__, field.name)
            t.call(t.known(field.validator), record, t.known(described), item)
    after = "__attrs_post_init__" if hasattr(cls, "__attrs_attrs__") else "__post_init__"
    if not issubclass(cls, tuple) and after in cls.__init__.__code__.co_names:
        t.call(attribute(t, record, after))
    return record
