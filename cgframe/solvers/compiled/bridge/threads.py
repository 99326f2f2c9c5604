"""Run a kernel in threads, so that Python stays free to keep the limits.

The locks of `threading` are written in Python, and Ctrl-C at the wrong moment leaves one held. So
this uses only calls that cannot be broken into.
"""

import _thread
from collections.abc import Callable
from contextlib import suppress

from cgframe.errors import MemoryLimitError
from cgframe.runtime.buffers import Buffer
from cgframe.runtime.clock import monotonic
from cgframe.solvers.compiled.bridge import abi
from cgframe.solvers.compiled.bridge.thread_memory import Worker

_WATCH_EVERY = 0.005  # seconds


class Run:
    """Threads that work until one of them ends. None begins once they have been told to stop."""

    def __init__(self, argument: int) -> None:
        self.workers: list[Worker] = []
        self._argument = argument
        self._signal, self._one_has_ended = Buffer(8), False
        self._running: set[Worker] = set()
        self._ending = _thread.allocate_lock()  # each thread releases it as it ends
        self._ending.acquire()

    def start(self, entry: Callable[..., int], worker: Worker, *kept_alive: object) -> None:
        worker.job.stop, worker.job.status = self._signal.address, abi.PAUSED
        self.workers.append(worker)
        try:
            _thread.start_new_thread(self._work, (entry, worker, kept_alive))
        except RuntimeError:
            self.workers.pop()
            raise MemoryLimitError("the system cannot start another thread") from None

    def _work(self, entry: Callable[..., int], worker: Worker, _: object) -> None:
        self._running.add(worker)
        if not self._signal.words[0]:
            entry(0, int(worker.job), self._argument)
        self._running.remove(worker)
        self._one_has_ended = True
        with suppress(RuntimeError):  # another has, and nobody has looked yet
            self._ending.release()

    def has_ended(self) -> bool:
        """It waits a moment for that."""
        if not self._one_has_ended:
            self._wait(_WATCH_EVERY)
        return self._one_has_ended

    def stop(self, seconds: float) -> bool:
        """Whether every thread has ended. One that is stuck in a rule may never."""
        self._signal.words[0], end = 1, monotonic() + seconds
        while self._running and (left := end - monotonic()) > 0:
            self._wait(left)
        return not self._running

    def _wait(self, seconds: float) -> None:
        self._ending.acquire(timeout=seconds)
