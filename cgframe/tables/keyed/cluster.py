"""Run the tasks of an analysis on a Dask cluster, whose workers share its folder."""

import threading
from collections.abc import Callable, Sequence
from typing import Any

from cgframe.errors import CgframeError, InputError
from cgframe.loading.pickling import pickled, unpickled
from cgframe.runtime.cluster import Cluster
from cgframe.solving.external.workers import Setup, Worker

_workers: dict[bytes, Worker] = {}  # on each of Dask's processes, that of the latest setup
_lock = threading.Lock()


class ClusterPool:
    """A cluster's threads. No task needs another's result from Dask, so a loss costs only one."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster, self._threads = cluster, cluster.threads()
        self._sent: tuple[Setup, bytes] | None = None

    def size(self) -> int:
        return self._threads

    def remark(self) -> str:
        return ""

    def run(
        self, setup: Setup, tasks: Sequence[Callable[[Worker], Any]], report: Callable[[int], None]
    ) -> list[Any]:
        if not self._sent or self._sent[0] is not setup:
            self._sent = setup, pickled(setup)
        calls = [_Call(self._sent[1], task) for task in tasks]
        return [outcome.result for outcome in self._cluster.run(calls, report)]


class _Call:
    """A task as Dask is given it, and gives it back. Dask would look into a tuple or a list."""

    def __init__(self, payload: bytes, task: Callable[[Worker], Any]) -> None:
        self._payload, self._task, self.result = payload, task, None

    def __call__(self) -> "_Call":
        with _lock:
            if self._payload not in _workers:
                _workers.clear()
                _workers[self._payload] = Worker(unpickled(self._payload))
            worker = _workers[self._payload]
        if not (folder := worker.scratch.folder).is_dir():
            raise InputError(
                f"a worker does not see the table at {folder.parent}; all must share it"
            )
        try:
            self.result = self._task(worker)
        except CgframeError as error:  # whose attributes may not survive pickling
            raise type(error)(str(error)) from None
        del self._payload, self._task
        return self
