"""Where jobs run: in this process, or on the workers of a Dask cluster."""

import threading
import uuid
from collections import deque
from collections.abc import Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import partial
from typing import Any, Protocol

from cgframe.errors import LimitError
from cgframe.game.cases import Case
from cgframe.game.optional import Ties
from cgframe.loading.registry import SolverSpec
from cgframe.runtime.cluster import Cluster
from cgframe.runtime.limits import Limits
from cgframe.solvers.support.splittable import Entries
from cgframe.solving.checkpoints.records import Job, Report
from cgframe.solving.checkpoints.worker import Worker

_SHARE_OF_MEMORY = 0.6  # of a Dask worker's limit; it pauses at 0.8
_MOST_SENT = 8 << 20  # bytes of entries with a job
_MOST_LOSSES_A_WORKER = 5  # in a row
_on_this_process: dict[str, tuple[str, Worker]] = {}  # by address: a run's name, and its worker
_ended_runs: set[str] = set()


class Pool(Protocol):
    """Some workers, each of which does one job at a time."""

    def workers(self) -> Sequence[str]: ...

    def start(self, worker: str, job: Job) -> None: ...

    def reports(self) -> dict[str, Report]:
        """Wait a little, and return the report of each worker that has ended its job."""


class LocalPool:
    """One worker, whose solver may use every core."""

    def __init__(self, worker: Worker, kept: Sequence[Entries]) -> None:
        self._worker, self._kept = worker, kept

    def workers(self) -> Sequence[str]:
        return [""]

    def start(self, worker: str, job: Job) -> None:
        self._job = job

    def reports(self) -> dict[str, Report]:
        kept, self._kept = self._kept, ()
        return {"": self._worker.do_with(self._job, kept)}


class ClusterPool:
    """A cluster's workers. Each has one solver, and is sent the others' costliest entries."""

    def __init__(
        self,
        cluster: Cluster,
        cases: Sequence[Case],
        solver: SolverSpec,
        ties: Ties | None,
        limits: Limits,
        kept: Sequence[Entries],
    ) -> None:
        from cgframe.loading.pickling import pickled

        self._cluster, self._run, self._losses = cluster, uuid.uuid4().hex, 0
        self._payload = pickled((cases, solver, ties, limits.memory, limits.threads))
        self._futures: dict[str, Any] = {}
        self._have_payload: set[str] = set()
        self._news = deque((each, set[str]()) for each in kept)  # with the workers that have them
        self._most_busy = 1
        self._ended = threading.Event()

    def workers(self) -> Sequence[str]:
        return self._cluster.workers()

    def start(self, worker: str, job: Job) -> None:
        payload = None if worker in self._have_payload else self._payload
        task = _Task(self._run, payload, job, self._news_for(worker))
        self._futures[worker] = self._cluster.client.submit(task, workers=[worker], pure=False)
        self._futures[worker].add_done_callback(lambda _: self._ended.set())
        self._most_busy = max(self._most_busy, len(self._futures))

    def _news_for(self, worker: str) -> list[Entries]:
        while sum(len(entries.records) for entries, _ in self._news) > _MOST_SENT:
            self._news.popleft()
        news = [entries for entries, told in self._news if worker not in told]
        for _, told in self._news:
            told.add(worker)
        return news

    def reports(self) -> dict[str, Report]:
        self._ended.wait(0.1)
        self._ended.clear()
        present, reports = self.workers(), {}
        for worker, future in list(self._futures.items()):
            if future.done() or worker not in present:
                reports[worker] = self._report(worker, self._futures.pop(worker))
        return reports

    def _report(self, worker: str, future: Any) -> Report:
        import distributed

        report: Report | None = None
        with suppress(TimeoutError, CancelledError, distributed.KilledWorker):
            report = future.result(timeout=5) if future.done() else None
        if report is None:
            future.cancel()
            self._have_payload.discard(worker)
            self._losses += 1
            if self._losses > _MOST_LOSSES_A_WORKER * self._most_busy:
                raise LimitError("workers keep losing their jobs; try a lower --memory-limit")
            return Report()
        self._losses = 0
        self._have_payload.add(worker)
        if report.entries:
            self._news.append((report.entries, {worker}))
        return report

    def close(self) -> None:
        """Stop the workers' jobs, and free their tables."""
        with suppress(Exception):
            self._cluster.client.run(_forget, self._run, on_error="ignore")


class _Task:
    """A job as Dask is given it. Dask would look into a tuple, and make a task of large bytes."""

    def __init__(self, run: str, payload: bytes | None, job: Job, news: list[Entries]) -> None:
        self._run, self._payload, self._job, self._news = run, payload, job, news

    def __call__(self) -> Report | None:
        """Do the job on a Dask worker. Return nothing if that lacks the cases."""
        import distributed

        from cgframe.loading.pickling import unpickled

        host = distributed.get_worker()
        # While it is at work it is out of the dict, so that no other run's job can share it.
        run, worker = _on_this_process.pop(host.address, ("", None))
        if worker is None or run != self._run:
            if self._payload is None:
                return None
            worker = None  # frees its table
            cases, solver, ties, memory, threads = unpickled(self._payload)
            memory = memory or int(_SHARE_OF_MEMORY * (host.memory_manager.memory_limit or 0))
            check = partial(_stop_if_ended, self._run)
            limits = Limits(None, memory or None, threads or host.state.nthreads, progress=check)
            worker = Worker(cases, solver, ties, limits)
        report = worker.do_with(self._job, self._news)
        if self._run not in _ended_runs:
            _on_this_process[host.address] = self._run, worker
        error = report.error  # whose attributes may not survive pickling
        return report._replace(error=error and type(error)(str(error)))


def _stop_if_ended(run: str, _: object) -> None:
    if run in _ended_runs:
        raise LimitError("the command has ended")


def _forget(run: str) -> None:
    _ended_runs.add(run)
    for address, (its_run, _) in list(_on_this_process.items()):
        if its_run == run:
            del _on_this_process[address]
