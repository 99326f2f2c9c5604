"""What this machine and process have: cores and memory."""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path


def core_count() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def tune_own_process() -> None:
    """Settings that a library must not force on its caller's process."""
    sys.set_int_max_str_digits(0)  # readers limit the digits; answers may have any number
    gc.set_threshold(100_000, 50, 50)  # solvers make millions of objects, and no cycles among them
    # Once glibc has freed a large block, it reuses smaller ones rather than mapping each afresh
    # (see mallopt(3)). That halves the time of a file of small sweeps.
    bytes(16 << 20)


def resident_bytes() -> int:
    try:  # every run asks, and importing psutil would cost a small one a tenth of its time
        with open("/proc/self/statm", "rb") as figures:
            return int(figures.read().split()[1]) * os.sysconf("SC_PAGE_SIZE")
    except (OSError, AttributeError):  # Wine shows /proc, but has no `sysconf`
        import psutil

        return psutil.Process().memory_info().rss


def available_bytes() -> int:
    """How much more this process may take from the machine, its container and its ulimit."""
    import psutil

    room = [psutil.virtual_memory().available, *container_room()]
    if hasattr(psutil, "RLIMIT_AS"):
        process = psutil.Process()
        address_space, _ = process.rlimit(psutil.RLIMIT_AS)
        if address_space != psutil.RLIM_INFINITY:
            room.append(address_space - process.memory_info().vms)
    return max(0, min(room))


def container_room(
    mount: Path = Path("/sys/fs/cgroup"), membership: Path = Path("/proc/self/cgroup")
) -> Iterator[int]:
    """The room left in each control group above this process, of version 1 or 2."""
    try:
        entries = [line.split(":", 2) for line in membership.read_text().splitlines()]
    except OSError:
        return
    for _, controllers, name in entries:
        if not controllers:
            top, limit_file, used_field = mount, "memory.max", "anon"
        elif "memory" in controllers.split(","):
            top, limit_file, used_field = mount / "memory", "memory.limit_in_bytes", "total_rss"
        else:
            continue
        group = Path(name.lstrip("/"))
        for folder in (top / part for part in (group, *group.parents)):
            with suppress(OSError, ValueError, KeyError):  # an unlimited group reads "max"
                usage = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
                yield int((folder / limit_file).read_text()) - int(usage[used_field])
