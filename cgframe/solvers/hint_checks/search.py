"""Test `value_bounds`, `table_key` and `candidate_moves`, which a search relies on.

Late states are solved with no hint, and every hint must hold at each of them. Earlier states are
beyond that, but there the value that the search gives a state must follow from its moves' values.
"""

from collections.abc import Callable, Generator, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from random import Random
from typing import Any, Generic, TypeAlias

from cgframe.display.notation import format_move
from cgframe.errors import FalseHintError, GameError, HintError, MemoryLimitError, brief
from cgframe.game.model import SEARCH_HINTS, Move, State
from cgframe.game.rules import Edge, HashingRules, Rules, move_value
from cgframe.runtime.budget import Budget
from cgframe.runtime.limits import Meter
from cgframe.solvers.hint_checks.allowance import Allowance, random_lines
from cgframe.solvers.recursion import Call, recurse

Holders: TypeAlias = dict[Hashable, tuple[Any, int]]
"""For each key, the first state that was seen with it, and that state's value."""
Search: TypeAlias = Callable[[State, float], tuple[tuple[int, Move] | None, float]]
"""Given a state and a budget of positions: its value and best move if found, and what that cost."""

_MOVES_A_POSITION = 4  # of a search in Python
_MOVES_TO_TRACE = 100_000
_MOST_VALUES = 30_000  # that are kept
_MOVES_A_STATE = 3  # what listing a state's moves and asking its hints costs


def require_bounds(rules: Rules[State, Move], state: State, value: int) -> None:
    low, high = rules.bounds(state)
    if not low <= value <= high:
        problem = f"value_bounds({brief(state)}) gives ({low}, {high}), but the value is {value}"
        raise FalseHintError(problem, "value_bounds", state)


def require_key(rules: Rules[State, Move], state: State, value: int, holders: Holders) -> None:
    other, its_value = holders.setdefault(key := rules.key(state), (state, value))
    if its_value != value:
        problem = (
            f"{brief(state)}, of value {value}, shares the key {brief(key)} with "
            f"{brief(other)}, of value {its_value}"
        )
        raise FalseHintError(problem, "table_key", state)


def require_candidates(
    rules: Rules[State, Move],
    state: State,
    edges: Sequence[Edge[Move, State]],
    worths: Sequence[int] = (),
) -> None:
    """Each candidate must be legal; and, if the edges' worths are given, one must be best.

    Moves are told apart by what they do, since different ones may compare equal.
    """
    legal = {(child, gain, bool(extra)): at for at, (_, child, gain, extra) in enumerate(edges)}
    kept = []
    for move in rules.candidates(state):
        try:
            child, gain, extra_turn = rules.play(state, move)
            kept.append(legal[child, gain, bool(extra_turn)])
        except (GameError, KeyError, TypeError):
            problem = f"at {brief(state)}, the candidate {brief(move)} is not legal"
            raise FalseHintError(problem, "candidate_moves", state) from None
    if worths and max(worths[at] for at in kept) < (value := max(worths)):
        best = [edge[0] for edge, worth in zip(edges, worths, strict=True) if worth == value]
        names = " ".join(format_move(rules.game, state, move) for move in best[:10])
        problem = f"at {brief(state)}, every optimal move is dropped: {names}"
        raise FalseHintError(problem, "candidate_moves", state)


@contextmanager
def _ignoring_faults() -> Iterator[None]:
    """A fault in the rules may lie where the search never goes. If it does go there, it reports."""
    try:
        yield
    except HintError:
        raise
    except (GameError, MemoryLimitError):
        pass


class SearchHintTests(Generic[State, Move]):
    """The tests for one game. Each raises `HintError` at the first hint that fails.

    Attributes:
        hints: The game's search hints.
    """

    def __init__(self, rules: Rules[State, Move], meter: Meter) -> None:
        self.hints = [hint for hint in SEARCH_HINTS if rules.has(hint)]
        if self.hints:
            self._rules, self._allowance = HashingRules(rules.game), Allowance(rules.game, meter)
        self._values: dict[State, int] = {}  # exact, and every hint holds at and below each state
        self._holders: Holders = {}
        self._twins: list[State] = []
        self._tested: list[State] = []  # the last state, since a search may take several turns

    @property
    def _meter(self) -> Meter:
        return self._allowance.meter

    def before_search(self, state: State) -> list[str]:
        """Test the hints below a state, as far as the allowance goes. Returns their names."""
        if self.hints and (moves := self._allowance.grant()) and self._tested != [state]:
            self._tested = [state]
            self._solve_endings(state, moves)
        return self.hints

    def after_search(self, state: State, positions: float, search: Search[State, Move]) -> None:
        """Replay the best line of a search that took so many positions, and look beside it."""
        if not self.hints or state in self._values:
            return
        if not (moves := self._allowance.grant(_MOVES_A_POSITION * positions)):
            return
        if self._allowance.is_spot_check:
            self._solve_endings(state, moves)
            return
        self._search, seen = search, set[State]()
        with (
            self._allowance.spending() as meter,
            Budget(positions=moves, meter=meter),
            _ignoring_faults(),
        ):
            line = self._best_line(state)
            with Budget(positions=moves // 6, meter=meter):
                self._solve_ending(line)
            for states, part in ((line, 2), (self._twins, 8)):
                with Budget(positions=moves // part, meter=meter):
                    self._compare_with_moves(reversed(states), seen)
            for line, budget in random_lines(self._rules, state, moves, meter, seed=1):
                with budget:
                    self._compare_with_moves(reversed(line), seen)

    def traced(self, error: HintError) -> HintError:
        """For hints that contradict each other: the failure of one of them, if it can be found."""
        if len(self.hints) == 1:
            return HintError(str(error), self.hints[0], error.state)
        states: list[Any] = [error.state] * (error.state is not None)
        for state in (*states, *self._tested):
            try:
                self._solve_endings(state, _MOVES_TO_TRACE)
            except HintError as failure:
                return failure
        return error

    def _solve_endings(self, state: State, moves: int) -> None:
        """Solve the endings of random games, and of pairs of games that keep to the same keys."""
        if len(self._values) > _MOST_VALUES:
            self._values, self._holders = {}, {}
        self._twins = []
        with self._allowance.spending() as meter, _ignoring_faults():
            if "candidate_moves" in self.hints and self._rules.moves(state):
                require_candidates(self._rules, state, self._edges(state))
            if "table_key" in self.hints and state not in self._values:
                with Budget(positions=moves // 3, meter=meter):
                    for line in self._twin_lines(state):
                        with Budget(positions=moves // 60, meter=meter):
                            self._solve_ending(line)
            for line, budget in random_lines(self._rules, state, moves - meter.positions, meter):
                with budget, _ignoring_faults():
                    self._solve_ending(line)
                if state in self._values or len(self._values) > 2 * _MOST_VALUES:
                    return

    def _edges(self, state: State) -> list[Edge[Move, State]]:
        edges = self._rules.edges(state)
        self._meter.tick(_MOVES_A_STATE + len(edges) * (1 + ("candidate_moves" in self.hints)))
        return edges

    def _solve_ending(self, line: list[State]) -> None:
        for state in reversed(line):
            if state not in self._values:
                recurse(self._solve, (state,), self._meter)

    def _solve(self, state: State) -> Generator[Call, None, None]:
        edges = self._edges(state)
        for _, child, _, _ in edges:
            if child not in self._values:
                yield (child,)
        self._values[state] = self._judge(state, edges, self._values.__getitem__)

    def _judge(
        self, state: State, edges: list[Edge[Move, State]], value_of: Callable[[State], int]
    ) -> int:
        """The value that follows from a state's moves, at which each hint must hold."""
        if not edges:
            return self._rules.final_gain(state)
        worths = [move_value(gain, extra, value_of(child)) for _, child, gain, extra in edges]
        if "value_bounds" in self.hints:
            require_bounds(self._rules, state, max(worths))
        if "table_key" in self.hints:
            require_key(self._rules, state, max(worths), self._holders)
        if "candidate_moves" in self.hints:
            require_candidates(self._rules, state, edges, worths)
        return max(worths)

    def _twin_lines(self, root: State) -> Iterator[list[State]]:
        """For two states that meet under one key: them, and later pairs that still share a key."""
        random, states, seen = Random(0), [root], {root}
        firsts: dict[Hashable, State] = {}
        for state in states:
            for key, child in self._keyed_children(state):
                if child not in seen:
                    seen.add(child)
                    states.append(child)
                    if firsts.setdefault(key, child) is not child:
                        line = self._follow_twins(firsts[key], child, random)
                        self._twins += line[-2:] if line[-1] not in self._values else ()
                        yield line

    def _follow_twins(self, one: State, other: State, random: Random) -> list[State]:
        line = [one, other]
        while True:
            keyed = dict(self._keyed_children(line[-2]))
            pairs = [
                (keyed[key], child)
                for key, child in self._keyed_children(line[-1])
                if keyed.get(key, child) != child
            ]
            if not pairs:
                return line
            line += random.choice(pairs)

    def _keyed_children(self, state: State) -> list[tuple[Hashable, State]]:
        children = [edge[1] for edge in self._rules.edges(state)]
        self._meter.tick(_MOVES_A_STATE * len(children))
        return [(self._rules.key(child), child) for child in children if self._rules.moves(child)]

    def _searched(self, state: State) -> tuple[int, Move]:
        """The search's answer, paid for from the open budget."""
        meter, answer = self._meter, None
        while answer is None:
            left = (meter.most_positions - meter.positions) / _MOVES_A_POSITION
            answer, positions = self._search(state, left)
            meter.tick(int(_MOVES_A_POSITION * positions) + _MOVES_A_STATE)
        return answer

    def _value_of(self, state: State) -> int:
        if (value := self._values.get(state)) is not None:
            return value
        return (
            self._searched(state)[0] if self._rules.moves(state) else self._rules.final_gain(state)
        )

    def _best_line(self, state: State) -> list[State]:
        line, promised = [state], None
        while self._rules.moves(state):
            value, move = self._searched(state)
            if promised not in (None, value):
                raise self._inconsistent(line[-2])
            state, gain, extra_turn = self._rules.play(state, move)
            promised = value - gain if extra_turn else gain - value
            line.append(state)
        if promised != self._rules.final_gain(state):
            raise self._inconsistent(line[-2])
        return line

    def _compare_with_moves(self, states: Iterable[State], seen: set[State]) -> None:
        for state in states:
            if state not in seen and state not in self._values:
                try:
                    value = self._judge(state, self._edges(state), self._value_of)
                except FalseHintError:
                    if len(self.hints) == 1:
                        raise
                    raise self._inconsistent(state) from None
                if value != self._value_of(state):
                    raise self._inconsistent(state)
                seen.add(state)

    def _inconsistent(self, state: State) -> FalseHintError:
        """Values that rest on several hints do not show which of them is false."""
        problem = f"the value found for {brief(state)} does not follow from its moves' values"
        return FalseHintError(problem, "", state)
