"""Draw each position in a thread of its own, so that it never waits for a search."""

import ctypes
import os
import threading

from cgframe.errors import LimitError
from cgframe.runtime.clock import monotonic
from cgframe.runtime.frames import interruptible_line, thread_stack
from cgframe.runtime.limits import Limits
from cgframe.web.query_runner import Query
from cgframe.web.requests import failure

_POLL_SECONDS = 0.2
_GRACE_SECONDS = 1  # for the rules to return by themselves


class _Stopped(BaseException):
    """Ends a rule, even one that catches every `Exception`."""


class ViewRunner:
    """Runs queries that need no solver, and stops a rule that hangs in one.

    The watchdog cannot do that, since a signal reaches only the main thread.
    """

    def __init__(self, limits: Limits) -> None:
        self._limits = limits

    def submit(self, query: Query) -> None:
        query.begin(self._limits.seconds)
        threading.Thread(target=self._supervise, args=(query,), daemon=True).start()

    def _supervise(self, query: Query) -> None:
        (worker := threading.Thread(target=_answer, args=(query,), daemon=True)).start()
        while True:
            worker.join(_POLL_SECONDS)
            if not worker.is_alive():
                return
            if not (line := interruptible_line(thread_stack(worker))):
                continue
            place = f"{os.path.basename(line.file)}, line {line.number}"
            if monotonic() < query.deadline + _GRACE_SECONDS:
                query.send({"progress": {"place": place}})
                continue
            if not query.is_cancelled:
                query.send(failure(LimitError(f"at {place}, {self._limits.time_error()}")))
                query.send(None)
            # A sleep, or a call into C, ends before the thread sees this.
            stop = ctypes.pythonapi.PyThreadState_SetAsyncExc
            stop(ctypes.c_ulong(worker.ident or 0), ctypes.py_object(_Stopped))


def _answer(query: Query) -> None:
    try:
        for answer in query.answers:
            query.send(answer)
    except (Exception, SystemExit) as error:
        query.send(failure(error))
    except _Stopped:
        pass
    query.send(None)
