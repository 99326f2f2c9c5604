"""What the solvers that value every reachable state have in common.

Where positions repeat, a move of the right value may only go round in a circle. So each state has
a count of steps as well, and a best move is one that lowers it.
"""

from abc import abstractmethod
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from typing_extensions import override

from cgframe.errors import GameError, ScoringCycleError, brief
from cgframe.game.model import Move, State
from cgframe.game.optional import find_optional
from cgframe.game.rules import Rules, move_value, written_cycle
from cgframe.runtime.limits import Meter
from cgframe.solvers.support.base import DirectSolver


class Verdict(NamedTuple):
    """A state's value, with its distance to the next gain or to the end of the game.

    Attributes:
        value: That of the state.
        steps: The moves of best play up to the next gain or the end, when the player who is to come
            out ahead hurries and the other delays. For a value of 0 it only tells a finished state,
            by being 0.
    """

    value: int
    steps: int


class StrongSolver(DirectSolver[State, Move]):
    """A solver that values every reachable state, which is called solving a game strongly.

    Attributes:
        steps_reach_the_end: Whether, among the states valued so far, only a last move gains.
    """

    allows_repetition = True
    steps_reach_the_end = True

    @abstractmethod
    def verdict(self, state: State) -> Verdict:
        """Value a state and all that it leads to, unless that has been done."""

    @abstractmethod
    def component_of(self, state: State) -> Hashable:
        """A mark that valued states share just if each can lead to the other."""

    @abstractmethod
    def verdicts_from(self, state: State) -> Iterator[tuple[State, Verdict]]:
        """Yield every reachable state with its verdict. The solver must have valued no others."""

    @override
    def value_of(self, state: State) -> int:
        return self.verdict(state).value

    @override
    def search(self, state: State) -> tuple[int, Move]:
        value, steps = self.verdict(state)
        for move in self.rules.moves(state):
            child, gain, extra_turn = self.rules.play(state, move)
            rest = self.verdict(child)
            if move_value(gain, extra_turn, rest.value) == value and (
                not value or steps == (1 if gain else rest.steps + 1)
            ):
                return value, move
        raise GameError(f"the rules do not always give the same moves at {brief(state)}")


def strong_solver_of(solver: object) -> StrongSolver | None:
    """The solver itself if it values every state; or else one that it offers for that job."""
    if isinstance(solver, StrongSolver):
        return solver
    offer = find_optional(solver, "strong_solver")
    return offer() if offer else None


def scoring_cycle_error(
    rules: Rules[State, Move], state: State, child: State, meter: Meter
) -> GameError:
    """The error for a move that gains, and leads to a child from which play can come back."""
    came_from, waiting = {child: child}, [child]
    for here in waiting:
        if state in came_from:
            break
        meter.tick(0)
        for _, there, _, _ in rules.edges(here):
            if there not in came_from:
                came_from[there] = here
                waiting.append(there)
    way_back = [state]
    while way_back[-1] != child:
        way_back.append(came_from[way_back[-1]])
    move, gain = next((m, gain) for m, to, gain, _ in rules.edges(state) if gain and to == child)
    error = ScoringCycleError(
        f"a move that lies on a cycle must gain 0, but play({brief(state)}, {brief(move)}) "
        f"gains {brief(gain)}: {written_cycle([state, *reversed(way_back)])}"
    )
    error.state = state
    return error
