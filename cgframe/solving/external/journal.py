"""Keep an analysis's progress beside its scratch files, and remove the files that it is done with.

The latest progress outlasts a kill. Every few minutes its files are forced to the disk, and it is
kept as the durable progress too, which outlasts a power cut.
"""

import json
import os
import re
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from cgframe.runtime.clock import monotonic
from cgframe.runtime.files import write_atomically
from cgframe.solving.external.frames import FILE_NAME, Scratch
from cgframe.solving.external.tasks import as_json

_SAVE_EVERY, _SYNC_EVERY = 1, 300  # seconds
_VERSION = 1  # of the scratch files; work of any other version is begun again
_OURS = re.compile(rf"{FILE_NAME.pattern}|\w{{32}}\.result|(latest|durable)\.json|\..*\.partial")
_NAMES = _LATEST, _DURABLE = "latest.json", "durable.json"


class Journal:
    """Saves and loads the progress of rules with one code digest."""

    def __init__(self, scratch: Scratch, code: str | None) -> None:
        self._salt = f"{_VERSION} {code}".encode()
        self._scratch, self._folder = scratch, scratch.folder
        self._save_due, self._sync_due = monotonic(), monotonic() + _SYNC_EVERY
        self._durable_files: set[str] = set()

    def load(self, tick: Callable[[], None]) -> Any:
        """Return the newest progress whose files are all sound, as JSON; or else `None`."""
        self._folder.mkdir(parents=True, exist_ok=True)
        checked: dict[str, bool] = {}

        def is_sound(text: str) -> bool:
            for name in set(FILE_NAME.findall(text)) - checked.keys():
                tick()
                checked[name] = self._scratch.is_sound(name)
            return bool(text) and all(map(checked.get, FILE_NAME.findall(text)))

        latest, durable = map(self._read, _NAMES)
        self._durable_files = set(FILE_NAME.findall(durable))
        if not (text := next(filter(is_sound, (latest, durable)), "")):
            self.clear()
            return None
        kept = {*_NAMES, *self._durable_files, *FILE_NAME.findall(text)}
        for file in self._folder.glob("*.result"):
            with suppress(ValueError):
                if json.loads(result := file.read_text()) and is_sound(result):
                    kept |= {file.name, *FILE_NAME.findall(result)}
        self._remove_all_but(kept)
        self._save_due = monotonic() + _SAVE_EVERY  # the results are of steps after this one
        return json.loads(text)

    def save(self, progress: object, *, at_once: bool = False) -> None:
        """Save progress, unless that was done a moment ago. Until then, its tasks' results stay."""
        if not at_once and monotonic() < self._save_due:
            return
        files = set(FILE_NAME.findall(text := as_json(progress)))
        data = b"%08x %s" % (zlib.crc32(self._salt + text.encode()), text.encode())
        write_atomically(self._folder / _LATEST, data)
        if monotonic() >= self._sync_due:
            self._sync(files - self._durable_files)
            write_atomically(self._folder / _DURABLE, data)
            self._sync({_DURABLE})
            self._durable_files, self._sync_due = files, monotonic() + _SYNC_EVERY
        self._remove_all_but({*_NAMES, *files, *self._durable_files})
        self._save_due = monotonic() + _SAVE_EVERY

    def clear(self) -> None:
        self._durable_files = set()
        self._remove_all_but(set())

    def remove(self) -> None:
        """Remove the files, and the folder too unless it is a link or holds any others."""
        with suppress(OSError):
            self.clear()
            self._folder.rmdir()

    def _read(self, name: str) -> str:
        with suppress(FileNotFoundError):
            checksum, _, text = (self._folder / name).read_bytes().partition(b" ")
            if checksum == b"%08x" % zlib.crc32(self._salt + text):
                return text.decode()
        return ""

    def _sync(self, names: set[str]) -> None:
        for name in names:
            with (self._folder / name).open("r+b") as file:
                os.fsync(file.fileno())

    def _remove_all_but(self, kept: set[str]) -> None:
        # Results go first, so that none outlives the files that it names.
        ours = set(filter(_OURS.fullmatch, os.listdir(self._folder)))
        for name in sorted(ours - kept, key=lambda n: n.endswith(".bin")):
            with suppress(OSError):  # Windows keeps a file that is open
                (self._folder / name).unlink()
