"""Run whichever solver is expected to finish first, start-up included."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from math import inf
from operator import length_hint
from typing import TYPE_CHECKING, TypeVar

from typing_extensions import override

from cgframe.errors import (
    CgframeError,
    DisagreementError,
    GameError,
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
from cgframe.solvers import changeover
from cgframe.solvers.alpha_beta import AlphaBeta
from cgframe.solvers.base import BulkSolver, DirectSolver, Solver, blaming_unhashable
from cgframe.solvers.memo import Memo
from cgframe.solvers.memo_credit import credit_for

if TYPE_CHECKING:
    from cgframe.solvers.sweep.solver import Sweep

# Measured by `benchmarks/run.py auto`.
_TINY_ITEMS = 6  # fewer sets than it takes to import NumPy
_SWEEP_AT_ONCE_ITEMS = 26
_SWEEP_SECONDS_PER_SET = 3e-9
_GLANCE_SECONDS = 0.01  # enough to tell the pace of a file's cases
_COMPILED_ALONE, _COMPILED_IN_BULK = 2e-4, 2e-5  # the seconds that any case costs compiled code
_MOST_ANSWERS = 20_000  # that are kept, since a long file often asks the same again

Inner = TypeVar("Inner", bound=Solver)


class Auto(BulkSolver[State, Move], DirectSolver[State, Move]):
    """Picks a solver for each position, and waits for a compiler only when Python lacks memory.

    Attributes:
        specialist: The solver that takes every position of this kind of game, if there is one.
    """

    allows_repetition = True

    def __init__(self, game: ExtraTurnGame[State, Move], limits: Limits | None = None) -> None:
        super().__init__(game, limits)
        self.name, self._is_claim_game = AlphaBeta.name, has_subset_points(game)
        self._answers: dict[State, tuple[int, Move | None, str]] = {}
        self._credit = credit_for(type(game))
        self._plain: dict[type, Solver[State, Move]] = {}
        self._plain_seconds = 0.0  # that compiled code would have spared
        self._sweep: Sweep | None = None
        self._changeover = changeover.Changeover(self.rules, self.meter, "search")
        self._compiled: Solver[State, Move] | None = None
        self._used: Solver[State, Move] | None = None
        self._solved = 0  # of a file's cases
        self._to_come: Iterator[State] = iter(())
        self.specialist = self._specialist(has_independent_parts(game))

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
        return self._known(state) or self._kept(state, super().solve(state))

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
        self._to_come = states
        try:
            for self._solved, state in enumerate(states):
                yield self.solve(state)
                if (
                    self._compiled is self._used
                    and not self._is_claim_game
                    and isinstance(self._compiled, BulkSolver)
                ):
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
        return self._changeover.is_possible or self._sweep is not None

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
        if self._used is self._sweep and self._sweep and self._sweep.covers(state):
            return self._sweep.search(state)
        if self._is_claim_game:
            with suppress(UnsupportedGameError, MemoryLimitError):
                if answer := self._as_claim_game(state):
                    return answer
        elif self._credit.seconds > 0 and not self._compiled and (answer := self._by_memo(state)):
            return answer
        return self._by_search(state, inf)

    def _as_claim_game(self, state: State) -> tuple[int, Move] | None:
        if self._sweep and self._sweep.covers(state):
            return self._answer(self._sweep, state)
        items = len(self.rules.moves(state))
        is_early = self._plain_seconds < changeover.PLAIN_SECONDS
        if self._sweep is None and items <= _TINY_ITEMS and is_early:
            return None
        if self._sweep is None:
            from cgframe.solvers.sweep.solver import Sweep

            self._sweep = self._on_own_meter(Sweep(self.rules.game, self.meter.limits))
        if items > _SWEEP_AT_ONCE_ITEMS:
            if not self.meter.fits(2 << items):
                return None
            if has_candidate_moves(self.rules.game) or has_table_key(self.rules.game):
                with suppress(StoppedError):  # hints often prune enough to beat a sweep
                    return self._by_search(
                        state, monotonic() + _SWEEP_SECONDS_PER_SET * 2**items / 2
                    )
                self._compiled = None
                self._drop_plain()
        return self._answer(self._sweep, state)

    def _by_memo(self, state: State) -> tuple[int, Move] | None:
        """A fault that it meets may lie where a search would never go."""
        began, credit = monotonic(), self._credit
        try:
            answer = self._answer(self._in_python(Memo), state, lambda: credit.runs_out(began))
        except (StoppedError, GameError, MemoryLimitError):
            answer = None
        credit.note_memo(seconds := monotonic() - began, has_answered=answer is not None)
        self._note_plain(seconds)
        if self._plain_seconds >= changeover.PLAIN_SECONDS and self._code_is_ready(state):
            self._load_compiled()
        return answer

    def _by_search(self, state: State, until: float) -> tuple[int, Move]:
        """Search in Python; if that proves slow, compile meanwhile and then change over."""

        def is_late() -> bool:
            return monotonic() >= until

        if not self._compiled:
            if answer := self._until_compiled(state, is_late):
                return answer
            if is_late():
                raise StoppedError
            self._load_compiled()
        if self._compiled:
            with self._changeover.or_in_python(), suppress(MemoryLimitError):
                return self._answer(self._compiled, state, is_late)
        self._compiled = self._used = None
        self._changeover.give_up()
        return self._answer(self._in_python(AlphaBeta), state, is_late)

    def _until_compiled(self, state: State, is_late: Callable[[], bool]) -> tuple[int, Move] | None:
        began = monotonic()

        def can_change() -> bool:
            spent = self._plain_seconds + monotonic() - began
            return is_late() or (self._is_slow(spent) and self._code_is_ready(state))

        try:
            if self._plain_seconds and can_change():  # a small case is never asked
                return None
            answer = self._answer(self._in_python(AlphaBeta), state, can_change)
            self._credit.note_search(monotonic() - began)
            return answer
        except StoppedError:
            return None
        except MemoryLimitError as error:
            shortage = error.with_traceback(None)
        finally:
            self._note_plain(monotonic() - began)
        self._drop_plain()  # compiled code needs far less memory
        if not self._changeover.wait(state):
            raise shortage
        return None

    def _in_python(self, cls: type[Solver[State, Move]]) -> Solver[State, Move]:
        if cls not in self._plain:
            self._plain[cls] = self._on_own_meter(cls(self.rules.game, self.meter.limits))
            self.reserve_growth_of(*(each.table for each in self._plain.values()))
        return self._plain[cls]

    def _on_own_meter(self, solver: Inner) -> Inner:
        solver.meter = self.meter
        solver.reserve_growth_of(solver.table)
        return solver

    def _drop_plain(self) -> None:
        self._used, self._plain = None, {}
        self.reserve_growth_of(self.table)  # and so let go of their tables

    def _note_plain(self, seconds: float) -> None:
        overhead = _COMPILED_IN_BULK if self._solved else _COMPILED_ALONE
        self._plain_seconds = max(self._plain_seconds + seconds - overhead, 0)

    def _is_slow(self, spent: float) -> bool:
        """Whether Python has taken, or looks set to take, longer than loading compiled code."""
        if spent < min(_GLANCE_SECONDS, changeover.PLAIN_SECONDS):
            return False
        expected = spent * length_hint(self._to_come) / (self._solved + 1)
        return max(spent, expected) >= changeover.PLAIN_SECONDS

    def _code_is_ready(self, state: State) -> bool:
        search = self._plain.get(AlphaBeta)
        if not self._changeover.has_begun and isinstance(search, AlphaBeta) and not self._solved:
            from cgframe.solvers.pruning import prunes_little

            self._changeover.kernel = "valuing" if prunes_little(search) else "search"
        return self._changeover.is_ready(state)

    def _load_compiled(self) -> None:
        self._drop_plain()
        if self._changeover.kernel == "search":
            from cgframe.solvers.compiled.solver import Compiled

            self._compiled = self._changeover.load(Compiled)
        else:
            from cgframe.solvers.compiled.retrograde import CompiledRetrograde
            from cgframe.solvers.rivalry import Rivalry

            valuer = self._changeover.load(CompiledRetrograde)
            self._compiled = valuer and Rivalry(valuer)

    def _answer(
        self, solver: Solver[State, Move], state: State, should_stop: Callable[[], bool] = bool
    ) -> tuple[int, Move]:
        self._used, self.meter.should_stop = solver, should_stop
        try:
            return blaming_unhashable(solver, solver.search, state)
        finally:
            self.name, self.meter.should_stop = solver.name, bool
