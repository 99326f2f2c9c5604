"""The default solver. It answers by the schedule, and starts again without a hint that fails."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from typing_extensions import override

from cgframe.errors import (
    CgframeError,
    DisagreementError,
    HintError,
    MemoryLimitError,
    Proved,
    UnsupportedGameError,
)
from cgframe.game.model import ExtraTurnGame, Move, State
from cgframe.game.optional import without_hints
from cgframe.game.snapshots import hashable
from cgframe.game.solutions import Solution, Stats
from cgframe.runtime.limits import Limits
from cgframe.solvers.auto.schedule import Schedule, TieredStrongSolver
from cgframe.solvers.hint_checks.failures import failed_hints, report_failure, unused_hints
from cgframe.solvers.support.base import BulkSolver, DirectSolver, is_parallel
from cgframe.solvers.support.splittable import Entries, Findings, SplittableSolver
from cgframe.solvers.support.strong_solver import StrongSolver
from cgframe.solvers.support.tiers import COMPILED_SPEED

Answer = TypeVar("Answer")

_POSITIONS_OF_A_JOB = 100_000
_MOST_ANSWERS = 20_000  # that are kept, since a long file often asks the same again


class Auto(BulkSolver[State, Move], DirectSolver[State, Move], SplittableSolver[State, Move]):
    """Picks a solver for each position, and tests the hints that it uses."""

    allows_repetition = _runs_other_solvers = True
    _tree = None

    def __init__(self, game: ExtraTurnGame[State, Move], limits: Limits | None = None) -> None:
        super().__init__(game, limits)
        self.meter.remark = unused_hints(game)
        self._start_afresh()

    def _start_afresh(self) -> None:
        game = self.rules.game
        self._game = without_hints(game, failed_hints(game, self.meter.limits))
        self._schedule = Schedule(self._game, self.meter)
        self._hints_used = self._schedule.hints
        self._answers: dict[State, tuple[int, Move | None, str]] = {}

    @property
    def _at_work(self) -> BulkSolver[State, Move] | None:
        return self._schedule.last.solver if self._schedule.last else None

    @property
    def name(self) -> str:  # type: ignore[override]
        """The name of the solver at work."""
        return self._at_work.name if self._at_work else "alpha-beta"

    @property
    def _is_parallel(self) -> bool:  # type: ignore[override]
        return is_parallel(self._at_work)

    @override
    def table_size(self) -> int:
        return self._at_work.table_size() if self._at_work else 0

    def strong_solver(self) -> StrongSolver[State, Move]:
        """A solver that values every state. It shares its table with this one."""
        return TieredStrongSolver(self._game, self.meter, self._schedule.tiers("retrograde"))

    @override
    def may_use_all_cores(self) -> bool:
        """Whether to do without worker processes, which would have to fill the same table again."""
        traits, may_compile = self._schedule.traits, self._schedule.tiers("search").twin
        return bool(traits.is_sum or traits.repeats or traits.has_swept or may_compile)

    @override
    def solve(self, state: State) -> Solution[Move]:
        state = hashable(state)
        return self._known(state) or self._swept(state) or self._kept(state, super().solve(state))

    def _swept(self, state: State) -> Solution[Move] | None:
        """Look in a sweep's table, which costs less than going through the stages."""
        with self._one_at_a_time:
            sweep: Any = self._schedule.traits.has_swept and self._schedule.tiers("sweep").solver
            try:
                if sweep and sweep.covers(state):
                    self.meter.restart()
                    self.meter.tick(0)
                    if found := sweep.look_up(state):
                        stats = Stats(sweep.name, 0, 0.0, sweep.table_size())
                        return Solution(found[0], found[1], stats)
            except HintError as error:
                self._drop_hint(error)
            return None

    @override
    def search(self, state: State) -> tuple[int, Move]:
        return self._until_hints_hold(lambda: self._schedule.answer(state))

    @override
    def value_of(self, state: State) -> int:
        traits = self._schedule.traits
        if (traits.is_sum or traits.repeats) and self.rules.moves(state):
            return self._until_hints_hold(lambda: self._schedule.answer(state, needs_move=False))[0]
        return self.solve(state).value

    @override
    def can_split(self, state: State) -> bool:
        return self._schedule.traits.is_searched(state)

    @override
    def work_on(self, state: State, target: int, seconds: float, depth: int) -> Findings:
        return self._until_hints_hold(lambda: self._schedule.work_on(state, target, seconds, depth))

    @override
    def check_value(self, state: State, value: int) -> None:
        if tests := self._schedule.hint_tests:
            try:
                tests.after_search(state, value, _POSITIONS_OF_A_JOB)
            except HintError as error:
                self._drop_hint(error)

    @override
    def exchange(self, received: Sequence[Entries]) -> Entries | None:
        search = self._at_work
        return search.exchange(received) if isinstance(search, SplittableSolver) else None

    def _until_hints_hold(self, work: Callable[[], Answer]) -> Answer:
        while True:
            try:
                return work()
            except HintError as error:
                self._drop_hint(error)

    def _drop_hint(self, error: HintError) -> None:
        if not error.hint and (tests := self._schedule.hint_tests):
            error = tests.traced(error)
        if not (suspects := [error.hint] if error.hint else tests and tests.hints):
            raise error
        game, has_answered = self.rules.game, bool(self._schedule.hints)
        report_failure(error, suspects, game, self.meter.limits, has_answered=has_answered)
        self.meter.proved = Proved()
        self._start_afresh()

    def _known(self, state: State) -> Solution[Move] | None:
        if state not in self._answers:
            return None
        value, move, name = self._answers[state]
        return Solution(value, move, Stats(name, 0, 0.0, self.table_size()))

    def _kept(self, state: State, solution: Solution[Move]) -> Solution[Move]:
        if len(self._answers) < _MOST_ANSWERS:
            self._answers[state] = solution.value, solution.best_move, solution.stats.solver
        return solution

    @override
    def solve_each(self, states: Iterator[State]) -> Iterator[Solution[Move]]:
        try:
            for solved, state in enumerate(states):
                self._schedule.time.solved, self._schedule.time.to_come = solved, states
                yield self.solve(state)
                is_claim_game = self._schedule.traits.is_claim_game  # a later case may be swept
                if not is_claim_game and isinstance(self._at_work, BulkSolver):
                    yield from self._in_bulk(states)
        finally:
            self._schedule.time.solved, self._schedule.time.to_come = 0, iter(())

    def _in_bulk(self, states: Iterator[State]) -> Iterator[Solution[Move]]:
        """Hand the compiled search many states at once. If that fails, they go one by one."""
        waiting: deque[tuple[State, Solution[Move] | None]] = deque()

        def is_new(state: State) -> bool:
            waiting.append((state, known := self._known(state)))
            return known is None

        def known_next() -> Iterator[Solution[Move]]:
            while waiting and (known := waiting[0][1]):
                waiting.popleft()
                yield known

        assert self._at_work
        try:
            for solution in self._at_work.solve_each(filter(is_new, map(hashable, states))):
                yield from known_next()
                if solution.best_move is not None and (tests := self._schedule.hint_tests):
                    state, positions = waiting[0][0], solution.stats.positions / COMPILED_SPEED
                    tests.before_search(state)
                    tests.after_search(state, solution.value, positions)
                yield self._kept(waiting.popleft()[0], solution)
        except HintError as error:
            self._drop_hint(error)
        except (MemoryLimitError, UnsupportedGameError, DisagreementError):
            pass
        except CgframeError:
            yield from known_next()
            raise
        yield from (self.solve(state) for state, _ in waiting)
