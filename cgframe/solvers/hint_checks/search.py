"""Test `value_bounds`, `table_key` and `candidate_moves` on a case, before and after its search.

Late states can be solved with no hint. Earlier ones are beyond that, but the value that the search
gives each of them must still follow from the values that it gives their moves.
"""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, Generic

from cgframe.errors import FalseHintError, HintError
from cgframe.game.faults import ignoring_faults
from cgframe.game.model import SEARCH_HINTS, Move, State
from cgframe.game.optional import without_hints
from cgframe.game.rules import Rules
from cgframe.runtime.budget import Budget
from cgframe.runtime.limits import Meter
from cgframe.solvers.hint_checks.allowance import Allowance
from cgframe.solvers.hint_checks.endings import Endings
from cgframe.solvers.hint_checks.lines import random_lines
from cgframe.solvers.support.tiers import Tiers

_MOVES_A_POSITION = 4  # of a search in Python
_MOVES_A_CALL, _MOVES_A_COMPILED_CALL = 3, 60
_MOVES_TO_TRACE = 100_000
_DEARER_WITH_ALL_MOVES = 5  # times, at most, for that search to be tried to the end


class SearchHintTests(Generic[State, Move]):
    """The tests of a search's hints, for a game that has some. One that fails is a `HintError`."""

    def __init__(self, rules: Rules[State, Move], search: Tiers, meter: Meter) -> None:
        self.hints = [hint for hint in SEARCH_HINTS if rules.has(hint)]
        self._rules, self._search, self._solver_meter = rules, search, meter
        self._allowance = Allowance(rules.game, meter)
        self._meter = self._allowance.meter
        self._endings = Endings(rules.game, self.hints, self._meter)
        self._tested: list[State] = []  # the last state, since a search may take several turns

    def before_search(self, state: State) -> None:
        """Test the endings below a state. A false hint could keep the search from ever ending."""
        if (moves := self._allowance.grant()) and self._tested != [state]:
            self._tested = [state]
            with self._allowance.spending():
                self._endings.sample(state, moves)

    def after_search(self, state: State, value: int | None, positions: float) -> None:
        """Test a search that took so many positions, counted as in Python, and any value found."""
        work = _MOVES_A_POSITION * positions
        if not (moves := self._allowance.grant(work)) or state in self._endings.values:
            return
        with self._allowance.spending() as meter, ignoring_faults():
            if self._allowance.is_spot_check:
                self._endings.sample(state, moves, seed=1)
                return
            line, seen = [state], set[State]()
            if value is not None:
                with Budget(positions=moves + work, meter=meter):
                    self._follow_best_moves(line, value)
            with Budget(positions=moves, meter=meter):
                with Budget(positions=moves // 6, meter=meter):
                    self._endings.solve_backwards(line)
                for states, part in ((line[:1], 4), (line, 2), (self._endings.twins, 8)):
                    with Budget(positions=moves // part, meter=meter):
                        self._compare_with_moves(reversed(states), seen)
                for other, budget in random_lines(self._rules, state, moves, meter, seed=1):
                    with budget:
                        self._compare_with_moves(reversed(other), seen)
        if (
            value is not None
            and "candidate_moves" in self.hints
            and (self._endings.has_seen_a_drop or any(map(self._drops_a_move, line)))
        ):
            self._search_all_moves(state, value, _DEARER_WITH_ALL_MOVES * work + moves)

    def traced(self, error: HintError) -> HintError:
        """Find which hint has failed, when all that is known is that they contradict each other."""
        if len(self.hints) == 1:
            return HintError(str(error), self.hints[0], error.state)
        states: list[Any] = [error.state] * (error.state is not None)
        try:
            with self._allowance.spending():
                for state in (*states, *self._tested):
                    self._endings.sample(state, _MOVES_TO_TRACE, seed=2)
        except HintError as failure:
            return failure
        return error

    def _follow_best_moves(self, line: list[State], value: int) -> None:
        """Extend a line to the end of the game. It must collect the value of its first state."""
        while self._rules.moves(state := line[-1]):
            found, move = self._searched(state)
            if found != value:
                raise _inconsistent(line[-2:][0])
            child, gain, extra_turn = self._rules.play(state, move)
            value = value - gain if extra_turn else gain - value
            line.append(child)
        if value != self._rules.final_gain(state):
            raise _inconsistent(line[-2])

    def _compare_with_moves(self, states: Iterable[State], seen: set[State]) -> None:
        endings = self._endings
        for state in states:
            if state not in seen and state not in endings.values:
                try:
                    value = endings.judge(state, endings.edges(state), self._value_of)
                except FalseHintError:
                    if len(self.hints) == 1:
                        raise
                    raise _inconsistent(state) from None
                if value != self._value_of(state):
                    raise _inconsistent(state)
                seen.add(state)

    def _drops_a_move(self, state: State) -> bool:
        legal = self._rules.moves(state)
        return bool(legal) and len(self._rules.candidates(state)) < len(legal)

    def _search_all_moves(self, state: State, value: int, moves: float) -> None:
        """Solve a case again with no move dropped, since a sample may miss where one is needed."""
        with self._allowance.second_search(moves) as allowed, ignoring_faults():
            answer = allowed and self._run(self._unpruned, state, allowed, compiles=True)
            if answer and answer[0] != value:
                problem = f"if no move is dropped, the value is {answer[0]}, not {value}"
                raise FalseHintError(problem, "candidate_moves", state)

    @cached_property
    def _unpruned(self) -> Tiers:
        return self._search.for_game(without_hints(self._rules.game, ["candidate_moves"]))

    def _value_of(self, state: State) -> int:
        if (value := self._endings.values.get(state)) is not None:
            return value
        is_finished = not self._rules.moves(state)
        return self._rules.final_gain(state) if is_finished else self._searched(state)[0]

    def _searched(self, state: State) -> tuple[int, Move]:
        """The search's answer. The open budget pays for it, and ends the loop if it is spent."""
        meter, answer = self._meter, None
        while answer is None:
            answer = self._run(self._search, state, meter.most_positions - meter.positions)
        return answer

    def _run(
        self, search: Tiers, state: State, moves: float, *, compiles: bool = False
    ) -> tuple[int, Move] | None:
        its = self._solver_meter
        figures = its.positions, its.proved
        try:
            positions = moves / _MOVES_A_POSITION
            answer = search.run(lambda s: s.search(state), state, positions, compiles=compiles)
        finally:
            its.positions, its.proved = figures
        call = _MOVES_A_COMPILED_CALL if search.is_compiled else _MOVES_A_CALL
        self._meter.tick(int(_MOVES_A_POSITION * search.cost) + call)
        return answer


def _inconsistent(state: object) -> FalseHintError:
    """The error for values that disagree. They rest on all the hints, so it names none."""
    problem = "the value that the search finds does not follow from the values of the moves"
    return FalseHintError(problem, "", state)
