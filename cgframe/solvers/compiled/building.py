"""Get machine code from the cache, or else from a compiling process that can be stopped."""

import atexit
import hashlib
import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from cgframe.errors import UnsupportedGameError
from cgframe.runtime import native
from cgframe.runtime.limits import Meter
from cgframe.solvers.compiled.builder import CODE_FOLLOWS, Kernel

_builds: dict[str, "Build"] = {}  # a compile, and its code, outlive the solver that began it
_lock = threading.Lock()


@cache
def _kernel_digest() -> str:
    """Of all that decides the kernel's code."""
    here, root = Path(__file__).parent, Path(native.__file__).parent.parent
    files = [*here.parent.glob("*.py"), *here.rglob("*.py"), *root.glob("compiler/**/*.py")]
    return hashlib.sha256(b"".join(file.read_bytes() for file in sorted(files))).hexdigest()


def build_of(
    rules: str = "", kernel: Kernel | None = None, plan: Sequence[int | str] = ()
) -> "Build":
    """The build of what `builder` makes of these. It is done, or else waits to be started.

    They are all that the code is made from, and they name the cache file, so edited rules cannot
    be answered from stale code.
    """
    name = native.code_name(rules, repr((kernel, plan)), _kernel_digest() if kernel else "")
    with _lock:
        if name not in _builds:
            _builds[name] = Build(name, (rules, kernel, plan))
        return _builds[name]


class Build:
    def __init__(self, name: str, order: tuple[object, ...]) -> None:
        self._name, self._complaint = name, ""
        self._code: native.Code | None = None
        self._done = threading.Event()
        self._object_file = native.read_cached(name)
        self._order = None if self._object_file else order
        if self._object_file:
            self._done.set()

    def start(self) -> "Build":
        with _lock:
            if self._order:
                self._compile(self._order)
                self._order = None
        return self

    def is_ready(self) -> bool:
        """Whether `code` would return at once."""
        return self._done.is_set()

    def code(self, meter: Meter) -> native.Code:
        """The machine code, waiting for it within the limits if need be."""
        while not self._done.wait(0.05):
            meter.note = "compiling the rules"
            meter.tick(0)
        meter.note = ""
        with _lock:
            if not self._object_file:
                _builds.pop(self._name, None)  # it may only have been interrupted
                raise UnsupportedGameError(f"the compiler failed: {self._complaint}")
            self._code = self._code or native.Code(self._object_file)
            return self._code

    def _compile(self, order: object) -> None:
        import json

        from cgframe.runtime.children import start_python

        try:
            process = start_python("cgframe.solvers.compiled.builder", captures_errors=True)
        except OSError as error:
            raise UnsupportedGameError(f"the compiler cannot be started: {error}") from None
        atexit.register(process.kill)

        def collect() -> None:
            output, errors = process.communicate(json.dumps(order).encode())
            if process.returncode == 0:
                self._object_file = output.partition(CODE_FOLLOWS)[2]
                native.write_cached(self._name, self._object_file)
            lines = errors.decode(errors="replace").strip().splitlines()
            self._complaint = lines[-1] if lines else f"it ended with status {process.returncode}"
            self._done.set()

        threading.Thread(target=collect, daemon=True).start()
