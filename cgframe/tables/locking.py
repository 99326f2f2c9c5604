"""Claim a folder for a build: tell whether it is vacant, and lock it against other builds."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock

from cgframe.runtime.files import names_in

_LOCK_NAME = "build.lock"


def is_vacant(folder: Path) -> bool:
    """Return whether a folder is absent, empty, or holds only a first write that was cut short."""
    if not folder.exists():
        return True
    return folder.is_dir() and all(
        name == _LOCK_NAME or re.fullmatch(r"zarr\.\w+\.partial", name) for name in names_in(folder)
    )


@contextmanager
def locked(folder: Path, wait: Callable[[], None]) -> Iterator[None]:
    """Make the folder and hold it, calling `wait` for as long as another build does."""
    folder.mkdir(parents=True, exist_ok=True)
    if not os.access(folder, os.W_OK):  # a finished table may be read-only
        yield
        return
    # A soft lock could outlive a build that is killed.
    lock = filelock.FileLock(folder / _LOCK_NAME, blocking=False, fallback_to_soft=False)
    while not lock.is_locked:
        try:
            lock.acquire()
        except filelock.Timeout:
            wait()
        except OSError:  # some shared disks have no locks, and must still take a table
            break
    try:
        yield
    finally:
        if sys.platform != "win32":  # where an open file cannot be removed
            (folder / _LOCK_NAME).unlink(missing_ok=True)
        lock.release()
