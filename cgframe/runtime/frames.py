"""Find the line of a plugin that a stack of calls is in."""

import os
import sys
import threading
from collections.abc import Iterable
from itertools import takewhile
from types import FrameType
from typing import NamedTuple

_STANDARD_LIBRARY = os.path.dirname(os.__file__) + os.sep
# The packages that cgframe itself calls into.
_LIBRARIES = {
    *("attr", "cattrs", "click", "cloudpickle", "llvmlite", "numpy", "platformdirs", "psutil"),
    *("anyio", "dask", "distributed", "matplotlib", "rich", "starlette", "uvicorn", "zarr"),
}


class SourceLine(NamedTuple):
    """A line of a plugin, and the module of cgframe that called the plugin."""

    file: str
    number: int
    caller: str


def plugin_line(stack: Iterable[tuple[FrameType, int]]) -> SourceLine | None:
    """Return the deepest line of a plugin's own code, in a stack that is listed outermost first."""
    found, caller, callee = None, "", None
    for frame, number in stack:
        module, file = str(frame.f_globals.get("__name__")), frame.f_code.co_filename
        package, folder = module.partition(".")[0], os.path.dirname(file)
        is_standard = file.startswith(_STANDARD_LIBRARY) and "-packages" not in file
        if package == "cgframe":
            caller, callee = module, None
        elif caller and not (is_standard or file.startswith("<")):
            # Deeper frames in other folders belong to libraries that the plugin called.
            callee = callee or (package, folder)
            if callee[0] not in _LIBRARIES and callee[1] == folder:
                found = SourceLine(file, number, caller)
    return found


def running_line() -> SourceLine | None:
    """Return the line of a plugin that is running, in the main thread or else in any other."""
    stacks = main_stack(), *map(_stack, sys._current_frames().values())
    return next(filter(None, map(plugin_line, stacks)), None)


def failed_allocation(error: BaseException | None) -> SourceLine | None:
    """Return the line of a plugin whose `MemoryError` led to this error, if there is one."""
    while error and not isinstance(error, MemoryError):
        error = error.__context__
    stack, trace = [], error.__traceback__ if error else None
    while trace:
        stack.append((trace.tb_frame, trace.tb_lineno))
        trace = trace.tb_next
    return plugin_line(stack)


def interruptible_line(stack: list[tuple[FrameType, int]]) -> SourceLine | None:
    """Return the line of a plugin, unless it is importing a library, which may not bear a stop."""
    if (line := plugin_line(stack)) is None:
        return None
    files = (frame.f_code.co_filename for frame, _ in reversed(stack))
    return None if any("importlib" in file for file in takewhile(line.file.__ne__, files)) else line


def main_stack() -> list[tuple[FrameType, int]]:
    return thread_stack(threading.main_thread())


def thread_stack(thread: threading.Thread) -> list[tuple[FrameType, int]]:
    return _stack(sys._current_frames().get(thread.ident or 0))


def _stack(frame: FrameType | None) -> list[tuple[FrameType, int]]:
    stack = []
    while frame:
        stack.append((frame, frame.f_lineno))
        frame = frame.f_back
    return stack[::-1]
