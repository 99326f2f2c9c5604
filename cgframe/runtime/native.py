"""Name machine code after its sources, and load it."""

import ctypes
import hashlib
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Literal, TypeAlias

import llvmlite

from cgframe.errors import UnsupportedGameError
from cgframe.runtime import elf

if elf.is_supported():
    from cgframe.runtime.elf import check_executable_memory, processor
else:
    from cgframe.runtime.llvm_backend import check_executable_memory, processor

Effort: TypeAlias = Literal["none", "quick", "full"]


def code_name(*sources: str) -> str:
    """Return a name that changes with these sources, cgframe's, the compiler and the processor."""
    parts = (source_digest(), sys.version_info[:2], llvmlite.__version__, processor())
    text = "".join([repr((parts, [*map(len, sources)])), *sources])
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:40]


@cache
def source_digest() -> str:
    """Return a digest of every module of cgframe, since any of them may go into machine code."""
    digest = hashlib.sha256()
    for folder, folders, names in os.walk(sys.modules["cgframe"].__path__[0]):
        folders[:] = sorted({*folders} - {"__pycache__"})
        for name in sorted(name for name in names if name.endswith(".py") and name[0] != "."):
            with open(os.path.join(folder, name), "rb", buffering=0) as file:
                digest.update(b"%b\0%b\0" % (name.encode(), file.read()))
    return digest.hexdigest()


def require_executable_memory() -> None:
    """Raise `UnsupportedGameError` where calling machine code would crash the process."""
    try:
        check_executable_memory()
    except OSError:
        raise UnsupportedGameError(
            "this system does not let memory be made executable, so compiled code cannot run"
        ) from None


def compiled(text: str, *linked: str, effort: Effort = "full") -> bytes:
    """Compile LLVM texts to an object file."""
    from cgframe.runtime import llvm_backend

    return llvm_backend.compiled(text, *linked, effort=effort)


class Code:
    """An object file in memory, for as long as this object or any of its functions lives."""

    def __init__(self, object_file: bytes) -> None:
        require_executable_memory()
        self.address = _address_finder(object_file)

    def function(self, symbol: str, arguments: int) -> Callable[..., int]:
        """Return a function of 64-bit integers. Calling it releases the GIL."""
        signature = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * arguments)
        function = signature(self.address(symbol))
        vars(function)["code"] = self
        return function


def _address_finder(object_file: bytes) -> Callable[[str], int]:
    """Load an object file, and return the method that gives a symbol's address."""
    if elf.is_supported():
        with suppress(NotImplementedError):  # another LLVM may write what only it can load
            return elf.Image(object_file).address
    from cgframe.runtime import llvm_backend

    return llvm_backend.Image(object_file).address
