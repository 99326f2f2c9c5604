"""Alpha-beta: skip every move that cannot change the answer."""

from collections.abc import Generator, Sequence
from math import inf
from typing import Any

from typing_extensions import override

from cgframe.errors import Proved
from cgframe.game.model import SEARCH_HINTS, ExtraTurnGame, Move, State
from cgframe.game.moves import find_move, is_legal
from cgframe.game.rules import Edge, best_to_each_state, illegal_move_error, move_value
from cgframe.runtime.limits import Limits, Meter
from cgframe.solvers.support.null_window import narrow
from cgframe.solvers.support.splittable import NullWindowSolver
from cgframe.solvers.support.trampoline import Call
from cgframe.solvers.support.transposition_table import (
    MANY_MOVES,
    Bound,
    NoTable,
    TranspositionTable,
    as_proved,
)


class AlphaBeta(NullWindowSolver[State, Move]):
    """Alpha-beta with a table of bounds, move ordering and the game's hints."""

    name = "alpha-beta"
    _rank = 3
    _titles = (
        ("table=false,ordering=false,hints=false,null_window=false", "Alpha-beta, bare"),
        ("ordering=false,hints=false,null_window=false", "Alpha-beta with a table"),
        ("hints=false,null_window=false", "Alpha-beta with a table and ordering"),
        ("null_window=false", "Alpha-beta with a table, ordering and hints"),
        ("", "Alpha-beta with null windows too"),
    )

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
        self.table = self.table if table else NoTable()
        self._hints_used = used = [hint for hint in SEARCH_HINTS if hints and self.rules.has(hint)]
        self._known = TranspositionTable(self.table, self.rules, used)
        self._orders, self._narrows = ordering, null_window
        self._has_candidates = "candidate_moves" in used

    @override
    def search(self, state: State) -> tuple[int, Move]:
        if self._narrows:
            low, high, _ = as_proved(*self._known.bounds(state))
            value, move = narrow(lambda t: self._one_pass(state, t - 1, t), low, high, self.meter)
        else:
            value, move = self._one_pass(state, -inf, inf)
        if not is_legal(self.rules, state, move):
            raise illegal_move_error(state, move, is_hinted=self._has_candidates)
        return value, move

    def _one_pass(self, state: State, alpha: Bound, beta: Bound) -> tuple[int, Any]:
        self._known.passes += 1
        return self.recurse(self._alpha_beta, state, alpha, beta, True)

    def _alpha_beta(
        self, state: State, alpha: Bound, beta: Bound, is_root: bool = False
    ) -> Generator[Call, tuple[int, Any], tuple[int, Any]]:
        """Return a state's value, if it lies between alpha and beta, and the move that gave it.

        A result at or below alpha is an upper bound, and one at or above beta is a lower bound.
        """
        key, moves = self._known.key(state)
        if moves == []:
            self.meter.positions += 1
            return self.rules.final_gain(state), None
        low, high, best_move, searches, _ = entry = self._known.probe(key, state)
        if not is_root:  # the root is always searched, since it needs a move too
            if low >= beta or high <= alpha or low == high:
                self.meter.positions += not searches  # finding it in the table does not count
                return low if low >= beta else high, None
            alpha, beta = self._known.window(entry, alpha, beta)

        self.meter.positions += 1
        best: Bound = -inf
        for move, child, gain, extra_turn in self._ordered(state, moves, best_move):
            least, most = _minus(max(alpha, best), gain), _minus(beta, gain)
            rest, _ = yield (child, least, most) if extra_turn else (child, -most, -least)
            value = move_value(gain, extra_turn, rest)
            if value > best:
                best, best_move = value, move
            if best >= beta:
                break
        self._known.store(key, entry, alpha, beta, best, best_move)
        return best, best_move

    def _ordered(
        self, state: State, moves: Sequence[Move] | None, remembered: Move | None
    ) -> list[Edge[Move, State]]:
        """Put the remembered move first. Then follow the game's order, or else turns and gains."""
        moves = legal = moves or self.rules.moves(state)
        if self._has_candidates:
            moves = self.rules.candidates(state)
            if not self._orders:
                moves = sorted(moves, key=lambda m: find_move(self.rules, state, m, legal) or 0)
        edges = self.rules.edges(state, moves)
        if self._orders and len(edges) > 1:
            if len(edges) > MANY_MOVES:
                edges[:] = best_to_each_state(edges)
            if not self._has_candidates:
                edges.sort(key=lambda edge: (bool(edge[3]), edge[2]), reverse=True)
            if remembered is not None:
                kind = type(remembered)  # a move's `==` may not expect another kind
                edges.sort(key=lambda edge: type(edge[0]) is not kind or edge[0] != remembered)
        return edges

    @override
    def test(self, state: State, target: int) -> Proved:
        bound, _ = self._one_pass(state, target - 1, target)
        return Proved(low=bound) if bound >= target else Proved(high=bound)

    @override
    def unfinished_line(self) -> list[tuple[State, int]]:
        return [(state, self.meter.positions - then) for state, then in self.meter.path.items()]

    @override
    def known_bounds(self, states: Sequence[State]) -> list[Proved]:
        return [as_proved(*self._known.probe(self._known.key(s)[0], s)[:2]) for s in states]


def _minus(bound: Bound, gain: int) -> Bound:
    """Subtract a gain, which may be too large for a float, from a bound, which may be infinite."""
    return bound if type(bound) is float else bound - gain
