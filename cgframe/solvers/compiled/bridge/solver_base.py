"""What the compiled solvers share: getting the rules as code, and compiling again if need be."""

from abc import abstractmethod
from typing import Generic, Self, TypeVar

from cgframe.compiler.ir.precision import PRECISIONS
from cgframe.compiler.ir.stops import CHANGES_OLD, OTHER_SIZE, OUT_OF_MEMORY, OVERFLOW
from cgframe.compiler.ir.workspace import ARENA_WORDS, MAX_DEPTH
from cgframe.errors import UnsupportedGameError, brief
from cgframe.game.model import SEARCH_HINTS, ExtraTurnGame, Move, State
from cgframe.game.optional import may_compile
from cgframe.game.rules import Rules
from cgframe.runtime.limits import Limits, Meter
from cgframe.solvers.compiled.bridge.audit import Auditor, disagreement
from cgframe.solvers.compiled.bridge.compile_process import Kernel
from cgframe.solvers.compiled.bridge.compiled_rules import CompiledRules, StoppedRulesError
from cgframe.solvers.compiled.bridge.samples import OTHER_FORM, Samples
from cgframe.solvers.support.base import Solver

Driver = TypeVar("Driver")

_TOO_MUCH = f"one call builds over {ARENA_WORDS >> 17} MB of values"
_LIMITS = {
    OVERFLOW: f"a number overflows {PRECISIONS[-1].bits} bits",
    OUT_OF_MEMORY: _TOO_MUCH,
    "MemoryError": _TOO_MUCH,
    "StopIteration": "next() finds no item",  # which Python may take for the end of a loop
    "RecursionError": f"calls nest over {MAX_DEPTH} deep",
}
_MOST_COMPILES = 12  # for one position


class CompiledSolver(Solver[State, Move], Generic[Driver, State, Move]):
    """A solver that runs a kernel on the compiled rules, through that kernel's driver."""

    kernel: Kernel
    _is_parallel, _tree = True, None
    _compiled: CompiledRules | None = None
    _driver: Driver | None

    def __init__(
        self, game: ExtraTurnGame[State, Move] | CompiledRules, limits: Limits | Meter | None = None
    ) -> None:
        super().__init__(game.rules.game if isinstance(game, CompiledRules) else game, limits)
        if not may_compile(self.rules.game):
            raise UnsupportedGameError("the game says that its rules cannot be compiled")
        self._hints_used = [*filter(self.rules.has, SEARCH_HINTS)] if self.kernel.uses_hints else []
        self.forget()
        if isinstance(game, CompiledRules):
            self._compiled, self._driver = game, self._new_driver(game)
        elif self.rules.moves(opening := self.rules.initial_state()):
            self._driver_for(opening)

    @classmethod
    def start_compiling(cls, rules: Rules, state: State, meter: Meter) -> CompiledRules:
        """Translate the rules for this solver's kernel, and have them compiled meanwhile."""
        if not meter.limits.memory:  # under a limit, LLVM is not loaded for rules that are refused
            from cgframe.solvers.compiled.bridge.code_cache import build_of

            build_of(kernel=cls.kernel).start()
        samples = Samples(rules, cls.kernel.uses_hints)
        samples.add_games_from(state, meter)
        return CompiledRules(rules, samples, cls.kernel)

    @classmethod
    def running(cls, compiled: CompiledRules, meter: Meter) -> Self:
        """Return a solver for the result of `start_compiling`, on another solver's meter."""
        return cls(compiled, meter)

    def forget(self) -> None:
        """Drop the table but keep the code, which takes far longer to set up."""
        self._driver = None

    @abstractmethod
    def _new_driver(self, compiled: CompiledRules) -> Driver: ...

    def _driver_for(self, state: State) -> Driver:
        """Return the driver. If the rules are yet to be compiled, the state must be unfinished."""
        if self._compiled and not self._compiled.module.is_current():
            self.forget()
            self._compiled = None
        self._compiled = self._compiled or self.start_compiling(self.rules, state, self.meter)
        self._driver = self._driver or self._new_driver(self._compiled)
        return self._driver

    def _recompile(self, stop: StoppedRulesError, attempt: int) -> None:
        """Compile the rules so that they get past a stop, or raise the error that explains it."""
        if attempt == _MOST_COMPILES:
            raise UnsupportedGameError("the states keep changing their form; keep them flat")
        assert self._compiled
        self.forget()
        state, reason, samples = stop.state, stop.reason, self._compiled.samples
        children = Auditor(self._compiled, self.meter).children_in_python(state)
        precision, lends = self._compiled.module.precision, self._compiled.lends_states
        if reason == OVERFLOW and precision != PRECISIONS[-1]:
            precision = PRECISIONS[PRECISIONS.index(precision) + 1]
        elif reason in (OTHER_FORM, OTHER_SIZE):
            samples.add_games_from(state, self.meter)
            for child in children:
                samples.add(child)
        elif reason.startswith(CHANGES_OLD) and self._compiled.has_mutable_states() and not lends:
            lends = True
        elif reason.isidentifier() and reason not in _LIMITS:
            raise disagreement(state, f"only the compiled code raises {reason}")
        else:
            why = _LIMITS.get(reason, reason)
            raise UnsupportedGameError(f"the compiled rules cannot go on at {brief(state)}: {why}")
        self._compiled = CompiledRules(
            self.rules, samples, self.kernel, precision, lends_states=lends
        )
