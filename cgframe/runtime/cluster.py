"""A connection to a Dask cluster, whose failures are reported as cgframe's own errors."""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from math import inf
from time import sleep
from typing import Any, TypeVar

from cgframe.errors import InputError, LimitError, missing_extra
from cgframe.runtime.clock import monotonic

Result = TypeVar("Result")

_SHARE_OF_MEMORY = 0.6
CONNECT_SECONDS = 10
WORKERLESS_SECONDS = 60
_ASK_EVERY = 0.5  # seconds


class Cluster:
    """A Dask client, and the workers that it has."""

    def __init__(self, client: Any) -> None:
        self.client = client
        self._workers: list[str] = []
        self._asked, self._had_workers = -inf, monotonic()

    def workers(self) -> list[str]:
        """Return their addresses as of a moment ago. Dask would wait for ever if none came."""
        if self.client.status != "running":
            raise CancelledError
        if (now := monotonic()) - self._asked >= _ASK_EVERY:
            self._asked, self._workers = now, sorted(self.client.nthreads())
        if self._workers:
            self._had_workers = now
        elif now - self._had_workers > WORKERLESS_SECONDS:
            raise LimitError(f"the cluster has had no workers for {WORKERLESS_SECONDS} s")
        return self._workers

    def threads(self) -> int:
        """Return how many threads the workers have, once there are any."""
        while not self.workers():
            sleep(_ASK_EVERY)
        return sum(self.client.nthreads().values()) or 1

    def memory_a_thread(self) -> int:
        """Return the memory that a task may take on any worker, which pauses at 0.8 of its own."""
        workers = self.client.scheduler_info()["workers"].values()
        limits = (w["memory_limit"] // w["nthreads"] for w in workers if w["memory_limit"])
        return int(_SHARE_OF_MEMORY * min(limits, default=1 << 32))

    def run(
        self, calls: Sequence[Callable[[], Result]], report: Callable[[int], None]
    ) -> list[Result]:
        """Return the calls' results, or raise the first one's error. Report how many are done."""
        import distributed

        # Not as arguments of `map`: a large one gets a task that the scheduler can fail on.
        futures, ended = [self.client.submit(call, pure=False) for call in calls], threading.Event()
        for future in futures:
            future.add_done_callback(lambda _: ended.set())
        results: list[Result] = []
        try:
            while len(results) < len(futures):
                report(sum(future.done() for future in futures))
                self.workers()  # which notices if there are none
                if not (future := futures[len(results)]).done():
                    ended.wait(0.1)
                    ended.clear()
                    continue
                with suppress(TimeoutError):  # its worker was lost, and Dask is running it again
                    results.append(future.result(timeout=1))
        except distributed.KilledWorker:
            raise LimitError("workers keep dying on a task; try a lower --memory-limit") from None
        return results


@contextmanager
def connected(address: str) -> Iterator[Cluster]:
    try:
        import distributed
    except ImportError:
        raise missing_extra("tables", "a Dask cluster") from None

    for name in ("distributed", "distributed.client"):  # they log tracebacks of what we report
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        try:
            yield Cluster(client)
        except (CancelledError, distributed.comm.CommClosedError):
            raise InputError(f"lost the Dask scheduler at {address}") from None
        except ImportError as error:
            raise InputError(f"the workers lack cgframe or the game's plugin: {error}") from None
