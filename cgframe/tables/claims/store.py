"""A table's folder: a Zarr group with the values, and a checksum for each block of them.

Zarr reads a missing chunk as zeros, and its own CRC cannot tell that a sound chunk is in the
wrong place. So a block counts only if it matches its checksum, which is written after it and
covers the table, the block's number and its values. The format calls these checksums `seals`.
"""

import hashlib
import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import google_crc32c
import numpy as np
from numpy.typing import NDArray

from cgframe.tables.arrays import BadBlockError
from cgframe.tables.claims.manifest import Manifest
from cgframe.tables.description import Stamp, stamp_in
from cgframe.tables.provenance import Provenance

_MOST_ITEMS_ALWAYS_PROVED = 14


def clear(folder: Path) -> None:
    """Remove a table, and leave its folder."""
    for name in ("values", "seals"):
        shutil.rmtree(folder / name, ignore_errors=True)
    (folder / "zarr.json").unlink(missing_ok=True)


def prepare(folder: Path, manifest: Manifest, *, afresh: bool) -> None:
    """Write or repair the metadata. The folder must be vacant, or this game's table."""
    if afresh:
        clear(folder)
        manifest.write(folder, Stamp())
    for array in manifest.arrays:
        array.prepare(folder)


class Store:
    """Reads and writes the blocks of one table, with their checksums."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.manifest = folder, Manifest.read(folder)
        self._identity = self.manifest.identity()
        self._values, self._checksums = self.manifest.arrays

    @property
    def stamp(self) -> Stamp:
        return stamp_in(self.folder)

    @stamp.setter
    def stamp(self, stamp: Stamp) -> None:
        if stamp != self.stamp and os.access(self.folder, os.W_OK):
            self.manifest.write(self.folder, stamp)

    def provenance(self, code: str | None) -> Provenance:
        digest = hashlib.sha256()  # of the checksums, which stands for all the values
        for block in range(self.manifest.blocks):
            with suppress(FileNotFoundError):
                digest.update(self._checksums.file(self.folder, block).read_bytes())
        is_small = self.manifest.items <= _MOST_ITEMS_ALWAYS_PROVED
        stamp = Stamp(code, digest.hexdigest())
        return Provenance(self.folder, self.manifest, stamp, is_small=is_small)

    def is_sound(self, block: int) -> bool:
        try:
            self.read(block)
        except BadBlockError:
            return False
        return True

    def discard(self, blocks: Iterable[int]) -> None:
        for block in blocks:
            for array in self.manifest.arrays:
                array.file(self.folder, block).unlink(missing_ok=True)

    def read(self, block: int) -> NDArray[Any]:
        stored, values = (each.read(self.folder, block) for each in (self._checksums, self._values))
        if stored.tobytes() != self._checksum(block, values):
            raise BadBlockError(
                self.folder, block, "does not match its checksum: it is misplaced or altered"
            )
        return values

    def write(self, block: int, values: NDArray[Any]) -> None:
        self._values.write(self.folder, block, values)
        self._checksums.write(
            self.folder, block, np.frombuffer(self._checksum(block, values), "<u8")
        )

    def _checksum(self, block: int, values: NDArray[Any]) -> bytes:
        crc = google_crc32c.value(
            values.astype(values.dtype.newbyteorder("<"), copy=False).view("B")
        )
        return hashlib.sha256(f"{self._identity}:{block}:{crc}".encode()).digest()[:8]
