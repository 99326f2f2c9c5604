"""Proof-number search: work on whichever line looks the cheapest to settle.

The search answers one question: is a state's value at least a target? The question's *proof number*
estimates how many more positions must be settled to answer yes, and its *disproof number* how many
to answer no. One good move proves it, so its proof number is the least of its moves'. To disprove
it every move must fail, so its disproof number is the sum of theirs.

This is the depth-first form, df-pn. It stays below a state until one of the numbers reaches a
threshold, which shows that a line elsewhere has become cheaper. The numbers only guide the search.
The answers rest on proved bounds alone.
"""

from collections.abc import Generator, Hashable, Sequence
from heapq import heapify, heappop, heappush
from math import inf
from typing import Any, NamedTuple

import attrs
from typing_extensions import override

from cgframe.errors import InputError, brief
from cgframe.game.model import SEARCH_HINTS, ExtraTurnGame, Move, State
from cgframe.game.moves import is_legal
from cgframe.game.rules import (
    Edge,
    best_to_each_state,
    cycle_error,
    illegal_move_error,
    move_value,
    target_after,
)
from cgframe.runtime.limits import Limits, Meter
from cgframe.solvers.memo import Memo
from cgframe.solvers.support.base import Solver
from cgframe.solvers.support.null_window import narrow
from cgframe.solvers.support.trampoline import Call
from cgframe.solvers.support.transposition_table import Bound

# A sum counts a position once for each line that leads to it, so it can double at every move. Once
# one passes this, the numbers mean little, and the rest of the pass finishes each move it starts.
LARGEST_NUMBER = 100_000
# A state is asked about once for each score that reaches it. After this many targets in one pass
# it is valued by minimax, or else a game with widely varying scores would have no transpositions.
MOST_TARGETS = 8


class Estimate(NamedTuple):
    """A question's numbers; and, once it is answered, the bound on the value that answers it."""

    proof: float
    disproof: float
    bound: Bound = None


_UNTRIED = Estimate(1, 1)


@attrs.define(eq=False)
class _Entry:
    """The proved bounds on a state's value, which serve every target."""

    low: Bound = -inf
    high: Bound = inf


class ProofNumber(Solver[State, Move]):
    """Depth-first proof-number search, with the 1+epsilon threshold."""

    name = "proof-number"
    _rank, _tree = 3.5, "best first"
    _titles = (("", "Proof-number search"),)

    def __init__(
        self,
        game: ExtraTurnGame[State, Move],
        limits: Limits | Meter | None = None,
        *,
        epsilon: float = 1.0,
        hints: bool = True,
    ) -> None:
        super().__init__(game, limits)
        if not 0 <= epsilon < inf:
            raise InputError(f"epsilon must be 0 or more, not {brief(epsilon)}")
        self._epsilon, self._minimax = epsilon, Memo(game, self.meter)
        self._hints_used = [hint for hint in SEARCH_HINTS if hints and self.rules.has(hint)]
        self._by_key: dict[Hashable, _Entry] = {}  # the entries of `table` again, by `table_key`
        self._open: dict[_Entry, dict[int, Estimate]] = {}  # this pass's questions, by target
        self._path: dict[State, None] = {}  # a set that keeps its order
        self._has_overflowed = False
        self.reserve_growth_of(self.table, self._minimax.table)

    @override
    def search(self, state: State) -> tuple[int, Move]:
        def one_pass(target: int) -> tuple[int, Any]:
            self._open, self._path, self._has_overflowed = {}, {}, False
            bound, move = self.recurse(self._prove, state, target, inf, inf, True)
            return bound, move

        has_bounds = "value_bounds" in self._hints_used
        low, high = self.rules.bounds(state) if has_bounds else (None, None)
        value, move = narrow(one_pass, low, high, self.meter)
        if not is_legal(self.rules, state, move):
            raise illegal_move_error(state, move, is_hinted="candidate_moves" in self._hints_used)
        return value, move

    def _prove(
        self,
        state: State,
        target: int,
        max_proof: float,
        max_disproof: float,
        is_root: bool = False,
    ) -> Generator[Call, Any, Any]:
        """Work on a question until it is answered, or one of its numbers reaches its threshold.

        What it learns goes into the tables. An answer is also returned, as a bound and a move.
        """
        moves = self.rules.moves(state)
        entry, is_new = self._entry(state, moves)
        if not is_root and not entry.low < target <= entry.high:
            self.meter.positions += is_new  # finding it in the table does not count
            return None
        asked = self._open.setdefault(entry, {})
        if target not in asked and len(asked) >= MOST_TARGETS:
            entry.low = entry.high = self._minimax.search(state)[0]
            return None

        self.meter.positions += 1
        self._path[state] = None
        edges = self._ordered(state, moves)
        answer = yield from self._choose_moves(edges, target, max_proof, max_disproof, asked)
        self._path.popitem()
        if answer and answer[0] >= target:
            entry.low = max(entry.low, answer[0])
        elif answer:
            entry.high = min(entry.high, answer[0])
        return answer

    def _choose_moves(
        self,
        edges: list[Edge[Move, State]],
        target: int,
        max_proof: float,
        max_disproof: float,
        asked: dict[int, Estimate],
    ) -> Generator[Call, Any, tuple[int, Move] | None]:
        """Search the move with the least proof number, again and again. A `yield` is a `_prove`."""
        estimates = [self._of_move(edge, target) for edge in edges]
        disproof = sum(each.disproof for each in estimates)
        heapify(queue := [(each.proof, place) for place, each in enumerate(estimates)])
        # A second visit always goes deeper. So each descent learns something or meets a cycle, and
        # numbers that feed each other round a cycle cannot keep the search going for ever.
        must_descend = target in asked
        while 0 < queue[0][0] < inf:
            proof, best = heappop(queue)
            asked[target] = Estimate(proof, disproof)
            self._has_overflowed |= disproof > LARGEST_NUMBER
            if (proof >= max_proof or disproof >= max_disproof) and not must_descend:
                return None
            _, child, gain, extra_turn = edges[best]
            others = disproof - estimates[best].disproof
            second_best = queue[0][0] if queue else inf
            thresholds = min(max_proof, self._well_past(second_best)), max_disproof - others
            if self._has_overflowed:
                thresholds = inf, inf
            question = child, target_after(target, gain, extra_turn)
            yield *question, *(thresholds if extra_turn else reversed(thresholds))
            estimates[best] = after = self._of_move(edges[best], target)
            heappush(queue, (after.proof, best))
            disproof, must_descend = others + after.disproof, False

        # Some move reaches the target, or every move falls short. The best of them gives the bound.
        answered = [place for proof, place in sorted(queue) if proof == queue[0][0]]
        best = max(answered, key=lambda place: estimates[place].bound)
        return estimates[best].bound, edges[best][0]

    def estimate(self, state: State, target: int) -> Estimate:
        """Return what the tables say of a question, without any search."""
        if (entry := self.table.get(state)) is None:
            return _UNTRIED
        if entry.low >= target:
            return Estimate(0, inf, entry.low)
        if entry.high < target:
            return Estimate(inf, 0, entry.high)
        return self._open[entry].get(target, _UNTRIED) if entry in self._open else _UNTRIED

    def _of_move(self, edge: Edge[Move, State], target: int) -> Estimate:
        """Return whether a move reaches the target. To prove that, disprove the opponent's aim."""
        _, child, gain, extra_turn = edge
        proof, disproof, bound = self.estimate(child, target_after(target, gain, extra_turn))
        worth = None if bound is None else move_value(gain, extra_turn, bound)
        return Estimate(proof, disproof, worth) if extra_turn else Estimate(disproof, proof, worth)

    def _well_past(self, second_best: float) -> float:
        """Return the proof number at which to leave the best move for the second best.

        Leaving as soon as it is overtaken would have the search go to and fro between the two.
        """
        threshold = second_best * (1 + self._epsilon)
        return int(threshold) + 1 if threshold < inf else inf

    def _entry(self, state: State, moves: Sequence[Move]) -> tuple[_Entry, bool]:
        """Return a state's entry in the table, and whether it had to be made."""
        if state in self.table:
            return self.table[state], False
        if not moves:
            entry = new = _Entry(value := self.rules.final_gain(state), value)
        else:
            has_bounds = "value_bounds" in self._hints_used
            entry = new = _Entry(*self.rules.bounds(state)) if has_bounds else _Entry()
            if "table_key" in self._hints_used:
                entry = self._by_key.setdefault(self.rules.key(state), new)
        self.table[state] = entry
        return entry, entry is new

    def _ordered(self, state: State, moves: Sequence[Move]) -> list[Edge[Move, State]]:
        """Return the moves in the order that breaks ties: the game's, or else turns and gains."""
        has_candidates = "candidate_moves" in self._hints_used
        edges = self.rules.edges(state, self.rules.candidates(state) if has_candidates else moves)
        for _, child, _, _ in edges:
            if child in self._path:  # the table might answer for it, and hide the cycle
                raise cycle_error([*self._path, child])
        edges[:] = best_to_each_state(edges)  # or a state would count twice in the sum
        if not has_candidates:
            edges.sort(key=lambda edge: (bool(edge[3]), edge[2]), reverse=True)
        return edges

    @override
    def table_size(self) -> int:
        return len(self.table) + self._minimax.table_size()
