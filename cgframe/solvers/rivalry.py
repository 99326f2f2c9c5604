"""Where little can be pruned, value every state; but let the search have turns too."""

from contextlib import suppress
from math import inf

from typing_extensions import override

from cgframe.errors import DisagreementError, GameError, MemoryLimitError, UnsupportedGameError
from cgframe.game.model import Move, State
from cgframe.runtime.clock import monotonic
from cgframe.runtime.limits import StoppedError
from cgframe.solvers.base import Solver
from cgframe.solvers.changeover import Changeover
from cgframe.solvers.compiled.retrograde import CompiledRetrograde
from cgframe.solvers.compiled.solver import Compiled

_FIRST_TURN = 4.0  # seconds
_SEARCH_SHARE = 1 / 3  # of the turn before it


class Rivalry(Solver[State, Move]):
    """The turns double, and each solver goes on from what it had learned."""

    def __init__(self, valuer: CompiledRetrograde[State, Move]) -> None:
        super().__init__(valuer.rules.game, valuer.meter.limits)
        self.meter, self.name = valuer.meter, valuer.name
        self._changeover = Changeover(self.rules, self.meter, "search")
        self._valuer: Solver[State, Move] | None = valuer
        self._search: Solver[State, Move] | None = None

    @override
    def table_size(self) -> int:
        return sum(solver.table_size() for solver in (self._valuer, self._search) if solver)

    @override
    def search(self, state: State) -> tuple[int, Move]:
        turn = _FIRST_TURN
        # A fault may lie where the search never goes.
        with suppress(MemoryLimitError, UnsupportedGameError, GameError, DisagreementError):
            while self._valuer:
                if answer := self._turn(self._valuer, state, turn):
                    return answer
                if not self._search and self._changeover.is_due(state):
                    self._search = self._changeover.load(Compiled, state)
                if self._search and (
                    answer := self._turn(self._search, state, turn * _SEARCH_SHARE)
                ):
                    self._valuer = None
                    return answer
                turn *= 2
        self._valuer = None
        if not self._search:
            self._search = self._changeover.load(Compiled, state)
        if not (self._search and (answer := self._turn(self._search, state, inf))):
            raise UnsupportedGameError("neither compiled solver can go on")
        return answer

    def _turn(
        self, solver: Solver[State, Move], state: State, seconds: float
    ) -> tuple[int, Move] | None:
        must_stop, end, self.name = self.meter.should_stop, monotonic() + seconds, solver.name
        self.meter.should_stop = lambda: must_stop() or monotonic() >= end
        try:
            return solver.search(state)
        except StoppedError:
            if must_stop():
                raise
            return None
        finally:
            self.meter.should_stop = must_stop
