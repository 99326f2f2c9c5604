"""Get machine code from the cache, or else from a compiling process that can be stopped."""

import _thread
import hashlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from time import sleep

from cgframe.errors import UnsupportedGameError
from cgframe.runtime import native
from cgframe.runtime.limits import Meter
from cgframe.solvers.compiled.builder import Kernel

_builds: dict[str, "Build"] = {}  # a compile, and its code, outlive the solver that began it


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
    return _builds.get(name) or _builds.setdefault(name, Build(name, (rules, kernel, [*plan])))


class Build:
    """Any threads may share one, and be interrupted anywhere, since they take no lock.

    The compiler is started and heard in a thread of its own, where Ctrl-C never lands.
    """

    def __init__(self, name: str, order: tuple[object, ...]) -> None:
        self._name, self._complaint = name, ""
        self._code: native.Code | None = None
        self._object_file = native.read_cached(name)
        self._unclaimed = [] if self._object_file else [order]

    def start(self) -> "Build":
        if self._unclaimed:
            try:
                _thread.start_new_thread(self._compile, ())
            except RuntimeError as error:
                self._complaint = f"the compiler cannot be started: {error}"
        return self

    def is_ready(self) -> bool:
        """Whether `code` would return at once."""
        return bool(self._object_file or self._complaint)

    def code(self, meter: Meter) -> native.Code:
        """The machine code, waiting for it within the limits if need be."""
        while not self.start().is_ready():
            meter.note = "compiling the rules"
            meter.tick(0)
            sleep(0.002)
        meter.note = ""
        if not self._object_file:
            _builds.pop(self._name, None)  # it may only have been interrupted
            raise UnsupportedGameError(self._complaint)
        self._code = code = self._code or native.Code(self._object_file)
        return code

    def _compile(self) -> None:
        from cgframe.runtime.children import start_python

        try:
            order = self._unclaimed.pop()
            child = start_python("cgframe.solvers.compiled.builder", captures_errors=True)
        except IndexError:  # another thread was first
            return
        except Exception as error:
            self._complaint = f"the compiler cannot be started: {error}"
            return
        try:
            child.send(order)
            native.write_cached(self._name, object_file := child.receive())
            self._object_file = object_file
        except Exception:  # whoever is waiting must hear of it
            why = child.last_words or f"it ended with status {child.end()}"
            self._complaint = f"the compiler failed: {why}"
        finally:
            child.close()
