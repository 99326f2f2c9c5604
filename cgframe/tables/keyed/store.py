"""Read and write the blocks of a table of format 2.

Each key is stored as its XOR with the one before, which leaves mostly zeros, and each byte of those
has a row of its own, which compresses better. A block counts only if it matches its seals.
"""

import hashlib
import zlib
from collections.abc import Collection
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cgframe.errors import InputError
from cgframe.solving.external.frames import Columns, length
from cgframe.solving.keys.bits import Keys, as_keys, as_number, keys_from_words, words_of
from cgframe.tables.arrays import BadBlockError
from cgframe.tables.keyed.manifest import Contents, Manifest, block_size, columns_for, index_for


class Receipt(NamedTuple):
    """What the index holds for a block."""

    first_key: int
    seals: list[int]


class Store:
    """A finished table's files."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.manifest = folder, Manifest.read(folder)
        if not self.manifest.contents:
            raise InputError(f"{folder}: the table is unfinished; run `cgframe table build` again")
        self.contents = contents = self.manifest.contents
        self._columns, self._index = columns_for(contents), index_for(contents)
        self.arrays, self.blocks = [*self._columns, *self._index], self._index[0].chunk

    @cached_property
    def index(self) -> tuple[Keys, NDArray[Any]]:
        """Each block's first key, and the seals of each column."""
        try:
            first, seals = (array.read(self.folder, 0) for array in self._index)
            if _digest(first, seals) == self.contents["index_digest"]:
                return keys_from_words(_words(first)), seals
        except BadBlockError:
            pass
        raise InputError(
            f"{self.folder}: the table's index is missing or damaged; "
            "`cgframe table build` will repair it"
        )

    def read(self, block: int, without: Collection[str] = ()) -> Columns:
        columns = {}
        for array, seal in zip(self._columns, self.index[1][:, block], strict=True):
            if array.name not in without:
                if _seal(chunk := array.read(self.folder, block)) != seal:
                    problem = "does not match its checksum: it is misplaced or altered"
                    raise BadBlockError(self.folder, block, problem)
                columns[array.name] = _keys(chunk) if chunk.ndim == 2 else chunk
        return columns


def write_blocks(folder: Path, contents: Contents, first: int, rows: Columns) -> list[Receipt]:
    """Write some rows as blocks, from this one on."""
    starts, seals = range(0, length(rows), size := block_size(contents)), []
    for array in columns_for(contents):
        if len(array.shape) == 1:
            data = rows[array.name].astype(array.dtype)
        else:
            changes = (words := words_of(rows[array.name])).copy()
            changes[1:] ^= words[:-1]
            changes[::size] = words[::size]
            data = _planes(changes, array.shape[0])
        array.write(folder, first, data)
        seals.append([_seal(data[..., start : start + size]) for start in starts])
    firsts = (as_number(rows["key"], start) for start in starts)
    return [Receipt(key, own) for key, *own in zip(firsts, *seals, strict=True)]


def write_index(folder: Path, contents: Contents, receipts: list[Receipt]) -> str:
    """Write the index, and return its digest."""
    arrays = index_for(contents)
    keys = as_keys([receipt.first_key for receipt in receipts], -(-arrays[0].shape[0] // 8))
    first = _planes(words_of(keys), arrays[0].shape[0])
    seals = np.array([receipt.seals for receipt in receipts], "<u4").T
    for array, data in zip(arrays, (first, seals), strict=True):
        array.write(folder, 0, data)
    return _digest(first, seals)


def _planes(words: NDArray[np.uint64], count: int) -> NDArray[np.uint8]:
    """Return the lowest bytes of some numbers, with a row for each byte, from the highest."""
    return np.ascontiguousarray(words.astype(">u8").view(np.uint8)[:, -count:].T)


def _words(planes: NDArray[np.uint8]) -> NDArray[np.uint64]:
    count, rows = planes.shape
    whole = np.zeros((rows, -(-count // 8) * 8), np.uint8)
    for at, plane in enumerate(planes, -count):
        whole[:, at] = plane
    return whole.view(">u8").astype(np.uint64)


def _keys(planes: NDArray[np.uint8]) -> Keys:
    return keys_from_words(np.bitwise_xor.accumulate(_words(planes)))


def _seal(chunk: NDArray[Any]) -> int:
    return zlib.crc32(np.ascontiguousarray(chunk, chunk.dtype.newbyteorder("<")).data)


def _digest(first: NDArray[Any], seals: NDArray[Any]) -> str:
    return hashlib.sha256(first.tobytes() + seals.tobytes()).hexdigest()
