"""Run tasks on this machine's threads."""

import threading
from collections.abc import Callable, Sequence
from concurrent import futures
from typing import Any

from cgframe.solving.external.workers import Setup, Worker

_LAST_WAIT = 2  # seconds; a rule may hang


class ThreadPool:
    """Some threads that share a worker. NumPy and compiled rules let them all run at once."""

    def __init__(self, threads: int) -> None:
        self._threads, self._stopped = threads, threading.Event()
        self._executor = futures.ThreadPoolExecutor(threads)
        self.worker: Worker | None = None

    def remark(self) -> str:
        return self.worker.remark if self.worker else ""

    def size(self) -> int:
        return self._threads

    def run(
        self, setup: Setup, tasks: Sequence[Callable[[Worker], Any]], report: Callable[[int], None]
    ) -> list[Any]:
        if not self.worker or self.worker.setup is not setup:
            self.worker = Worker(setup, self._check)
        self._stopped.clear()
        started = [self._executor.submit(task, self.worker) for task in tasks]
        try:
            # They are awaited in order, so that the same error is always the one to be raised.
            for future in started:
                while not futures.wait([future], 0.05).done:
                    report(sum(each.done() for each in started))
                future.result()
            return [future.result() for future in started]
        finally:
            self._stopped.set()
            futures.wait(started, _LAST_WAIT)

    def _check(self) -> None:
        if self._stopped.is_set():
            raise InterruptedError
