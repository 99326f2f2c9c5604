"""Share the time between the two compiled solvers, once a search shows that it prunes little."""

from collections.abc import Callable, Iterator
from time import monotonic

from typing_extensions import override

from cgframe.errors import DisagreementError, GameError, MemoryLimitError, UnsupportedGameError
from cgframe.game.model import Move, State
from cgframe.game.solutions import Solution
from cgframe.runtime.limits import StoppedError
from cgframe.solvers.base import BulkSolver, Solver
from cgframe.solvers.changeover import Changeover
from cgframe.solvers.compiled.retrograde import CompiledRetrograde
from cgframe.solvers.compiled.solver import Compiled

_TELLING_SHARE = 0.1  # of positions that the search had to solve exactly
_LEAST_SECONDS = 0.05  # of searching
_FIRST_TURN = 8.0  # seconds of valuing
_SEARCH_SHARE = 1 / 4  # of the turn before it


class Rivalry(BulkSolver[State, Move]):
    """They take turns that double, and each goes on from what it had learned."""

    def __init__(self, search: Compiled[State, Move]) -> None:
        super().__init__(search.rules.game, search.meter.limits)
        self.meter, self.name, self._search = search.meter, search.name, search
        self._changeover = Changeover(self.rules, self.meter, "valuing")
        self._valuer: CompiledRetrograde[State, Move] | None = None
        self._used: Solver[State, Move] = search

    @override
    def solve_each(self, states: Iterator[State]) -> Iterator[Solution[Move]]:
        if self._used is self._search:
            return self._search.solve_each(states)
        return map(self.solve, states)

    @override
    def table_size(self) -> int:
        return self._used.table_size()

    @override
    def search(self, state: State) -> tuple[int, Move]:
        began, turn = monotonic(), _FIRST_TURN

        def prunes_little() -> bool:
            is_telling = monotonic() - began > _LEAST_SECONDS
            is_telling = is_telling and self._search.exact_share() > _TELLING_SHARE
            return is_telling and self._changeover.is_ready(state)

        if self._used is self._search:
            if answer := self._turn(self._search, state, prunes_little):
                return answer
            self._valuer = self._valuer or self._changeover.load(CompiledRetrograde)
        while self._valuer:
            try:
                if answer := self._turn(self._valuer, state, _after(turn)):
                    return answer
            except (MemoryLimitError, UnsupportedGameError, GameError, DisagreementError):
                break  # a fault may lie where the search never goes
            if answer := self._turn(self._search, state, _after(turn * _SEARCH_SHARE)):
                return answer
            turn *= 2
        self._valuer, self._used, self.name = None, self._search, self._search.name
        self._changeover.give_up()
        return self._search.search(state)

    def _turn(
        self, solver: Solver[State, Move], state: State, is_over: Callable[[], bool]
    ) -> tuple[int, Move] | None:
        must_stop, self._used, self.name = self.meter.should_stop, solver, solver.name
        self.meter.should_stop = lambda: must_stop() or is_over()
        try:
            return solver.search(state)
        except StoppedError:
            if must_stop():
                raise
            return None
        finally:
            self.meter.should_stop = must_stop


def _after(seconds: float) -> Callable[[], bool]:
    end = monotonic() + seconds
    return lambda: monotonic() >= end
