"""Start processes that help with a file's cases, and keep each one supplied."""

import os
import pickle
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from time import monotonic
from typing import IO

from cgframe.errors import GameError
from cgframe.game.optional import Ties
from cgframe.game.rules import Rules
from cgframe.game.solutions import Solution
from cgframe.runtime import machine
from cgframe.solvers.cases import desk
from cgframe.solvers.cases.ledger import Ledger

_SHARE_OF_MEMORY = 0.15  # of what is free, for all helpers; the main process may take 0.8
_LEAST_BYTES = 200 << 20  # for each helper
_SECONDS_A_ROUND = 0.01  # a helper takes more cases at once until they last this long


class Helper:
    """It takes cases until none is left, or one has to be given back."""

    def __init__(self, orders: IO[bytes], replies: IO[bytes], end: Callable[[], None]) -> None:
        self.pipes = self._orders, self._replies = orders, replies
        self._ends, self._lock = [end], threading.Lock()

    def dismiss(self) -> None:
        with self._lock:
            while self._ends:
                self._ends.pop()()

    def work(self, ledger: Ledger, parcel: bytes | None) -> None:
        count = 1
        with suppress(Exception), self._orders, self._replies:
            if parcel:
                pickle.dump(parcel, self._orders)
            self._solve(range(0), ledger)  # it takes no case until it is ready
            while numbers := ledger.take_for_helper(count):
                began, solutions = monotonic(), []
                try:
                    solutions = self._solve(numbers, ledger)
                finally:
                    ledger.hand_in(numbers, solutions)
                if len(solutions) < len(numbers):
                    break
                count = 2 * count if monotonic() - began < _SECONDS_A_ROUND else count // 2 or 1
        self.dismiss()

    def _solve(self, numbers: range, ledger: Ledger) -> list[Solution]:
        pickle.dump(numbers, self._orders)
        self._orders.flush()
        solutions = []
        for number, (value, name, *rest) in zip(numbers, pickle.load(self._replies), strict=False):
            case, move = ledger.cases[number], None
            if name is not None:  # this raises unless just one legal move is written so
                (move,) = (m for m in Rules(case.game).moves(case.state) if repr(m) == name)
            solutions.append(Solution(value, move, *rest))
        return solutions


def recruit(
    helpers: list[Helper], count: int, ledger: Ledger, solver: str, ties: Ties | None, *, fork: bool
) -> None:
    """Add as many as the memory allows; none if the game cannot be sent to them."""
    memory, parcel = int(_SHARE_OF_MEMORY * machine.available_bytes()), None
    if not (count := min(count, memory // _LEAST_BYTES)):
        return
    job = desk.Job(ledger.cases, solver, ties, memory // count)
    with suppress(GameError, OSError):
        if not fork:
            from cgframe.loading.pickling import packed

            parcel = packed(job)
        for _ in range(count):
            helpers.append(_forked(job, helpers) if fork else _started())
    for helper in helpers:
        threading.Thread(target=helper.work, args=(ledger, parcel), daemon=True).start()


def _started() -> Helper:
    from cgframe.runtime.children import start_python

    process = start_python(desk.__name__)
    assert process.stdin and process.stdout

    def end() -> None:
        process.kill()
        process.wait()

    return Helper(process.stdin, process.stdout, end)


def _forked(job: desk.Job, others: list[Helper]) -> Helper:
    (their_orders, orders), (replies, their_replies) = os.pipe(), os.pipe()
    if not (child := os.fork()):
        try:
            for end in (orders, replies, *(p.fileno() for other in others for p in other.pipes)):
                os.close(end)
            desk.serve(lambda: job, os.fdopen(their_orders, "rb"), os.fdopen(their_replies, "wb"))
        finally:
            os._exit(0)
    os.close(their_orders)
    os.close(their_replies)

    def end_child() -> None:
        with suppress(OSError):
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)

    return Helper(os.fdopen(orders, "wb"), os.fdopen(replies, "rb"), end_child)
