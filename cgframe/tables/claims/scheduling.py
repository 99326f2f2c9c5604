"""Run a build's slabs with Dask: on this machine's threads, or on a cluster."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from time import sleep
from typing import Any

from cgframe.errors import LimitError, missing_extra
from cgframe.game.model import Game
from cgframe.loading.pickling import pickled
from cgframe.runtime.cluster import Cluster, connected
from cgframe.solvers.sweep.blocks import waves
from cgframe.tables.claims.slabs import SlabPlan, solve_slab, solve_slab_on_worker

try:
    import dask.threaded
except ImportError:
    raise missing_extra("tables", "building a table") from None

Advance = Callable[[int, int], None]
"""Told of more blocks that were solved, and more that were found sound. It raises to stop."""


def run_locally(game: Game, plan: SlabPlan, threads: int, advance: Advance) -> None:
    lock, stopped = threading.Lock(), threading.Event()

    def tick(was_solved: bool) -> None:
        if stopped.is_set():
            raise InterruptedError
        with lock:
            advance(was_solved, not was_solved)

    def task(slab: int, *_above: object) -> int:
        return solve_slab(game, plan, slab, tick)

    graph = {
        f"slab-{slab}": (partial(task, slab), *(f"slab-{other}" for other in plan.above(slab)))
        for slab in range(plan.slabs)
    }
    with ThreadPoolExecutor(threads) as pool:
        try:
            dask.threaded.get(graph, "slab-0", pool=pool)
        finally:
            stopped.set()


def run_on_cluster(game: Game, plan: SlabPlan, address: str, advance: Advance) -> None:
    """Run the slabs wave by wave. No task needs another, so a lost worker costs only its own."""
    import distributed

    with connected(address) as cluster:
        # Not as an argument of `map`: a large one gets a task that the scheduler can fail on.
        task = partial(solve_slab_on_worker, payload=pickled((game, plan)))
        try:
            for wave in waves(plan.slabs):
                _await(cluster, cluster.client.map(task, wave, pure=False), plan, advance)
        except distributed.KilledWorker:
            raise LimitError("workers keep dying on a slab; try a lower --memory-limit") from None


def _await(cluster: Cluster, futures: list[Any], plan: SlabPlan, advance: Advance) -> None:
    while futures:
        sleep(0.02)
        advance(0, 0)
        cluster.workers()  # which notices if there are none
        for future in [future for future in futures if future.done()]:
            with suppress(TimeoutError):  # its worker was lost, and Dask is running it again
                solved = future.result(timeout=1)
                futures.remove(future)
                advance(solved, (1 << plan.slab_bits) - solved)
