"""One build at a time in a folder. The system frees the lock of a build that is killed."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

LOCK_NAME = "build.lock"


@contextmanager
def locked(folder: Path, wait: Callable[[], None]) -> Iterator[None]:
    """Make the folder and hold it, calling `wait` for as long as another build does."""
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / LOCK_NAME
    if not os.access(folder, os.W_OK):  # a finished table may be read-only
        yield
        return
    while not (file := _opened_alone(path)):
        wait()
    with file:
        try:
            yield
        finally:
            if sys.platform != "win32":  # where removing it would fail a build that is opening it
                path.unlink(missing_ok=True)


def _opened_alone(path: Path) -> BinaryIO | None:
    file = path.open("ab")
    with suppress(FileNotFoundError):  # its last holder may have removed it since it was opened
        if _lock(file.fileno()) and os.path.samestat(os.fstat(file.fileno()), path.stat()):
            return file
    file.close()
    return None


def _lock(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    except OSError:  # some shared disks have no locks, and must still take a table
        pass
    return True
