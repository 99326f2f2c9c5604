"""Run the policy's stages on a position until one of them answers."""

from collections.abc import Callable, Hashable, Iterator
from typing import Any, Generic, TypeVar

from typing_extensions import override

from cgframe.errors import GameError, HintError, MemoryLimitError, UnsupportedGameError
from cgframe.game.model import ExtraTurnGame, Move, State
from cgframe.game.rules import Rules
from cgframe.runtime.budget import Budget
from cgframe.runtime.limits import Meter
from cgframe.solvers.auto.policy import POLICY, Method, Stage, Traits
from cgframe.solvers.auto.tiers import PythonTime, Tiers
from cgframe.solvers.hint_checks.search import SearchHintTests
from cgframe.solvers.valuing import Valuer, Verdict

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
        self.search_hints = SearchHintTests(self._rules, meter)
        self._tiers: dict[Method, Tiers] = {}
        self.last: Tiers | None = None
        self.hints: set[str] = set()

    def tiers(self, method: Method) -> Tiers:
        if method not in self._tiers:
            self._tiers[method] = Tiers(*_METHODS[method][:2], self._rules, self._meter, self.time)
        return self._tiers[method]

    def answer(self, state: State, ask: Callable[[Any], Answer]) -> Answer:
        """Put a question about an unfinished state to each stage's solver in turn."""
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
                if hint and isinstance(error, UnsupportedGameError):
                    raise HintError(str(error), hint, getattr(error, "state", None)) from None
                if stage.method not in ("memo", "value all", "layers"):
                    raise
                self.tiers(stage.method).drop_table()  # the fault may lie where no search goes
                failures[stage.method] = error
        raise failures.get("search") or failures.popitem()[1]

    def _run(self, stage: Stage, state: State, ask: Callable[[Any], Answer]) -> Answer | None:
        tiers, traits, positions = self.tiers(stage.method), self.traits, stage.positions
        self.last, answer = tiers, None
        if stage.method == "search":
            self.hints.update(self.search_hints.before_search(state))
        if stage.role == "probe":
            self._retire(stage)
            with Budget(seconds=_LONGEST_PROBE):
                answer = tiers.run(ask, state, positions(traits), compiles=False)
            if answer is None and not tiers.is_compiled:
                traits.learn_from(tiers.solver.table)
        else:
            answer = tiers.run(ask, state, positions(traits))
        traits.searched += tiers.cost
        if answer is None and stage.role == "trial":
            self._retire(stage)
            tiers.drop_table()
        elif answer is not None and stage.method == "search":
            traits.suits_valuing = False
            self.test_search(state, tiers.cost)
        elif hint := _METHODS[stage.method][2]:
            self.hints.add(hint)
            traits.has_swept |= stage.method == "sweep"
        return answer

    def test_search(self, state: State, positions: float) -> None:
        """Test the hints once more, with the search that has just answered in so many positions."""
        tiers, meter = self.tiers("search"), self._meter

        def search(state: State, positions: float) -> tuple[tuple[int, Move] | None, float]:
            answer = tiers.run(
                lambda solver: solver.search(state), state, positions, compiles=False
            )
            return answer, tiers.cost + 15 * tiers.is_compiled  # for starting its threads

        before = meter.positions, meter.proved
        try:
            self.search_hints.after_search(state, positions, search)
        finally:
            meter.positions, meter.proved = before

    def _retire(self, stage: Stage) -> None:
        self._stages = [other for other in self._stages if other is not stage]


class TieredValuer(Valuer[State, Move]):
    """Values every state by `retrograde`, and by its compiled twin once that proves slow."""

    name = "retrograde"

    def __init__(self, game: ExtraTurnGame[State, Move], meter: Meter, tiers: Tiers) -> None:
        super().__init__(game, meter)
        self._tiers = tiers

    @override
    def verdict(self, state: State) -> Verdict:
        return self._ask(state, lambda valuer: valuer.verdict(state))

    @override
    def component_of(self, state: State) -> Hashable:
        self.verdict(state)
        component: Hashable = self._tiers.solver.component_of(state)
        return component

    @override
    def verdicts_from(self, state: State) -> Iterator[tuple[State, Verdict]]:
        return self._ask(state, lambda valuer: valuer.verdicts_from(state))

    def _ask(self, state: State, question: Callable[[Valuer[State, Move]], Answer]) -> Answer:
        answer = self._tiers.run(question, state)
        assert answer is not None
        self.steps_reach_the_end = self._tiers.solver.steps_reach_the_end
        return answer
