"""A clock that moves with the work done, so that a test means the same on any machine."""

import sys
import time

import cgframe.cli.play  # noqa: F401 (only modules that are already imported get the clock)
from cgframe.runtime import clock, limits


class WorkClock:
    """Replaces cgframe's clock in this process. Each look by a `Meter` takes a millisecond."""

    def __init__(self, monkeypatch):
        self.now = time.perf_counter()
        for name, module in list(sys.modules.items()):
            if name.startswith("cgframe.") and module is not clock and hasattr(module, "monotonic"):
                monkeypatch.setattr(module, "monotonic", lambda: self.now)
        monkeypatch.setattr(limits, "monotonic", self.advance)

    def advance(self, seconds=0.001):
        self.now += seconds
        return self.now
