"""Run a kernel in threads, so that Python stays free to keep the limits."""

import queue
import threading
from collections.abc import Callable

from cgframe.errors import MemoryLimitError
from cgframe.runtime.buffers import Buffer
from cgframe.solvers.compiled import layout
from cgframe.solvers.compiled.worker import Worker

_WATCH_EVERY = 0.005  # seconds


class Run:
    """Threads that work until one of them ends. None starts once they have been told to stop."""

    def __init__(self, argument: int, *kept_alive: object) -> None:
        self.workers: list[Worker] = []
        self._argument, self._kept_alive = argument, kept_alive
        self._signal = Buffer(8)
        self._endings: queue.SimpleQueue[Worker] = queue.SimpleQueue()
        self._running, self._change = 0, threading.Condition()

    def start(self, entry: Callable[..., int], worker: Worker) -> None:
        worker.job.stop, worker.job.status = self._signal.address, layout.PAUSED
        self.workers.append(worker)
        try:
            threading.Thread(target=self._work, args=(entry, worker), daemon=True).start()
        except RuntimeError as error:
            if "start new thread" not in str(error):
                raise
            self.workers.pop()
            raise MemoryLimitError("the system cannot start another thread") from None

    def _work(self, entry: Callable[..., int], worker: Worker) -> None:
        with self._change:
            if self._signal.words[0]:
                return
            self._running += 1
        entry(0, int(worker.job), self._argument)
        with self._change:
            self._running -= 1
            self._change.notify_all()
        self._endings.put(worker)

    def has_ended(self) -> bool:
        """It waits a moment for that."""
        try:
            self._endings.get(timeout=_WATCH_EVERY)
        except queue.Empty:
            return False
        return True

    def stop(self, seconds: float) -> bool:
        """Whether every thread has ended. One that is stuck in a rule may never."""
        with self._change:
            self._signal.words[0] = 1
            return self._change.wait_for(lambda: not self._running, seconds)
