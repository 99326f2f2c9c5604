"""Send answers to standard output, and all other text to standard error."""

import errno
import io
import os
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any, NoReturn, TextIO

from cgframe.display.notation import printable
from cgframe.errors import DisagreementWarning, HintWarning, InputWarning
from cgframe.runtime import watchdog
from cgframe.runtime.clock import monotonic
from cgframe.runtime.limits import Meter

_QUIET_SECONDS = 1.5
_SLOW_SECONDS = 1.0  # before a solver's remark on its speed is passed on
_FLUSH_EVERY = 0.01  # seconds
_answers: TextIO = sys.stdout
_flush_due = 0.0
_answers_descriptor: int | None = None  # if it is not 1


def reserve_stdout() -> None:
    """Move `sys.stdout` to a descriptor of its own, and point descriptor 1 at standard error.

    Then nothing that the rules write, from C or from another process, lands among the answers.
    It is never undone, since C's buffers are written out only as the process ends.
    """
    global _answers_descriptor
    sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: SIM115 (it may have been closed)
    if sys.stdout:
        _answers_descriptor = os.dup(1)
        sys.stdout = os.fdopen(_answers_descriptor, "w", encoding=sys.stdout.encoding)
        os.dup2(sys.stderr.fileno(), 1)


@contextmanager
def restoring_stdout() -> Iterator[None]:
    """Let a path such as /dev/stdout lead to the answers for the length of a block."""
    if _answers_descriptor is None:
        yield
        return
    os.dup2(_answers_descriptor, 1)
    try:
        yield
    finally:
        os.dup2(sys.stderr.fileno(), 1)


@contextmanager
def guarding_stdout() -> Iterator[None]:
    """Remember where answers go, and leave no status line behind."""
    global _answers
    _answers = sys.stdout
    if isinstance(_answers, io.TextIOWrapper):
        _answers.reconfigure(errors="backslashreplace")
    status.begin_command()
    try:
        with warnings.catch_warnings():
            warnings.showwarning = _show_warning
            yield
    finally:
        status.clear()
        flush()


def _show_warning(
    message: Warning | str,
    category: type[Warning],
    filename: str,
    lineno: int,
    *_: object,
    **__: object,
) -> None:
    is_ours = issubclass(category, DisagreementWarning | HintWarning | InputWarning)
    told = warnings.formatwarning(message, category, filename, lineno).rstrip()
    warn(f"cgframe: {message}" if is_ours else told)


def diverting_prints() -> "redirect_stdout[TextIO]":
    """Send what the rules print to standard error, away from the answers."""
    return redirect_stdout(sys.stderr)


def say(text: str = "", end: str = "\n") -> None:
    say_soon(text, end)
    flush()


def say_soon(text: str, end: str = "\n") -> None:
    """Write an answer, but flush only now and then, or at a solver's first report of progress."""
    watchdog.check()
    status.clear()
    try:
        _answers.write(printable(text) + end)
    except OSError as error:
        _raise_for_answers(error)
    if monotonic() >= _flush_due:
        flush()


def flush() -> None:
    global _flush_due
    try:
        _answers.flush()
    except OSError as error:
        _raise_for_answers(error)
    _flush_due = monotonic() + _FLUSH_EVERY


def _raise_for_answers(error: OSError) -> NoReturn:
    """Raise a failed write's error. Windows calls a pipe with no reader an invalid argument."""
    raise BrokenPipeError if sys.platform == "win32" and error.errno == errno.EINVAL else error


def as_json(record: dict[str, Any]) -> str:
    import json

    return json.dumps(record, default=repr)


def warn(text: str) -> None:
    try:
        status.clear()
        print(printable(text), file=sys.stderr, flush=True)
    except OSError:  # its disk may be full, and then the exit status must tell
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())


def remark(text: str) -> None:
    warn(f"cgframe: {text}")


def last_words(error: Exception) -> None:
    """Report an error and send the answers so far, since the process is about to be ended."""
    warn(f"cgframe: {error}")
    flush()


def is_terminal(stream: TextIO) -> bool:
    if sys.platform == "win32" and stream.isatty():  # as NUL is, too
        import ctypes
        import msvcrt

        handle = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno()))
        return bool(ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(ctypes.c_ulong())))
    return stream.isatty()


class _StatusLine:
    """One line of progress on standard error: only at a terminal, and once a run proves slow.

    Spaces rub it out, since an older Windows console shows escape codes as they are.
    """

    def __init__(self) -> None:
        self.begin_command()

    def begin_command(self) -> None:
        self._remarked, self._columns = False, 0  # those that are written on
        self.why_slow: Callable[[], str] = str  # asked once, and preferred to the solver's remark
        self.restart()

    def restart(self) -> None:
        self.subject = ""
        self._began = monotonic()
        self._due = self._began + _QUIET_SECONDS

    def show(self, text: str) -> None:
        if (now := monotonic()) < self._due:
            return
        self._due = now + 0.2
        if is_terminal(sys.stderr):
            from rich.cells import set_cell_size

            parts = filter(None, (f"{now - self._began:.0f} s", self.subject, text))
            self._columns = (os.get_terminal_size(sys.stderr.fileno()).columns or 80) - 1
            sys.stderr.write("\r" + set_cell_size(printable(" | ".join(parts)), self._columns))
            sys.stderr.flush()

    def show_meter(self, meter: Meter) -> None:
        flush()
        if not self._remarked and monotonic() >= self._began + _SLOW_SECONDS:
            why_slow, self.why_slow = self.why_slow, str
            if remark := why_slow() or meter.remark:
                self._remarked = True
                warn(f"cgframe: {remark}")
        bounds = meter.proved.in_words()
        parts = f"{meter.positions:,} positions", meter.note or (bounds and f"value {bounds}")
        self.show(" | ".join(filter(None, parts)))

    def clear(self) -> None:
        if columns := self._columns:
            self._columns = 0
            sys.stderr.write(f"\r{' ' * columns}\r")
            sys.stderr.flush()


status = _StatusLine()
