"""Get machine code from the cache, or else from a compiling process that can be stopped."""

import atexit
import hashlib
import os
import sys
import threading
from functools import cache
from pathlib import Path

from cgframe.errors import UnsupportedGameError
from cgframe.runtime import native
from cgframe.runtime.limits import Meter
from cgframe.solvers.compiled.builder import CODE_FOLLOWS

_builds: dict[str, "Build"] = {}  # a compile, and its code, outlive the solver that began it
_lock = threading.Lock()


@cache
def _kernel_digest() -> str:
    """Of all that decides the kernel's code."""
    here, root = Path(__file__).parent, Path(native.__file__).parent.parent
    files = [here.parent / "alpha_beta.py", *here.glob("*.py"), *root.glob("compiler/**/*.py")]
    return hashlib.sha256(b"".join(file.read_bytes() for file in sorted(files))).hexdigest()


def build_of(text: str = "") -> "Build":
    """The build of LLVM's text, or of the kernel if there is none. It is under way, or done.

    The text is all that the code is made from, and it names the cache file, so edited rules cannot
    be answered from stale code.
    """
    name = native.code_name(text or _kernel_digest())
    with _lock:
        if name not in _builds:
            _builds[name] = Build(name, text)
        return _builds[name]


class Build:
    def __init__(self, name: str, text: str) -> None:
        self._name, self._complaint = name, ""
        self._code: native.Code | None = None
        self._done = threading.Event()
        self._object_file = native.read_cached(name)
        if self._object_file:
            self._done.set()
        else:
            self._start(text)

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

    def _start(self, text: str) -> None:
        import subprocess

        environment = {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
        command = [sys.executable, "-P", "-m", "cgframe.solvers.compiled.builder"]
        pipe = subprocess.PIPE
        try:
            process = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=pipe, env=environment
            )
        except OSError as error:
            raise UnsupportedGameError(f"the compiler cannot be started: {error}") from None
        atexit.register(process.kill)

        def collect() -> None:
            output, errors = process.communicate(text.encode())
            if process.returncode == 0:
                self._object_file = output.partition(CODE_FOLLOWS)[2]
                native.write_cached(self._name, self._object_file)
            lines = errors.decode(errors="replace").strip().splitlines()
            self._complaint = lines[-1] if lines else f"it ended with status {process.returncode}"
            self._done.set()

        threading.Thread(target=collect, daemon=True).start()
