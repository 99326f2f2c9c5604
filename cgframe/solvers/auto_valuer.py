"""Value every state: by `retrograde`, and by its compiled twin once that proves slow."""

from collections.abc import Callable, Hashable, Iterator
from typing import TypeVar

from typing_extensions import override

from cgframe.errors import MemoryLimitError
from cgframe.game.model import ExtraTurnGame, Move, State
from cgframe.runtime.clock import monotonic
from cgframe.runtime.limits import Limits, Meter, StoppedError
from cgframe.solvers import changeover
from cgframe.solvers.base import blaming_unhashable
from cgframe.solvers.retrograde import Retrograde
from cgframe.solvers.valuing import Valuer, Verdict

Answer = TypeVar("Answer")


class AutoValuer(Valuer[State, Move]):
    def __init__(
        self, game: ExtraTurnGame[State, Move], limits: Limits | None, meter: Meter | None = None
    ) -> None:
        super().__init__(game, limits)
        self.meter = meter or self.meter
        self._changeover = changeover.Changeover(self.rules, self.meter, "valuing")
        self._use_python()

    def _use_python(self) -> None:
        self._used: Valuer[State, Move] = Retrograde(self.rules.game, self.meter.limits)
        self._used.meter, self.name, self._seconds = self.meter, Retrograde.name, 0.0

    @override
    def verdict(self, state: State) -> Verdict:
        return self._ask(state, lambda valuer: valuer.verdict(state))

    @override
    def component_of(self, state: State) -> Hashable:
        self.verdict(state)
        return self._used.component_of(state)

    @override
    def verdicts_from(self, state: State) -> Iterator[tuple[State, Verdict]]:
        return self._ask(state, lambda valuer: valuer.verdicts_from(state))

    @override
    def table_size(self) -> int:
        return self._used.table_size()

    def _ask(self, state: State, question: Callable[[Valuer[State, Move]], Answer]) -> Answer:
        if isinstance(self._used, Retrograde):
            try:
                return self._in_python(state, question)
            except (StoppedError, MemoryLimitError) as error:  # compiled code needs far less
                reason = error.with_traceback(None)
            self._change_over(state)
            if isinstance(self._used, Retrograde) and isinstance(reason, MemoryLimitError):
                raise reason
        if not isinstance(self._used, Retrograde):
            with self._changeover.or_in_python():
                return self._answer(question)
            self._changeover.give_up()
            self._use_python()
        return self._answer(question)

    def _in_python(self, state: State, question: Callable[[Valuer[State, Move]], Answer]) -> Answer:
        began = monotonic()

        def can_change() -> bool:
            is_slow = self._seconds + monotonic() - began >= changeover.PLAIN_SECONDS
            return is_slow and self._changeover.is_due(state)

        self.meter.should_stop = can_change
        try:
            return self._answer(question)
        finally:
            self.meter.should_stop = bool
            self._seconds += monotonic() - began

    def _change_over(self, state: State) -> None:
        from cgframe.solvers.compiled.retrograde import CompiledRetrograde

        self._use_python()
        self.reserve_growth_of(self.table)
        if compiled := self._changeover.load(CompiledRetrograde, state):
            self._used, self.name = compiled, compiled.name

    def _answer(self, question: Callable[[Valuer[State, Move]], Answer]) -> Answer:
        answer = blaming_unhashable(self._used, question, self._used)
        self.steps_reach_the_end = self._used.steps_reach_the_end
        return answer
