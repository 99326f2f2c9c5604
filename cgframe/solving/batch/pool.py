"""Start processes that help with a file's cases, and keep each one supplied."""

import threading
from contextlib import closing, suppress
from functools import partial

from cgframe.errors import GameError
from cgframe.runtime import children, resources
from cgframe.runtime.clock import monotonic
from cgframe.solving.batch import worker
from cgframe.solving.batch.work_queue import Ledger, Reply

_SHARE_OF_MEMORY = 0.15  # of what is free, for all helpers; the main process may take 0.8
_LEAST_BYTES = 200 << 20  # for each helper
_SECONDS_A_ROUND = 0.01  # a helper takes more cases at once until they last this long


class Helper:
    """It takes cases until none is left, or one has to be given back."""

    def __init__(self, child: children.Child) -> None:
        self._child = child

    def dismiss(self) -> None:
        self._child.end()

    def work(self, ledger: Ledger, parcel: bytes | None) -> None:
        count = 1
        with suppress(Exception), closing(self._child):
            if parcel:
                self._child.send(parcel)
            self._solve(range(0))  # it takes no case until it is ready
            while numbers := ledger.take_for_helper(count):
                began, solutions = monotonic(), []
                try:
                    solutions = self._solve(numbers)
                finally:
                    ledger.hand_in(numbers, solutions)
                if len(solutions) < len(numbers):
                    break
                count = 2 * count if monotonic() - began < _SECONDS_A_ROUND else count // 2 or 1

    def _solve(self, numbers: range) -> list[Reply]:
        self._child.send(numbers)
        return list(self._child.receive())


def recruit(
    helpers: list[Helper], count: int, ledger: Ledger, job: worker.Job, *, fork: bool
) -> None:
    """Add as many as the memory allows; none if the game cannot be sent to them."""
    memory, parcel = int(_SHARE_OF_MEMORY * resources.available_bytes()), None
    if not (count := min(count, memory // _LEAST_BYTES)):
        return
    job = job._replace(memory=memory // count)
    with suppress(GameError, OSError):
        if not fork:
            from cgframe.loading.pickling import packed

            parcel = packed(job)
        for _ in range(count):
            child = (
                children.fork(partial(worker.serve, job))
                if fork
                else children.start_python(worker.__name__)
            )
            helpers.append(Helper(child))
    for helper in helpers:
        threading.Thread(target=helper.work, args=(ledger, parcel), daemon=True).start()
