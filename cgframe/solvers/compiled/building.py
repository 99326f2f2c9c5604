"""Get machine code from the cache, or else from a compiling process that can be stopped."""

import atexit
import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from functools import cache
from importlib.metadata import version
from pathlib import Path

from cgframe.errors import UnsupportedGameError
from cgframe.runtime import native
from cgframe.runtime.limits import Meter
from cgframe.solvers.compiled.translation.reflection import Place, refusal

_loaded: dict[str, Callable[..., int]] = {}
_replies: dict[str, Future[bytes]] = {}  # a compile outlives the solver that began it


@cache
def _toolchain() -> str:
    """All that decides the machine code, other than the rules."""
    here = Path(__file__).parent
    files = [here / "layout.py", Path(native.__file__), here.parent / "alpha_beta.py"]
    files += sorted((here / "numba_side").glob("*.py"))
    return version("numba") + "".join(file.read_text(encoding="utf-8") for file in files)


class Build:
    """The machine code for translated rules, or for the kernel if the source is empty.

    The source spells out every function that the rules reach, and names the cache file, so
    edited rules cannot be answered from stale code.
    """

    def __init__(self, source: str = "", places: Sequence[Place] = ()) -> None:
        self._source, self._places = source, places
        self._name = native.code_name(_toolchain(), source)
        if self._name not in _loaded and (code := native.read_cached(self._name)):
            _loaded[self._name] = native.load(code, "entry", 4)

    def is_ready(self) -> bool:
        """Whether `function` would return at once."""
        return self._name in _loaded or (self._name in _replies and _replies[self._name].done())

    def start(self) -> None:
        if self._name in _loaded or self._name in _replies:
            return
        environment = {k: v for k, v in os.environ.items() if not k.startswith("NUMBA_")}
        environment["NUMBA_OPT"] = "0"  # everything is optimized together afterwards
        environment["NUMBA_DISABLE_ERROR_MESSAGE_HIGHLIGHTING"] = "1"
        environment["PYTHONPATH"] = os.pathsep.join(filter(None, sys.path))
        command = [sys.executable, "-P", "-m", "cgframe.solvers.compiled.numba_side.compiler"]
        pipe, discard = subprocess.PIPE, subprocess.DEVNULL
        try:
            process = subprocess.Popen(
                command,
                stdin=pipe,
                stdout=pipe,
                stderr=discard,
                env=environment,
            )
        except OSError as error:
            raise UnsupportedGameError(f"the compiler cannot be started: {error}") from None
        atexit.register(process.kill)
        reply, source = Future[bytes](), self._source.encode()
        _replies[self._name] = reply
        threading.Thread(
            target=lambda: reply.set_result(process.communicate(source)[0]), daemon=True
        ).start()

    def function(self, meter: Meter) -> Callable[..., int]:
        """The compiled function, waiting for it within the limits if need be."""
        self.start()
        while self._name not in _loaded:
            if wait([_replies[self._name]], timeout=0.05).done:
                code = self._code_in(_replies[self._name].result())
                native.write_cached(self._name, code)
                _loaded[self._name] = native.load(code, "entry", 4)
            else:
                meter.note = "compiling the rules"
                meter.tick(0)
        meter.note = ""
        return _loaded[self._name]

    def _code_in(self, output: bytes) -> bytes:
        try:
            reply = json.loads(output)
        except ValueError:
            raise UnsupportedGameError("the compiler failed; does `import numba` work?") from None
        if "code" in reply:
            return bytes.fromhex(reply["code"])
        if self._places:
            raise refusal(reply["reason"], self._places[(reply["line"] or 0) - 1])
        raise UnsupportedGameError(f"the search kernel does not compile: {reply['reason']}")
