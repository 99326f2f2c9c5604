"""Calls: to built-in functions, to methods of values, and to the rules' own functions."""

from __future__ import annotations

import ast
import functools
import inspect
import operator
from types import FunctionType, MethodType
from typing import Any

from cgframe.game.model import Step
from cgframe.solvers.compiled.translation import expressions, loops
from cgframe.solvers.compiled.translation.constants import is_data
from cgframe.solvers.compiled.translation.scope import Known, Scope

_SIMPLE: dict[tuple[Any, int], str] = {
    (len, 1): "length({})",
    (abs, 1): "absolute(ctx, {})",
    (int, 1): "number({})",
    (operator.index, 1): "number({})",
    (int.bit_count, 1): "bit_count(ctx, {})",
    (bool, 1): "number(truth({}))",
    (divmod, 2): "divide(ctx, {}, {})",
    (pow, 2): "power(ctx, {}, {})",
    (tuple, 0): "empty('t')",
    (list, 0): "empty('l')",
}
_METHODS = {
    ("bit_count", 0): "bit_count(ctx, {})",
    ("bit_length", 0): "bit_length(ctx, {})",
    ("count", 1): "occurrences(ctx, {}, {})",
    ("index", 1): "index_of(ctx, {}, {})",
    ("copy", 0): "section(ctx, {}, 0, 1 << 62)",
    ("pop", 0): "pop(ctx, {}, -1)",
    ("pop", 1): "pop(ctx, {}, {})",
}
_CACHED = type(functools.cache(int))


def builtin(scope: Scope, node: ast.Call) -> Any:
    """The function that is called, if it is known while translating and can be a key."""
    known = scope.resolve(node.func)
    function = known and known.value
    return function if inspect.isroutine(function) or isinstance(function, type) else None


def python_function(callee: Any) -> tuple[FunctionType, list[Known]] | None:
    """A function written in Python, with the `self` that is bound to it."""
    bound = [Known(callee.__self__)] if isinstance(callee, MethodType) else []
    function = callee.__func__ if bound else callee
    function = function.__wrapped__ if isinstance(function, _CACHED) else function
    return (function, bound) if isinstance(function, FunctionType) else None


def is_lazy(scope: Scope, node: ast.Call) -> bool:
    known = scope.resolve(node.func)
    return bool(known and python_function(known.value)) and _own_call(scope, node, peek=True)[1]


def call(scope: Scope, node: ast.Call, *, consumed: bool = False) -> str:
    named = {keyword.arg: keyword.value for keyword in node.keywords}
    if None in named or any(isinstance(argument, ast.Starred) for argument in node.args):
        raise scope.refuse("a call cannot unpack its arguments with * or **", node)
    if not consumed and loops.is_iterator(scope, node):
        raise scope.refuse(f"`{ast.unparse(node)}` must be used at once; make it a list", node)
    if isinstance(method := node.func, ast.Attribute) and not scope.object_at(method.value):
        if (template := _METHODS.get((method.attr, len(node.args)))) and not named:
            return template.format(*_values(scope, [method.value, *node.args]))
    elif (known := scope.resolve(node.func)) and python_function(known.value):
        return _own_call(scope, node)[0]
    elif text := _built_in(scope, builtin(scope, node), node):
        return text
    raise scope.refuse(f"`{ast.unparse(node.func)}` cannot be called so in compiled rules", node)


def _values(scope: Scope, nodes: list[ast.expr]) -> list[str]:
    return [expressions.value(scope, node) for node in nodes]


def _built_in(scope: Scope, function: Any, node: ast.Call) -> str | None:
    named = {keyword.arg: keyword.value for keyword in node.keywords}
    if (getattr(function, "__origin__", function)) is Step:
        fields = dict(zip(Step._fields, node.args, strict=False)) | named
        if "state" not in fields or len(fields) != len(node.args) + len(named):
            return None
        state, gain, extra_turn = (fields.pop(name, ast.Constant(0)) for name in Step._fields)
        parts = *_values(scope, [state, gain]), expressions.condition(scope, extra_turn)
        return None if fields else "make_step({}, {}, {})".format(*parts)
    if function in (min, max, sorted) and node.args:
        return ordering(scope, function, node)
    if named:
        return None
    if template := _SIMPLE.get((function, len(node.args))):
        return template.format(*_values(scope, node.args))
    match node.args:
        case [iterable] if function in (sum, any, all):
            return loops.reduction(scope, function.__name__, iterable)
        case [iterable, start] if function is sum:
            total = loops.reduction(scope, "sum", iterable)
            return f"add(ctx, {total}, {expressions.value(scope, start)})"
        case [iterable] if function in (tuple, list):
            copy = f"chain(ctx, ({loops.sequence(scope, iterable)},))"
            return copy if function is tuple else f"as_list(ctx, {copy})"
    return f"read_only({loops.reduction(scope, 'list', node)})" if function is range else None


def ordering(scope: Scope, function: Any, node: ast.Call) -> str | None:
    named = {keyword.arg: keyword.value for keyword in node.keywords}
    if named.keys() - {"key", "reverse" if function is sorted else "default"}:
        return None
    if len(node.args) == 2 and not named and function is not sorted:
        return "{}(ctx, {}, {})".format(
            "lesser" if function is min else "greater", *_values(scope, node.args)
        )
    iterable = ast.Tuple(node.args, ast.Load()) if node.args[1:] else node.args[0]

    def arrange(inner: Scope, copy: ast.expr) -> str:
        items = keys = expressions.value(inner, copy)
        if key := named.get("key"):
            if isinstance(key, ast.Lambda) and len(key.args.args) == 1:
                each, result = key.args.args[0].arg, key.body
            else:
                each, result = "0", ast.Call(key, [ast.Name("0", ast.Load())], [])
            clause = ast.comprehension(ast.Name(each, ast.Store()), copy, [], 0)
            keys = loops.reduction(inner, "list", ast.ListComp(result, [clause]))
        if function is sorted:
            reverse = expressions.condition(inner, named.get("reverse", ast.Constant(0)))
            return f"sorted_by(ctx, {items}, {keys}, -1 if {reverse} else 1)"
        least = f"least_by(ctx, {items}, {keys}, {1 if function is min else -1})"
        if "default" not in named:
            return least
        return f"{least} if length({items}) else {expressions.value(inner, named['default'])}"

    copied = loops.sequence(scope, iterable, copied=True)
    return expressions.passed(scope, copied, [*named.values()], arrange)


def _own_call(scope: Scope, node: ast.Call, *, peek: bool = False) -> tuple[str, bool]:
    """A call to one of the rules' functions, and whether it gives an iterator."""
    known = scope.resolve(node.func)
    found = known and python_function(known.value)
    assert found
    function, bound = found
    named = {str(keyword.arg): keyword.value for keyword in node.keywords}
    try:
        given = inspect.signature(function, follow_wrapped=False).bind(*bound, *node.args, **named)
    except TypeError as error:
        raise scope.refuse(f"the call of {function.__name__} is wrong: {error}", node) from None
    given.apply_defaults()
    objects, arguments = {}, {}
    for name, argument in given.arguments.items():
        if isinstance(argument, ast.Constant):
            argument = Known(argument.value)
        elif isinstance(argument, ast.expr):
            argument = scope.object_at(argument) or argument
        elif not isinstance(argument, Known):
            argument = Known(argument)
        if isinstance(argument, Known) and (
            not is_data(argument.value) or any(argument is b for b in bound)
        ):
            objects[name] = argument
        else:
            arguments[name] = argument
    callee, lazy = scope.module.translated(function, objects, caller=scope.place)
    if peek:
        return "", lazy

    def source(name: str) -> str:
        argument = arguments[name]
        if isinstance(argument, Known):
            return f"v_{name}=plain({scope.read(argument, name, node)})"
        return f"v_{name}={expressions.value(scope, argument)}"

    written = [*(name for name in arguments if name not in named), *filter(arguments.get, named)]
    return f"{callee}({', '.join(['ctx', *map(source, written)])})", lazy
