"""Translate the calls that would write text: `print`, and those of a logger.

Compiled code writes nothing. A message below its logger's level is skipped, as in Python. Any other
stops the code when it is reached, so that Python takes over and writes it.
"""

import ast
import logging
from types import MethodType
from typing import Any

from cgframe.compiler.front.constants import object_in
from cgframe.compiler.front.context import NONE_VALUE, Context, RefusalError, Value
from cgframe.compiler.front.values import items_of
from cgframe.compiler.objects.records import ABSENT

_LEVELS: dict[str, int | None] = {
    **{name: getattr(logging, name.upper()) for name in ("debug", "info", "warning", "error")},
    "critical": logging.CRITICAL,
    "exception": logging.ERROR,
    "log": None,  # it is the first argument
}


def written(t: Context, callee: Value, node: ast.Call) -> Value | None:
    """Translate the call if it is one of these, and otherwise return `None`."""
    function, logger = object_in(callee), logging.root
    if callee.type.cls is MethodType and callee.items:
        function, logger = map(object_in, items_of(callee))
    if function is print:
        t.stop(f"the rules print {t.place}; remove that, or write it with logging.debug")
    name = getattr(function, "__name__", None)
    if name not in _LEVELS or function not in (vars(logging)[name], vars(logging.Logger)[name]):
        return None
    arguments = [*node.args, *(keyword.value for keyword in node.keywords)]
    level = _LEVELS[name] or (object_in(t.evaluate(arguments.pop(0))) if node.args else ABSENT)
    if is_enabled(t, logger, level):
        t.stop(f"the rules write to a log that is switched on {t.place}; raise the logger's level")
    for argument in arguments:
        evaluate_unread(t, argument)
    return NONE_VALUE


def may_write(node: ast.AST) -> bool:
    """Return whether a node looks like a call of `print`, or of a logger."""
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(_, name)):
            return name == "print" or name in _LEVELS
    return False


def is_enabled(t: Context, logger: Any, level: Any) -> bool:
    """Return whether a logger takes a level. The translation is out of date once that changes."""
    if not isinstance(level, int):
        raise RefusalError("a log level must be written out here, such as logging.DEBUG")
    answer = bool(logger.isEnabledFor(level))
    t.inference.assumptions.append(lambda: logger.isEnabledFor(level) == answer)
    return answer


def evaluate_unread(t: Context, node: ast.expr) -> None:
    """Evaluate the values in a message that nobody will read, since they may have effects."""
    match node:
        case ast.JoinedStr(parts):
            pass
        case ast.FormattedValue(value, _, spec):
            parts = [value, spec] if spec else [value]
        case ast.BinOp(ast.Constant(str()), ast.Mod(), value):
            parts = [value]
        case ast.BinOp(left, ast.Add(), right) if _is_text(t, node):
            parts = [left, right]
        case ast.Call(_, given, named) if _is_text(t, node):
            parts = [*given, *(keyword.value for keyword in named)]
        case ast.Name(name) if name in t.scope.definition.exceptions:
            return
        case ast.Starred(value):
            t.use(tuple, t.evaluate(value))
            return
        case _:
            t.evaluate(node)
            return
    for part in parts:
        evaluate_unread(t, part)


def _is_text(t: Context, node: ast.expr) -> bool:
    match node:
        case ast.BinOp(left, ast.Add(), right):
            return _is_text(t, left) and _is_text(t, right)
        case ast.Call(ast.Name("str" | "repr" as name)):
            return t.scope.is_builtin(name)
        case ast.Constant(str()) | ast.Call(ast.Attribute(ast.Constant(str()), "format")):
            return True
    return isinstance(node, ast.JoinedStr)
