"""Run a script that was written for another library, only as far as its definitions."""

import ast
import io
import sys
from contextlib import redirect_stdout, suppress
from types import ModuleType
from typing import NoReturn

from typing_extensions import override


class _AskedForInput(BaseException):
    """Stops a script, even one that catches every `Exception` in order to ask again."""


class _NoInput(io.TextIOBase):
    @override
    def read(self, size: int | None = -1, /) -> NoReturn:
        raise _AskedForInput

    readline = read


def run_definitions(text: bytes, file: str, module: ModuleType) -> bool:
    """Run a script until it plays a game, asks for input or exits. Return whether it all ran."""
    tree, stdin = ast.parse(text, file), sys.stdin
    stop = next((at for at, statement in enumerate(tree.body) if _plays(statement)), None)
    tree.body = tree.body[:stop]
    sys.stdin = _NoInput()
    try:
        with suppress(_AskedForInput, SystemExit), redirect_stdout(io.StringIO()):
            exec(compile(tree, file, "exec", dont_inherit=True), vars(module))
            return stop is None
        return False
    finally:
        sys.stdin = stdin


def _plays(statement: ast.stmt) -> bool:
    if not isinstance(statement, ast.Expr | ast.Assign | ast.For | ast.While):
        return False
    called = (ast.unparse(node.func) for node in ast.walk(statement) if isinstance(node, ast.Call))
    return any(name.endswith((".play", "play_game")) for name in called)
