"""Memory for compiled code, which costs nothing until it is touched."""

import ctypes
import mmap
from contextlib import suppress

from cgframe.errors import LimitError

_HUGE_PAGE = 2 << 20


class Buffer:
    """Zeroed words at a fixed address."""

    def __init__(self, size: int, *, huge_pages: bool = False) -> None:
        length = size + (_HUGE_PAGE if huge_pages else 0)
        try:
            if hasattr(mmap, "MAP_PRIVATE"):
                memory = mmap.mmap(-1, length, flags=mmap.MAP_PRIVATE)
            else:
                memory = mmap.mmap(-1, length)
        except OSError:
            raise LimitError("the memory ran out") from None
        address, skipped = ctypes.addressof(ctypes.c_char.from_buffer(memory)), 0
        if huge_pages:  # a table is read at random, so small pages would miss the TLB each time
            with suppress(AttributeError, OSError):
                memory.madvise(mmap.MADV_HUGEPAGE)
            skipped = -address % _HUGE_PAGE
        self.words = memoryview(memory)[skipped : skipped + size // 8 * 8].cast("q")
        self.address = address + skipped
        self.end = self.address + self.words.nbytes
