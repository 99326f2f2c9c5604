"""Columns of numbers in scratch files, which are written once and never changed."""

import io
import mmap
import os
import re
import shutil
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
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

    def cut(self, start: int, stop: int) -> "Frame":
        return Frame(
            stop - start,
            {
                name: column._replace(
                    offset=column.offset + start * np.dtype(column.dtype).itemsize
                )
                for name, column in self.columns.items()
            },
        )

    def only(self, *names: str) -> "Frame":
        return Frame(self.rows, {name: self.columns[name] for name in names})

    def beside(self, other: "Frame") -> "Frame":
        return Frame(self.rows, self.columns | other.columns)

    def shifted(self, name: str, by: int) -> "Frame":
        column = self.columns[name]
        return Frame(self.rows, self.columns | {name: column._replace(base=column.base + by)})


def narrowest(columns: Iterable[Column]) -> np.dtype[Any]:
    """Return the smallest signed type that holds the numbers of some columns."""
    return np.min_scalar_type(min(min(each.base, ~(each.base + each.span), -1) for each in columns))


def length(columns: Columns) -> int:
    return len(next(iter(columns.values())))


def keys_in(columns: Columns) -> Columns:
    return {name: columns[name] for name in _KEYS if name in columns}


def constant(number: int, rows: int) -> Numbers:
    """Return a column of one number. It takes no memory, and the functions here pass over it."""
    return np.broadcast_to(np.int64(number), rows)


def is_constant(array: NDArray[Any]) -> bool:
    return array.strides == (0,) and len(array) > 0


def extent(array: NDArray[Any]) -> tuple[int, int]:
    """Return the least of some numbers, and how much more the greatest is."""
    some = array[:1] if is_constant(array) else array
    return (least := int(some.min()), int(some.max()) - least) if len(some) else (0, 0)


def select(columns: Columns, rows: Numbers | slice) -> Columns:
    if isinstance(rows, slice):
        return {name: array[rows] for name, array in columns.items()}
    return {
        name: constant(array[0], len(rows)) if is_constant(array) else array.take(rows)
        for name, array in columns.items()
    }


def stacked(parts: list[Columns]) -> Columns:
    if len(parts) == 1:
        return parts[0]
    return {name: _joined([part[name] for part in parts]) for name in parts[0]}


def _joined(arrays: list[NDArray[Any]]) -> NDArray[Any]:
    arrays = [array for array in arrays if len(array)] or arrays[:1]
    if all(is_constant(array) and array[0] == arrays[0][0] for array in arrays):
        return constant(arrays[0][0], sum(map(len, arrays)))
    return np.concatenate(arrays)


class Buffer:
    """Gathers rows, so that many small parts make one frame."""

    def __init__(self) -> None:
        self._parts: list[Columns] = []
        self._rows = 0

    def add(self, columns: Columns) -> None:
        self._parts.append(columns)
        self._rows += length(columns)

    def drain(self, least: int) -> Iterator[Columns]:
        if self._rows >= max(least, 1):
            parts, self._parts, self._rows = self._parts, [], 0
            yield stacked(parts)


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
            base, span = extent(array)
            if not span:
                return Column("", "i1", 0, base)
            narrow = np.empty(len(array), np.min_scalar_type(span))
            narrow[:] = array  # both steps wrap round, and the result fits
            array = np.subtract(narrow, base % (1 << 8 * narrow.itemsize), out=narrow)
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
        with self._opened(file) as stream:
            pages = mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)
        return np.frombuffer(pages, dtype, frame.rows, offset)

    def _opened(self, file: str) -> io.BufferedReader:
        if not FILE_NAME.fullmatch(file):
            raise FileNotFoundError(file)
        return open(os.path.join(self.folder, file), "rb")

    def take(self, frame: Frame, name: str, rows: Numbers) -> Numbers:
        """Return some rows of a column of numbers."""
        if not (column := frame.columns[name]).span:
            return np.broadcast_to(np.int64(column.base), rows.shape)
        return self.mapped(frame, name).take(rows).astype(np.int64) + column.base

    def read(self, *frames: Frame) -> Columns:
        """Return the rows of some frames, one after another."""
        return {name: self._column(frames, name) for name in frames[0].columns}

    def _column(self, frames: Sequence[Frame], name: str) -> NDArray[Any]:
        columns, rows = [f.columns[name] for f in frames], sum(frame.rows for frame in frames)
        if all(not column.file and column.base == columns[0].base for column in columns):
            return constant(columns[0].base, rows)
        array, start = np.empty(rows, columns[0].dtype if name in _KEYS else np.int64), 0
        for frame, column in zip(frames, columns, strict=True):
            part, start = array[start : start + frame.rows], start + frame.rows
            if not column.file:
                part[:] = column.base
            elif name in _KEYS:
                self._read_into(part, column)
            else:
                self._read_into(stored := np.empty(frame.rows, column.dtype), column)
                np.add(stored, column.base, out=part, dtype=np.int64, casting="unsafe")
        return array

    def _read_into(self, array: NDArray[Any], column: Column) -> None:
        """Read a whole column, which costs less than mapping it."""
        with self._opened(column.file) as stream:
            stream.seek(column.offset)
            if stream.readinto(array.view(np.uint8).data) != array.nbytes:
                raise OSError(f"the scratch file {column.file} has been cut short")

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
