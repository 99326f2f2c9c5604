"""Measure how far this process's memory rises."""

import re
import sys
from contextlib import suppress
from pathlib import Path

from cgframe.runtime import resources


class PeakMemory:
    """The rise of resident memory from now on.

    The system's high-water mark is exact, and costs the solver nothing. But only Linux restarts
    it, so samples stand in for it until it moves.
    """

    def __init__(self) -> None:
        if sys.platform == "linux":
            with suppress(OSError):
                Path("/proc/self/clear_refs").write_text("5")
        self._before = self._highest = resources.resident_bytes()
        self._old_mark = _high_water_mark()

    def sample(self) -> None:
        self._highest = max(self._highest, resources.resident_bytes())

    def rise(self) -> int:
        self.sample()
        mark = _high_water_mark()
        return max(self._highest, mark if mark > self._old_mark else 0) - self._before


def _high_water_mark() -> int:
    """Return the system's record of this process's peak memory, or 0 if it is not known."""
    if sys.platform == "win32":
        import psutil

        return psutil.Process().memory_info().peak_wset
    with suppress(OSError):
        if mark := re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text()):
            return int(mark[1]) << 10
    return 0
