"""Write a file whole or not at all, and tell a full disk and an empty folder."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_CANNOT_REPLACE = (errno.EACCES, errno.EPERM, errno.EROFS, errno.EBUSY)
_OPEN_STREAMS = ("/dev/std", "/dev/fd/", "/proc/")
_BROWSERS_FILES = (".ds_store", ".directory", ".localized", "thumbs.db", "desktop.ini")


def is_out_of_room(error: OSError) -> bool:
    """Return whether a disk is full, or a quota or the limit on a file's size is reached."""
    return error.errno in _NO_ROOM


def names_in(folder: Path) -> list[str]:
    """Return what a folder holds, without the hidden files that a file browser leaves there."""
    return [
        name
        for name in os.listdir(folder)
        if name.lower() not in _BROWSERS_FILES and not name.startswith("._")
    ]


def write_whole(path: Path, data: bytes) -> None:
    """Write a file, which stays as it was if the disk fills up. An `OSError` names the path."""
    try:
        if not (_is_replaceable(path) and _replace(Path(os.path.realpath(path)), data)):
            path.write_bytes(data)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None


def _is_replaceable(path: Path) -> bool:
    """Return false for a device, a pipe, a stream that is already open or a read-only file."""
    if os.path.abspath(path).startswith(_OPEN_STREAMS):
        return False
    try:
        path.stat()
    except FileNotFoundError:
        return True
    return path.is_file() and os.access(path, os.W_OK)


def _replace(file: Path, data: bytes) -> bool:
    """Try an atomic write, which fails for a read-only folder, or a mounted or busy file."""
    try:
        write_atomically(file, data)
    except OSError as error:
        if error.errno in _CANNOT_REPLACE:
            return False
        raise
    return True


def write_atomically(file: Path, data: bytes, *, private: bool = False) -> None:
    with replacing(file, private=private) as draft:
        draft.write_bytes(data)


@contextmanager
def replacing(file: Path, *, private: bool = False) -> Iterator[Path]:
    """Yield a partial file, and then rename it. A file keeps its permissions, or is `private`."""
    draft = file.with_name(f".{file.name[:40]}.{os.urandom(6).hex()}.partial")
    try:
        draft.touch(0o600 if private else 0o666, exist_ok=False)
        yield draft
        if not private:
            with suppress(OSError):  # the file may be new, and some disks have no permissions
                draft.chmod(file.stat().st_mode)
        draft.replace(file)
    finally:
        with suppress(OSError):
            draft.unlink()
