"""Memory for compiled code, which costs nothing until it is touched."""

import _thread
import ctypes
import mmap
import sys
from contextlib import suppress

from cgframe.errors import MemoryLimitError
from cgframe.runtime import memory_cap

_HUGE_PAGE = 2 << 20
_POPULATE_WRITE = 23  # see madvise(2)
_CAN_REMAP = sys.platform == "linux"


class Buffer:
    """Zeroed words, whose address is fixed unless they are made to grow."""

    def __init__(self, size: int, *, huge_pages: bool = False) -> None:
        self._has_huge_pages = huge_pages
        self._memory, self.size = self._mapped(size), size // 8 * 8
        self._locate()

    def cost_of_growing(self, size: int) -> int:
        """Return the most memory that growing to this size takes, besides what is held now."""
        return size - self.size if _CAN_REMAP else size

    def grow(self, size: int) -> None:
        """Keep the words, and add zeroed ones after them. No code may be using them."""
        try:
            self.words.release()
            if _CAN_REMAP:
                with memory_cap.suspended():
                    self._memory.resize(self._length(size))
            else:
                larger = self._mapped(size)
                larger.write(self._memory)
                self._memory = larger
            self.size = size // 8 * 8
        except OSError:
            raise MemoryLimitError("the memory ran out") from None
        finally:
            self._locate()

    def populate(self, start: int, threads: int) -> None:
        """Have other threads fault in the pages from a byte on. That changes no word of them."""
        pages = iter(range(self.address + start, self.end, _HUGE_PAGE))

        def work() -> None:
            advise = ctypes.CDLL(None).madvise  # unlike that of `mmap`, it releases the GIL
            for page in pages:
                advise(ctypes.c_void_p(page), ctypes.c_size_t(_HUGE_PAGE), _POPULATE_WRITE)

        with suppress(RuntimeError):
            for _ in range(threads if sys.platform == "linux" else 0):
                _thread.start_new_thread(work, ())

    def give_back(self, size: int) -> None:
        """Let the system have the memory of the first words, which are no longer wanted."""
        if sys.platform == "linux" and (length := size - size % _HUGE_PAGE):
            self._memory.madvise(mmap.MADV_DONTNEED, 0, length)

    def _length(self, size: int) -> int:
        return size + -size % _HUGE_PAGE if self._has_huge_pages else size

    def _mapped(self, size: int) -> mmap.mmap:
        try:
            if sys.platform == "win32":
                return mmap.mmap(-1, self._length(size))
            with memory_cap.suspended():
                memory = mmap.mmap(-1, self._length(size), flags=mmap.MAP_PRIVATE)
        except OSError:
            raise MemoryLimitError("the memory ran out") from None
        if self._has_huge_pages and sys.platform == "linux":
            with suppress(OSError):  # a table is read at random, so small pages would miss the TLB
                memory.madvise(mmap.MADV_HUGEPAGE)
        return memory

    def _locate(self) -> None:
        self.words = memoryview(self._memory)[: self.size].cast("q")
        self.address = ctypes.addressof(ctypes.c_char.from_buffer(self._memory))
        self.end = self.address + self.size
