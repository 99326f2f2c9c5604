"""The cache of machine code on disk, which drops the least recently used files when it is full.

A cache file is the SHA-256 of its name and code, then the code. That checksum is tested before a
file is loaded, and also before it is removed, since the folder may hold other people's files.
"""

import hashlib
import os
import re
import time
from contextlib import suppress
from pathlib import Path

from cgframe.runtime.files import write_atomically

MOST_BYTES = 100 << 20
_STALE_SECONDS = 3600  # after which nobody is still writing a partial file
_NAME = re.compile(r"[0-9a-f]{40}")
_PARTIAL_NAME = re.compile(r"\.?[0-9a-f]{40}\.[0-9a-f]{12}\.partial")


def folder() -> Path:
    if chosen := os.environ.get("CGFRAME_CACHE_DIR"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_cache_path("cgframe", appauthor=False)


def read(name: str) -> bytes | None:
    """Return the code of this name, if it is there and sound, and mark it as used."""
    if code := _code_in(file := folder() / name):
        with suppress(OSError):
            os.utime(file)
    return code


def write(name: str, code: bytes) -> None:
    """Store code if the folder allows it; without a cache it is only compiled more often."""
    with suppress(OSError):
        (place := folder()).mkdir(mode=0o700, parents=True, exist_ok=True)
        _trim(place, MOST_BYTES - len(code))
        write_atomically(place / name, _checksum(name, code) + code)


def _trim(place: Path, room: int) -> None:
    """Remove stale partial files, and all but the most recently used code that fits the room."""
    found = []
    for entry in [*os.scandir(place)]:
        with suppress(OSError):  # another process may be trimming too
            if _NAME.fullmatch(entry.name) and entry.is_file(follow_symlinks=False):
                if entry.stat().st_size <= MOST_BYTES:
                    found.append((entry.stat().st_mtime, entry.stat().st_size, Path(entry)))
            elif _PARTIAL_NAME.fullmatch(entry.name) and (
                entry.stat().st_mtime < time.time() - _STALE_SECONDS
            ):
                os.unlink(entry)
    if sum(size for _, size, _ in found) <= room:
        return
    room -= MOST_BYTES // 10  # so that the next few writes need not read every file
    for _, size, file in sorted(found, reverse=True):
        if _code_in(file) and (room := room - size) < 0:
            with suppress(OSError):
                file.unlink()


def _code_in(file: Path) -> bytes | None:
    try:
        data = file.read_bytes()
    except OSError:
        return None
    return data[32:] if data[:32] == _checksum(file.name, data[32:]) else None


def _checksum(name: str, code: bytes) -> bytes:
    return hashlib.sha256(name.encode() + code).digest()
