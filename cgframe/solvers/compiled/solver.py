"""The compiled solver: from a Python state to the kernel and back, compiling again if need be."""

from functools import partial
from typing import Self

from typing_extensions import override

from cgframe.compiler.form.builder import NO_ROOM
from cgframe.compiler.form.primitives import OVERFLOW
from cgframe.compiler.form.workspace import ARENA_WORDS, MOST_DEPTH
from cgframe.compiler.front.facts import PRECISIONS
from cgframe.compiler.library.packing import OTHER_LENGTH
from cgframe.errors import DisagreementError, GameError, UnsupportedGameError, brief
from cgframe.game.model import ExtraTurnGame, Move, State
from cgframe.runtime.limits import Limits
from cgframe.solvers.base import Solver
from cgframe.solvers.compiled.audit import Auditor, StoppedRulesError, disagreement
from cgframe.solvers.compiled.program import OTHER_FORM, Program
from cgframe.solvers.compiled.team import Team
from cgframe.solvers.narrowing import narrow

_TOO_MUCH = f"one call builds over {ARENA_WORDS >> 17} MB of values"
_LIMITS = {
    OVERFLOW: f"a number overflows {PRECISIONS[-1].bits} bits",
    NO_ROOM: _TOO_MUCH,
    "MemoryError": _TOO_MUCH,
    "StopIteration": "next() finds no item",  # which Python may take for the end of a loop
    "RecursionError": f"calls nest over {MOST_DEPTH} deep",
}
_MOST_COMPILES = 12  # for one position


class Compiled(Solver[State, Move]):
    """Alpha-beta with the game's own methods compiled to machine code, on all cores."""

    name = "compiled"

    def __init__(self, game: ExtraTurnGame[State, Move], limits: Limits | None = None) -> None:
        self._set_up(game, limits)
        if self.rules.moves(opening := self.rules.initial_state()):
            self._adopt(Program.starting_from(self.rules, opening, self.meter))

    @classmethod
    def running(cls, program: Program, limits: Limits) -> Self:
        """A solver for rules that have been translated already."""
        solver = cls.__new__(cls)
        solver._set_up(program.rules.game, limits)
        solver._adopt(program)
        return solver

    def _set_up(self, game: ExtraTurnGame[State, Move], limits: Limits | None) -> None:
        super().__init__(game, limits)
        self._code: tuple[Program, Auditor] | None = None
        self._team: Team | None = None

    def _adopt(self, program: Program) -> None:
        program.load(self.meter)
        self._team, self._code = None, (program, Auditor(program, self.meter))

    @override
    def search(self, state: State) -> tuple[int, Move]:
        if not self._code:
            self._adopt(Program.starting_from(self.rules, state, self.meter))
        for _ in range(_MOST_COMPILES):
            assert self._code
            program, auditor = self._code
            try:
                try:
                    return self._search(state, program, auditor)
                except StoppedRulesError as stop:
                    self._team = None
                    self._adopt(self._remedy(stop, program, auditor))
            except DisagreementError:
                self._team = None  # nothing that the code taught can be trusted
                raise
        raise UnsupportedGameError("the states keep changing their form; keep them flat")

    def _search(self, state: State, program: Program, auditor: Auditor) -> tuple[int, Move]:
        auditor.audit(state)
        self._team = self._team or Team(program, auditor, self.meter)
        value, best = narrow(partial(self._team.test, state), self.meter)
        for move, child, gain, extra_turn in self.rules.edges(state):
            if (child, gain, bool(extra_turn)) == best:
                return value, move
        auditor.audit(state, wholly=True)
        raise GameError(f"candidate_moves({brief(state)}) holds an illegal move")

    def _remedy(self, stop: StoppedRulesError, program: Program, auditor: Auditor) -> Program:
        """Rules compiled so that they get past a stop; or else the error that explains it."""
        children, reason = auditor.ask_python(stop.state), stop.reason
        wider = PRECISIONS[PRECISIONS.index(program.module.precision) + 1 :]
        if reason == OVERFLOW and wider:
            return Program(self.rules, program.samples, wider[0])
        if reason in (OTHER_FORM, OTHER_LENGTH):
            program.samples.add_games_from(stop.state, self.meter)
            for child in children:
                program.samples.add(child)
            return Program(self.rules, program.samples, program.module.precision)
        if reason.isidentifier() and reason not in _LIMITS:
            raise disagreement(stop.state, f"only the compiled code raises {reason}")
        raise UnsupportedGameError(
            f"the compiled rules cannot go on at {brief(stop.state)}: {_LIMITS.get(reason, reason)}"
        )

    def forget(self) -> None:
        """Drop the table but keep the code, which takes far longer to set up."""
        self._team = None

    @override
    def table_size(self) -> int:
        return self._team.table.filled if self._team else 0
