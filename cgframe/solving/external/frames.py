"""Columns of numbers in scratch files, which are written once and never changed."""

from __future__ import annotations

import mmap
import os
import re
import shutil
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cgframe.errors import LimitError
from cgframe.runtime.limits import format_size
from cgframe.solving.keys.bits import Numbers

Columns: TypeAlias = dict[str, NDArray[Any]]
"""Arrays of one length, by name. Each holds `int64` or keys."""

FILE_NAME = re.compile(r"[0-9a-f]{16}\.bin")
_MOST_LEFT_FREE, _SHARE_LEFT_FREE = 256 << 20, 0.02  # of the disk, for other programs
_KEYS = "key", "rest"


class Column(NamedTuple):
    """Where a column lies. It holds each number less `base`, which leaves at most `span`."""

    file: str
    dtype: str
    offset: int
    base: int = 0
    span: int = 0


class Frame(NamedTuple):
    """Some rows of stored columns."""

    rows: int
    columns: dict[str, Column]

    def cut(self, start: int, stop: int) -> Frame:
        return Frame(
            stop - start,
            {
                name: column._replace(
                    offset=column.offset + start * np.dtype(column.dtype).itemsize
                )
                for name, column in self.columns.items()
            },
        )

    def only(self, *names: str) -> Frame:
        return Frame(self.rows, {name: self.columns[name] for name in names})

    def beside(self, other: Frame) -> Frame:
        return Frame(self.rows, self.columns | other.columns)

    def shifted(self, name: str, by: int) -> Frame:
        column = self.columns[name]
        return Frame(self.rows, self.columns | {name: column._replace(base=column.base + by)})


def narrowest(columns: Iterable[Column]) -> np.dtype[Any]:
    """Return the smallest signed type that holds the numbers of some columns."""
    return np.min_scalar_type(min(min(each.base, ~(each.base + each.span), -1) for each in columns))


def length(columns: Columns) -> int:
    return len(next(iter(columns.values())))


def select(columns: Columns, rows: NDArray[Any] | slice) -> Columns:
    return {name: array[rows] for name, array in columns.items()}


def stacked(parts: list[Columns]) -> Columns:
    if len(parts) == 1:
        return parts[0]
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def require_room(folder: Path, size: int) -> None:
    disk = shutil.disk_usage(folder)
    if disk.free - size < min(_MOST_LEFT_FREE, _SHARE_LEFT_FREE * disk.total):
        raise LimitError(f"the disk is nearly full, with {format_size(disk.free)} free")


class Writer:
    """Adds frames to a new file, which ends with its checksum."""

    def __init__(self, path: Path, file: BinaryIO) -> None:
        self._path, self._file, self.checksum = path, file, 0

    def add(self, columns: Mapping[str, NDArray[Any]]) -> Frame:
        rows = len(next(iter(columns.values())))
        return Frame(rows, {name: self._column(name, array) for name, array in columns.items()})

    def _column(self, name: str, array: NDArray[Any]) -> Column:
        base = span = 0
        if name not in _KEYS:
            if len(array):
                span = int(array.max()) - (base := int(array.min()))
            if not span:
                return Column("", "i1", 0, base)
            narrow = np.empty(len(array), np.min_scalar_type(span))
            array = np.subtract(array, base, out=narrow, dtype=np.int64, casting="unsafe")
        offset, data = self._file.tell(), np.ascontiguousarray(array).view(np.uint8)
        require_room(self._path.parent, len(data))
        for part in (data.data, bytes(-len(data) % 8)):
            self._file.write(part)
            self.checksum = zlib.crc32(part, self.checksum)
        return Column(self._path.name, array.dtype.str, offset, base, span)


class Scratch:
    """A folder of frames."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @contextmanager
    def writer(self) -> Iterator[Writer]:
        with (path := self.folder / f"{os.urandom(8).hex()}.bin").open("xb") as file:
            yield (writer := Writer(path, file))
            file.write(writer.checksum.to_bytes(4))

    def is_sound(self, name: str) -> bool:
        try:
            with (self.folder / name).open("rb") as file:
                checksum, left = 0, os.fstat(file.fileno()).st_size - 4
                while left > 0:
                    checksum, left = (
                        zlib.crc32(file.read(n := min(left, 1 << 20)), checksum),
                        left - n,
                    )
                return file.read() == checksum.to_bytes(4)
        except FileNotFoundError:
            return False

    def mapped(self, frame: Frame, name: str) -> NDArray[Any]:
        """Return a column as it is stored. Only the pages that are used take memory."""
        file, dtype, offset, *_ = frame.columns[name]
        if not (file and frame.rows):
            return np.broadcast_to(np.zeros(1, dtype), frame.rows)
        if not FILE_NAME.fullmatch(file):
            raise FileNotFoundError(file)
        with open(os.path.join(self.folder, file), "rb", buffering=0) as stream:
            pages = mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)
        return np.frombuffer(pages, dtype, frame.rows, offset)

    def take(self, frame: Frame, name: str, rows: Numbers) -> NDArray[Any]:
        found = self.mapped(frame, name)[rows]
        return found if name in _KEYS else found.astype(np.int64) + frame.columns[name].base

    def read(self, *frames: Frame) -> Columns:
        """Return the rows of some frames, one after another."""
        rows = sum(frame.rows for frame in frames)
        columns = {
            name: np.empty(rows, column.dtype if name in _KEYS else np.int64)
            for name, column in frames[0].columns.items()
        }
        for name, array in columns.items():
            start = 0
            for frame in frames:
                part, start = array[start : start + frame.rows], start + frame.rows
                part[:] = self.mapped(frame, name)
                if base := frame.columns[name].base:
                    part += base
        return columns

    def batches(self, frames: Iterable[Frame], size: int) -> Iterator[Columns]:
        """Yield the rows of some frames, no more than so many at a time."""
        batch: list[Frame] = []
        room = size
        for frame in frames:
            for start in range(0, frame.rows, size):
                if (part := frame.cut(start, min(start + size, frame.rows))).rows > room:
                    yield self.read(*batch)
                    batch, room = [], size
                batch.append(part)
                room -= part.rows
        if batch:
            yield self.read(*batch)
