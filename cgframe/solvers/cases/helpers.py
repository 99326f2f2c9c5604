"""Threads and processes that solve some of a file's cases beside the main thread.

A sweep spends its time outside Python, so a thread will do. Anything else needs a process.
"""

import pickle
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from time import monotonic

import attrs
from typing_extensions import override

from cgframe.errors import GameError
from cgframe.game.rules import Rules
from cgframe.game.solutions import Solution
from cgframe.runtime import machine
from cgframe.runtime.limits import Limits
from cgframe.solvers.cases.desk import Desk
from cgframe.solvers.cases.ledger import Ledger

_SHARE_OF_MEMORY = 0.15  # of what is free, for all helpers; the main thread may take 0.8
_LEAST_BYTES = 200 << 20  # for each helper
_SECONDS_A_ROUND = 0.02  # a process takes more cases at once until they last this long


class Helper(ABC):
    """It takes cases until none is left, or one has to be given back."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        threading.Thread(target=self._work, daemon=True).start()

    @abstractmethod
    def dismiss(self) -> None: ...

    @abstractmethod
    def _solve(self, numbers: range) -> list[Solution]: ...

    def _work(self) -> None:
        count = 1
        with suppress(Exception):
            self._solve(range(0))  # it takes no case until it is ready
            while numbers := self._ledger.take_for_helper(count):
                began, solutions = monotonic(), []
                try:
                    solutions = [*map(self._with_its_move, numbers, self._solve(numbers))]
                finally:
                    self._ledger.hand_in(numbers, solutions)
                if len(solutions) < len(numbers):
                    break
                count = max(1, int(min(2, _SECONDS_A_ROUND / (monotonic() - began + 1e-6)) * count))
        self.dismiss()

    def _with_its_move(self, number: int, solution: Solution) -> Solution:
        """Raises unless just one legal move is written so."""
        if solution.best_move is None:
            return solution
        case = self._ledger.cases[number]
        (move,) = (m for m in Rules(case.game).moves(case.state) if repr(m) == solution.best_move)
        return attrs.evolve(solution, best_move=move)


class _Sweeper(Helper):
    def __init__(self, ledger: Ledger) -> None:
        self._desk = Desk(ledger.cases, "sweep", Limits(memory=_LEAST_BYTES, threads=1))
        super().__init__(ledger)

    @override
    def dismiss(self) -> None:
        self._desk.is_dismissed = True

    @override
    def _solve(self, numbers: range) -> list[Solution]:
        return [] if self._desk.is_dismissed else self._desk.solve(numbers)


class _Process(Helper):
    def __init__(self, ledger: Ledger, parcel: bytes) -> None:
        from cgframe.runtime.children import start_python

        self._process, self._parcel = start_python("cgframe.solvers.cases.desk"), parcel
        super().__init__(ledger)

    @override
    def dismiss(self) -> None:
        self._process.kill()
        self._process.wait()

    @override
    def _solve(self, numbers: range) -> list[Solution]:
        orders, replies = self._process.stdin, self._process.stdout
        assert orders and replies
        pickle.dump(numbers or self._parcel, orders)
        orders.flush()
        return list(pickle.load(replies))

    @override
    def _work(self) -> None:
        with suppress(OSError), self._process:  # which closes its pipes
            super()._work()


def sweepers(count: int, ledger: Ledger) -> Iterator[Helper]:
    return (_Sweeper(ledger) for _ in range(count))


def processes(count: int, ledger: Ledger, solver: str) -> Iterator[Helper]:
    """As many as the memory allows; none if the game cannot be sent to them."""
    from cgframe.loading.pickling import packed

    memory = int(_SHARE_OF_MEMORY * machine.available_bytes())
    with suppress(GameError, OSError):
        if count := min(count, memory // _LEAST_BYTES):
            parcel = packed((ledger.cases, solver, memory // count))
            for _ in range(count):
                yield _Process(ledger, parcel)
