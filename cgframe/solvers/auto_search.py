"""Search in Python, and change over to compiled code once that is expected to pay."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from math import inf
from operator import length_hint

from typing_extensions import override

from cgframe.errors import GameError, MemoryLimitError
from cgframe.game.model import ExtraTurnGame, Move, State
from cgframe.runtime import machine
from cgframe.runtime.clock import monotonic
from cgframe.runtime.limits import Meter, StoppedError
from cgframe.solvers import changeover
from cgframe.solvers.alpha_beta import AlphaBeta
from cgframe.solvers.base import BulkSolver, Solver, blaming_unhashable
from cgframe.solvers.bottom_up import BottomUp
from cgframe.solvers.memo import Memo
from cgframe.solvers.memo_credit import credit_for
from cgframe.solvers.pruning import has_many_values, prunes_little

# Measured by `benchmarks/run.py auto`.
_GLANCE_SECONDS = 0.01  # enough to tell the pace of a file's cases
_COMPILED_ALONE, _COMPILED_IN_BULK = 2e-4, 2e-5  # the seconds that any case costs compiled code


class AutoSearch(Solver[State, Move]):
    """It waits for a compiler only when memory is tight.

    Attributes:
        solved: How many of a file's cases have been solved.
        to_come: The states of the rest.
    """

    def __init__(self, game: ExtraTurnGame[State, Move], meter: Meter, *, tries_memo: bool) -> None:
        super().__init__(game, meter.limits)
        self.meter, self.name = meter, AlphaBeta.name
        self.solved = 0
        self.to_come: Iterator[State] = iter(())
        self._credit, self._tries_memo = credit_for(type(game)), tries_memo
        self._plain: dict[type, Solver[State, Move]] = {}
        self._plain_seconds = 0.0  # that compiled code would have spared
        self._changeover = changeover.Changeover(self.rules, meter, "search")
        self._compiled: Solver[State, Move] | None = None
        self._used: Solver[State, Move] | None = None

    def in_bulk(self) -> BulkSolver[State, Move] | None:
        """The solver of the last state, if it would rather have many at once."""
        return self._used if isinstance(self._used, BulkSolver) else None

    def may_compile(self) -> bool:
        return self._changeover.is_possible

    def has_been_slow(self) -> bool:
        return self._plain_seconds >= changeover.PLAIN_SECONDS

    def forget(self) -> None:
        self._compiled = None
        self._drop_plain()

    @override
    def table_size(self) -> int:
        return self._used.table_size() if self._used else 0

    @override
    def search(self, state: State) -> tuple[int, Move]:
        tries_memo = self._tries_memo and self._credit.seconds > 0 and not self._compiled
        return (tries_memo and self._by_memo(state)) or self.search_until(state, inf)

    def _by_memo(self, state: State) -> tuple[int, Move] | None:
        """A fault that it meets may lie where a search would never go."""
        began, credit = monotonic(), self._credit
        try:
            answer = self._answer(self._in_python(Memo), state, lambda: credit.runs_out(began))
        except (StoppedError, GameError, MemoryLimitError):
            answer = None
        credit.note_memo(seconds := monotonic() - began, has_answered=answer is not None)
        self._note_plain(seconds)
        if self.has_been_slow() and self._is_time_to_change(state):
            self._load_compiled(state)
        return answer

    def search_until(self, state: State, until: float) -> tuple[int, Move]:
        """Raises `StoppedError` at that time."""

        def is_late() -> bool:
            return monotonic() >= until

        while True:
            if self._compiled:
                with self._changeover.or_in_python(), suppress(MemoryLimitError):
                    return self._answer(self._compiled, state, is_late)
                self._compiled = self._used = None
                self._changeover.give_up()
                machine.release_memory()
            if answer := self._until_compiled(state, is_late):
                return answer
            if is_late():
                raise StoppedError
            if not self._compiled:
                self._load_compiled(state)

    def _until_compiled(self, state: State, is_late: Callable[[], bool]) -> tuple[int, Move] | None:
        began = monotonic()

        def can_change() -> bool:
            spent = self._plain_seconds + monotonic() - began
            return is_late() or (self._is_slow(spent) and self._is_time_to_change(state))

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
        return self._with_less_memory(state, shortage)

    def _with_less_memory(self, state: State, shortage: Exception) -> tuple[int, Move] | None:
        """Compiled code keeps far less for each state. So may `memo`; and `bottom-up`, in depth."""
        search = self._in_python(AlphaBeta)
        assert isinstance(search, AlphaBeta)
        is_deep = 2 * len(search.table) < self.meter.positions
        may_suit: dict[type[Solver[State, Move]], bool] = {
            Memo: prunes_little(search),
            BottomUp: is_deep,
        }
        del search
        self._drop_plain()
        machine.release_memory()
        for cls in () if self._changeover.is_due(state) else filter(may_suit.get, may_suit):
            with suppress(MemoryLimitError, GameError):
                return self._answer(self._in_python(cls), state)
            self._drop_plain()
            machine.release_memory()
        if self._changeover.is_possible:
            self._load_compiled(state)
        if not self._compiled:
            raise shortage
        return None

    def _in_python(self, cls: type[Solver[State, Move]]) -> Solver[State, Move]:
        if cls not in self._plain:
            self._plain[cls] = solver = cls(self.rules.game, self.meter.limits)
            solver.meter = self.meter
            self.reserve_growth_of(*(each.table for each in self._plain.values()))
        return self._plain[cls]

    def _drop_plain(self) -> None:
        self._used, self._plain = None, {}
        self.reserve_growth_of(self.table)  # and so let go of their tables

    def _note_plain(self, seconds: float) -> None:
        overhead = _COMPILED_IN_BULK if self.solved else _COMPILED_ALONE
        self._plain_seconds = max(self._plain_seconds + seconds - overhead, 0)

    def _is_slow(self, spent: float) -> bool:
        """Whether Python has taken, or looks set to take, longer than loading compiled code."""
        if spent < min(_GLANCE_SECONDS, changeover.PLAIN_SECONDS):
            return False
        expected = spent * length_hint(self.to_come) / (self.solved + 1)
        return max(spent, expected) >= changeover.PLAIN_SECONDS

    def _is_time_to_change(self, state: State) -> bool:
        search = self._plain.get(AlphaBeta)
        if self._changeover.is_undecided() and isinstance(search, AlphaBeta) and not self.solved:
            is_for_valuing = has_many_values(search) and prunes_little(search)
            self._changeover.kernel = "valuing" if is_for_valuing else "search"
        return self._changeover.is_due(state)

    def _load_compiled(self, state: State) -> None:
        self._drop_plain()
        if self._changeover.kernel == "search":
            from cgframe.solvers.compiled.solver import Compiled

            self._compiled = self._changeover.load(Compiled, state)
        else:
            from cgframe.solvers.compiled.retrograde import CompiledRetrograde
            from cgframe.solvers.rivalry import Rivalry

            valuer = self._changeover.load(CompiledRetrograde, state)
            self._compiled = valuer and Rivalry(valuer)

    def _answer(
        self, solver: Solver[State, Move], state: State, should_stop: Callable[[], bool] = bool
    ) -> tuple[int, Move]:
        self._used, self.name, self.meter.should_stop = solver, solver.name, should_stop
        try:
            return blaming_unhashable(solver, solver.search, state)
        finally:
            self.name, self.meter.should_stop = solver.name, bool
