"""Choose how many workers and how large a slab a build uses, and estimate what it needs."""

import shutil
from pathlib import Path

from cgframe.display.notation import counted
from cgframe.errors import LimitError, UnsupportedGameError
from cgframe.runtime.limits import Meter, format_size
from cgframe.solvers.sweep.blocks import Layout
from cgframe.tables.claims.manifest import STORED_TYPES, Manifest
from cgframe.tables.claims.slabs import SlabPlan

_LARGEST_SLAB_BYTES = 256 << 20
_SLABS_A_WORKER = 8  # fewer would leave workers idle, and more would read more blocks back
_CLUSTER_WORKERS = 8  # at least; a large table has more slabs anyway
_LIBRARY_BYTES = 64 << 20  # for Dask, LLVM and Zarr's buffers
_FILE_BYTES = 4096
_EXPECTED_SHRINKING = 3


def plan_slabs(
    folder: Path, manifest: Manifest, layout: Layout, meter: Meter, *, on_cluster: bool
) -> tuple[SlabPlan, int]:
    """Return a plan and its number of workers: the most, and then the largest slabs, that fit."""
    if layout.dtype not in STORED_TYPES:
        raise UnsupportedGameError("the game's points are too large for a table of int64")
    expected = _CLUSTER_WORKERS if on_cluster else meter.threads
    most_bits = max((layout.blocks // (_SLABS_A_WORKER * expected)).bit_length() - 1, 0)
    for workers in range(1 if on_cluster else min(meter.threads, layout.blocks), 0, -1):
        for bits in range(most_bits, -1, -1):
            plan = SlabPlan(folder.absolute(), manifest.identity(), layout, bits)
            needed = _LIBRARY_BYTES + workers * plan.worker_bytes
            is_modest = layout.bytes_per_set * layout.block_size << bits <= _LARGEST_SLAB_BYTES
            if is_modest and meter.fits(needed):
                return plan, workers
    meter.reserve(needed, "building this table")
    return plan, workers


def require_disk(folder: Path, layout: Layout) -> None:
    place = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if _disk_bytes(layout) > (free := shutil.disk_usage(place).free):
        raise LimitError(
            f"{folder}: a table of 2^{len(layout.items)} sets needs about "
            f"{format_size(_disk_bytes(layout))} of disk, and {format_size(free)} is free"
        )


def _raw_bytes(layout: Layout) -> int:
    return layout.bytes_per_set // 2 << len(layout.items)


def _disk_bytes(layout: Layout) -> int:
    return _raw_bytes(layout) // _EXPECTED_SHRINKING + 2 * _FILE_BYTES * layout.blocks


def estimate(plan: SlabPlan) -> str:
    layout = plan.layout
    return (
        f"2^{len(layout.items)} sets of {layout.dtype} in {counted(layout.blocks, 'block')}: "
        f"about {format_size(_disk_bytes(layout))} on disk "
        f"({format_size(_raw_bytes(layout))} uncompressed), and "
        f"{format_size(plan.worker_bytes)} of memory for each worker thread."
    )
