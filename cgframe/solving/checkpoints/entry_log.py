"""The costliest table entries of recent jobs, which spare a later run from starting cold.

Nothing depends on them, so they are not synced, and whatever follows a damaged batch is ignored.
"""

import hashlib
import os
import struct
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from cgframe.solvers.support.splittable import Entries

_MOST_BYTES = 32 << 20  # in each of the two files
_HEAD = struct.Struct("<32s64sQ")  # a checksum, the name of the code, and the size of the records


class EntryLog:
    """Two files of batches. Once the newer is full, it replaces the older."""

    def __init__(self, folder: Path) -> None:
        self._older, self._newer = folder / "entries.old", folder / "entries.new"

    def read(self, spare_bytes: int) -> list[Entries]:
        """Return the batches, oldest first; or none, if memory is too short for them."""
        if spare_bytes < 8 * _MOST_BYTES:
            return []
        return [*_batches_in(self._older), *_batches_in(self._newer)]

    def add(self, entries: Entries) -> None:
        code, records = entries.code.encode(), entries.records
        with suppress(OSError):
            with self._newer.open("ab") as file:
                file.write(_HEAD.pack(_checksum(code, records), code, len(records)) + records)
                is_full = file.tell() > _MOST_BYTES
            if is_full:
                os.replace(self._newer, self._older)

    def remove(self) -> None:
        for file in (self._older, self._newer):
            with suppress(OSError):
                file.unlink()


def _batches_in(path: Path) -> Iterator[Entries]:
    """Yield a file's sound batches, and cut off the rest, so that more can be added."""
    with suppress(OSError):
        data, end = path.read_bytes(), 0
        while (start := end + _HEAD.size) <= len(data):
            checksum, code, size = _HEAD.unpack_from(data, end)
            records = data[start : start + size]
            if len(records) != size or checksum != _checksum(code, records):
                break
            yield Entries(code.decode(), records)
            end = start + size
        if end < len(data):
            os.truncate(path, end)


def _checksum(code: bytes, records: bytes) -> bytes:
    return hashlib.sha256(code + records).digest()
