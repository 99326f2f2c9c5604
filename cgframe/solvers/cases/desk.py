"""Where a helper solves its cases. Run as a process, it takes its orders on standard input."""

import os
import pickle
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from queue import SimpleQueue
from time import monotonic
from typing import Any

import attrs

from cgframe.errors import LimitError
from cgframe.game.cases import Case
from cgframe.game.solutions import Solution
from cgframe.runtime import machine
from cgframe.runtime.limits import Limits, Meter
from cgframe.solvers.running import Guarded

_MOST_SECONDS = 2  # for a case that the main thread could solve on all cores
_PARALLEL = "compiled", "sweep"


class Desk:
    """Solves cases on one core. A best move comes back as its `repr`, which needs no pickling."""

    def __init__(self, cases: Sequence[Case], solver: str, limits: Limits) -> None:
        self._cases, self._solver, self._limits = cases, solver, limits.watched_by(self._watch)
        self._current: Guarded | None = None
        self._began, self.is_dismissed = 0.0, False

    def solve(self, numbers: range) -> list[Solution]:
        """It stops at the first case that gives any trouble."""
        solutions = []
        with suppress(Exception):
            for number in numbers:
                case, self._began = self._cases[number], monotonic()
                if self._current is None or self._current.game is not case.game:
                    self._current = None
                    self._current = Guarded(self._solver, case.game, self._limits)
                solution = self._current.solve(case.state)
                move = None if solution.best_move is None else repr(solution.best_move)
                solutions.append(attrs.evolve(solution, best_move=move))
        return solutions

    def _watch(self, _: Meter) -> None:
        name = getattr(self._current and self._current.solver, "name", "")
        is_large = name in _PARALLEL and monotonic() - self._began > _MOST_SECONDS
        if is_large or self.is_dismissed:
            raise LimitError("the case is left to the main thread")


def main() -> None:
    from cgframe.loading.pickling import unpacked

    machine.tune_own_process()
    orders: SimpleQueue[Any] = SimpleQueue()

    def listen() -> None:
        """The pipe closes however the parent ends, and this process must not outlive it."""
        with suppress(Exception):
            while True:
                orders.put(pickle.load(sys.stdin.buffer))
        os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    with suppress(Exception), os.fdopen(os.dup(1), "wb") as replies:
        os.dup2(2, 1)  # what the rules print must not mix with the replies
        cases, solver, memory = unpacked(orders.get())
        desk, numbers = Desk(cases, solver, Limits(memory=memory, threads=1)), range(0)
        while True:
            pickle.dump(desk.solve(numbers), replies)
            replies.flush()
            numbers = orders.get()
    os._exit(0)
