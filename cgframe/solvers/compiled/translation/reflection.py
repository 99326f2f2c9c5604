"""A Python function's syntax tree, and the objects that its names refer to."""

import ast
import builtins
import dis
import linecache
import os
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any

from cgframe.errors import UnsupportedGameError
from cgframe.game.faults import nested_code, quote_line

Place = tuple[str, int]


def refusal(reason: str, place: Place) -> UnsupportedGameError:
    return UnsupportedGameError(f"the rules do not compile: {reason}\n  at {quote_line(*place)}")


def definition(function: FunctionType) -> ast.FunctionDef:
    code = function.__code__
    place = code.co_filename, code.co_firstlineno
    linecache.checkcache(code.co_filename)
    text = "".join(linecache.getlines(code.co_filename, function.__globals__))
    if code.co_name == "<lambda>":
        raise refusal("a lambda can only be a sort key; define the function with def", place)
    if not text:
        raise refusal(f"the source of {function.__qualname__} is not in a file", place)
    node, fresh = _definitions(text).get((code.co_name, code.co_firstlineno), (None, None))
    if not node or not fresh or (os.path.isfile(place[0]) and _meaning(fresh) != _meaning(code)):
        raise refusal(
            f"the source of {function.__qualname__} has changed since it was loaded", place
        )
    return node


def look_up(function: FunctionType, name: str) -> Any:
    """What a name that is not a local variable means in a function, or else a `KeyError`."""
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
    if name in cells:
        return cells[name].cell_contents
    return function.__globals__[name] if name in function.__globals__ else vars(builtins)[name]


def names_in(node: ast.AST, use: type[ast.expr_context] = ast.Load) -> list[str]:
    return [n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, use)]


@lru_cache(maxsize=32)
def _definitions(text: str) -> dict[tuple[str, int], tuple[ast.FunctionDef, CodeType | None]]:
    try:
        tree = ast.parse(text)
        module = compile(tree, "", "exec", dont_inherit=True)
    except (SyntaxError, ValueError):
        return {}
    codes = {(code.co_name, code.co_firstlineno): code for code in nested_code(module)}
    nodes = {
        (node.name, min([node.lineno, *(mark.lineno for mark in node.decorator_list)])): node
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef)
    }
    return {key: (node, codes.get(key)) for key, node in nodes.items()}


def _meaning(code: CodeType) -> list[tuple[int, Any]]:
    return [
        (step.opcode, None if isinstance(step.argval, CodeType) else step.argval)
        for part in nested_code(code)
        for step in dis.get_instructions(part)
    ]


def local_names(node: ast.AST) -> set[str]:
    """The variables that a function assigns, without those of its comprehensions."""
    if isinstance(node, ast.Name):
        return {node.id} if isinstance(node.ctx, ast.Store) else set()
    if isinstance(node, ast.comprehension):
        return set()
    return set().union(*map(local_names, ast.iter_child_nodes(node)))
