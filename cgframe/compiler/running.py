"""The memory that one thread needs to run a module's code."""

from array import array

from cgframe.compiler.ir import workspace as at
from cgframe.compiler.translation import Module
from cgframe.runtime.buffers import Buffer

_MARKS = slice(at.MARKS, at.MARKS + at.MARK_WORDS)


class Workspace:
    def __init__(self, module: Module) -> None:
        self._module = module  # its constants point into its memory
        lasting = at.LASTING_WORDS if module.has_caches else 0
        self._memory = memory = Buffer(8 * (module.words + at.ARENA_WORDS + lasting))
        self.address, self._words = memory.address, memory.words
        start = memory.address + 8 * module.words
        end = start + 8 * at.ARENA_WORDS
        for place in (at.END, at.OWN_END, at.LASTING_START, at.LASTING_TOP):
            self._words[place] = end
        self._words[at.START], self._words[at.LASTING_END] = start, memory.end
        constants = array("q", module.constants)
        self._words[at.CONSTANTS : at.CONSTANTS + len(constants)] = constants

    def take_news(self) -> bool:
        """Whether a branch has been taken for the first time since this was last asked."""
        news, self._words[at.NEWS] = self._words[at.NEWS], 0
        return bool(news)

    @property
    def marks(self) -> bytes:
        """A bit for each branch that has been taken here. Taking any other one is news."""
        return self._words[_MARKS].tobytes()

    @marks.setter
    def marks(self, marks: bytes) -> None:
        self._words[_MARKS], self._words[at.NEWS] = array("q", marks), 0
