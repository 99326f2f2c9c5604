"""Start a worker and collect its runs, ending it if its solver ignores the limits."""

import queue
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from typing import Any, Literal

import psutil

from cgframe.comparison.measurements import Run
from cgframe.comparison.worker import READY, WorkOrder
from cgframe.loading.pickling import pickled
from cgframe.runtime import resources
from cgframe.runtime.children import Child, start_python
from cgframe.runtime.clock import monotonic
from cgframe.runtime.watchdog import OverrunError

_STARTUP_SECONDS = 120
_GRACE_SECONDS = 2


def supervise(order: WorkOrder, progress: Callable[[str], None]) -> list[Run]:
    payload = pickled(order)
    child = start_python("cgframe.comparison.worker")
    reports: queue.Queue[Any] = queue.Queue()
    threading.Thread(target=_relay, args=(child, payload, reports), daemon=True).start()
    # The worker's own watchdog comes first, since it can name the line.
    slack = (128 + 8 * (order.threads or resources.core_count())) << 20
    most_bytes = min(
        int(1.2 * (order.memory or 1 << 60)) + slack, int(0.95 * resources.available_bytes())
    )
    runs: list[Run] = []
    pid = None  # the worker says, since on Windows the child may be only a launcher
    deadline = monotonic() + _STARTUP_SECONDS
    status: Literal["limit", "failed"] = "limit"  # of the cases that get no report
    reason = order.out_of_time()
    try:
        while len(runs) < len(order.cases) and monotonic() < deadline:
            progress(f"{order.label}: case {order.cases[len(runs)][0]}")
            try:
                report = reports.get(timeout=0.1)
            except queue.Empty:
                if pid and _resident_bytes(pid) > most_bytes:
                    reason = "out of memory"
                    break
                continue
            if isinstance(report, OverrunError) and not _is_games_fault(report):
                reason = "out of memory"
                break
            if isinstance(report, Exception):
                raise report
            if report is None:
                status, reason = "failed", f"its process died ({child.end()})"
                break
            if isinstance(report, int):
                pid = report
            elif report == READY:
                deadline = monotonic() + order.seconds + _GRACE_SECONDS
            else:
                runs.append(report)
                deadline = max(deadline, monotonic() + _GRACE_SECONDS)
    finally:
        child.end()
    rest = order.cases[len(runs) :]
    return runs + [Run(number, order.label, status, reason=reason) for number, _ in rest]


def _is_games_fault(error: OverrunError) -> bool:
    """Return whether the rules overran, as they would under any solver, and not the solver."""
    return error.line is not None and error.line.caller.startswith("cgframe.game.")


def _relay(child: Child, payload: bytes, reports: "queue.Queue[Any]") -> None:
    with suppress(Exception), closing(child):
        child.send(payload)
        while True:
            reports.put(child.receive())
    reports.put(None)


def _resident_bytes(pid: int) -> int:
    try:
        return psutil.Process(pid).memory_info().rss
    except psutil.Error:
        return 0
