"""The Zarr arrays of a table.

Zarr writes them, always with our own metadata, since a file's could name a codec that runs code.
Chunks are read directly, since importing Zarr would take longer than a whole look-up.
"""

from __future__ import annotations

import json
import math
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import zstandard
from numpy.typing import NDArray

from cgframe.errors import InputError
from cgframe.tables.description import json_in

if TYPE_CHECKING:
    import zarr

_CRC_BYTES = 4


class BadBlockError(InputError):
    """A block of a table is missing or damaged."""

    def __init__(self, folder: Path, block: int, problem: str) -> None:
        super().__init__(f"{folder}: block {block} {problem}; `cgframe table build` will repair it")
        self.folder, self.block, self.problem = folder, block, problem

    def __reduce__(self) -> tuple[Any, ...]:
        return BadBlockError, (self.folder, self.block, self.problem)


class Array(NamedTuple):
    """The form of an array, which is cut into chunks along its last axis.

    Attributes:
        level: Of zstd's compression; with 0 the chunks are plain, and have no CRC.
    """

    name: str
    shape: tuple[int, ...]
    chunk: int
    dtype: str
    level: int = 1

    def file(self, folder: Path, number: int) -> Path:
        return folder.joinpath(self.name, "c", *"0" * (len(self.shape) - 1), str(number))

    def read(self, folder: Path, number: int) -> NDArray[Any]:
        """Return a chunk. The caller compares it with its seal."""
        shape, dtype = (*self.shape[:-1], self.chunk), np.dtype(self.dtype).newbyteorder("<")
        try:
            data = self.file(folder, number).read_bytes()
            if self.level:
                data = _decompressed(data, math.prod(shape) * dtype.itemsize)
            chunk = np.frombuffer(data, dtype).reshape(shape)
        except (FileNotFoundError, NotADirectoryError):
            raise BadBlockError(folder, number, "is missing") from None
        except (ValueError, zstandard.ZstdError):
            raise BadBlockError(folder, number, "is damaged") from None
        return chunk[..., : self.shape[-1] - number * self.chunk]

    def write(self, folder: Path, number: int, chunks: NDArray[Any]) -> None:
        """Write one or more chunks, from this one on."""
        import zarr
        from zarr.storage import LocalStore, StorePath

        metadata: Any = _model(self).metadata
        place, start = StorePath(LocalStore(folder / self.name)), number * self.chunk
        array = zarr.Array(zarr.AsyncArray(metadata, place, {"write_empty_chunks": True}))
        array[..., start : start + chunks.shape[-1]] = chunks

    def has_metadata(self, folder: Path) -> bool:
        found = json_in(folder / self.name / "zarr.json")
        model = json.loads(json.dumps(_model(self).metadata.to_dict()))
        try:
            codecs = [[codec["name"] for codec in each["codecs"]] for each in (found, model)]
            return codecs[0] == codecs[1] and all(
                found[key] == model[key] for key in ("shape", "data_type", "chunk_grid")
            )
        except (KeyError, TypeError):
            return False

    def require_metadata(self, folder: Path) -> None:
        if not self.has_metadata(folder):
            raise InputError(
                f"{folder / self.name / 'zarr.json'} is missing or damaged; "
                "`cgframe table build` will repair it"
            )

    def prepare(self, folder: Path) -> None:
        """Write or repair the metadata, and remove what interrupted writes have left."""
        for file in list((folder / self.name).rglob("*.partial")):
            file.unlink(missing_ok=True)
        if not self.has_metadata(folder):
            (folder / self.name / "zarr.json").unlink(missing_ok=True)
            _create(self, folder / self.name)


def bytes_on_disk(folder: Path, arrays: Iterable[Array]) -> int:
    files = (file for array in arrays for file in (folder / array.name).rglob("*"))
    return sum(file.stat().st_size for file in files if file.is_file())


def _decompressed(data: bytes, size: int) -> bytes:
    import google_crc32c

    frame, crc = data[:-_CRC_BYTES], int.from_bytes(data[-_CRC_BYTES:], "little")
    if google_crc32c.value(frame) != crc or zstandard.frame_content_size(frame) not in (size, -1):
        raise ValueError
    return zstandard.decompress(frame, size)


@cache
def _model(array: Array) -> zarr.Array[Any]:
    """Return an empty array in memory, with the metadata that the format lays down."""
    return _create(array, None)


def _create(array: Array, path: Path | None) -> zarr.Array[Any]:
    import zarr
    from zarr.codecs import BytesCodec, Crc32cCodec, ZstdCodec
    from zarr.storage import LocalStore, MemoryStore

    return zarr.create_array(
        LocalStore(path) if path else MemoryStore(),
        shape=array.shape,
        chunks=(*array.shape[:-1], array.chunk),
        dtype=array.dtype,
        fill_value=0,
        serializer=BytesCodec(endian="little"),
        compressors=[ZstdCodec(level=array.level), Crc32cCodec()] if array.level else None,
        zarr_format=3,
    )
