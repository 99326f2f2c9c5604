"""What the compiled solvers share: getting the rules as code, and compiling again if need be."""

from abc import abstractmethod
from typing import Self

from cgframe.compiler.front.type_inference import PRECISIONS
from cgframe.compiler.ir.builder import NO_ROOM
from cgframe.compiler.ir.primitives import OVERFLOW
from cgframe.compiler.ir.workspace import ARENA_WORDS, MOST_DEPTH
from cgframe.compiler.library.copy_out import OTHER_SIZE
from cgframe.errors import UnsupportedGameError, brief
from cgframe.game.model import ExtraTurnGame, Move, State
from cgframe.game.rules import Rules
from cgframe.runtime.limits import Limits, Meter
from cgframe.solvers.compiled.bridge.audit import Auditor, StoppedRulesError, disagreement
from cgframe.solvers.compiled.bridge.compile_process import Kernel
from cgframe.solvers.compiled.bridge.compiled_rules import OTHER_FORM, Program
from cgframe.solvers.support.base import Solver

_TOO_MUCH = f"one call builds over {ARENA_WORDS >> 17} MB of values"
_LIMITS = {
    OVERFLOW: f"a number overflows {PRECISIONS[-1].bits} bits",
    NO_ROOM: _TOO_MUCH,
    "MemoryError": _TOO_MUCH,
    "StopIteration": "next() finds no item",  # which Python may take for the end of a loop
    "RecursionError": f"calls nest over {MOST_DEPTH} deep",
}
_MOST_COMPILES = 12  # for one position
_RESTLESS = "the states keep changing their form; keep them flat"


class CompiledSolver(Solver[State, Move]):
    kernel: Kernel
    _is_parallel, _tree = True, None
    _code: tuple[Program, Auditor] | None = None

    def __init__(
        self, game: ExtraTurnGame[State, Move], limits: Limits | Meter | None = None
    ) -> None:
        super().__init__(game, limits)
        self.forget()
        if self.rules.moves(opening := self.rules.initial_state()):
            self._code_for(opening)

    @classmethod
    def start_compiling(cls, rules: Rules, state: State, meter: Meter) -> Program:
        """Translate the rules for this solver's kernel, and have them compiled meanwhile."""
        return Program.starting_from(rules, state, meter, cls.kernel)

    @classmethod
    def running(cls, program: Program, meter: Meter) -> Self:
        """A solver for rules that have been translated already, on another solver's meter."""
        solver = cls.__new__(cls)
        Solver.__init__(solver, program.rules.game, meter.limits)
        solver.meter = meter
        solver._adopt(program)
        return solver

    @abstractmethod
    def forget(self) -> None:
        """Drop the table but keep the code, which takes far longer to set up."""

    @abstractmethod
    def _prepare(self, program: Program, auditor: Auditor) -> object:
        """What runs the kernel. It is made, and its code is loaded, if it has been forgotten."""

    def _code_for(self, state: State) -> tuple[Program, Auditor]:
        """The state must be unfinished, if it is the first."""
        return self._code or self._adopt(
            Program.starting_from(self.rules, state, self.meter, self.kernel)
        )

    def _adopt(self, program: Program) -> tuple[Program, Auditor]:
        self.forget()
        self._code = program, Auditor(program, self.meter)
        self._prepare(*self._code)
        return self._code

    def _get_past(self, stop: StoppedRulesError, attempt: int) -> None:
        if attempt == _MOST_COMPILES:
            raise UnsupportedGameError(_RESTLESS) from None
        assert self._code
        self.forget()
        self._adopt(self._remedy(stop, *self._code))

    def _remedy(self, stop: StoppedRulesError, program: Program, auditor: Auditor) -> Program:
        """Rules compiled so that they get past a stop; or else the error that explains it."""
        children, reason = auditor.ask_python(stop.state), stop.reason
        wider = PRECISIONS[PRECISIONS.index(program.module.precision) + 1 :]
        if reason == OVERFLOW and wider:
            return Program(self.rules, program.samples, self.kernel, wider[0])
        if reason in (OTHER_FORM, OTHER_SIZE):
            program.samples.add_games_from(stop.state, self.meter)
            for child in children:
                program.samples.add(child)
            return Program(self.rules, program.samples, self.kernel, program.module.precision)
        if reason.isidentifier() and reason not in _LIMITS:
            raise disagreement(stop.state, f"only the compiled code raises {reason}")
        raise UnsupportedGameError(
            f"the compiled rules cannot go on at {brief(stop.state)}: {_LIMITS.get(reason, reason)}"
        )
