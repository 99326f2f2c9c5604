"""Translate a call of a Python function: inline, or as a function of its own if recursive."""

from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from typing import NamedTuple

from cgframe.compiler.front import context, generators, variables
from cgframe.compiler.front.context import Context, Handler, RefusalError, Routine, Scope, Value
from cgframe.compiler.front.registry import CHANGES, has_trait, is_trusted
from cgframe.compiler.front.values import coerce, dispatch_all, merge_arms
from cgframe.compiler.ir import joins, types, workspace
from cgframe.compiler.ir.blocks import Function, Op, Temp, Terminator
from cgframe.compiler.ir.builder import UnreachableError
from cgframe.compiler.ir.types import WORD, Container, Known, Type, widths
from cgframe.compiler.order.trace import CHANGE, MAKE, UNKNOWN_EFFECT, Effect

_MAX_NESTING = 120  # of calls, each translated within the last
_TOO_DEEP = (
    "a value here can nest to any depth, as a tree does; use a flat tuple, such as one of parents"
)

Arguments = Mapping[str, Value]


class _Instance(NamedTuple):
    """An instance is a function that is translated out of line, for one set of types."""

    function: Function
    parameters: dict[str, Type]
    result: list[Type]  # empty while it is being translated
    outer_reads: list[tuple[Scope, str]]
    effects: list[Effect]


def invoke(t: Context, routine: Routine, arguments: Arguments) -> Value:
    if t.depth > _MAX_NESTING:
        raise RefusalError(_TOO_DEEP)
    outer, function = routine.outer, routine.function
    if outer and outer.owner is not t.function and not outer.owner.is_entry:
        raise RefusalError(
            "a nested function of a recursive one cannot be called from another level of the "
            "recursion; define it outside, and pass what it needs"
        )
    if t.function in t.eager_generators and _may_see_changes(t, routine, arguments):
        raise RefusalError(
            f"a recursive generator cannot call {routine.definition.name}, which may use values "
            "that change; return a list instead of yielding"
        )
    if is_trusted(function):
        if any(value.type is types.UNKNOWN for value in arguments.values()):
            return context.REFUSED
        if outer is None and has_trait(function, "recursive"):
            call: Hashable = function, *(value.type for value in arguments.values())
            return _inline_or_recurse(t, routine, arguments, call, call)
        if outer is None and has_trait(function, "by_cases"):
            return dispatch_all(
                t,
                list(arguments.values()),
                lambda *given: _run_trusted(t, routine, dict(zip(arguments, given, strict=True))),
            )
        return _run_trusted(t, routine, arguments)
    fixed = [v.type if _is_fixed(v.type) else None for v in arguments.values()]
    call = (routine.definition, function, outer and outer.site, *fixed)
    return _inline_or_recurse(t, routine, arguments, call, routine.definition)


def _inline_or_recurse(
    t: Context, routine: Routine, arguments: Arguments, call: Hashable, callee: Hashable
) -> Value:
    if t.inference.is_recursive(callee):
        return _recurse(t, routine, arguments, (call, bool(t.handlers)))
    if call in t.running:
        t.inference.recursive.add(callee)
        raise UnreachableError
    return _inline(t, routine, arguments, call)


def run_around(
    t: Context, routine: Routine, arguments: Arguments, at_yield: Callable[[Value], None]
) -> None:
    """Translate a generator as a plain function, with other code in the place of its `yield`."""
    if t.depth > _MAX_NESTING:
        raise RefusalError(_TOO_DEEP)
    with t.uncaught(StopIteration):
        _inline(t, routine, arguments, at_yield=at_yield)


def _may_see_changes(t: Context, routine: Routine, arguments: Arguments) -> bool:
    """Return whether a call may read changing values that the variables here would not show."""
    is_outside = routine.outer is not None and routine.outer.owner is not t.function
    if is_outside and any(types.is_mutable(v.type) for v in (routine.defaults or {}).values()):
        return True
    has_closure = routine.outer or any(types.is_second_class(v.type) for v in arguments.values())
    is_apart = not routine.definition.is_generator and t.inference.is_recursive(routine.definition)
    return bool(has_closure) and is_apart


def _is_fixed(typ: Type) -> bool:
    return isinstance(typ, Known) or types.is_second_class(typ)


def _run_trusted(t: Context, routine: Routine, arguments: Arguments) -> Value:
    typs = {name: value.type for name, value in arguments.items()}
    change, first = CHANGES.get(routine.function), next(iter(typs.values()), None)
    if change and isinstance(first, Container):
        with t.trace.as_one(change, first.item_var):
            return _inline(t, routine, arguments)
    if routine.outer is None and has_trait(routine.function, "indivisible"):
        with t.uncaught(Exception):
            return _inline(t, routine, arguments)
    is_shared = routine.outer is None and has_trait(routine.function, "shared") and not t.handlers
    if not is_shared or any(map(types.is_second_class, typs.values())):
        return _inline(t, routine, arguments)
    key = (routine.function, *typs.values())
    if key not in t.instances:
        _write_instance(t, routine, typs, key, is_recursive=False)
    instance = t.instances[key]
    if not instance.result:
        raise RefusalError(_TOO_DEEP)
    t.trace.effects += instance.effects
    return _call_instance(t, instance, arguments, instance.result[0])


def _inline(
    t: Context,
    routine: Routine,
    arguments: Arguments,
    call: Hashable = None,
    at_yield: Callable[[Value], None] | None = None,
) -> Value:
    scope = Scope(routine, t.site(routine.definition), t.function, t.location)
    scope.at_yield = at_yield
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
                    result = variables.result_of(t, context.NONE_VALUE)
                    scope.returns.append((t.here(), result))
                return merge_arms(t, scope.returns)
        finally:
            t.running.pop()

    is_lazy = routine.definition.is_generator and not at_yield
    return generators.create(t, scope, translate) if is_lazy else translate()


def _recurse(t: Context, routine: Routine, arguments: Arguments, key: Hashable) -> Value:
    for name, value in arguments.items():
        t.inference.widen((key, name), value.type)
    if key in t.instances:
        variables.reread(t, t.instances[key].outer_reads)
    else:
        typs = {name: t.inference.type_at((key, name)) for name in arguments}
        _write_instance(t, routine, typs, key, is_recursive=True)
    instance = t.instances[key]
    if not all(joins.fits(arguments[n].type, typ) for n, typ in instance.parameters.items()):
        if any(value.type is types.UNKNOWN for value in arguments.values()):
            return context.REFUSED
        raise UnreachableError  # the next pass allows for it
    typs = {**instance.parameters, "return": t.inference.type_at((key, None))}
    if any(types.is_mutable(typ) or types.is_second_class(typ) for typ in typs.values()):
        t.trace.effects.append(UNKNOWN_EFFECT)
    elif routine.outer:
        t.trace.note(CHANGE, routine.outer)
    result = _call_instance(t, instance, arguments, typs["return"])
    return t.use(iter, result) if routine.definition.is_generator else result


def _write_instance(
    t: Context, routine: Routine, typs: dict[str, Type], key: Hashable, *, is_recursive: bool
) -> None:
    parameter_bits = tuple(bits for typ in typs.values() for bits in widths(typ))
    function = Function(routine.definition.name, parameter_bits)
    function.is_recursive = is_recursive
    instance = t.instances[key] = _Instance(function, typs, [], [], [])
    parts = iter(function.parameters)
    arguments = {n: Value(k, tuple(next(parts) for _ in widths(k))) for n, k in typs.items()}
    before, reads = (t.block, t.running, t.loop_head, t.handlers), len(t.outer_reads)
    t.handlers = (Handler((BaseException,), None),) if t.handlers else ()  # out of a jump's reach
    t.block, t.running, t.loop_head = function.start, [], function
    result, start = types.UNKNOWN, len(t.trace.effects)
    try:
        with t.inside(Scope(routine, t.inference.number(key), function, t.location)):
            result = _write_body(t, routine, arguments, key if is_recursive else None)
    except UnreachableError:
        result = types.NEVER
    finally:
        t.block, t.running, t.loop_head, t.handlers = before
        instance.result.append(result)
        instance.outer_reads.extend(t.outer_reads[reads:])
        instance.effects.extend(t.trace.effects[start:])
    function.result_bits = widths(t.inference.type_at((key, None)) if is_recursive else result)


def _write_body(t: Context, routine: Routine, arguments: Arguments, key: Hashable) -> Type:
    if key:
        t.stop_if(t.op("gt", t.emit("depth", WORD), workspace.MAX_DEPTH), "RecursionError")
    value = _inline(t, routine, arguments)
    if routine.definition.is_generator:
        value = _run_eagerly(t, value, arguments)
    if types.is_second_class(value.type):
        raise RefusalError("a recursive function cannot return an iterator; return a list")
    if key:
        t.inference.widen((key, None), value.type)
        if (typ := t.inference.type_at((key, None))) is not types.UNKNOWN:
            value = coerce(t, value, typ)
    t.block.terminator = Terminator("return", value.parts)
    return value.type


def _run_eagerly(t: Context, generator: Value, arguments: Arguments) -> Value:
    """Collect a recursive generator's items at once. If nothing can change, no one can tell."""
    t.eager_generators.add(t.function)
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
        return context.REFUSED
    given = [p for n, k in instance.parameters.items() for p in coerce(t, arguments[n], k).parts]
    results = tuple(Temp(bits, t.block) for bits in widths(result))
    t.block.ops.append(Op("call", WORD, tuple(given), results, instance.function))
    if result is types.NEVER:
        raise UnreachableError
    return Value(result, results)
