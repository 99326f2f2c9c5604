"""Run whichever solver is expected to finish first, start-up included."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from math import inf
from time import monotonic
from typing import TYPE_CHECKING

import attrs
from typing_extensions import override

from cgframe.errors import (
    DisagreementError,
    DisagreementWarning,
    LimitError,
    RefusedRulesError,
    UnsupportedGameError,
)
from cgframe.game.model import ExtraTurnGame, Move, State
from cgframe.game.optional import (
    has_candidate_moves,
    has_subset_points,
    has_table_key,
)
from cgframe.game.solutions import Solution
from cgframe.runtime.limits import Limits, Meter
from cgframe.solvers.alpha_beta import AlphaBeta
from cgframe.solvers.base import Solver, checked_search

if TYPE_CHECKING:
    from cgframe.solvers.compiled.program import Program
    from cgframe.solvers.sweep.solver import Sweep

# Measured by `benchmarks/run.py auto`.
_TINY_ITEMS = 6  # fewer sets than it takes to import NumPy
_SWEEP_AT_ONCE_ITEMS = 26
_SWEEP_SECONDS_PER_SET = 3e-9
_PLAIN_SECONDS = 0.15  # about what it costs to load compiled code


class _ChangeOfPlanError(Exception):
    """Raised from a solver's progress report to stop it. It keeps what it has learned."""


class Auto(Solver[State, Move]):
    """Picks a solver for each position, and never waits for a compiler."""

    def __init__(self, game: ExtraTurnGame[State, Move], limits: Limits | None = None) -> None:
        super().__init__(game, limits)
        untimed = attrs.evolve(self.meter.limits, seconds=None, deadline=None)
        self._limits = untimed.watched_by(self._watch)
        self._should_stop: Callable[[], bool] = bool
        self._plain = AlphaBeta(game, self._limits)
        self._plain_seconds = 0.0
        self._sweep: Sweep | None = None
        self._program: Program | None = None
        self._compiled: Solver[State, Move] | None = None
        self._may_compile = True
        self._used: Solver[State, Move] = self._plain
        self._positions_before = 0

    @override
    def solve(self, state: State) -> Solution[Move]:
        self._used = self._plain
        self.name = self._plain.name
        return super().solve(state)

    @override
    def table_size(self) -> int:
        return self._used.table_size()

    @override
    def search(self, state: State) -> tuple[int, Move]:
        if has_subset_points(self.rules.game):
            with suppress(UnsupportedGameError):
                if answer := self._as_claim_game(state):
                    return answer
        return self._by_search(state, inf)

    def _as_claim_game(self, state: State) -> tuple[int, Move] | None:
        if self._sweep and self._sweep.covers(state):
            return self._run(self._sweep, state)
        items = len(self.rules.moves(state))
        if self._sweep is None and items <= _TINY_ITEMS and self._plain_seconds < _PLAIN_SECONDS:
            return None
        if self._sweep is None:
            from cgframe.solvers.sweep.solver import Sweep

            self._sweep = Sweep(self.rules.game, self._limits)
        if items > _SWEEP_AT_ONCE_ITEMS:
            if not self.meter.fits(2 << items):
                return None
            if has_candidate_moves(self.rules.game) or has_table_key(self.rules.game):
                with suppress(_ChangeOfPlanError):  # hints often prune enough to beat a sweep
                    return self._by_search(
                        state, monotonic() + _SWEEP_SECONDS_PER_SET * 2**items / 2
                    )
                self._compiled, self._plain = None, AlphaBeta(self.rules.game, self._limits)
        return self._run(self._sweep, state)

    def _by_search(self, state: State, until: float) -> tuple[int, Move]:
        """Search in Python; if that proves slow, compile meanwhile and then change over."""

        def is_late() -> bool:
            return monotonic() >= until

        if not self._compiled:
            began = monotonic()

            def can_change() -> bool:
                slow = self._plain_seconds + monotonic() - began >= _PLAIN_SECONDS
                return is_late() or (slow and self._code_is_ready(state))

            try:
                return self._answer(self._plain, state, can_change)
            except _ChangeOfPlanError:
                if is_late():
                    raise
            finally:
                self._plain_seconds += monotonic() - began
            self._load_compiled()
        if self._compiled:
            with self._or_in_python():
                if answer := self._run(self._compiled, state, is_late):
                    return answer
        self._compiled, self._program, self._may_compile = None, None, False
        return self._answer(self._plain, state, is_late)

    @contextmanager
    def _or_in_python(self) -> Iterator[None]:
        """Note why compiled code cannot answer, for whoever is waiting, and go on without it."""
        try:
            yield
        except UnsupportedGameError as error:
            why = error.summary if isinstance(error, RefusedRulesError) else error
            self.meter.remark, self._may_compile = f"solving in plain Python, as {why}", False
        except DisagreementError as error:
            warnings.warn(f"solving in plain Python, as {error}", DisagreementWarning, stacklevel=1)

    def _code_is_ready(self, state: State) -> bool:
        if self._may_compile and self._program is None:
            from cgframe.solvers.compiled.program import Program

            with self._or_in_python():
                self._program = Program.starting_from(self.rules, state, self.meter)
        return self._may_compile and self._program is not None and self._program.is_compiled()

    def _load_compiled(self) -> None:
        from cgframe.solvers.compiled.solver import Compiled

        assert self._program
        with self._or_in_python(), suppress(LimitError):
            self._compiled = Compiled.running(self._program, self._limits)
            self._plain = AlphaBeta(self.rules.game, self._limits)  # frees its table

    def _run(
        self, solver: Solver[State, Move], state: State, should_stop: Callable[[], bool] = bool
    ) -> tuple[int, Move] | None:
        """A solver's answer; or `None` if it lacks memory, where another may not."""
        try:
            return self._answer(solver, state, should_stop)
        except LimitError:
            self.meter.tick(0)  # raises if it was the time that ran out
            return None

    def _answer(
        self, solver: Solver[State, Move], state: State, should_stop: Callable[[], bool]
    ) -> tuple[int, Move]:
        self.name, self._used, self._should_stop = solver.name, solver, should_stop
        self._positions_before = self.meter.positions
        solver.meter.restart()
        try:
            return checked_search(solver, state)
        finally:
            self._should_stop = bool
            self.meter.positions = self._positions_before + solver.meter.positions

    def _watch(self, meter: Meter) -> None:
        self.meter.note = meter.note
        self.meter.tick(self._positions_before + meter.positions - self.meter.positions)
        if self._should_stop():
            raise _ChangeOfPlanError
