"""See that Ctrl-C ends a command as an interrupt, wherever it lands."""

import _thread
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from time import sleep
from typing import NoReturn


@contextmanager
def keeping_interrupts() -> Iterator[None]:
    """Restore a Ctrl-C that a library turns into its own error, or that a finalizer drops."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    interrupts, report = [], sys.unraisablehook

    def interrupt(number: int, _: object) -> NoReturn:
        interrupts.append(number)
        raise KeyboardInterrupt

    def send_again() -> None:
        sleep(0.01)
        _thread.interrupt_main()

    def notice(dropped: "sys.UnraisableHookArgs") -> None:
        if dropped.exc_type is KeyboardInterrupt:
            _thread.start_new_thread(send_again, ())
        else:
            report(dropped)

    signal.signal(signal.SIGINT, interrupt)
    sys.unraisablehook = notice
    try:
        yield
    except Exception:
        if interrupts:
            raise KeyboardInterrupt from None
        raise
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        sys.unraisablehook = report
