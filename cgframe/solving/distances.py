"""How many moves are left under best play, when one player hurries and the other delays."""

from collections.abc import Callable, Collection
from functools import cached_property
from math import inf
from typing import Any, Generic

import attrs

from cgframe.errors import GameError, UnsupportedGameError, brief
from cgframe.game.claims import free_items
from cgframe.game.model import ExtraTurnGame, Move, State, Step
from cgframe.game.optional import find_optional, hints_of, may_repeat
from cgframe.game.rules import Rules, move_value
from cgframe.game.snapshots import hashable, unboxed
from cgframe.loading.registry import DEFAULT_SOLVER, SolverSpec
from cgframe.runtime.limits import Limits, Meter
from cgframe.solvers.hint_checks.allowance import TestedHints, has_bundled_hints
from cgframe.solvers.retrograde import Retrograde
from cgframe.solvers.support.base import hints_used_by
from cgframe.solvers.support.strong_solver import StrongSolver, strong_solver_of
from cgframe.solving.checked_solver import CheckedSolver

_MOST_ORDERED = 200  # moves; merging the lists takes the square of their length
_POINT = 1 << 32  # over twice the moves of any game that fits in memory


class Hurried(TestedHints):
    """The game with its gains scaled up, in which each move costs the hurrying player 1.

    A state is one of the game's, whether its mover hurries, and points that he pays with his move.
    Paying the known value at the root leaves a value near 0, where a search looks first.
    """

    def __init__(self, game: ExtraTurnGame[Any, Any], hints: Collection[str]) -> None:
        self._game = game
        self._final_gain, self._bounds, self._candidates = (
            find_optional(game, name) for name in ("final_gain", "value_bounds", "candidate_moves")
        )
        for hint in ("value_bounds", "candidate_moves"):
            if hint not in hints:
                setattr(self, hint, None)

    def initial_state(self) -> tuple[Any, bool, int]:
        return self._game.initial_state(), True, 0

    def legal_moves(self, state: tuple[Any, bool, int]) -> Any:
        return self._game.legal_moves(state[0])

    def play(self, state: tuple[Any, bool, int], move: Any) -> Step[tuple[Any, bool, int]]:
        inner, hurries, paid = state
        step = self._game.play(inner, move)
        extra_turn = bool(step.extra_turn)
        gain = (int(step.gain) - paid) * _POINT + (-1 if hurries else 1)
        return Step((step.state, hurries == extra_turn, 0), gain, extra_turn)

    def final_gain(self, state: tuple[Any, bool, int]) -> int:
        return 0 if self._final_gain is None else int(self._final_gain(state[0])) * _POINT

    def value_bounds(self, state: tuple[Any, bool, int]) -> tuple[int, int]:
        inner, hurries, paid = state
        low, high = self._bounds(inner)
        least, most = (-_POINT // 2, -1) if hurries else (1, _POINT // 2)
        return (int(low) - paid) * _POINT + least, (int(high) - paid) * _POINT + most

    def candidate_moves(self, state: tuple[Any, bool, int]) -> list[Any]:
        """Order the moves as the game does, but drop none, since the quickest might be dropped."""
        first = list(self._candidates(state[0]))
        legal = list(self._game.legal_moves(state[0]))
        if len(first) > _MOST_ORDERED:
            return first if len(first) == len(legal) else legal
        return first + [move for move in legal if move not in first]


class _BestPlay:
    """The game cut down to its best moves, which the hurrying player wins just by ending it."""

    positions_may_repeat = True

    def __init__(self, rules: Rules, value_of: Callable[[Any], int]) -> None:
        self._rules, self._value_of = rules, value_of

    def initial_state(self) -> tuple[Any, bool]:
        return self._rules.initial_state(), True

    def legal_moves(self, state: tuple[Any, bool]) -> list[Step[tuple[Any, bool]]]:
        inner, hurries = state
        value = self._value_of(inner)
        return [
            Step((child, hurries == bool(extra_turn)), 0, extra_turn)
            for _, child, gain, extra_turn in self._rules.edges(inner)
            if move_value(gain, extra_turn, self._value_of(child)) == value
        ]

    def play(self, _: object, move: Step[tuple[Any, bool]]) -> Step[tuple[Any, bool]]:
        return move

    def final_gain(self, state: tuple[Any, bool]) -> int:
        return 1 if state[1] else -1


class LookedUpDistances(Generic[State]):
    """The distances in a game whose values are all at hand, with or without repetition."""

    def __init__(
        self, rules: Rules[State], value_of: Callable[[State], int], limits: Limits
    ) -> None:
        self._solver = Retrograde(_BestPlay(rules, value_of), limits)

    def left(self, state: State, hurries: bool) -> float:
        self._solver.meter.restart()
        value, steps = self._solver.verdict((hashable(state), hurries))
        return steps if value else inf


class Distances(Generic[State, Move]):
    """Finds distances to the end, in the cheapest way that suits the game and its solver."""

    def __init__(
        self, values: CheckedSolver[State, Move], solver: SolverSpec, limits: Limits
    ) -> None:
        self._values, self._solver, self._rules = values, solver, Rules(values.game)
        self._stored = find_optional(values.solver, "stored_distance")
        if self._stored:  # a table is of one game, and `Hurried` is another
            self._solver = DEFAULT_SOLVER
        progress = limits.progress

        def report(meter: Meter) -> None:
            meter.note = meter.note or "counting the moves left"  # in place of scaled bounds
            if progress:
                progress(meter)

        self._limits = attrs.evolve(limits, progress=report)
        self.meter = Meter(self._limits)
        self._hurried: CheckedSolver | None = None
        self._hints: set[str] = set()  # that it was given

    @cached_property
    def strong_solver(self) -> StrongSolver[State, Move] | None:
        """The solver that values every state, if any. A game with repetition always has one."""
        solver, game = self._values.solver, self._rules.game
        if not may_repeat(game):
            return solver if isinstance(solver, StrongSolver) else None
        return strong_solver_of(solver) or strong_solver_of(
            CheckedSolver(DEFAULT_SOLVER, game, self._limits).solver
        )

    @property
    def _trusted_hints(self) -> set[str]:
        """The hints that a distance may rest on: those that the value does, or a bundled game's."""
        game = self._rules.game
        return {
            *(hints_of(game) if has_bundled_hints(game) else hints_used_by(self._values.solver))
        }

    def is_fixed(self) -> bool:
        """Whether every line of play is equally long, as in a claim game."""
        return "subset_points" in self._trusted_hints

    def left(self, state: State, hurries: bool, value: int) -> float:
        """Return the number of moves left, which is infinite if play need never end."""
        if not self._rules.moves(state := hashable(state)):
            return 0
        if self._stored and (stored := self._stored(state, hurries)) is not None:
            return float(stored) if stored == inf else int(stored)
        if self.is_fixed():
            return len(free_items(self._rules, state))
        if self.strong_solver and value and hurries == (value > 0):
            steps = self.strong_solver.verdict(state).steps
            if self.strong_solver.steps_reach_the_end:
                return steps
        if may_repeat(self._rules.game):
            return self._looked_up.left(state, hurries)
        return self._by_hurrying(state, hurries, value)

    @cached_property
    def _looked_up(self) -> LookedUpDistances[State]:
        assert self.strong_solver
        return LookedUpDistances(self._rules, self.strong_solver.value_of, self._limits)

    def _by_hurrying(self, state: State, hurries: bool, value: int) -> int:
        try:
            if self._hurried is None or self._hints != self._trusted_hints:
                self._hints = self._trusted_hints
                game = Hurried(self._rules.game, self._hints)
                self._hurried = CheckedSolver(self._solver, game, self._limits)
            found = self._hurried.value_of((unboxed(state), hurries, value))
        except UnsupportedGameError:
            if self._solver == DEFAULT_SOLVER:
                raise
            self._solver, self._hurried = DEFAULT_SOLVER, None
            return self._by_hurrying(state, hurries, value)
        if not 0 < (distance := -found if hurries else found) < _POINT // 2:
            raise GameError(
                f"the value of {brief(state)} is not {value} without the game's table_key, "
                "candidate_moves and independent_parts; `cgframe check` will say which is wrong"
            )
        return distance
