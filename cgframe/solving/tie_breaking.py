"""Choose among equally good moves by a rule, so that every solver gives the same one."""

from __future__ import annotations

from functools import cached_property
from math import inf
from typing import TYPE_CHECKING, Generic

import attrs

from cgframe.errors import GameError, LimitError, Proved, brief
from cgframe.game.cases import Case
from cgframe.game.model import ExtraTurnGame, Move, State
from cgframe.game.moves import find_move
from cgframe.game.optional import Ties, may_repeat, ties_for
from cgframe.game.rules import Edge, Rules, move_value
from cgframe.game.snapshots import hashable
from cgframe.game.solutions import Solution
from cgframe.loading.registry import SolverSpec
from cgframe.runtime.clock import monotonic
from cgframe.runtime.limits import Limits
from cgframe.solvers.support.base import give_account
from cgframe.solving.checked_solver import CheckedSolver

if TYPE_CHECKING:
    from cgframe.solving.distances import Distances


class TieBreaker(Generic[State, Move]):
    """Solves cases with any solver. It needs cases, since a lead can decide who is the winner."""

    def __init__(
        self,
        solver: SolverSpec,
        game: ExtraTurnGame[State, Move],
        limits: Limits,
        ties: Ties | None = None,
    ) -> None:
        self.game, self.ties, self._rules = game, ties_for(game, ties), Rules(game)
        self.checked, self._solver, self._limits = (
            CheckedSolver(solver, game, limits),
            solver,
            limits,
        )

    @cached_property
    def distances(self) -> Distances[State, Move]:
        from cgframe.solving.distances import Distances

        return Distances(self.checked, self._solver, self._limits)

    def solve(self, case: Case[State, Move]) -> Solution[Move]:
        if self.ties == "any":
            return self.checked.solve(case.state)
        return self.checked.consistently(lambda: self._with_tie_broken(case))

    def _with_tie_broken(self, case: Case[State, Move]) -> Solution[Move]:
        began, solution = monotonic(), self.checked.solve(case.state)
        try:
            if self.ties == "quickest" and case.margin(solution.value):
                move, distance = self.quickest(case, solution.value)
            else:
                move, distance = self._first(hashable(case.state), solution), None
        except LimitError as error:
            proved = Proved(solution.value, solution.value, solution.best_move)
            give_account(error, proved, self.game, case.state)
            raise
        stats = attrs.evolve(solution.stats, seconds=monotonic() - began)
        return Solution(solution.value, move, stats, distance)

    def quickest(self, case: Case[State, Move], value: int) -> tuple[Move | None, int | None]:
        """The move and the distance, for a case that is not drawn."""
        state, hurries = hashable(case.state), mover_wins(case, value)
        if not (distance := self.distances.left(state, hurries, value)):
            return None, 0
        fallback = None  # where the loser could delay for ever, but has points to collect
        for edge in self._rules.edges(state):
            if self.is_best(edge, value) and (
                distance < inf or self._makes_progress(state, edge, value)
            ):
                move, child, gain, extra_turn = edge
                rest = value - gain if extra_turn else gain - value
                if self.distances.left(child, hurries == bool(extra_turn), rest) == distance - 1:
                    return move, None if distance == inf else int(distance)
                fallback = move if fallback is None else fallback
        if distance < inf or fallback is None:
            raise _no_best_move(state)
        return fallback, None

    def is_best(self, edge: Edge[Move, State], value: int) -> bool:
        return move_value(edge[2], edge[3], self.checked.value_of(edge[1])) == value

    def _first(self, state: State, solution: Solution[Move]) -> Move | None:
        if solution.best_move is None:
            return None
        moves = self._rules.moves(state)
        proved = find_move(self._rules, state, solution.best_move, moves)
        for at, move in enumerate(moves):
            edge = (move, *self._rules.play(state, move))
            if at == proved or (
                self.is_best(edge, solution.value)
                and self._makes_progress(state, edge, solution.value)
            ):
                return move
        raise _no_best_move(state)

    def _makes_progress(self, state: State, edge: Edge[Move, State], value: int) -> bool:
        """Whether a move of the right value comes nearer to collecting it, or cannot be undone."""
        _, child, gain, _ = edge
        if value <= 0 or gain or not may_repeat(self.game):
            return True
        strong_solver = self.distances.strong_solver
        assert strong_solver
        if strong_solver.verdict(state).steps > strong_solver.verdict(child).steps:
            return True
        return strong_solver.component_of(state) != strong_solver.component_of(child)


def mover_wins(case: Case, value: int) -> bool:
    return (case.margin(value) > 0) == case.first_to_move


def _no_best_move(state: object) -> GameError:
    return GameError(f"no move achieves the value of {brief(state)}; run `cgframe check`")
