"""A checkpoint's file: a header and then records, each on a line that starts with its checksum."""

import hashlib
import json
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

from cgframe.display.notation import counted
from cgframe.errors import InputError
from cgframe.runtime.clock import monotonic
from cgframe.runtime.files import write_atomically
from cgframe.solving.checkpoints.entry_log import EntryLog
from cgframe.solving.checkpoints.records import Record

FORMAT = 1
NAME = "journal.txt"
_SYNC_EVERY = 1  # seconds


class Journal:
    """Reads and extends the file. A record's checksum covers the header's, so it fits no other.

    Attributes:
        header: What the file is a checkpoint of; nothing, if it has not been begun.
        entries: The table entries that are kept beside it.
    """

    def __init__(self, folder: Path) -> None:
        self._path, self._salt, self._sync_due = folder / NAME, b"", 0.0
        self._file: BinaryIO | None = None
        self.entries = EntryLog(folder)
        self.header: dict[str, Any] = {}
        with suppress(FileNotFoundError), self._path.open("rb") as file:
            if first := file.readline():
                self.header = self._header_in(first)
                self._salt = first.split()[0]

    def _header_in(self, line: bytes) -> dict[str, Any]:
        header: dict[str, Any] | None = self._decoded(line)
        if header is None or header.get("cgframe") != "checkpoint":
            raise InputError(
                f"{self._path}, line 1: the checkpoint is damaged, so there is no telling what it "
                "was for. Nothing was written; choose a new folder"
            )
        if header["format"] > FORMAT:
            raise InputError(
                f"{self._path}: the checkpoint has format {header['format']}, and this cgframe "
                f"reads up to {FORMAT}; upgrade cgframe"
            )
        return header

    def records(self, announce: Callable[[str], None]) -> Iterator[Record]:
        """Yield the sound records. A last line that was cut short is no surprise."""
        damaged = []
        with self._path.open("rb") as file:
            file.readline()
            for number, line in enumerate(file, 2):
                if (record := self._decoded(line)) is not None:
                    yield record
                elif line.endswith(b"\n") and line.strip():
                    damaged.append(number)
        if damaged:
            announce(
                f"{self._path}, line {damaged[0]}: leaving out "
                f"{counted(len(damaged), 'damaged line')}; any work that is missed is done again"
            )

    def begin(self, header: dict[str, Any]) -> None:
        """Replace the file with one that has no records."""
        self.entries.remove()
        self.close()
        self.header, self._salt = {"cgframe": "checkpoint", "format": FORMAT, **header}, b""
        write_atomically(self._path, line := self._encoded(self.header))
        self._salt = line.split()[0]
        os.fsync(self._opened().fileno())

    def append(self, record: Record) -> None:
        file, data = self._opened(), self._encoded(record)
        try:
            while data:
                data = data[file.write(data) :]
            if monotonic() >= self._sync_due:
                os.fsync(file.fileno())
                self._sync_due = monotonic() + _SYNC_EVERY
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(self._path)) from None

    def close(self) -> None:
        if file := self._file:
            self._file = None
            with file, suppress(OSError):
                os.fsync(file.fileno())

    def _opened(self) -> BinaryIO:
        if self._file is None:
            self._file = file = self._path.open("a+b", buffering=0)
            file.seek(-1, os.SEEK_END)
            if file.read(1) != b"\n":
                file.write(b"\n")
        return self._file

    def _encoded(self, value: object) -> bytes:
        text = json.dumps(value, separators=(",", ":")).encode()
        return b"%s %s\n" % (self._checksum(text), text)

    def _decoded(self, line: bytes) -> Any:
        checksum, _, text = line.strip().partition(b" ")
        return json.loads(text) if checksum == self._checksum(text) else None

    def _checksum(self, text: bytes) -> bytes:
        return hashlib.sha256(self._salt + text).hexdigest()[:16].encode()
