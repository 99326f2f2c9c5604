"""Break into the main thread once the time is up, even while it is in a rule that never returns.

A signal does that, since it also ends a sleep. The system's timer sends it if there is one: a
thread would rule out a fork, and cannot run during one long operation, such as a huge power.
"""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NoReturn

from cgframe.cli import output
from cgframe.errors import LimitError

_MOST_RINGS = 5  # one a second


class _Alarm:
    def __init__(self, error: Callable[[], LimitError]) -> None:
        self._error, self.rings = error, 0

    def count(self) -> None:
        """End the process if the rules keep catching the error, or cannot be woken."""
        self.rings += 1
        if self.rings > _MOST_RINGS:
            try:
                output.warn(f"cgframe: {self._error()}")
                output.flush()
            finally:
                os._exit(3)

    def interrupt(self, *_: object) -> NoReturn:
        raise self._error() if self.rings else KeyboardInterrupt


@contextmanager
def ringing_after(seconds: float, error: Callable[[], LimitError]) -> Iterator[None]:
    """Raise the error then, and every second after. Only the main thread may ask for this."""
    with _timer(seconds, alarm := _Alarm(error)):
        yield
    if alarm.rings:  # something caught it and went on
        raise error()


if sys.platform == "win32":

    @contextmanager
    def _timer(seconds: float, alarm: _Alarm) -> Iterator[None]:
        """Only Ctrl-C's signal ends a sleep here. Until the first ring, it keeps its meaning."""
        cancelled = threading.Event()

        def ring() -> None:
            while not cancelled.wait(1 if alarm.rings else seconds):
                alarm.count()
                signal.raise_signal(signal.SIGINT)

        previous = signal.signal(signal.SIGINT, alarm.interrupt)
        (thread := threading.Thread(target=ring, daemon=True)).start()
        try:
            yield
        finally:
            cancelled.set()
            thread.join()
            signal.signal(signal.SIGINT, previous)

else:

    @contextmanager
    def _timer(seconds: float, alarm: _Alarm) -> Iterator[None]:
        def ring(*_: object) -> None:
            alarm.count()
            alarm.interrupt()

        previous = signal.signal(signal.SIGALRM, ring)
        signal.setitimer(signal.ITIMER_REAL, seconds, 1)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, previous)
