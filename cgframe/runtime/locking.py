"""Lock a folder against other processes."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from time import sleep

import filelock

from cgframe.runtime.limits import Meter


@contextmanager
def locked(
    file: Path, holder: str, meter: Meter, announce: Callable[[str], None]
) -> Iterator[None]:
    """Make a lock file's folder and hold it, waiting for as long as another `holder` does."""
    file.parent.mkdir(parents=True, exist_ok=True)
    if not os.access(file.parent, os.W_OK):  # finished work may be read-only
        yield
        return
    # A soft lock could outlive a process that is killed.
    lock = filelock.FileLock(file, blocking=False, fallback_to_soft=False)
    while not lock.is_locked:
        try:
            lock.acquire()
        except filelock.Timeout:
            if not meter.note:
                meter.note = f"waiting for another {holder}"
                announce(f"{file.parent}: {meter.note} there to end.")
            sleep(0.1)
            meter.tick(0)
        except OSError:  # some shared disks have no locks, and must still take the work
            break
    meter.note = ""
    try:
        yield
    finally:
        if sys.platform != "win32":  # where an open file cannot be removed
            file.unlink(missing_ok=True)
        lock.release()
