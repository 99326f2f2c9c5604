"""Start processes that help with a file's cases, and keep each one supplied."""

import threading
from contextlib import closing, suppress
from functools import partial

from cgframe.errors import GameError
from cgframe.runtime import children, resources
from cgframe.runtime.clock import monotonic
from cgframe.solving.batch import worker
from cgframe.solving.batch.work_queue import Reply, WorkQueue

_SHARE_OF_MEMORY = 0.15  # of what is free, for all workers; the main process may take 0.8
_LEAST_BYTES = 200 << 20  # for each worker
_SECONDS_A_ROUND = 0.01  # a worker takes more cases at once until they last this long


class WorkerProcess:
    """A worker process, which is given cases until none is left or one comes back unsolved."""

    def __init__(self, child: children.Child) -> None:
        self._child = child

    def end(self) -> None:
        self._child.end()

    def work(self, queue: WorkQueue, payload: bytes | None) -> None:
        count = 1
        with suppress(Exception), closing(self._child):
            if payload:
                self._child.send(payload)
            self._solve(range(0))  # it takes no case until it is ready
            while numbers := queue.take_for_worker(count):
                began, solutions = monotonic(), []
                try:
                    solutions = self._solve(numbers)
                finally:
                    queue.hand_in(numbers, solutions)
                if len(solutions) < len(numbers):
                    break
                count = 2 * count if monotonic() - began < _SECONDS_A_ROUND else count // 2 or 1

    def _solve(self, numbers: range) -> list[Reply]:
        self._child.send(numbers)
        return list(self._child.receive())


def start_workers(
    workers: list[WorkerProcess],
    count: int,
    queue: WorkQueue,
    setup: worker.WorkerSetup,
    *,
    fork: bool,
) -> None:
    """Start as many workers as the memory allows, or none if the game cannot be sent to them."""
    memory, payload = int(_SHARE_OF_MEMORY * resources.available_bytes()), None
    if not (count := min(count, memory // _LEAST_BYTES)):
        return
    setup = setup._replace(memory=memory // count)
    with suppress(GameError, OSError):
        if not fork:
            from cgframe.loading.pickling import packed

            payload = packed(setup)
        for _ in range(count):
            child = (
                children.fork(partial(worker.serve, setup))
                if fork
                else children.start_python(worker.__name__)
            )
            workers.append(WorkerProcess(child))
    for each in workers:
        threading.Thread(target=each.work, args=(queue, payload), daemon=True).start()
