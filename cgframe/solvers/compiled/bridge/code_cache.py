"""Get machine code from the cache, or else from a compiling process that can be stopped.

Only a few compilers run at once. There is no queue: whoever wants a build keeps calling `start`.
A compile outlives its last user for a while, since the next game of a file may want the same code.
"""

import _thread
import subprocess  # noqa: F401 (a fork must not find a compile's thread importing it)
import threading
from collections import deque
from collections.abc import MutableMapping, Sequence
from time import sleep
from weakref import WeakSet, WeakValueDictionary

from cgframe.compiler.specialization import UNSPECIALIZED, Word, specialize
from cgframe.errors import UnsupportedGameError
from cgframe.runtime import children, disk_cache, native
from cgframe.runtime.clock import monotonic
from cgframe.runtime.forks import after_fork, fork_safe
from cgframe.runtime.limits import Meter
from cgframe.solvers.compiled.bridge.compile_process import Kernel, Request

MOST_COMPILERS = 2  # of which one at most makes specialized code, which nobody waits for
_GENERAL_LINGER, _SPECIALIZED_LINGER = 5.0, 2.0  # seconds that a compile goes on with no user

_builds: MutableMapping[str, "Build"] = WeakValueDictionary()
_recent: deque["Build"] = deque(maxlen=64)  # these stay in memory even with no user
_running: set["Build"] = set()
_builds_lock = fork_safe(threading.RLock())
# Only the compiling threads take this. From Python 3.14, Ctrl-C can leave the other one held.
_running_lock = fork_safe(threading.RLock())
after_fork(_running.clear)  # a fork has none of their threads, so it starts them afresh


def build_of(
    rules: str = "",
    kernel: Kernel | None = None,
    plan: Sequence[Word] = (),
    user: object = None,
    effort: native.Effort = "quick",
) -> "Build":
    """Return the build of the machine code for these. It is done, or waits to be started.

    They and cgframe's sources are all that the code is made from, and they name the cache file, so
    edited rules cannot be answered from stale code. The build is needed while `user` lives.
    """
    native.require_executable_memory()
    name = native.code_name(rules, repr((kernel, plan, effort)))
    with _builds_lock:
        if (build := _builds.get(name)) is None:
            fixed = specialize(plan) if plan else UNSPECIALIZED
            request = Request(rules, kernel, fixed, effort, native.source_digest())
            build = _builds[name] = Build(name, request)
        _recent.append(build)
    if user is not None:
        build.users.add(user)
    return build


class Build:
    """One piece of machine code. Any threads may share it, and be interrupted anywhere.

    The compiler is started and heard in a thread of its own, where Ctrl-C never lands.
    """

    def __init__(self, name: str, request: Request) -> None:
        self._name, self._failure = name, ""
        self._code: native.Code | None = None
        self._object_file = disk_cache.read(name)
        self.was_cached = bool(self._object_file)
        self._request, self._is_specialized = request, request.plan != UNSPECIALIZED
        self._last_needed, self._is_abandoned = monotonic(), False
        self.users: WeakSet[object] = WeakSet()

    def start(self) -> "Build":
        """Start the compiler, if it is needed and there is room for one more."""
        self._last_needed = monotonic()
        if self._may_start():
            try:
                _thread.start_new_thread(self._compile_in_turn, ())
            except RuntimeError as error:
                self._failure = f"the compiler cannot be started: {error}"
        return self

    def is_ready(self) -> bool:
        """Return whether `code` would return at once."""
        return bool(self._object_file or self._failure)

    def code(self, meter: Meter) -> native.Code:
        """Return the machine code, waiting for it within the limits if need be."""
        while not self.start().is_ready():
            meter.note = "compiling the rules"
            meter.tick(0)
            sleep(0.002)
        meter.note = ""
        if not self._object_file:
            _builds.pop(self._name, None)  # it may only have been interrupted
            raise UnsupportedGameError(self._failure)
        self._code = code = self._code or native.Code(self._object_file)
        return code

    def _may_start(self) -> bool:
        running = [*_running]
        if self in running or self.is_ready() or len(running) >= MOST_COMPILERS:
            return False
        return not (self._is_specialized and any(build._is_specialized for build in running))

    def _compile_in_turn(self) -> None:
        with _running_lock:
            if not self._may_start():  # another thread was first
                return
            _running.add(self)
        try:
            # Another process may have made the code while this build waited for its turn.
            self._object_file = disk_cache.read(self._name) or self._compile()
        except Exception as error:  # whoever is waiting must hear of it
            self._failure = f"the compiler cannot be started: {error}"
        finally:
            _running.discard(self)

    def _compile(self) -> bytes | None:
        """Run a compiling process, and cache its object file. Return `None` if it gives none."""
        child = children.start_python(Request.__module__, captures_errors=True)
        self._is_abandoned, done = False, threading.Event()
        try:
            _thread.start_new_thread(self._end_if_unneeded, (child, done))
            child.send(self._request)
            object_file: bytes = child.receive()
        except EOFError:
            if not self._is_abandoned:
                why = child.last_words or f"it ended with status {child.end()}"
                self._failure = f"the compiler failed: {why}"
            return None
        finally:
            done.set()
            child.close()
        disk_cache.write(self._name, object_file)
        return object_file

    def _end_if_unneeded(self, child: children.Child, done: threading.Event) -> None:
        linger = _SPECIALIZED_LINGER if self._is_specialized else _GENERAL_LINGER
        while not done.wait(0.05):
            if self.users:
                self._last_needed = monotonic()
            elif monotonic() > self._last_needed + linger:
                self._is_abandoned = True
                child.end()
