"""Run whichever solver is expected to finish first, start-up included."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from typing_extensions import override

from cgframe.errors import (
    CgframeError,
    DisagreementError,
    MemoryLimitError,
    UnsupportedGameError,
)
from cgframe.game.model import ExtraTurnGame, Move, State
from cgframe.game.optional import (
    has_candidate_moves,
    has_independent_parts,
    has_subset_points,
    has_table_key,
    may_repeat,
)
from cgframe.game.solutions import Solution, Stats
from cgframe.runtime.clock import monotonic
from cgframe.runtime.limits import Limits, StoppedError
from cgframe.solvers.alpha_beta import AlphaBeta
from cgframe.solvers.auto_search import AutoSearch
from cgframe.solvers.base import BulkSolver, DirectSolver, Solver, blaming_unhashable

if TYPE_CHECKING:
    from cgframe.solvers.sweep.solver import Sweep

# Measured by `benchmarks/run.py auto`.
_TINY_ITEMS = 6  # fewer sets than it takes to import NumPy
_SWEEP_AT_ONCE_ITEMS = 26
_SWEEP_SECONDS_PER_SET = 3e-9
_NUMPY_BYTES = 20 << 20
_MOST_ANSWERS = 20_000  # that are kept, since a long file often asks the same again

Inner = TypeVar("Inner", bound=Solver)


class Auto(BulkSolver[State, Move], DirectSolver[State, Move]):
    """Picks a solver for each position.

    Attributes:
        specialist: The solver that takes every position of this kind of game, if there is one.
    """

    allows_repetition = True

    def __init__(self, game: ExtraTurnGame[State, Move], limits: Limits | None = None) -> None:
        super().__init__(game, limits)
        self._is_claim_game = has_subset_points(game)
        self._answers: dict[State, tuple[int, Move | None, str]] = {}
        self._sweep: Sweep | None = None
        self._used: Solver[State, Move] | None = None
        self.specialist = self._specialist(has_independent_parts(game))

    @property
    def name(self) -> str:  # type: ignore[override]
        """That of the solver at work."""
        return self._used.name if self._used else AlphaBeta.name

    @cached_property
    def _search(self) -> AutoSearch[State, Move]:
        return AutoSearch(self.rules.game, self.meter, tries_memo=not self._is_claim_game)

    def _specialist(self, tries_sums: bool) -> DirectSolver[State, Move] | None:
        if tries_sums:
            from cgframe.solvers.grundy import Grundy

            return self._on_own_meter(Grundy(self.rules.game, self.meter.limits))
        if may_repeat(self.rules.game):
            from cgframe.solvers.auto_valuer import AutoValuer

            return AutoValuer(self.rules.game, self.meter.limits, self.meter)
        return None

    @override
    def solve(self, state: State) -> Solution[Move]:
        return self._known(state) or self._swept(state) or self._kept(state, super().solve(state))

    def _swept(self, state: State) -> Solution[Move] | None:
        """A look in the table, which costs less than the checks before a search."""
        with self._one_at_a_time:
            if not (sweep := self._sweep) or self._used is not sweep or not sweep.covers(state):
                return None
            self.meter.restart()
            self.meter.tick(0)
            found = sweep.looked_up(state)
            return found and Solution(*found, Stats(sweep.name, 0, 0.0, sweep.table_size()))

    @override
    def value_of(self, state: State) -> int:
        if self.specialist:
            with suppress(UnsupportedGameError):
                return blaming_unhashable(self.specialist, self.specialist.value_of, state)
        return self.solve(state).value

    def _known(self, state: State) -> Solution[Move] | None:
        try:
            value, move, name = self._answers[state]
        except (KeyError, TypeError):
            return None
        return Solution(value, move, Stats(name, 0, 0.0, self.table_size()))

    def _kept(self, state: State, solution: Solution[Move]) -> Solution[Move]:
        if len(self._answers) < _MOST_ANSWERS:
            self._answers[state] = solution.value, solution.best_move, solution.stats.solver
        return solution

    @override
    def solve_each(self, states: Iterator[State]) -> Iterator[Solution[Move]]:
        if self.specialist:
            yield from map(self.solve, states)
            return
        search = self._search
        search.to_come = states
        try:
            for search.solved, state in enumerate(states):
                yield self.solve(state)
                if not self._is_claim_game and search.in_bulk():
                    yield from self._in_bulk(states)
        finally:
            search.solved, search.to_come = 0, iter(())

    def _in_bulk(self, states: Iterator[State]) -> Iterator[Solution[Move]]:
        """Where that fails, the states that it had taken go one by one, with all the remedies."""
        waiting: deque[tuple[State, Solution[Move] | None]] = deque()

        def is_new(state: State) -> bool:
            waiting.append((state, known := self._known(state)))
            return known is None

        def known_next() -> Iterator[Solution[Move]]:
            while waiting and (known := waiting[0][1]):
                waiting.popleft()
                yield known

        solver = self._search.in_bulk()
        assert solver
        try:
            for solution in solver.solve_each(filter(is_new, states)):
                yield from known_next()
                yield self._kept(waiting.popleft()[0], solution)
        except (MemoryLimitError, UnsupportedGameError, DisagreementError):
            pass
        except CgframeError:
            yield from known_next()
            raise
        del solver  # its table may have to go
        yield from (known or self.solve(state) for state, known in waiting)

    @override
    def may_use_all_cores(self) -> bool:
        """A specialist counts, since a helper would have to fill the same table again."""
        return bool(self.specialist or self._sweep or self._search.may_compile())

    @override
    def table_size(self) -> int:
        return self._used.table_size() if self._used else 0

    @override
    def search(self, state: State) -> tuple[int, Move]:
        while self.specialist:
            try:
                return self._answer(self.specialist, state)
            except UnsupportedGameError:  # only `grundy` declines
                self.specialist = self._specialist(tries_sums=False)
        if self._is_claim_game:
            with suppress(UnsupportedGameError, MemoryLimitError):
                if answer := self._as_claim_game(state):
                    return answer
        self._used = self._search
        return self._search.search(state)

    def _as_claim_game(self, state: State) -> tuple[int, Move] | None:
        if self._sweep and self._sweep.covers(state):
            return self._answer(self._sweep, state)
        items = len(self.rules.moves(state))
        if self._sweep is None and items <= _TINY_ITEMS and not self._search.has_been_slow():
            return None
        if self._sweep is None:
            if self.meter.limits.memory and not self.meter.fits(_NUMPY_BYTES + (2 << items)):
                return None
            from cgframe.solvers.sweep.solver import Sweep

            self._sweep = self._on_own_meter(Sweep(self.rules.game, self.meter.limits))
        if items > _SWEEP_AT_ONCE_ITEMS:
            if not self.meter.fits(2 << items):
                return None
            if has_candidate_moves(self.rules.game) or has_table_key(self.rules.game):
                with suppress(StoppedError):  # hints often prune enough to beat a sweep
                    until = monotonic() + _SWEEP_SECONDS_PER_SET * 2**items / 2
                    self._used = self._search
                    return self._search.search_until(state, until)
                self._search.forget()
        return self._answer(self._sweep, state)

    def _on_own_meter(self, solver: Inner) -> Inner:
        solver.meter = self.meter
        solver.reserve_growth_of(solver.table)
        return solver

    def _answer(self, solver: Solver[State, Move], state: State) -> tuple[int, Move]:
        self._used = solver
        return blaming_unhashable(solver, solver.search, state)
