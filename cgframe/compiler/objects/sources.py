"""Find the source of a function, and make sure that it is the code that Python runs."""

import ast
import dis
import linecache
import os
import re
import sys
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import takewhile
from types import CodeType, FunctionType

from cgframe.compiler.objects.definitions import FunctionNode

_STANDARD_LIBRARY = os.path.dirname(os.__file__) + os.sep
_PRIVATE_NAME = re.compile(r"\b__\w+\b(?<!__)")


class NoSourceError(Exception):
    """A function's source cannot be found or trusted. The message says why."""


def is_standard(function: FunctionType) -> bool:
    file = function.__code__.co_filename
    package = (function.__module__ or "").partition(".")[0]
    return package in sys.stdlib_module_names and file.startswith((_STANDARD_LIBRARY, "<frozen"))


def node_of(function: FunctionType, *, trusted: bool = False) -> FunctionNode:
    code, name = function.__code__, function.__qualname__
    if not trusted:
        linecache.checkcache(code.co_filename)
    lines = linecache.getlines(code.co_filename, function.__globals__)
    if trusted and lines and code.co_name != "<lambda>":
        return _parse_trusted(lines, code.co_firstlineno)
    if not (text := "".join(lines)):
        raise NoSourceError(f"the source of {name} is not in a file or a notebook cell")
    source = _source(text)
    node = source.find(code)
    # A notebook keeps a cell's text as it ran, but a file may have been edited since.
    may_differ = not trusted and os.path.isfile(code.co_filename)
    if node is None or (may_differ and not source.matches(function, node)):
        raise NoSourceError(f"the source of {name} has changed since it was loaded")
    return node


def _parse_trusted(lines: list[str], first: int) -> FunctionNode:
    """Parse one of our own functions without the rest of its file, which is evenly laid out."""
    start = next(at for at in range(first - 1, len(lines)) if lines[at].lstrip().startswith("def "))
    margin = lines[start].index("def ")
    rest = takewhile(lambda line: line[: margin + 1].strip() in ("", ")"), lines[start + 1 :])
    (node,) = ast.parse("".join(line[margin:] or "\n" for line in (lines[start], *rest))).body
    assert isinstance(node, ast.FunctionDef)
    return node


class _Source:
    """This is the parsed text of one file or notebook cell."""

    def __init__(self, text: str) -> None:
        self._text = text
        try:
            self._tree = ast.parse(text)
        except (SyntaxError, ValueError):
            self._tree = ast.Module([], [])
        if _PRIVATE_NAME.search(text):
            classes = [node for node in ast.walk(self._tree) if isinstance(node, ast.ClassDef)]
            for cls in reversed(classes):  # inner ones first
                _mangle(cls)

    def find(self, code: CodeType) -> FunctionNode | None:
        nodes = list(_functions_at(self._tree, code.co_name, code.co_firstlineno))
        if len(nodes) > 1:  # lambdas on one line: the innermost that holds all of the code
            spans = [
                ((first, start), (last, end))
                for first, last, start, end in code.co_positions()
                if first and last and start is not None and end
            ]
            nodes = [node for node in nodes if spans and all(_holds(node, s) for s in spans)][-1:]
        return nodes[0] if nodes else None

    def matches(self, function: FunctionType, node: FunctionNode) -> bool:
        code = function.__code__
        if "@pytest_ar" in function.__globals__:  # pytest has rewritten the asserts
            skipped = {
                line
                for part in ast.walk(node)
                if isinstance(part, ast.Assert)
                for line in range(part.lineno, (part.end_lineno or part.lineno) + 1)
            }
            if skipped:
                summary = _line_summary(code, skipped)
                return any(_line_summary(c, skipped) == summary for c in self._codes_at(code))
        return any(_bytecode(fresh) == _bytecode(code) for fresh in self._codes_at(code))

    def _codes_at(self, code: CodeType) -> Iterator[CodeType]:
        place = code.co_name, code.co_firstlineno
        return (c for c in self._codes if (c.co_name, c.co_firstlineno) == place)

    @cached_property
    def _codes(self) -> list[CodeType]:
        try:
            return _with_inner(compile(self._text, "", "exec", dont_inherit=True))
        except SyntaxError:
            return []


_source = lru_cache(maxsize=64)(_Source)


def _functions_at(parent: ast.AST, name: str, line: int) -> Iterator[FunctionNode]:
    """Yield the functions of this name that start on this line, outer ones first."""
    for node in ast.iter_child_nodes(parent):
        decorators = getattr(node, "decorator_list", None)
        first = decorators[0].lineno if decorators else getattr(node, "lineno", None)
        if first is None or first <= line <= getattr(node, "end_lineno", line):
            if first == line and isinstance(node, FunctionNode):
                yield from [node] if _has_name(node, name) else []
            if first != line or name == "<lambda>" or not isinstance(node, FunctionNode):
                yield from _functions_at(node, name, line)


def _has_name(node: FunctionNode, name: str) -> bool:
    """Return whether a node has this name. A private method's code has its unmangled name."""
    own = getattr(node, "name", "<lambda>")
    return own == name or (name.startswith("__") and own.endswith(name))


def _holds(node: FunctionNode, span: tuple[tuple[int, int], tuple[int, int]]) -> bool:
    body = node.body if isinstance(node, ast.Lambda) else node
    start, end = (body.lineno, body.col_offset), (body.end_lineno or 0, body.end_col_offset or 0)
    return start <= span[0] and span[1] <= end


def _mangle(cls: ast.ClassDef) -> None:
    """Rewrite each `__name` inside a class as `_Class__name`, as Python does."""
    if not (stem := cls.name.lstrip("_")):
        return

    def mangled(name: str) -> str:
        return f"_{stem}{name}" if name.startswith("__") and not name.endswith("__") else name

    for node in (node for statement in cls.body for node in ast.walk(statement)):
        if isinstance(node, ast.Nonlocal | ast.Global):
            node.names = [*map(mangled, node.names)]
        elif not isinstance(node, ast.keyword):
            for field in ("id", "attr", "arg", "name", "asname", "rest"):
                if isinstance(name := getattr(node, field, None), str):
                    setattr(node, field, mangled(name))


def _with_inner(code: CodeType) -> list[CodeType]:
    inner = (c for c in code.co_consts if isinstance(c, CodeType))
    return [code, *(nested for c in inner for nested in _with_inner(c))]


def _bytecode(code: CodeType) -> list[object]:
    return [
        (
            *(part.co_code, part.co_names, part.co_varnames, part.co_freevars),
            [_constant(c) for c in part.co_consts],
        )
        for part in _with_inner(code)
    ]


def _constant(value: object) -> object:
    return None if isinstance(value, CodeType) else (type(value), value)


def _line_summary(code: CodeType, skipped: set[int]) -> set[object]:
    """Return the names, constants and operators on each line, whatever the jumps between them."""
    return {
        (line, _constant(part))
        for inner in _with_inner(code)
        for step in dis.get_instructions(inner)
        if step.positions and (line := step.positions.lineno) and line not in skipped
        if step.opcode not in dis.hasjrel and step.opname != "EXTENDED_ARG"
        for part in (
            step.argval if "FAST" in step.opname and type(step.argval) is tuple else [step.argval]
        )
        if part is not None
    }
