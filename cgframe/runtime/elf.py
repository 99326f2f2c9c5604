"""Load machine code without LLVM, on Linux for x86-64. It is the twin of `llvm_backend`'s loader.

Importing LLVM would be most of what compiled code adds to a short run. Our object files need
little: they hold no variables, and the code model for a JIT makes each address a whole word.
"""

import ctypes
import mmap
import os
import struct
import sys
from contextlib import suppress
from functools import cache
from itertools import takewhile

from cgframe.runtime.buffers import Buffer

# The layouts of elf(5), with only the fields that are used.
_HEADER = struct.Struct("<40xQ12xH2x")  # where the sections are listed, and how many
_SECTION = struct.Struct("<4xIQ8xQQII16x")  # kind, flags, offset, size, link, info
_SYMBOL = struct.Struct("<I2xHQ8x")  # name, section, value
_RELOCATION = struct.Struct("<QIIq")  # offset, kind, symbol, addend
_PROGRAM, _SYMBOLS, _RELOCATIONS = 1, 2, 4  # kinds of section
_WRITABLE, _ABSOLUTE = 1, 1  # a section's flag, and a kind of relocation
_TRAITS = "vendor_id", "cpu family", "model", "flags"


def is_supported() -> bool:
    is_x86_64 = sys.platform == "linux" and os.uname().machine == "x86_64" and sys.maxsize > 1 << 32
    return is_x86_64 and any(line.startswith("flags") for line in processor())


@cache
def processor() -> tuple[str, ...]:
    """Return what the system says of the first processor's model and features."""
    with suppress(OSError), open("/proc/cpuinfo", encoding="latin-1") as lines:
        return tuple(line for line in takewhile(str.strip, lines) if line.startswith(_TRAITS))
    return ()


def check_executable_memory() -> None:
    _make_executable(Buffer(8))


class Image:
    """An object file in memory, for as long as this object lives. No section is moved."""

    def __init__(self, object_file: bytes) -> None:
        self._memory = memory = Buffer(len(object_file) + 8)
        ctypes.memmove(memory.address, object_file, len(object_file))
        start, count = _HEADER.unpack_from(object_file)
        sections = [*_SECTION.iter_unpack(object_file[start : start + count * _SECTION.size])]
        if any(size and flags & _WRITABLE for _, flags, _, size, *_ in sections):
            raise NotImplementedError("the code has variables")
        starts = [memory.address + offset for _, _, offset, *_ in sections]

        self._addresses: dict[str, int] = {}
        symbols = []
        _, _, offset, size, names, _ = next(each for each in sections if each[0] == _SYMBOLS)
        for name_at, section, value in _SYMBOL.iter_unpack(object_file[offset : offset + size]):
            name = ctypes.string_at(starts[names] + name_at).decode()
            if 0 < section < count:
                value = self._addresses[name] = starts[section] + value
            elif name and not section:  # it is the C library's
                value = ctypes.cast(getattr(_c_library(), name), ctypes.c_void_p).value
            symbols.append(value)

        for kind, _, offset, size, _, target in sections:
            if kind == _RELOCATIONS and sections[target][0] == _PROGRAM:  # not the unwinding tables
                entries = _RELOCATION.iter_unpack(object_file[offset : offset + size])
                for at, how, symbol, addend in entries:
                    if how != _ABSOLUTE:
                        raise NotImplementedError(f"the code has a relocation of type {how}")
                    word = ctypes.c_uint64.from_address(starts[target] + at)
                    word.value = symbols[symbol] + addend
        _make_executable(memory)

    def address(self, symbol: str) -> int:
        return self._addresses[symbol]


@cache
def _c_library() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def _make_executable(memory: Buffer) -> None:
    place, size = ctypes.c_void_p(memory.address), ctypes.c_size_t(memory.size)
    if _c_library().mprotect(place, size, mmap.PROT_READ | mmap.PROT_EXEC):
        raise OSError(ctypes.get_errno(), "the memory cannot be made executable")
