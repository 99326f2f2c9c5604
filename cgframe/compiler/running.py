"""Allocate the memory that one thread needs to run a module's code."""

from array import array

from cgframe.compiler.ir import workspace as at
from cgframe.compiler.module import Module
from cgframe.runtime.buffers import Buffer

_COVERAGE = slice(at.COVERAGE, at.COVERAGE + at.COVERAGE_WORDS)


class Workspace:
    """A workspace is one thread's arenas, coverage bits and constants for one module."""

    def __init__(self, module: Module) -> None:
        self._module = module  # its constants point into its memory
        cache_words = at.CACHE_WORDS if module.has_caches else 0
        self._memory = memory = Buffer(8 * (module.words + at.ARENA_WORDS + cache_words))
        self.address, self._words = memory.address, memory.words
        start = memory.address + 8 * module.words
        end = start + 8 * at.ARENA_WORDS
        for offset in (at.END, at.CALL_END, at.CACHE_START, at.CACHE_TOP):
            self._words[offset] = end
        self._words[at.START], self._words[at.CACHE_END] = start, memory.end
        self._words[at.ORIGINALS] = module.originals
        constants = array("q", module.constants)
        self._words[at.CONSTANTS : at.CONSTANTS + len(constants)] = constants

    def take_new_coverage(self) -> bool:
        """Return whether a branch has been taken for the first time since this was last asked."""
        is_new, self._words[at.NEW_COVERAGE] = self._words[at.NEW_COVERAGE], 0
        return bool(is_new)

    @property
    def coverage(self) -> bytes:
        """Return a bit for each branch that has been taken here. Any other is new coverage."""
        return self._words[_COVERAGE].tobytes()

    @coverage.setter
    def coverage(self, coverage: bytes) -> None:
        self._words[_COVERAGE], self._words[at.NEW_COVERAGE] = array("q", coverage), 0
