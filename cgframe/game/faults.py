"""Turn an exception from a plugin's code into a message with its file and line."""

import linecache
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import CodeType
from typing import TypeVar, TypeVarTuple

from cgframe.errors import (
    CgframeError,
    GameError,
    HintError,
    MemoryLimitError,
    MutationError,
    brief,
)
from cgframe.game.model import HINTS

Answer = TypeVar("Answer")
Arguments = TypeVarTuple("Arguments")

_FRAMEWORK = os.path.dirname(os.path.dirname(__file__)) + os.sep
_STANDARD_LIBRARY = os.path.dirname(os.__file__) + os.sep


def quote_line(file: str, line: int) -> str:
    """A place in the code, with that line's text beneath it."""
    text = linecache.getline(file, line).strip()
    return f"{file}, line {line}" + (f"\n    {text}" if text else "")


def nested_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested_code(constant)


def _is_machinery(file: str) -> bool:
    standard = file.startswith(_STANDARD_LIBRARY) and "-packages" not in file
    return standard or file.startswith((_FRAMEWORK, "<attrs", "<frozen", "<cattrs"))


def explain(error: BaseException) -> str:
    """The exception, and the last line of the plugin's own code that led to it."""
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        return f"SyntaxError: {error.msg}\n  at {quote_line(error.filename, error.lineno)}"
    places = []
    trace = error.__traceback__
    while trace:
        if not _is_machinery(file := trace.tb_frame.f_code.co_filename):
            places.append((file, trace.tb_lineno))
        trace = trace.tb_next
    message = f"{type(error).__name__}: {error}".removesuffix(": ")
    if not places:
        return message
    # Deeper frames in other folders belong to libraries that the plugin called.
    home = os.path.dirname(places[0][0])
    own = [place for place in places if os.path.dirname(place[0]) == home]
    return f"{message}\n  at {quote_line(*own[-1])}"


def fault_in(method: str, message: str) -> GameError:
    """The error for a method's fault. One in a hint can be survived, by doing without the hint."""
    return HintError(message, method) if method in HINTS else GameError(message)


def blame(error: BaseException, method: str, *arguments: object) -> BaseException:
    """What to raise when a call to a game's method has raised `error`."""
    if isinstance(error, CgframeError | MemoryError):
        return error
    shown = ", ".join(map(brief, arguments))
    failure = fault_in(method, f"{method}({shown}) raised {explain(error)}")
    failure.__cause__ = error
    return failure


def call(name: str, method: Callable[[*Arguments], Answer], *arguments: *Arguments) -> Answer:
    """Call a game's method, and blame the game for what it raises."""
    try:
        return method(*arguments)
    except (Exception, SystemExit) as error:
        raise blame(error, name, *arguments)  # noqa: B904 (blame sets the cause)


@contextmanager
def ignoring_faults() -> Iterator[None]:
    """Leave a block that only looks around, if it meets a fault where no search may ever go.

    A hint's fault is what such a block looks for, and a changed state spoils all later work.
    """
    try:
        yield
    except (HintError, MutationError):
        raise
    except (GameError, MemoryLimitError):
        pass
