"""Bind a call's arguments to parameters. `**` compiles where the names are known."""

import ast
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import takewhile

from cgframe.compiler.front import containers
from cgframe.compiler.front.context import Context, RefusalError, Routine, Value
from cgframe.compiler.front.values import items_of, map_arms, merge_arms, tuple_of
from cgframe.compiler.ir import types


class _Keywords:
    """A subclass of this is the class of one `**` parameter, with the names that it holds."""

    names: tuple[str, ...]


@cache
def _class_for(names: tuple[str, ...]) -> type:
    return type("dict of keywords", (_Keywords,), {"names": names})


def unpack_keywords(t: Context, node: ast.expr) -> dict[str, Value]:
    match node:
        case ast.Dict(keys, values):
            found: dict[str, Value] = {}
            for key, value in zip(keys, values, strict=True):
                match key:
                    case None:
                        found |= unpack_keywords(t, value)
                    case ast.Constant(str() as name):
                        found[name] = t.evaluate(value)
                    case _:
                        raise RefusalError("** compiles only with keys that are written out")
            return found
    held = t.evaluate(node)
    if held.type is types.UNKNOWN:
        raise RefusalError
    if not issubclass(held.type.cls, _Keywords):
        raise RefusalError("** compiles only on {...} and on **kwargs; name the arguments")
    return dict(zip(held.type.cls.names, items_of(held), strict=True))


def bind(
    t: Context,
    routine: Routine,
    positional: Sequence[Value],
    keywords: Mapping[str, Value],
    rest: Value | None,
) -> dict[str, Value]:
    """Return each parameter's value. `rest` is a tuple of further arguments, of unknown length."""
    definition, signature = routine.definition, routine.definition.signature
    named = [arg.arg for arg in signature.args + signature.kwonlyargs]
    others = {name: value for name, value in keywords.items() if name not in named}
    if signature.kwarg and not definition.only_passes_on(signature.kwarg.arg):
        raise RefusalError(f"{definition.name} may only pass **{signature.kwarg.arg} on to a call")
    names = [arg.arg for arg in (*signature.posonlyargs, *signature.args)]
    defaults = routine.defaults or {}
    if rest and (len(positional) < len(names) or not signature.vararg):
        wanted = [*takewhile(lambda name: name not in keywords, names[len(positional) :])]
        taken, rest = fill_from(t, rest, [defaults.get(name) for name in wanted])
        positional = [*positional, *taken]
        if not signature.vararg or len(positional) < len(names):
            t.stop_if(t.op("gt", rest.parts[1], 0), "TypeError")
            rest = None
    bound = dict(zip(names, positional, strict=False))
    extra = tuple_of(tuple, positional[len(names) :])
    if signature.vararg:
        bound[signature.vararg.arg] = containers.concat(t, tuple, [extra, rest]) if rest else extra
    elif len(positional) > len(names):
        raise RefusalError(f"{definition.name} does not compile with {len(positional)} arguments")
    if signature.kwarg:
        bound[signature.kwarg.arg] = tuple_of(_class_for(tuple(others)), list(others.values()))
        keywords = {name: value for name, value in keywords.items() if name in named}
    for name, value in keywords.items():
        if name in bound or name not in named:
            raise RefusalError(f"{definition.name} does not compile with the argument `{name}`")
        bound[name] = value
    for name in definition.parameters:
        if name not in bound and name not in defaults:
            raise RefusalError(f"{definition.name} needs the argument `{name}`")
    return {name: bound.get(name) or defaults[name] for name in definition.parameters}


def fill_from(t: Context, source: Value, defaults: list[Value | None]) -> tuple[list[Value], Value]:
    """Return a sequence's first items, or the defaults where it runs out, and the rest of it."""

    def take(at: int) -> Value:
        has_it, lacks_it = ([(p, source) for p in side] for side in t.fork(t.op("gt", count, at)))
        arms = map_arms(t, has_it, lambda _: containers.get_at(t, source, at))
        arms += map_arms(t, lacks_it, lambda _: defaults[at] or t.stop("TypeError"))
        return merge_arms(t, arms)

    count = containers.length(t, source)
    taken = [*map(take, range(len(defaults)))]
    used = t.op("select", t.op("lt", count, len(defaults)), count, len(defaults))
    return taken, containers.subview(t, source, used, t.op("sub", count, used), tuple)
