"""The compiled twin of `retrograde`: it values every reachable state, in machine code."""

from collections.abc import Iterator

from typing_extensions import override

from cgframe.errors import UnsupportedGameError
from cgframe.game.model import Move, State
from cgframe.solvers.compiled.bridge.compile_process import Kernel
from cgframe.solvers.compiled.bridge.compiled_rules import CompiledRules, StoppedRulesError
from cgframe.solvers.compiled.bridge.solver_base import CompiledSolver
from cgframe.solvers.compiled.retrograde.driver import RetrogradeDriver
from cgframe.solvers.support.strong_solver import StrongSolver, Verdict

_MOST_RECENT = 10_000  # verdicts, kept since handing a state to the kernel is slow
_ENTRIES = "work", "assist", "find", "move_index"


class CompiledRetrograde(CompiledSolver[RetrogradeDriver, State, Move], StrongSolver[State, Move]):
    """Values every reachable state, with or without repetition, with the rules as machine code."""

    name = "compiled-retrograde"
    kernel = Kernel(f"{__package__}.kernel.phases", _ENTRIES, uses_hints=False)
    _keeps_all = False

    @override
    def _new_driver(self, compiled: CompiledRules) -> RetrogradeDriver:
        return RetrogradeDriver(compiled, self.meter, keeps_all=self._keeps_all)

    @override
    def forget(self) -> None:
        super().forget()
        self._recent: dict[State, Verdict] = {}

    @override
    def verdict(self, state: State) -> Verdict:
        if not self._compiled and not self.rules.moves(state):
            return Verdict(self.rules.final_gain(state), 0)
        if verdict := self._recent.get(state):
            return verdict
        if len(self._recent) == _MOST_RECENT:
            self._recent = {}
        verdict = self._recent[state] = self._from_kernel(state)
        return verdict

    def _from_kernel(self, state: State, attempt: int = 1) -> Verdict:
        try:
            verdict = self._driver_for(state).verdict(state)
        except StoppedRulesError as stop:
            self._recompile(stop, attempt)
        else:
            self.steps_reach_the_end &= self._driver_for(state).steps_reach_the_end
            return verdict
        return self._from_kernel(state, attempt + 1)

    @override
    def component_of(self, state: State) -> int:
        self._from_kernel(state)
        return self._driver_for(state).component_of(state)

    @override
    def verdicts_from(self, state: State) -> Iterator[tuple[State, Verdict]]:
        self.forget()
        self._keeps_all = True
        verdict = self.verdict(state)
        if self._compiled and self._compiled.mixes_bools_and_integers():
            raise UnsupportedGameError(
                "the compiled rules cannot list states in which one place holds a bool at some "
                "times and a number at others; use only True and False there, or only numbers"
            )
        return self._driver.verdicts() if self._driver else iter([(state, verdict)])

    @override
    def table_size(self) -> int:
        return self._driver.graph.count if self._driver else 0
