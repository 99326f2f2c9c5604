"""Find the line of a plugin that a stack of calls is in."""

import os
from collections.abc import Iterable
from types import FrameType
from typing import NamedTuple

_STANDARD_LIBRARY = os.path.dirname(os.__file__) + os.sep
# The packages that cgframe itself calls into.
_LIBRARIES = {
    *("attr", "cattrs", "click", "cloudpickle", "llvmlite", "numpy", "platformdirs", "psutil"),
    *("anyio", "dask", "distributed", "matplotlib", "rich", "starlette", "uvicorn", "zarr"),
}


class Line(NamedTuple):
    """A line of a plugin, and the module of cgframe that called the plugin."""

    file: str
    number: int
    caller: str


def plugin_line(stack: Iterable[tuple[FrameType, int]]) -> Line | None:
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
                found = Line(file, number, caller)
    return found
