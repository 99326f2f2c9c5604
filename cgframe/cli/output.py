"""Where text goes: answers to standard output, and all else to standard error."""

import io
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from time import monotonic
from typing import Any, TextIO

from cgframe.display.notation import printable
from cgframe.errors import DisagreementWarning, InputWarning
from cgframe.runtime.limits import Meter

_QUIET_SECONDS = 1.5
_SLOW_SECONDS = 1.0  # before a solver's remark on its speed is passed on
_FLUSH_EVERY = 0.01  # seconds
_answers: TextIO = sys.stdout
_flush_due = 0.0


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
        _flush()


def _show_warning(
    message: Warning | str,
    category: type[Warning],
    filename: str,
    lineno: int,
    *_: object,
    **__: object,
) -> None:
    is_ours = issubclass(category, DisagreementWarning | InputWarning)
    told = warnings.formatwarning(message, category, filename, lineno).rstrip()
    warn(f"cgframe: {message}" if is_ours else told)


def diverting_prints() -> "redirect_stdout[TextIO]":
    """Send what the rules print to standard error, away from the answers."""
    return redirect_stdout(sys.stderr)


def say(text: str = "", end: str = "\n") -> None:
    say_soon(text, end)
    _flush()


def say_soon(text: str, end: str = "\n") -> None:
    """Quick answers are written together; a solver's first report of progress sends them."""
    status.clear()
    _answers.write(printable(text) + end)
    if monotonic() >= _flush_due:
        _flush()


def _flush() -> None:
    global _flush_due
    _answers.flush()
    _flush_due = monotonic() + _FLUSH_EVERY


def say_json(record: dict[str, Any]) -> None:
    say(as_json(record))


def as_json(record: dict[str, Any]) -> str:
    import json

    return json.dumps(record, default=repr)


def warn(text: str) -> None:
    status.clear()
    print(printable(text), file=sys.stderr, flush=True)


class _StatusLine:
    """One line of progress on standard error: only at a terminal, and once a run proves slow."""

    def __init__(self) -> None:
        self.begin_command()

    def begin_command(self) -> None:
        self._remarked = False
        self.restart()

    def restart(self) -> None:
        self.subject = ""
        self._began = monotonic()
        self._due = self._began + _QUIET_SECONDS
        self._shown = False

    def show(self, text: str) -> None:
        if (now := monotonic()) >= self._due and sys.stderr.isatty():
            self._due, self._shown = now + 0.2, True
            parts = filter(None, (f"{now - self._began:.0f} s", self.subject, text))
            width = os.get_terminal_size(sys.stderr.fileno()).columns or 80
            sys.stderr.write(f"\r{printable(' | '.join(parts))[: width - 1]}\x1b[K")
            sys.stderr.flush()

    def show_meter(self, meter: Meter) -> None:
        _flush()
        if meter.remark and not self._remarked and monotonic() >= self._began + _SLOW_SECONDS:
            self._remarked = True
            warn(f"cgframe: {meter.remark}")
        bounds = meter.proved.in_words()
        parts = f"{meter.positions:,} positions", meter.note or (bounds and f"value {bounds}")
        self.show(" | ".join(filter(None, parts)))

    def clear(self) -> None:
        if self._shown:
            self._shown = False
            sys.stderr.write("\r\x1b[K")
            sys.stderr.flush()


status = _StatusLine()
