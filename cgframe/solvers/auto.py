"""Run whichever solver is expected to finish first, start-up included."""

from __future__ import annotations

import warnings
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from math import inf
from operator import length_hint
from time import monotonic
from typing import TYPE_CHECKING

import attrs
from typing_extensions import override

from cgframe.errors import (
    DisagreementError,
    DisagreementWarning,
    LimitError,
    Proved,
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
from cgframe.solvers.base import BulkSolver, Solver, checked_search

if TYPE_CHECKING:
    from cgframe.solvers.compiled.program import Program
    from cgframe.solvers.sweep.solver import Sweep

# Measured by `benchmarks/run.py auto`.
_TINY_ITEMS = 6  # fewer sets than it takes to import NumPy
_SWEEP_AT_ONCE_ITEMS = 26
_SWEEP_SECONDS_PER_SET = 3e-9
_PLAIN_SECONDS = 0.15  # about what it costs to load compiled code
_GLANCE_SECONDS = 0.015  # enough to tell the pace of a file's cases


class _ChangeOfPlanError(Exception):
    """Raised from a solver's progress report to stop it. It keeps what it has learned."""


class Auto(BulkSolver[State, Move]):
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
        self._compiled: BulkSolver[State, Move] | None = None
        self._may_compile = True
        self._used: Solver[State, Move] = self._plain
        self._positions_before = 0
        self._solved, self._to_come = 0, 0  # of a file's cases

    @override
    def solve(self, state: State) -> Solution[Move]:
        self._used = self._plain
        self.name = self._plain.name
        return super().solve(state)

    @override
    def solve_each(self, states: Iterator[State]) -> Iterator[Solution[Move]]:
        try:
            for self._solved, state in enumerate(states):
                self._to_come = length_hint(states)
                yield self.solve(state)
                if self._compiled is self._used and not has_subset_points(self.rules.game):
                    yield from self._compiled_in_bulk(states)
        finally:
            self._to_come = 0

    def _compiled_in_bulk(self, states: Iterator[State]) -> Iterator[Solution[Move]]:
        """Where that fails, the states that it had taken go one by one, with all the remedies."""
        assert self._compiled
        waiting: deque[State] = deque()

        def noted(state: State) -> State:
            waiting.append(state)
            return state

        self.meter.restart()
        self._positions_before = 0
        try:
            for solution in self._compiled.solve_each(map(noted, states)):
                waiting.popleft()
                yield solution
                self.meter.restart()
        except LimitError:
            if monotonic() >= self.meter.deadline:
                raise
        except (UnsupportedGameError, DisagreementError):
            pass
        yield from map(self.solve, waiting)

    @override
    def may_use_all_cores(self) -> bool:
        return self._may_compile or self._sweep is not None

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
                spent = self._plain_seconds + monotonic() - began
                return is_late() or (self._is_slow(spent) and self._code_is_ready(state))

            try:
                if self._solved and can_change():  # a small case ends before it is asked
                    raise _ChangeOfPlanError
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

    def _is_slow(self, spent: float) -> bool:
        """Whether Python has taken, or looks set to take, longer than loading compiled code."""
        expected = spent * self._to_come / (self._solved + 1)
        return spent >= _PLAIN_SECONDS or (spent >= _GLANCE_SECONDS and expected > _PLAIN_SECONDS)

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
        except (LimitError, _ChangeOfPlanError):
            self._take_proof(solver.meter.proved)
            raise
        finally:
            self._should_stop = bool
            self.meter.positions = self._positions_before + solver.meter.positions

    def _take_proof(self, new: Proved) -> None:
        """Keep the best of what the solvers have proved."""
        old = self.meter.proved
        low = max(
            old, new, key=lambda p: (-inf if p.low is None else p.low, p.best_move is not None)
        )
        high = min(old.high, new.high, key=lambda bound: inf if bound is None else bound)
        self.meter.proved = Proved(low.low, high, low.best_move)

    def _watch(self, meter: Meter) -> None:
        self.meter.note = meter.note
        self._take_proof(meter.proved)
        self.meter.tick(self._positions_before + meter.positions - self.meter.positions)
        if self._should_stop():
            raise _ChangeOfPlanError
