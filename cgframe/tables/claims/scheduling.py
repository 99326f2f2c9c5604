"""Run a build's slabs with Dask: on this machine's threads, or on a cluster."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from cgframe.errors import missing_extra
from cgframe.game.model import Game
from cgframe.loading.pickling import pickled
from cgframe.runtime.cluster import connected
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
    payload, size = pickled((game, plan)), 1 << plan.slab_bits
    with connected(address) as cluster:
        for wave in waves(plan.slabs):
            calls = [partial(solve_slab_on_worker, slab, payload=payload) for slab in wave]
            solved = sum(cluster.run(calls, lambda _: advance(0, 0)))
            advance(solved, size * len(calls) - solved)
