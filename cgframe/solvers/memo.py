"""Memoized recursion: the definition of a state's value, with each state valued once."""

from collections.abc import Generator
from typing import Any

from typing_extensions import override

from cgframe.game.model import ExtraTurnGame, Move, State
from cgframe.runtime.limits import Limits, Meter
from cgframe.solvers.support.base import Solver
from cgframe.solvers.support.trampoline import Call
from cgframe.solvers.support.transposition_table import NoTable


class Memo(Solver[State, Move]):
    """Memoized recursion. Without its table it is plain minimax."""

    name = "memo"
    _rank = 1
    _titles = ("table=false", "Minimax"), ("", "Minimax with a table")

    def __init__(
        self,
        game: ExtraTurnGame[State, Move],
        limits: Limits | Meter | None = None,
        *,
        table: bool = True,
    ) -> None:
        super().__init__(game, limits)
        self.table = self.table if table else NoTable()

    @override
    def search(self, state: State) -> tuple[int, Move]:
        self.meter.positions -= state in self.table  # then it is only looking for the move
        return self.recurse(self._minimax, state)

    def _minimax(self, state: State) -> Generator[Call, tuple[int, Any], tuple[int, Any]]:
        """Return a state's value and its first best move. Each `yield` is a recursive call."""
        self.meter.positions += 1
        best, best_move, known = None, None, self.table.get
        for move, child, gain, extra_turn in self.rules.edges(state):
            rest = known(child)
            if rest is None:
                rest, _ = yield (child,)
            value = gain + rest if extra_turn else gain - rest
            if best is None or value > best:
                best, best_move = value, move
        if best is None:
            best = self.rules.final_gain(state)
        self.table[state] = best
        return best, best_move
