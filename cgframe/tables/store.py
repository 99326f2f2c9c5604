"""A table's folder: a Zarr group with the values, and a checksum for each block of them.

Zarr reads a missing chunk as zeros, and its own CRC cannot tell that a sound chunk is in the
wrong place. So a block counts only if it matches its checksum, which is written after it and
covers the table, the block's number and its values. The format calls these checksums `seals`.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

import google_crc32c
import numpy as np
import zarr
from numpy.typing import NDArray
from zarr.codecs import BytesCodec, Crc32cCodec, ZstdCodec
from zarr.storage import LocalStore, MemoryStore, StorePath

from cgframe.errors import InputError
from cgframe.tables.manifest import Manifest

_ARRAYS = ("values", "seals")


class Stamp(NamedTuple):
    """Digests of the code that built a table and, once it is complete, of its checksums."""

    code: str | None = None
    seals: str | None = None  # the format's name


class BadBlockError(InputError):
    """A block of a table is missing or damaged."""

    def __init__(self, folder: Path, block: int, problem: str) -> None:
        super().__init__(f"{folder}: block {block} {problem}; `cgframe table build` will repair it")
        self.folder, self.block, self.problem = folder, block, problem

    def __reduce__(self) -> tuple[Any, ...]:
        return BadBlockError, (self.folder, self.block, self.problem)


def read_manifest(folder: Path) -> Manifest:
    if not folder.is_dir():
        raise InputError(f"{folder}: there is no such table")
    try:
        record = _json_in(folder / "zarr.json")["attributes"]["cgframe_table"]
    except (KeyError, TypeError):
        raise InputError(f"{folder} is not a cgframe table, or its zarr.json is damaged") from None
    return Manifest.from_json(record, str(folder))


def clear(folder: Path) -> None:
    """Remove a table, and leave its folder."""
    for name in _ARRAYS:
        shutil.rmtree(folder / name, ignore_errors=True)
    (folder / "zarr.json").unlink(missing_ok=True)


def prepare(folder: Path, manifest: Manifest, *, afresh: bool) -> None:
    """Write or repair the metadata. The folder must be vacant, or this game's table."""
    if afresh:
        clear(folder)
        attributes = {"cgframe_table": manifest.to_json()}
        zarr.create_group(LocalStore(folder), zarr_format=3, attributes=attributes)
    for name in _ARRAYS:
        if not _has_metadata(folder, name, manifest):
            (folder / name / "zarr.json").unlink(missing_ok=True)
            _create(LocalStore(folder / name), name, manifest)


def partial_files(folder: Path) -> Iterator[Path]:
    """Yield the files that interrupted writes have left."""
    yield from folder.glob("zarr.*.partial")
    for name in _ARRAYS:
        yield from (folder / name).rglob("*.partial")


def bytes_on_disk(folder: Path) -> int:
    return sum(
        file.stat().st_size
        for name in _ARRAYS
        for file in (folder / name).rglob("*")
        if file.is_file()
    )


class Store:
    """Reads and writes the blocks of one table, with their checksums."""

    def __init__(self, folder: Path, mode: Literal["r", "r+"] = "r") -> None:
        self.folder, self.manifest = folder, read_manifest(folder)
        self._identity = self.manifest.identity()
        self._size = 1 << self.manifest.block_bits
        self._values, self._checksums = (self._open(name, mode) for name in _ARRAYS)

    @property
    def stamp(self) -> Stamp:
        try:
            return Stamp(**_json_in(self.folder / "zarr.json")["attributes"]["cgframe_stamp"])
        except (KeyError, TypeError):
            return Stamp()

    @stamp.setter
    def stamp(self, stamp: Stamp) -> None:
        if stamp != self.stamp and os.access(self.folder, os.W_OK):
            group = zarr.open_group(LocalStore(self.folder), mode="r+", zarr_format=3)
            group.update_attributes({**group.attrs, "cgframe_stamp": stamp._asdict()})

    def checksums_digest(self) -> str:
        """Return a digest of the checksums, which stands for all the values."""
        digest = hashlib.sha256()
        for block in range(self.manifest.blocks):
            with suppress(FileNotFoundError):
                digest.update(self._file("seals", block).read_bytes())
        return digest.hexdigest()

    def is_sound(self, block: int) -> bool:
        try:
            self.read(block)
        except BadBlockError:
            return False
        return True

    def discard(self, blocks: Iterable[int]) -> None:
        for block in blocks:
            for name in _ARRAYS:
                self._file(name, block).unlink(missing_ok=True)

    def read(self, block: int) -> NDArray[Any]:
        try:
            stored = self._file("seals", block).read_bytes()  # the chunk is just these 8 bytes
            self._file("values", block).stat()
            values = np.ascontiguousarray(
                self._values[block * self._size : (block + 1) * self._size]
            )
        except FileNotFoundError:
            raise BadBlockError(self.folder, block, "is missing") from None
        except (ValueError, RuntimeError, TypeError):
            raise BadBlockError(self.folder, block, "is damaged") from None
        if stored != self._checksum(block, values):
            raise BadBlockError(
                self.folder, block, "does not match its checksum: it is misplaced or altered"
            )
        return values

    def write(self, block: int, values: NDArray[Any]) -> None:
        self._values[block * self._size : (block + 1) * self._size] = values
        self._checksums[block : block + 1] = np.frombuffer(self._checksum(block, values), "<u8")

    def _file(self, name: str, block: int) -> Path:
        return self.folder / name / "c" / str(block)

    def _checksum(self, block: int, values: NDArray[Any]) -> bytes:
        crc = google_crc32c.value(
            values.astype(values.dtype.newbyteorder("<"), copy=False).view("B")
        )
        return hashlib.sha256(f"{self._identity}:{block}:{crc}".encode()).digest()[:8]

    def _open(self, name: str, mode: str) -> "zarr.Array[Any]":
        """Open an array with our own metadata: the file's could name a codec that runs code."""
        if not _has_metadata(self.folder, name, self.manifest):
            raise InputError(
                f"{self.folder / name / 'zarr.json'} is missing or damaged; "
                "`cgframe table build` will repair it"
            )
        place = StorePath(LocalStore(self.folder / name, read_only=mode == "r"))
        metadata: Any = _model(name, self.manifest).metadata
        return zarr.Array(zarr.AsyncArray(metadata, place, {"write_empty_chunks": True}))


@cache
def _model(name: str, manifest: Manifest) -> "zarr.Array[Any]":
    """Return an empty array in memory, with the metadata that the format lays down."""
    return _create(MemoryStore(), name, manifest)


def _create(store: LocalStore | MemoryStore, name: str, manifest: Manifest) -> "zarr.Array[Any]":
    is_values = name == "values"
    return zarr.create_array(
        store,
        shape=(1 << manifest.items if is_values else manifest.blocks,),
        chunks=(1 << manifest.block_bits if is_values else 1,),
        dtype=manifest.dtype if is_values else "uint64",
        fill_value=0,
        serializer=BytesCodec(endian="little"),
        compressors=[ZstdCodec(level=1), Crc32cCodec()] if is_values else None,
        zarr_format=3,
    )


def _has_metadata(folder: Path, name: str, manifest: Manifest) -> bool:
    found, model = (
        _json_in(folder / name / "zarr.json"),
        json.loads(json.dumps(_model(name, manifest).metadata.to_dict())),
    )
    try:
        codecs = [[codec["name"] for codec in metadata["codecs"]] for metadata in (found, model)]
        return codecs[0] == codecs[1] and all(
            found[key] == model[key] for key in ("shape", "data_type", "chunk_grid")
        )
    except (KeyError, TypeError):
        return False


def _json_in(file: Path) -> Any:
    try:
        with file.open("rb") as stream:
            return json.loads(stream.read(64 << 20))
    except (FileNotFoundError, NotADirectoryError, ValueError, RecursionError):
        return None
