"""Find the distance to a win or loss (its remoteness), as far as a short time allows."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from itertools import islice
from math import inf
from typing import Generic

from cgframe.errors import CgframeError
from cgframe.game.cases import Case
from cgframe.game.model import Move, State
from cgframe.game.optional import may_repeat
from cgframe.game.rules import Edge, Rules
from cgframe.game.snapshots import hashable
from cgframe.game.solutions import Solution
from cgframe.runtime.budget import Budget
from cgframe.runtime.clock import monotonic
from cgframe.solving.tie_breaking import TieBreaker, mover_wins

_FIRST_SECONDS = 0.5
_SECONDS_A_QUESTION = 0.01
_SHARE = 0.1  # of the time that values have taken
_EXACT_SHARE = 0.7  # of a time slice; the rest is for looking a few moves ahead
_FURTHEST = 12  # moves


class DistanceFinder(Generic[State, Move]):
    """Finds distances within a credit of time, which grows with the time spent on values."""

    def __init__(self, solver: TieBreaker[State, Move]) -> None:
        self._solver, self._rules = solver, Rules(solver.game)
        self._credit = _FIRST_SECONDS
        self._ends: dict[tuple[State, bool, int], bool] = {}

    def add_credit(self, seconds_on_values: float) -> None:
        self._credit += _SECONDS_A_QUESTION + _SHARE * seconds_on_values

    def reset_credit(self) -> None:
        """Start with a fresh credit, for a player who waits for one answer only."""
        self._credit = _FIRST_SECONDS / 2

    @contextmanager
    def time_slice(self, share: float = 1) -> Iterator[None]:
        """Leave a block when the time is up, or at a fault that finding values never met."""
        began = monotonic()
        try:
            with suppress(CgframeError), Budget(seconds=share * self._credit):
                yield
        finally:
            self._credit = max(self._credit - (monotonic() - began), 0)
            self._ends = {}

    def distances(
        self, cases: Sequence[tuple[Case[State, Move], int]], *, in_full: bool
    ) -> list[int | None]:
        """Return each case's distance, or `None` for a draw, endless play, or one not found."""
        found: dict[int, float] = {}
        decided = {at: pair for at, pair in enumerate(cases) if pair[0].margin(pair[1])}
        found |= {at: 0 for at, (case, _) in decided.items() if not self._rules.moves(case.state)}
        with nullcontext() if in_full else self.time_slice(_EXACT_SHARE):
            for at, (case, value) in decided.items():
                self._solver.distances.meter.tick(0)
                found[at] = self._solver.distances.left(case.state, mover_wins(case, value), value)
        with self.time_slice():
            for moves in range(1, _FURTHEST if len(found) < len(decided) else 0):
                for at, (case, value) in decided.items():
                    if at not in found and self._ends_in(
                        hashable(case.state), mover_wins(case, value), moves
                    ):
                        found[at] = moves
        return [None if found.get(at, inf) == inf else int(found[at]) for at in range(len(cases))]

    def strongest(self, case: Case[State, Move], solution: Solution[Move]) -> Move | None:
        """Return the quickest win or longest defence that is found, or else the solution's move."""
        value, move = solution.value, solution.best_move
        if move is None or not case.margin(value):
            return move
        winning, edges = mover_wins(case, value), self._rules.edges(case.state)

        def first_best(quick: bool, moves: int) -> Move | None:
            fitting = (edge for edge in edges if self._ends_after(edge, winning, moves) == quick)
            return next((edge[0] for edge in fitting if self._solver.is_best(edge, value)), None)

        if winning and (at_once := first_best(True, 0)) is not None:
            return at_once
        with self.time_slice(_EXACT_SHARE):
            return self._solver.quickest(case, value)[0]
        with self.time_slice():
            for moves in range(_FURTHEST):
                found = first_best(winning, moves)
                if winning and found is not None:
                    return found
                if not winning and (found is None or (value > 0 and may_repeat(case.game))):
                    break
                move = move if winning else found
        return move

    def _ends_in(self, state: State, winning: bool, moves: int) -> bool:
        """Return whether best play ends within so many moves, asking for few values."""
        if not (legal := self._rules.moves(state)) or not moves:
            return not legal
        if (key := (state, winning, moves)) not in self._ends:
            self._solver.distances.meter.tick()
            edges = self._rules.edges(state, legal)
            decisive = [e for e in edges if self._ends_after(e, winning, moves - 1) == winning]
            if decisive and len(decisive) < len(edges):
                value = self._solver.checked.value_of(state)
                decisive = list(islice((e for e in decisive if self._solver.is_best(e, value)), 1))
            self._ends[key] = bool(decisive) == winning
        return self._ends[key]

    def _ends_after(self, edge: Edge[Move, State], winning: bool, moves: int) -> bool:
        return self._ends_in(edge[1], winning == bool(edge[3]), moves)
