"""Start and stop the threads of a kernel.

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
from cgframe.solvers.compiled.bridge.thread_memory import ThreadMemory

_WATCH_EVERY = 0.005  # seconds


class ThreadGroup:
    """A group of threads that work until one of them ends, or until they are told to stop."""

    def __init__(self, argument: int) -> None:
        self.threads: list[ThreadMemory] = []
        self._argument = argument
        self._signal, self._one_has_ended = Buffer(8), False
        self._running: set[ThreadMemory] = set()
        self._ending = _thread.allocate_lock()  # each thread releases it as it ends
        self._ending.acquire()

    def start(self, entry: Callable[..., int], thread: ThreadMemory, *kept_alive: object) -> None:
        """Call an entry point of the kernel in a new thread, unless the run is stopping by then."""
        thread.ctx.stop, thread.ctx.status = self._signal.address, abi.PAUSED
        self.threads.append(thread)
        try:
            _thread.start_new_thread(self._work, (entry, thread, kept_alive))
        except RuntimeError:
            self.threads.pop()
            raise MemoryLimitError("the system cannot start another thread") from None

    def _work(self, entry: Callable[..., int], thread: ThreadMemory, _: object) -> None:
        self._running.add(thread)
        if not self.is_stopping():
            entry(0, int(thread.ctx), self._argument)
        self._running.remove(thread)
        self._one_has_ended = True
        with suppress(RuntimeError):  # another has, and nobody has looked yet
            self._ending.release()

    def is_stopping(self) -> bool:
        return bool(self._signal.words[0])

    def is_over(self) -> bool:
        """Wait a moment, and return whether all threads have ended. The first stops the rest."""
        if not (self._one_has_ended or self.is_stopping()):
            self._wait(_WATCH_EVERY)
        return (self._one_has_ended or self.is_stopping()) and self.stop(_WATCH_EVERY)

    def stop(self, seconds: float, signal: int = abi.PAUSE) -> bool:
        """Signal the threads, and return whether all end in time. One may be stuck in a rule."""
        self._signal.words[0], end = max(self._signal.words[0], signal), monotonic() + seconds
        while self._running and (left := end - monotonic()) > 0:
            self._wait(left)
        return not self._running

    def _wait(self, seconds: float) -> None:
        self._ending.acquire(timeout=seconds)
