"""Translate the patterns of `match`. Names are bound only once a whole pattern has matched."""

import ast
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial

from cgframe.compiler.front import displays, operators, variables
from cgframe.compiler.front.attributes import attribute, call_method, find
from cgframe.compiler.front.conditions import Branches, branch
from cgframe.compiler.front.constants import constant, object_in
from cgframe.compiler.front.context import REFUSED, Context, Point, RefusalError, Value
from cgframe.compiler.front.values import integer, split
from cgframe.compiler.ir import types
from cgframe.compiler.ir.builder import UnreachableError
from cgframe.compiler.objects.definitions import assigned_in
from cgframe.compiler.objects.records import hides_its_items

_MATCH_THEMSELVES = (bool, int, float, str, tuple, list, set, frozenset, dict)


def match(t: Context, pattern: ast.pattern, subject: Value) -> Branches:
    holds, fails = _match(t, pattern, subject)
    with suppress(UnreachableError):
        t.meet(holds)
        for name in assigned_in(pattern):
            variables.assign(t, name, variables.read(t, f"?{name}", t.scope, t.scope.bindings))
        return [t.here()], fails
    return [], fails


def _match(t: Context, pattern: ast.pattern, subject: Value) -> Branches:
    if subject.type is types.UNKNOWN:
        for name in assigned_in(pattern):
            variables.assign(t, f"?{name}", REFUSED)
        return branch(t, subject, pattern)
    if isinstance(pattern, ast.MatchAs) and pattern.pattern is None:
        _capture(t, pattern.name, subject)
        return [t.here()], []
    holds: list[Point] = []
    fails: list[Point] = []
    for point, member in split(t, subject):
        t.resume(point)
        with suppress(UnreachableError):
            branches = _match_one_type(t, pattern, member)
            holds, fails = holds + branches[0], fails + branches[1]
    return holds, fails


def _capture(t: Context, name: str | None, value: Value) -> Branches:
    if name:
        variables.assign(t, f"?{name}", value)
    return [t.here()], []


def _all(t: Context, steps: Iterable[Callable[[], Branches]]) -> Branches:
    holds = [t.here()]
    fails: list[Point] = []
    for step in steps:
        try:
            t.meet(holds)
            holds, failing = step()
        except UnreachableError:
            return [], fails
        fails += failing
    return holds, fails


def _match_one_type(t: Context, pattern: ast.pattern, subject: Value) -> Branches:
    match pattern:
        case ast.MatchValue(node):
            return branch(t, operators.compare(t, "eq", subject, t.evaluate(node)), pattern)
        case ast.MatchSingleton(obj):
            same = operators.identical(t, subject, constant(t, obj, written=True))
            return branch(t, same, pattern)
        case ast.MatchAs(ast.pattern() as inner, name):
            return _all(
                t, [partial(_match, t, inner, subject), partial(_capture, t, name, subject)]
            )
        case ast.MatchOr(alternatives):
            holds: list[Point] = []
            fails = [t.here()]
            for alternative in alternatives:
                if fails:
                    t.meet(fails)
                    holding, fails = _match(t, alternative, subject)
                    holds += holding
            return holds, fails
        case ast.MatchSequence(patterns):
            return _sequence(t, pattern, patterns, subject)
        case ast.MatchClass():
            return _instance(t, pattern, subject)
        case ast.MatchMapping(keys, patterns, None):
            return _mapping(t, keys, patterns, subject)
    raise RefusalError("** does not compile in a pattern; name the keys")


def _sequence(
    t: Context, node: ast.AST, patterns: Sequence[ast.pattern], subject: Value
) -> Branches:
    if not issubclass(subject.type.cls, tuple | list | range | deque):
        if issubclass(subject.type.cls, Sequence) and not issubclass(subject.type.cls, str):
            raise RefusalError(f"a {types.name_of(subject.type)} does not compile in this pattern")
        return [], [t.here()]
    if hides_its_items(subject.type.cls):
        raise RefusalError(f"match a {types.name_of(subject.type)} by its class and its fields")
    star = next((at for at, p in enumerate(patterns) if isinstance(p, ast.MatchStar)), None)
    wanted, items = integer(len(patterns) - (star is not None)), []

    def measure() -> Branches:
        comparison = "eq" if star is None else "ge"
        return branch(t, operators.compare(t, comparison, t.use(len, subject), wanted), node)

    def take() -> Branches:
        items.extend(displays.unpack(t, subject, len(patterns), star))
        return [t.here()], []

    def match_item(at: int) -> Branches:
        if isinstance(pattern := patterns[at], ast.MatchStar):
            return _capture(t, pattern.name, items[at])
        return _match(t, pattern, items[at])

    return _all(t, [measure, take, *(partial(match_item, at) for at in range(len(patterns)))])


def _instance(t: Context, pattern: ast.MatchClass, subject: Value) -> Branches:
    held = t.evaluate(pattern.cls)
    if not isinstance(cls := object_in(held), type):
        raise RefusalError("a pattern's class must be written by its name")
    names: list[str | None] = [*getattr(cls, "__match_args__", ())][: len(pattern.patterns)]
    if issubclass(cls, _MATCH_THEMSELVES) and not hasattr(cls, "__match_args__"):
        names = [None] if pattern.patterns else []
    if len(names) < len(pattern.patterns):
        raise RefusalError(f"this pattern has more parts than {cls.__name__} has fields")
    parts: list[Value] = []

    def take(name: str | None) -> Branches:
        if name is None or isinstance(find(subject.type.cls, name), property):
            parts.append(subject if name is None else attribute(t, subject, name))
            return [t.here()], []
        holds, fails = branch(t, t.use(hasattr, subject, constant(t, name, written=True)), pattern)
        with suppress(UnreachableError):
            t.meet(holds)
            parts.append(attribute(t, subject, name))
            return [t.here()], fails
        return [], fails

    def match_part(at: int, inner: ast.pattern) -> Branches:
        return _match(t, inner, parts[at])

    inners = enumerate(pattern.patterns + pattern.kwd_patterns)
    is_instance = partial(branch, t, t.use(isinstance, subject, held), pattern)
    takes = (partial(take, name) for name in (*names, *pattern.kwd_attrs))
    return _all(t, [is_instance, *takes, *(partial(match_part, *pair) for pair in inners)])


def _mapping(
    t: Context, keys: Sequence[ast.expr], patterns: Sequence[ast.pattern], subject: Value
) -> Branches:
    if not issubclass(subject.type.cls, Mapping):
        return [], [t.here()]

    def has_key(key: ast.expr) -> Branches:
        return branch(t, operators.contains(t, subject, t.evaluate(key)), key)

    def match_value(key: ast.expr, pattern: ast.pattern) -> Branches:
        return _match(t, pattern, call_method(t, subject, "__getitem__", t.evaluate(key)))

    steps = [partial(match_value, *pair) for pair in zip(keys, patterns, strict=True)]
    return _all(t, [*(partial(has_key, key) for key in keys), *steps])
