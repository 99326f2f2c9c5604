"""Run a Python function's body: in place, or as a function of its own where it is recursive."""

from collections.abc import Hashable, Mapping
from contextlib import suppress
from typing import NamedTuple

from cgframe.compiler.front import generators, variables
from cgframe.compiler.front.context import (
    NOTHING,
    REFUSED,
    Context,
    RefusalError,
    Routine,
    Scope,
    Value,
)
from cgframe.compiler.front.registry import CHANGES, has_trait, is_trusted
from cgframe.compiler.front.values import coerce, dispatch_all, gather
from cgframe.compiler.ir import joins, types, workspace
from cgframe.compiler.ir.blocks import Exit, Function, Op, Temp
from cgframe.compiler.ir.builder import UnreachableError
from cgframe.compiler.ir.types import WORD, Box, Known, Type, widths
from cgframe.compiler.order.trace import CHANGE, MAKE, UNKNOWN_EFFECT, Effect

_MOST_NESTING = 120  # of calls, each translated within the last
_BOTTOMLESS = (
    "a value here can nest to any depth, as a tree does; use a flat tuple, such as one of parents"
)

Arguments = Mapping[str, Value]


class _Instance(NamedTuple):
    function: Function
    parameters: dict[str, Type]
    result: list[Type]  # empty while it is being translated
    outer_reads: list[tuple[Scope, str]]
    effects: list[Effect]


def invoke(t: Context, routine: Routine, arguments: Arguments) -> Value:
    if t.depth > _MOST_NESTING:
        raise RefusalError(_BOTTOMLESS)
    outer, function = routine.outer, routine.function
    if outer and outer.owner is not t.function and not outer.owner.is_entry:
        raise RefusalError(
            "a nested function of a recursive one cannot be called from another level of the "
            "recursion; define it outside, and pass what it needs"
        )
    if t.function in t.reads_ahead and _may_see_changes(t, routine, arguments):
        raise RefusalError(
            f"a recursive generator cannot call {routine.definition.name}, which may use values "
            "that change; return a list instead of yielding"
        )
    if is_trusted(function):
        if any(value.type is types.UNKNOWN for value in arguments.values()):
            return REFUSED
        if outer is None and has_trait(function, "by_cases"):
            return dispatch_all(
                t,
                list(arguments.values()),
                lambda *given: _run_trusted(t, routine, dict(zip(arguments, given, strict=True))),
            )
        return _run_trusted(t, routine, arguments)
    fixed = [v.type if _is_fixed(v.type) else None for v in arguments.values()]
    call = (routine.definition, function, outer and outer.site, *fixed)
    if t.facts.is_recursive(routine.definition):
        return _recurse(t, routine, arguments, call)
    if call in t.running:
        t.facts.recursive.add(routine.definition)
        raise UnreachableError
    return _run_here(t, routine, arguments, call)


def _may_see_changes(t: Context, routine: Routine, arguments: Arguments) -> bool:
    """In a way that reading the variables here would not show."""
    is_outside = routine.outer is not None and routine.outer.owner is not t.function
    if is_outside and any(types.is_mutable(v.type) for v in (routine.defaults or {}).values()):
        return True
    has_closure = routine.outer or any(types.is_fleeting(v.type) for v in arguments.values())
    is_apart = not routine.definition.is_generator and t.facts.is_recursive(routine.definition)
    return bool(has_closure) and is_apart


def _is_fixed(kind: Type) -> bool:
    return isinstance(kind, Known) or types.is_fleeting(kind)


def _run_trusted(t: Context, routine: Routine, arguments: Arguments) -> Value:
    kinds = {name: value.type for name, value in arguments.items()}
    change, first = CHANGES.get(routine.function), next(iter(kinds.values()), None)
    if change and isinstance(first, Box):
        with t.trace.as_one(change, first.cell):
            return _run_here(t, routine, arguments)
    if routine.outer is None and has_trait(routine.function, "indivisible"):
        with t.uncaught(Exception):
            return _run_here(t, routine, arguments)
    is_shared = routine.outer is None and has_trait(routine.function, "shared") and not t.handlers
    if not is_shared or any(map(types.is_fleeting, kinds.values())):
        return _run_here(t, routine, arguments)
    key = (routine.function, *kinds.values())
    if key not in t.instances:
        _write_instance(t, routine, kinds, key, is_recursive=False)
    instance = t.instances[key]
    if not instance.result:
        raise RefusalError(_BOTTOMLESS)
    t.trace.effects += instance.effects
    return _call_instance(t, instance, arguments, instance.result[0])


def _run_here(t: Context, routine: Routine, arguments: Arguments, call: Hashable = None) -> Value:
    scope = Scope(routine, t.site(routine.definition), t.function, t.place)
    if not scope.is_trusted or routine.definition.shared:
        t.trace.note(MAKE, scope)

    def translate() -> Value:
        t.running.append(call)
        try:
            with t.inside(scope):
                for name, value in arguments.items():
                    variables.bind_parameter(t, name, value)
                with suppress(UnreachableError):
                    t.run(routine.definition.body)
                    result = variables.result_of(t, NOTHING)
                    scope.returns.append((t.here(), result))
                return gather(t, scope.returns)
        finally:
            t.running.pop()

    is_lazy = routine.definition.is_generator
    return generators.create(t, scope, translate) if is_lazy else translate()


def _recurse(t: Context, routine: Routine, arguments: Arguments, key: Hashable) -> Value:
    if t.handlers:
        raise RefusalError("a recursive function cannot be called inside `try`; call it before")
    for name, value in arguments.items():
        t.facts.widen((key, name), value.type)
    if key in t.instances:
        variables.reread(t, t.instances[key].outer_reads)
    else:
        kinds = {name: t.facts.type_at((key, name)) for name in arguments}
        _write_instance(t, routine, kinds, key, is_recursive=True)
    instance = t.instances[key]
    if not all(joins.fits(arguments[n].type, kind) for n, kind in instance.parameters.items()):
        if any(value.type is types.UNKNOWN for value in arguments.values()):
            return REFUSED
        raise UnreachableError  # the next pass allows for it
    kinds = {**instance.parameters, "return": t.facts.type_at((key, None))}
    if any(types.is_mutable(kind) or types.is_fleeting(kind) for kind in kinds.values()):
        t.trace.effects.append(UNKNOWN_EFFECT)
    elif routine.outer:
        t.trace.note(CHANGE, routine.outer)
    result = _call_instance(t, instance, arguments, kinds["return"])
    return t.use(iter, result) if routine.definition.is_generator else result


def _write_instance(
    t: Context, routine: Routine, kinds: dict[str, Type], key: Hashable, *, is_recursive: bool
) -> None:
    parameter_bits = tuple(bits for kind in kinds.values() for bits in widths(kind))
    function = Function(routine.definition.name, parameter_bits)
    function.is_recursive = is_recursive
    instance = t.instances[key] = _Instance(function, kinds, [], [], [])
    parts = iter(function.parameters)
    arguments = {n: Value(k, tuple(next(parts) for _ in widths(k))) for n, k in kinds.items()}
    before, reads = (t.block, t.running, t.nest), len(t.outer_reads)
    t.block, t.running, t.nest = function.start, [], function
    result, start = types.UNKNOWN, len(t.trace.effects)
    try:
        with t.inside(Scope(routine, t.facts.number(key), function, t.place)):
            result = _write_body(t, routine, arguments, key if is_recursive else None)
    except UnreachableError:
        result = types.NEVER
    finally:
        t.block, t.running, t.nest = before
        instance.result.append(result)
        instance.outer_reads.extend(t.outer_reads[reads:])
        instance.effects.extend(t.trace.effects[start:])
    function.result_bits = widths(t.facts.type_at((key, None)) if is_recursive else result)


def _write_body(t: Context, routine: Routine, arguments: Arguments, key: Hashable) -> Type:
    if key:
        t.stop_if(t.op("gt", t.emit("depth", WORD), workspace.MOST_DEPTH), "RecursionError")
    value = _run_here(t, routine, arguments)
    if routine.definition.is_generator:
        value = _run_ahead(t, value, arguments)
    if types.is_fleeting(value.type):
        raise RefusalError("a recursive function cannot return an iterator; return a list")
    if key:
        t.facts.widen((key, None), value.type)
        if (kind := t.facts.type_at((key, None))) is not types.UNKNOWN:
            value = coerce(t, value, kind)
    t.block.exit = Exit("return", value.parts)
    return value.type


def _run_ahead(t: Context, generator: Value, arguments: Arguments) -> Value:
    """All of a recursive generator's items at once. If nothing can change, no one can tell."""
    t.reads_ahead.add(t.function)
    items = t.use(tuple, generator)
    if items.type is not types.UNKNOWN and any(
        types.is_mutable(value.type) for value in (items, *arguments.values())
    ):
        raise RefusalError(
            "a recursive generator cannot take or yield lists, sets or dicts; "
            "use tuples and frozensets, or return a list instead of yielding"
        )
    return items


def _call_instance(t: Context, instance: _Instance, arguments: Arguments, result: Type) -> Value:
    if result is types.UNKNOWN or types.UNKNOWN in instance.parameters.values():
        return REFUSED
    given = [p for n, k in instance.parameters.items() for p in coerce(t, arguments[n], k).parts]
    results = tuple(Temp(bits, t.block) for bits in widths(result))
    t.block.ops.append(Op("call", WORD, tuple(given), results, instance.function))
    if result is types.NEVER:
        raise UnreachableError
    return Value(result, results)
