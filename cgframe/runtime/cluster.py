"""A connection to a Dask cluster, whose failures are reported as cgframe's own errors."""

import logging
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from math import inf
from typing import Any

from cgframe.errors import InputError, LimitError, missing_extra
from cgframe.runtime.clock import monotonic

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
