"""Find the cores and memory that this machine and process have."""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from cgframe.runtime import memory_cap

_GROUPS = Path("/sys/fs/cgroup")
_MEMBERSHIP = Path("/proc/self/cgroup")
_MEMORY_LIMITS = {1: ("memory.limit_in_bytes",), 2: ("memory.max", "memory.high")}
# The rest of a group's memory is mostly cached files, which the system drops to make room.
_MEMORY_HELD = {1: ("total_rss", "total_shmem"), 2: ("anon", "shmem")}
_CPU_QUOTA = {1: ("cpu.cfs_quota_us", "cpu.cfs_period_us"), 2: ("cpu.max",)}


def core_count() -> int:
    """Return how many cores this process may run on, within its container's quota."""
    if hasattr(os, "sched_getaffinity"):
        return min([len(os.sched_getaffinity(0)), *container_cores()])
    return os.cpu_count() or 1


def tune_own_process() -> None:
    """Apply the settings that a library must not force on its caller's process."""
    sys.set_int_max_str_digits(0)  # readers limit the digits; answers may have any number
    gc.set_threshold(100_000, 50, 50)  # solvers make millions of objects, and no cycles among them
    # Once glibc has freed a large block, it reuses smaller ones rather than mapping each afresh
    # (see mallopt(3)). That halves the time of a file of small sweeps.
    bytes(16 << 20)


def release_memory() -> None:
    """Give back to the system what Python has freed."""
    import ctypes

    gc.collect()
    with suppress(OSError, AttributeError, TypeError):
        ctypes.CDLL(None).malloc_trim(0)


def cost_of_llvm() -> int:
    """Return the bytes that loading it would take, which cannot be had back."""
    return 0 if "llvmlite.binding" in sys.modules else 52 << 20


def resident_bytes() -> int:
    # Every run asks, and importing psutil would cost a small one a tenth of its time.
    if sys.platform == "linux":
        with suppress(OSError), open("/proc/self/statm", "rb") as figures:
            return int(figures.read().split()[1]) * os.sysconf("SC_PAGE_SIZE")
    import psutil

    return psutil.Process().memory_info().rss


def available_bytes() -> int:
    """Return how much more this process may take, given the machine, container and ulimits."""
    if sys.platform == "linux":  # without psutil, for the same reason
        import resource

        with suppress(OSError, KeyError):
            free, taken = _sizes_in("/proc/meminfo"), _sizes_in("/proc/self/status")
            ulimits = {
                "VmSize": resource.getrlimit(resource.RLIMIT_AS)[0],
                "VmData": memory_cap.users_limits()[0],
            }
            room = [limit - taken[kind] for kind, limit in ulimits.items() if limit >= 0]
            return max(0, min([free["MemAvailable"], *room, *container_room()]))
    import psutil

    return psutil.virtual_memory().available


def _sizes_in(file: str) -> dict[str, int]:
    """Return the bytes on each line such as `VmSize: 12 kB`."""
    lines = map(str.split, Path(file).read_bytes().decode("latin-1").splitlines())
    return {words[0][:-1]: int(words[1]) << 10 for words in lines if words[2:] == ["kB"]}


def container_room(mount: Path = _GROUPS, membership: Path = _MEMBERSHIP) -> Iterator[int]:
    """Yield the room left under each memory limit of the control groups above this process."""
    for version, folder in _control_groups("memory", mount, membership):
        for limit_file in _MEMORY_LIMITS[version]:
            with suppress(OSError, ValueError):  # an unlimited group reads "max"
                limit = int((folder / limit_file).read_text())
                usage = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
                yield limit - sum(int(usage.get(kind, 0)) for kind in _MEMORY_HELD[version])


@cache  # each case of a file may ask
def container_cores(mount: Path = _GROUPS, membership: Path = _MEMBERSHIP) -> tuple[int, ...]:
    """Return each CPU quota of the control groups above this process, rounded up to whole cores."""
    cores = []
    for version, folder in _control_groups("cpu", mount, membership):
        with suppress(OSError, ValueError):  # an unlimited group reads "max", or else -1
            text = " ".join((folder / file).read_text() for file in _CPU_QUOTA[version])
            quota, period = map(int, text.split())
            if quota > 0 and period > 0:
                cores.append(-(-quota // period))
    return tuple(cores)


def _control_groups(controller: str, mount: Path, membership: Path) -> Iterator[tuple[int, Path]]:
    """Yield the version and folder of this process's group, and of each group above it."""
    try:
        lines = os.fsdecode(membership.read_bytes()).splitlines()
    except OSError:
        return
    for _, controllers, name in (line.split(":", 2) for line in lines):
        if not controllers or controller in controllers.split(","):
            version, top = (1, mount / controller) if controllers else (2, mount)
            group = Path(name.lstrip("/"))
            yield from ((version, top / part) for part in (group, *group.parents))
