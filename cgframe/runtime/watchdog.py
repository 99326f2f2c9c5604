"""The watchdog: it breaks into code that overruns a limit and never returns to a `Meter`.

A signal does that, since it also ends a sleep. The system's timer sends it if there is one: a
thread would rule out a fork, and cannot run during one long operation, such as a huge power.
Some operations, such as `list(itertools.count())`, heed no signal, and `memory_cap` stops those.

The main thread must not use `SimpleQueue.get` with a timeout: if a signal is handled just as the
time runs out, CPython waits for ever.
"""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from math import inf
from types import FrameType
from typing import NoReturn

from cgframe.errors import LimitError
from cgframe.runtime import memory_cap, resources
from cgframe.runtime.clock import monotonic
from cgframe.runtime.forks import after_fork
from cgframe.runtime.frames import (
    SourceLine,
    failed_allocation,
    main_stack,
    plugin_line,
    running_line,
)
from cgframe.runtime.limits import SHARE_OF_AVAILABLE, Limits, format_size

_POLL_SECONDS = 0.02
_GRACE_SECONDS = 1.0  # for a solver to stop by itself, and between one break-in and the next
_MOST_BREAK_INS = 5
_LEAST_MARGIN = 32 << 20  # beyond the memory limit, at which a solver stops by itself
_OWN_THREADS = 4  # that may start besides a solver's
_active: list["Watchdog"] = []


class OverrunError(LimitError):
    """The watchdog has stopped some code. `line` is where, if that code is a plugin's."""

    line: SourceLine | None = None


def _print_error(error: LimitError) -> None:
    print(f"cgframe: {error}", file=sys.stderr, flush=True)


class Watchdog:
    """Watches a `with` block of the main thread. Of nested blocks, the innermost one counts.

    An overrun is raised inside the block, and again at its end in case something caught it. If the
    code cannot be stopped so, the process ends with status 3.

    Args:
        limits: The memory limit is taken from these.
        overdue: Returns the error to raise once the block's time is up, and `None` until then.
        last_words: Reports the error before the process is ended.
        caps: Whether to use `memory_cap`, which other programs started in the block inherit.
    """

    def __init__(
        self,
        limits: Limits,
        overdue: Callable[[], LimitError | None] = lambda: None,
        last_words: Callable[[LimitError], object] = _print_error,
        *,
        caps: bool = True,
    ) -> None:
        self._limits, self._overdue, self._last_words = limits, overdue, last_words
        self._caps, self._threads = caps, (limits.threads or resources.core_count()) + _OWN_THREADS
        self._cleanup = ExitStack()
        self._break_ins, self._break_in_due = 0, inf
        self._resident_at_first = self._resident_at_overrun = resources.resident_bytes()
        self._allowance = 0
        self.overrun: OverrunError | None = None

    def __enter__(self) -> "Watchdog":
        if threading.current_thread() is threading.main_thread():
            self._spare_bytes()
            if not _active:
                self._cleanup.enter_context(_timer() if _HAS_TIMER else _polling_thread())
            self._cleanup.callback(memory_cap.lift)
            _active.append(self)
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        with self._cleanup:
            if self in _active:
                _active.remove(self)
        if _active:  # the outer block is not to blame for what this one has left
            _active[-1]._resident_at_first = resources.resident_bytes()
            _active[-1]._spare_bytes()
        if error is not None and not isinstance(error, Exception):
            return
        if overrun := self.overrun:
            self.overrun, overrun.__traceback__ = None, None  # its frames hold what the rule took
            is_retold = isinstance(error, LimitError) and overrun.args[0] in str(error)
            retold = OverrunError(str(error if is_retold else overrun))  # with the case, perhaps
            retold.line = overrun.line
            raise retold from None
        if not isinstance(error, OverrunError) and (line := failed_allocation(error)):
            raise _overrun(self._memory_error(), line) from None

    def _spare_bytes(self) -> int:
        """Return how far the process is from an overrun, and move the cap to just beyond that."""
        resident, limits = resources.resident_bytes(), self._limits
        whole = _whole_memory(int(monotonic())) - limits.memory_before
        self._allowance = int(min(SHARE_OF_AVAILABLE * whole, limits.memory or inf))
        ceiling = max(limits.memory_before + self._allowance, self._resident_at_first)
        spare = ceiling + max(self._allowance // 10, _LEAST_MARGIN) - resident
        if self._caps:
            memory_cap.allow(max(spare, 0) + _LEAST_MARGIN, self._threads)
        return spare

    def _memory_error(self) -> LimitError:
        return LimitError(f"the memory limit of {format_size(self._allowance)} was reached")

    def _poll(self) -> OverrunError | None:
        """Return the error to break in with now, if any."""
        now, is_too_large = monotonic(), self._spare_bytes() < 0
        if self.overrun:
            growth = resources.resident_bytes() - self._resident_at_overrun
            if is_too_large and growth > _LEAST_MARGIN:
                self._end_process(self.overrun)
        elif is_too_large and (line := running_line()):
            self._note(self._memory_error(), line)
            if line != plugin_line(main_stack()):  # a signal cannot stop another thread
                self._end_process(_overrun(self._memory_error(), line))
        elif error := self._overdue():
            self._break_in_due = min(self._break_in_due, now + _GRACE_SECONDS)
            if now >= self._break_in_due and _may_break_in():
                self._note(error, running_line())
        else:
            self._break_in_due = inf
        if not (self.overrun and now >= self._break_in_due and _may_break_in()):
            return None
        self._break_ins, self._break_in_due = self._break_ins + 1, now + _GRACE_SECONDS
        if self._break_ins > _MOST_BREAK_INS:
            self._end_process(self.overrun)
        return self.overrun

    def _note(self, error: LimitError, line: SourceLine | None) -> None:
        self.overrun, self._break_in_due = _overrun(error, line), -inf
        self._resident_at_overrun = resources.resident_bytes()

    def _end_process(self, error: LimitError) -> NoReturn:
        try:
            self._last_words(error)
        finally:
            os._exit(3)


def check() -> None:
    """Raise any overrun so far. Call it before giving an answer, since a rule may catch one."""
    for watchdog in _active:
        if watchdog.overrun:
            raise watchdog.overrun


@lru_cache(maxsize=1)
def _whole_memory(second: int) -> int:
    """Return what this process has and may yet take. It is read anew each second."""
    return resources.resident_bytes() + resources.available_bytes()


def _overrun(error: LimitError, line: SourceLine | None) -> OverrunError:
    overrun = OverrunError(f"at {line.file}, line {line.number}, {error}" if line else str(error))
    overrun.line = line
    return overrun


def _may_break_in() -> bool:
    """Say no during the import of a library, which may not bear a second try, as NumPy does not."""
    stack = main_stack()
    line = plugin_line(stack)
    for frame, _ in reversed(stack):
        if line and frame.f_code.co_filename == line.file:
            break
        if "importlib" in frame.f_code.co_filename or frame.f_code is Watchdog.__exit__.__code__:
            return False
    return True


def _poll() -> OverrunError | None:
    with suppress(Exception):  # it may run with no stack, memory or file descriptor to spare
        return _active[-1]._poll()
    return None


_HAS_TIMER = sys.platform != "win32"


@contextmanager
def _timer() -> Iterator[None]:
    if sys.platform == "win32":
        raise OSError("Windows has no timer that sends a signal")

    def on_alarm(*_: object) -> None:
        try:
            if error := _poll():
                raise error
        finally:
            if is_running:
                signal.setitimer(signal.ITIMER_REAL, _POLL_SECONDS)

    is_running = True
    previous = signal.signal(signal.SIGALRM, on_alarm)
    signal.setitimer(signal.ITIMER_REAL, _POLL_SECONDS)
    try:
        yield
    finally:
        is_running = False
        signal.setitimer(signal.ITIMER_REAL, 0)
        if callable(previous):  # by default, a signal that is on its way would end the process
            signal.signal(signal.SIGALRM, previous)


@contextmanager
def _polling_thread() -> Iterator[None]:
    """Poll on Windows, where only Ctrl-C's signal ends a sleep. Ctrl-C itself keeps its meaning."""
    stopped, errors = threading.Event(), list[OverrunError]()

    def keep_polling() -> None:
        while not stopped.wait(_POLL_SECONDS):
            if error := _poll():
                errors.append(error)
                signal.raise_signal(signal.SIGINT)

    def on_interrupt(number: int, frame: FrameType | None) -> None:
        if errors:
            error = errors.pop()
            if _active and error is _active[-1].overrun:  # its block may have ended meanwhile
                raise error
        elif callable(previous):
            previous(number, frame)

    previous = signal.signal(signal.SIGINT, on_interrupt)
    (thread := threading.Thread(target=keep_polling, daemon=True)).start()
    try:
        yield
    finally:
        stopped.set()
        thread.join()
        signal.signal(signal.SIGINT, previous)


after_fork(_active.clear)  # a fork inherits no timer
