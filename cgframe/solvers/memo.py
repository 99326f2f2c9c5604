"""Memoized recursion: the definition of a state's value, with each state valued once."""

from collections.abc import Generator

from typing_extensions import override

from cgframe.game.model import ExtraTurnGame, Move, State
from cgframe.game.rules import best_edge
from cgframe.runtime.limits import Limits, Meter
from cgframe.solvers.support.base import Solver
from cgframe.solvers.support.trampoline import Call, recurse


class Memo(Solver[State, Move]):
    """Memoized recursion. Without its table it is plain minimax."""

    name = "memo"
    _rank = 1

    def __init__(
        self,
        game: ExtraTurnGame[State, Move],
        limits: Limits | Meter | None = None,
        *,
        table: bool = True,
    ) -> None:
        super().__init__(game, limits)
        self.remembers = table

    @override
    def search(self, state: State) -> tuple[int, Move]:
        if not self.remembers:
            self.meter.positions += 1
            return best_edge(
                self.rules.edges(state), lambda s: recurse(self._value, (s,), self.meter)
            )
        if state not in self.table:
            recurse(self._value, (state,), self.meter)
        return best_edge(self.rules.edges(state), self.table.__getitem__)

    def _value(self, state: State) -> Generator[Call, int, int]:
        self.meter.positions += 1
        best, known = None, self.table.get
        for _, child, gain, extra_turn in self.rules.edges(state):
            rest = known(child)
            if rest is None:
                rest = yield (child,)
            value = gain + rest if extra_turn else gain - rest
            if best is None or value > best:
                best = value
        if best is None:
            best = self.rules.final_gain(state)
        if self.remembers:
            self.table[state] = best
        return best
