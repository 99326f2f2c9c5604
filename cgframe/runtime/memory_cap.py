"""A cap on this process's memory that Linux enforces, so that it holds inside a call into C too.

It is the soft limit of `ulimit -d`. That counts memory when it is mapped, not when it is touched,
so the watchdog keeps moving it, and memory that is mapped sparsely is let past it.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from cgframe.runtime.forks import after_fork

if sys.platform == "linux":
    import resource

_USUAL_STACK = 8 << 20
_users_limits: tuple[int, int] | None = None  # soft and hard, while the cap takes their place
_room = _threads = 0
_is_suspended = False


def allow(room: int, threads: int) -> None:
    """Let the process map this many more bytes, and the stacks of this many more threads."""
    global _users_limits, _room, _threads
    _room, _threads = room, threads
    if sys.platform == "linux" and not _is_suspended:
        soft, hard = _users_limits = users_limits()
        stack = max(resource.getrlimit(resource.RLIMIT_STACK)[0], _USUAL_STACK)
        with suppress(OSError, ValueError, OverflowError), open("/proc/self/statm", "rb") as sizes:
            cap = int(sizes.read().split()[5]) * resource.getpagesize() + room + threads * stack
            resource.setrlimit(resource.RLIMIT_DATA, (cap if soft < 0 else min(cap, soft), hard))


def users_limits() -> tuple[int, int]:
    """Return the soft and hard limits that hold without the cap. A negative one is no limit."""
    if sys.platform == "linux":
        return _users_limits or resource.getrlimit(resource.RLIMIT_DATA)
    return -1, -1


def lift_from(pid: int) -> None:
    """Free a process from the cap, which a child inherits. Number 0 is this process."""
    if sys.platform == "linux" and (limits := _users_limits):
        with suppress(OSError, ValueError):
            resource.prlimit(pid, resource.RLIMIT_DATA, limits)


def lift() -> None:
    global _users_limits
    with suspended():  # or a poll between these steps would pass the cap off as the user's limit
        _users_limits = None


@contextmanager
def suspended() -> Iterator[None]:
    """Let a block map memory that it will not all touch."""
    global _is_suspended
    try:
        _is_suspended = _users_limits is not None
        lift_from(0)
        yield
    finally:
        _is_suspended = False
        if _users_limits:
            allow(_room, _threads)


after_fork(lift)  # a fork inherits no timer to move it
