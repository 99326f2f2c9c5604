"""Keep a forked process from inheriting a lock that is held by a thread it does not have."""

import os
import sys
import threading
from collections.abc import Callable


def fork_safe(lock: "threading.RLock") -> "threading.RLock":
    """Make every fork wait until no other thread holds this lock, and return the lock."""
    if sys.platform != "win32":
        os.register_at_fork(
            before=lock.acquire, after_in_parent=lock.release, after_in_child=lock.release
        )
    return lock


def after_fork(reset: Callable[[], object]) -> None:
    """Have every forked process begin with this call."""
    if sys.platform != "win32":
        os.register_at_fork(after_in_child=reset)
