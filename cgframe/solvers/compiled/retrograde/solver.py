"""The compiled twin of `retrograde`: it values every reachable state, in machine code."""

from collections.abc import Iterator

from typing_extensions import override

from cgframe.errors import UnsupportedGameError
from cgframe.game.model import Move, State
from cgframe.solvers.compiled.bridge.audit import Auditor, StoppedRulesError
from cgframe.solvers.compiled.bridge.compiled_rules import Program
from cgframe.solvers.compiled.bridge.solver_base import CompiledSolver
from cgframe.solvers.compiled.retrograde.driver import Surveyor
from cgframe.solvers.support.strong_solver import StrongSolver, Verdict

_MOST_RECENT = 10_000  # verdicts, kept since handing a state to the kernel is slow


class CompiledRetrograde(CompiledSolver[State, Move], StrongSolver[State, Move]):
    """Values every reachable state, with or without repetition, with the rules as machine code."""

    name, kernel = "compiled-retrograde", "valuing"
    _surveyor: Surveyor | None = None
    _shelves_all = False

    @override
    def _prepare(self, program: Program, auditor: Auditor) -> Surveyor:
        self._surveyor = self._surveyor or Surveyor(program, auditor, self.meter, self._shelves_all)
        return self._surveyor

    @override
    def forget(self) -> None:
        self._surveyor = None
        self._recent: dict[State, Verdict] = {}

    @override
    def verdict(self, state: State) -> Verdict:
        if not self._code and not self.rules.moves(state):
            return Verdict(self.rules.final_gain(state), 0)
        if verdict := self._recent.get(state):
            return verdict
        if len(self._recent) == _MOST_RECENT:
            self._recent = {}
        verdict = self._recent[state] = self._from_kernel(state)
        return verdict

    def _from_kernel(self, state: State) -> Verdict:
        compiles = 0
        while True:
            surveyor = self._prepare(*self._code_for(state))
            try:
                verdict = surveyor.verdict(state)
            except StoppedRulesError as stop:
                self._get_past(stop, compiles := compiles + 1)
            else:
                self.steps_reach_the_end &= surveyor.steps_reach_the_end
                return verdict

    @override
    def component_of(self, state: State) -> int:
        self._from_kernel(state)
        assert self._surveyor
        return self._surveyor.component_of(state)

    @override
    def verdicts_from(self, state: State) -> Iterator[tuple[State, Verdict]]:
        self.forget()
        self._shelves_all = True
        verdict = self.verdict(state)
        if self._code and self._code[0].mixes_bools_and_integers():
            raise UnsupportedGameError(
                "the compiled rules cannot list states in which one place holds a bool at some "
                "times and a number at others; use only True and False there, or only numbers"
            )
        return self._surveyor.verdicts() if self._surveyor else iter([(state, verdict)])

    @override
    def table_size(self) -> int:
        return self._surveyor.memory.atlas.count if self._surveyor else 0
