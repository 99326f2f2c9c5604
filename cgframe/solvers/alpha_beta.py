"""Alpha-beta: skip every move that cannot change the answer."""

from collections.abc import Generator, Sequence
from math import inf
from typing import Any, NamedTuple

from typing_extensions import override

from cgframe.game.model import SEARCH_HINTS, ExtraTurnGame, Move, State
from cgframe.game.moves import is_legal
from cgframe.game.rules import Edge, best_to_each_state, illegal_move_error, move_value
from cgframe.runtime.limits import Limits, Meter
from cgframe.solvers.support.base import Solver
from cgframe.solvers.support.null_window import narrow
from cgframe.solvers.support.trampoline import Call, recurse

# A state reached with many different scores could be searched once for each. After this many
# searches in one pass it is solved exactly, so no pass costs more than a few times memo's work.
MOST_SEARCHES = 3
_MANY_MOVES = 64


class _Known(NamedTuple):
    low: Any = -inf
    high: Any = inf
    move: Any = None
    searches: int = 0
    in_pass: int = 0


class AlphaBeta(Solver[State, Move]):
    """Alpha-beta with a table of bounds, move ordering and the game's hints."""

    name = "alpha-beta"
    _rank = 3

    def __init__(
        self,
        game: ExtraTurnGame[State, Move],
        limits: Limits | Meter | None = None,
        *,
        table: bool = True,
        ordering: bool = True,
        hints: bool = True,
        null_window: bool = True,
    ) -> None:
        super().__init__(game, limits)
        self._pass = 0
        self._wide: dict[State, Any] = {}  # their keys, so that a look in the table lists no moves
        self._remembers, self._orders, self._narrows = table, ordering, null_window
        self._hints_used = [hint for hint in SEARCH_HINTS if hints and self.rules.has(hint)]
        self._bounded, self._keyed, self._selects = (h in self._hints_used for h in SEARCH_HINTS)

    @override
    def search(self, state: State) -> tuple[int, Move]:
        def one_pass(alpha: Any, beta: Any) -> tuple[int, Any]:
            self._pass += 1
            return recurse(self._search, (state, alpha, beta, True), self.meter)

        if self._narrows:
            floor, high = (None if type(b) is float else b for b in self._first_sight(state)[:2])
            value, move = narrow(lambda goal: one_pass(goal - 1, goal), floor, high, self.meter)
        else:
            value, move = one_pass(-inf, inf)
        if not is_legal(self.rules, state, move):
            raise illegal_move_error(state, move, is_hinted=self._selects)
        return value, move

    def _search(
        self, state: State, alpha: Any, beta: Any, root: bool = False
    ) -> Generator[Call, tuple[int, Any], tuple[int, Any]]:
        """The value, if it lies between alpha and beta; and the move that gave it.

        A result at or below alpha is an upper bound, and one at or above beta a lower bound.
        """
        if self._wide and state in self._wide:
            key, moves = self._wide[state], None
        elif moves := self.rules.moves(state):
            key = self.rules.key(state) if self._keyed else state
            if len(moves) > _MANY_MOVES:
                self._wide[state] = key
        else:
            self.meter.positions += 1
            return self.rules.final_gain(state), None
        known = self.table.get(key)
        low, high, best_move, searches, in_pass = known or self._first_sight(state)
        searches = searches if in_pass == self._pass else 0
        if not root and (low >= beta or high <= alpha or low == high):  # the root needs a move too
            self.meter.positions += not known
            return low if low >= beta else high, None
        if not root and searches >= MOST_SEARCHES:
            alpha, beta = low - 1, high + 1

        self.meter.positions += 1
        best: Any = -inf
        for move, child, gain, extra_turn in self._ordered(state, moves, best_move):
            window = _minus(max(alpha, best), gain), _minus(beta, gain)
            rest, _ = yield (child, *window) if extra_turn else (child, -window[1], -window[0])
            if (value := move_value(gain, extra_turn, rest)) > best:
                best, best_move = value, move
                if best >= beta:
                    break

        if self._remembers:
            low = max(low, best) if best > alpha else low
            high = min(high, best) if best < beta else high
            self.table[key] = _Known(low, high, best_move, searches + 1, self._pass)
        return best, best_move

    def _first_sight(self, state: State) -> _Known:
        return _Known(*self.rules.bounds(state)) if self._bounded else _Known()

    def _ordered(
        self, state: State, moves: Sequence[Move] | None, remembered: Move | None
    ) -> list[Edge[Move, State]]:
        """The remembered move first; then the game's order, or else extra turns and gains."""
        moves = moves or self.rules.moves(state)
        if self._selects:
            candidates = self.rules.candidates(state)
            moves = candidates if self._orders else sorted(candidates, key=moves.index)
        edges = self.rules.edges(state, moves)
        if self._orders and len(edges) > 1:
            if len(edges) > _MANY_MOVES:
                edges[:] = best_to_each_state(edges)
            if not self._selects:
                edges.sort(key=lambda edge: (bool(edge[3]), edge[2]), reverse=True)
            if remembered is not None:
                edges.sort(key=lambda edge: edge[0] != remembered)
        return edges


def _minus(bound: Any, gain: int) -> Any:
    """Subtract from a bound that may be infinite, a gain that may be too large for a float."""
    return bound if type(bound) is float else bound - gain
