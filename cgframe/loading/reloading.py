"""Load a game's class again once its source files have been edited."""

import linecache
import os
import secrets
import sys
import threading
from contextlib import suppress
from importlib import invalidate_caches
from importlib.util import cache_from_source

from cgframe.loading.registry import file_of, find_class, forget_loaded_classes


class GameFiles:
    """A game's source: a file and the modules that it imports from beside it, or a package."""

    def __init__(self, name: str, cls: type) -> None:
        self._name, self._package = name, cls.__module__.partition(".")[0]
        self._file = os.path.abspath(file) if (file := file_of(name)) else None
        self._stamps = {self._file: _stamp(self._file)} if self._file else {}
        self._edition, self._lock = secrets.token_hex(4), threading.Lock()
        self.edition()

    def edition(self) -> str:
        """Return a word that changes whenever one of the files does. This runs none of them."""
        with self._lock:
            # A module that now fails to load is not in `sys.modules`, but must still be watched.
            stamps = {file: _stamp(file) for file in (*self._stamps, *self._modules().values())}
            if any(stamps[file] != stamp for file, stamp in self._stamps.items()):
                self._edition = secrets.token_hex(4)
            self._stamps = stamps
            return self._edition

    def load(self) -> type:
        """Return the game's class as its files now define it."""
        for name in self._modules():
            sys.modules.pop(name, None)
        for file in self._stamps:
            with suppress(OSError):  # bytecode is dated to the second, so it could hide an edit
                os.remove(cache_from_source(file))
        forget_loaded_classes()
        invalidate_caches()
        linecache.checkcache()
        return find_class("game", self._name)

    def _modules(self) -> dict[str, str]:
        """Return the file of each of the game's modules that has been imported."""
        beside = os.path.join(os.path.dirname(self._file), "") if self._file else None
        found: dict[str, str] = {}
        for name, module in sys.modules.copy().items():
            package, file = name.partition(".")[0], getattr(module, "__dict__", {}).get("__file__")
            if isinstance(file, str) and file.endswith(".py") and package != "cgframe":
                is_own = file.startswith(beside + package) if beside else package == self._package
                found |= {name: file} if is_own else {}
        return found


def _stamp(file: str) -> tuple[int, int] | None:
    try:
        status = os.stat(file)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
