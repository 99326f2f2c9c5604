"""Run the policy's stages on a position until one of them answers."""

from collections.abc import Callable, Hashable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast

from typing_extensions import override

from cgframe.errors import (
    GameError,
    MemoryLimitError,
    MutationError,
    UnsupportedGameError,
)
from cgframe.game.model import SEARCH_HINTS, ExtraTurnGame, Move, State
from cgframe.game.rules import Rules
from cgframe.runtime.budget import Budget
from cgframe.runtime.limits import Meter
from cgframe.solvers.auto.policy import POLICY, Method, Stage, Traits
from cgframe.solvers.hint_checks.failures import WrongKindError
from cgframe.solvers.support.base import DirectSolver, Solver
from cgframe.solvers.support.splittable import Findings
from cgframe.solvers.support.strong_solver import StrongSolver, Verdict
from cgframe.solvers.support.tiers import PythonTime, Tiers

if TYPE_CHECKING:
    from cgframe.solvers.hint_checks.search import SearchHintTests

Answer = TypeVar("Answer")

# Each method's plain solver, its compiled twin, and the hint that it cannot do without.
_METHODS: dict[Method, tuple[str, str, str]] = {
    "grundy": ("grundy", "", "independent_parts"),
    "sweep": ("sweep", "", "subset_points"),
    "retrograde": ("retrograde", "compiled-retrograde", ""),
    "search": ("alpha-beta", "compiled", ""),
    "value all": ("memo", "compiled-retrograde", ""),
    "memo": ("memo", "", ""),
    "layers": ("bottom-up", "", ""),
}
_ONLY_TRIED = "memo", "value all", "layers"
_LONGEST_PROBE = 0.5  # seconds; very slow rules should not wait for their compile


class Schedule(Generic[State, Move]):
    """The solvers for one game, each of which keeps what it learns. A false hint is a `HintError`.

    Attributes:
        last: The tiers that are at work, or that gave the last answer.
        hints: Those that the answers so far rest on.
    """

    def __init__(self, game: ExtraTurnGame[State, Move], meter: Meter) -> None:
        self._rules, self._meter, self.time = Rules(game), meter, PythonTime()
        self.traits, self._stages = Traits(self._rules, meter), [*POLICY]
        self._tiers: dict[Method, Tiers] = {}
        self.last: Tiers | None = None
        self.hints: set[str] = set()

    @cached_property
    def hint_tests(self) -> "SearchHintTests[State, Move] | None":
        if not any(map(self._rules.has, SEARCH_HINTS)):
            return None
        from cgframe.solvers.hint_checks.search import SearchHintTests

        return SearchHintTests(self._rules, self.tiers("search"), self._meter)

    def tiers(self, method: Method) -> Tiers:
        if method not in self._tiers:
            self._tiers[method] = Tiers(*_METHODS[method][:2], self._rules, self._meter, self.time)
        return self._tiers[method]

    def answer(self, state: State, *, needs_move: bool = True) -> tuple[int, Any]:
        """The value and a best move of an unfinished state, from the first stage to find them."""

        def ask(solver: Solver[State, Move]) -> tuple[int, Any]:
            if not needs_move and isinstance(solver, DirectSolver):
                return solver.value_of(state), None
            return solver.search(state)

        self.traits.state = state
        failures: dict[Method, Exception] = {}
        for stage in self._stages:
            if stage.method in failures or not stage.applies(self.traits):
                continue
            try:
                if (answer := self._run(stage, state, ask)) is not None:
                    return answer
            except MemoryLimitError as error:
                failures[stage.method] = error
            except (GameError, UnsupportedGameError) as error:
                hint = _METHODS[stage.method][2]
                if hint and not isinstance(error, GameError):
                    raise WrongKindError(str(error), hint) from None
                if stage.method not in _ONLY_TRIED or isinstance(error, MutationError):
                    raise
                self.tiers(stage.method).drop_table()  # the fault may lie where no search goes
                failures[stage.method] = error
        raise failures.get("search") or failures.popitem()[1]

    def work_on(self, state: State, target: int, seconds: float, depth: int) -> Findings:
        """Do a job by the search, whose hints are tested as they are for a whole case."""
        self.last = tiers = self.tiers("search")
        if tests := self.hint_tests:
            tests.before_search(state)
        findings = tiers.run(lambda search: search.work_on(state, target, seconds, depth), state)
        if tests:
            self.hints.update(tests.hints)
            tests.after_search(state, None, tiers.cost)
        return cast(Findings, findings)

    def _run(
        self, stage: Stage, state: State, ask: Callable[[Any], tuple[int, Any]]
    ) -> tuple[int, Any] | None:
        tiers, traits, positions = self.tiers(stage.method), self.traits, stage.positions
        self.last, answer = tiers, None
        if tests := stage.method == "search" and self.hint_tests:
            tests.before_search(state)
        if stage.role == "probe":
            self._retire(stage)
            with Budget(seconds=_LONGEST_PROBE):
                answer = tiers.run(ask, state, positions(traits), compiles=False)
            if answer is None and tiers.solver and not tiers.is_compiled:
                traits.learn_from(tiers.solver.table)
        else:
            answer = tiers.run(ask, state, positions(traits))
        traits.searched += tiers.cost
        if answer is None and stage.role == "trial":
            self._retire(stage)
            tiers.drop_table()
        elif answer is not None and stage.method == "search":
            traits.suits_valuing = False
            if tests:
                tests.after_search(state, answer[0], tiers.cost)
                self.hints.update(tests.hints)
        elif hint := _METHODS[stage.method][2]:
            self.hints.add(hint)
            traits.has_swept |= stage.method == "sweep"
        return answer

    def _retire(self, stage: Stage) -> None:
        self._stages = [other for other in self._stages if other is not stage]


class TieredStrongSolver(StrongSolver[State, Move]):
    """Values every state by `retrograde`, and by its compiled twin once that proves slow."""

    name = "retrograde"

    def __init__(self, game: ExtraTurnGame[State, Move], meter: Meter, tiers: Tiers) -> None:
        super().__init__(game, meter)
        self._tiers = tiers

    @override
    def verdict(self, state: State) -> Verdict:
        return self._ask(state, lambda strong_solver: strong_solver.verdict(state))

    @override
    def component_of(self, state: State) -> Hashable:
        self.verdict(state)
        component: Hashable = self._tiers.solver.component_of(state)
        return component

    @override
    def verdicts_from(self, state: State) -> Iterator[tuple[State, Verdict]]:
        return self._ask(state, lambda strong_solver: strong_solver.verdicts_from(state))

    def _ask(self, state: State, question: Callable[[StrongSolver[State, Move]], Answer]) -> Answer:
        answer = self._tiers.run(question, state)
        assert answer is not None
        self.steps_reach_the_end = self._tiers.solver.steps_reach_the_end
        return answer
