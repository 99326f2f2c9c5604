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

from typing_extensions import override

from cgframe.errors import (
    DisagreementError,
    DisagreementWarning,
    GameError,
    LimitError,
    RefusedRulesError,
    UnsupportedGameError,
)
from cgframe.game.model import ExtraTurnGame, Move, State
from cgframe.game.optional import has_candidate_moves, has_subset_points, has_table_key
from cgframe.game.solutions import Solution, Stats
from cgframe.runtime.limits import Limits, StoppedError
from cgframe.solvers.alpha_beta import AlphaBeta
from cgframe.solvers.base import BulkSolver, Solver, checked_search
from cgframe.solvers.memo import Memo
from cgframe.solvers.memo_credit import credit_for

if TYPE_CHECKING:
    from cgframe.solvers.compiled.program import Program
    from cgframe.solvers.sweep.solver import Sweep

# Measured by `benchmarks/run.py auto`.
_TINY_ITEMS = 6  # fewer sets than it takes to import NumPy
_SWEEP_AT_ONCE_ITEMS = 26
_SWEEP_SECONDS_PER_SET = 3e-9
_PLAIN_SECONDS = 0.15  # about what it costs to load compiled code
_GLANCE_SECONDS = 0.01  # enough to tell the pace of a file's cases
_COMPILED_ALONE, _COMPILED_IN_BULK = 2e-4, 2e-5  # the seconds that any case costs compiled code
_MOST_ANSWERS = 20_000  # that are kept, since a long file often asks the same again


class Auto(BulkSolver[State, Move]):
    """Picks a solver for each position, and never waits for a compiler."""

    def __init__(self, game: ExtraTurnGame[State, Move], limits: Limits | None = None) -> None:
        super().__init__(game, limits)
        self.name, self._is_claim_game = AlphaBeta.name, has_subset_points(game)
        self._answers: dict[State, tuple[int, Move | None, str]] = {}
        self._credit = credit_for(type(game))
        self._plain: dict[type, Solver[State, Move]] = {}
        self._plain_seconds = 0.0  # that compiled code would have spared
        self._sweep: Sweep | None = None
        self._program: Program | None = None
        self._compiled: BulkSolver[State, Move] | None = None
        self._may_compile = True
        self._used: Solver[State, Move] | None = None
        self._solved = 0  # of a file's cases
        self._to_come: Iterator[State] = iter(())

    @override
    def solve(self, state: State) -> Solution[Move]:
        return self._known(state) or self._kept(state, super().solve(state))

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
        self._to_come = states
        try:
            for self._solved, state in enumerate(states):
                yield self.solve(state)
                if self._compiled and self._compiled is self._used and not self._is_claim_game:
                    yield from self._in_bulk(self._compiled, states)
        finally:
            self._solved, self._to_come = 0, iter(())

    def _in_bulk(
        self, solver: BulkSolver[State, Move], states: Iterator[State]
    ) -> Iterator[Solution[Move]]:
        """Where that fails, the states that it had taken go one by one, with all the remedies."""
        waiting: deque[tuple[State, Solution[Move] | None]] = deque()

        def is_new(state: State) -> bool:
            waiting.append((state, known := self._known(state)))
            return known is None

        def known_next() -> Iterator[Solution[Move]]:
            while waiting and (known := waiting[0][1]):
                waiting.popleft()
                yield known

        try:
            for solution in solver.solve_each(filter(is_new, states)):
                yield from known_next()
                yield self._kept(waiting.popleft()[0], solution)
        except (LimitError, GameError) as error:
            if isinstance(error, GameError) or monotonic() >= self.meter.deadline:
                yield from known_next()
                raise
        except (UnsupportedGameError, DisagreementError):
            pass
        del solver  # its table may have to go
        yield from (known or self.solve(state) for state, known in waiting)

    @override
    def may_use_all_cores(self) -> bool:
        return self._may_compile or self._sweep is not None

    @override
    def table_size(self) -> int:
        return self._used.table_size() if self._used else 0

    @override
    def search(self, state: State) -> tuple[int, Move]:
        if self._used is self._sweep and self._sweep and self._sweep.covers(state):
            return self._sweep.search(state)
        if self._is_claim_game:
            try:
                if answer := self._as_claim_game(state):
                    return answer
            except UnsupportedGameError:
                pass
        elif self._credit.seconds > 0 and not self._compiled and (answer := self._by_memo(state)):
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

            self._sweep = Sweep(self.rules.game, self.meter.limits)
            self._sweep.meter = self.meter
        if items > _SWEEP_AT_ONCE_ITEMS:
            if not self.meter.fits(2 << items):
                return None
            if has_candidate_moves(self.rules.game) or has_table_key(self.rules.game):
                with suppress(StoppedError):  # hints often prune enough to beat a sweep
                    return self._by_search(
                        state, monotonic() + _SWEEP_SECONDS_PER_SET * 2**items / 2
                    )
                self._compiled, self._used, self._plain = None, None, {}
        return self._run(self._sweep, state)

    def _by_memo(self, state: State) -> tuple[int, Move] | None:
        """A fault that it meets may lie where a search would never go."""
        began, credit = monotonic(), self._credit
        try:
            answer = self._answer(self._in_python(Memo), state, lambda: credit.runs_out(began))
        except (StoppedError, GameError):
            answer = None
        credit.note_memo(seconds := monotonic() - began, has_answered=answer is not None)
        self._note_plain(seconds)
        if self._plain_seconds >= _PLAIN_SECONDS and self._code_is_ready(state):
            self._load_compiled()
        return answer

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
                if not (self._plain_seconds and can_change()):  # a small case is never asked
                    answer = self._answer(self._in_python(AlphaBeta), state, can_change)
                    self._credit.note_search(monotonic() - began)
                    return answer
            except StoppedError:
                pass
            finally:
                self._note_plain(monotonic() - began)
            if is_late():
                raise StoppedError
            self._load_compiled()
        if self._compiled:
            with self._or_in_python():
                if found := self._run(self._compiled, state, is_late):
                    return found
        self._compiled, self._program, self._used, self._may_compile = None, None, None, False
        return self._answer(self._in_python(AlphaBeta), state, is_late)

    def _in_python(self, cls: type[Solver[State, Move]]) -> Solver[State, Move]:
        if cls not in self._plain:
            self._plain[cls] = solver = cls(self.rules.game, self.meter.limits)
            solver.meter = self.meter
            self.reserve_growth_of(*(each.table for each in self._plain.values()))
        return self._plain[cls]

    def _note_plain(self, seconds: float) -> None:
        overhead = _COMPILED_IN_BULK if self._solved else _COMPILED_ALONE
        self._plain_seconds = max(self._plain_seconds + seconds - overhead, 0)

    def _is_slow(self, spent: float) -> bool:
        """Whether Python has taken, or looks set to take, longer than loading compiled code."""
        if spent < min(_GLANCE_SECONDS, _PLAIN_SECONDS):
            return False
        return max(spent, spent * length_hint(self._to_come) / (self._solved + 1)) >= _PLAIN_SECONDS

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
        self._may_compile = False  # unless this works
        with self._or_in_python(), suppress(LimitError):
            self._compiled = Compiled.running(self._program, self.meter)
            self._may_compile, self._used, self._plain = True, None, {}
            self.reserve_growth_of(self.table)  # and so let go of the plain solvers' tables

    def _run(
        self, solver: Solver[State, Move], state: State, should_stop: Callable[[], bool] = bool
    ) -> tuple[int, Move] | None:
        """A solver's answer; or `None` if it lacks memory, where another may not."""
        try:
            return self._answer(solver, state, should_stop)
        except LimitError:
            if monotonic() >= self.meter.deadline:
                raise
            self.meter.check()  # raises if the limit was a caller's own
            return None

    def _answer(
        self, solver: Solver[State, Move], state: State, should_stop: Callable[[], bool]
    ) -> tuple[int, Move]:
        self.name, self._used, self.meter.should_stop = solver.name, solver, should_stop
        try:
            return checked_search(solver, state)
        finally:
            self.meter.should_stop = bool
