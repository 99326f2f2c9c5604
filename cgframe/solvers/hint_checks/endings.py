"""Solve late states with no hint, and see that each search hint holds at every one of them."""

from collections.abc import Callable, Collection, Generator, Hashable, Iterator
from random import Random
from typing import Generic

from cgframe.game.faults import ignoring_faults
from cgframe.game.model import ExtraTurnGame, Move, State
from cgframe.game.rules import Edge, Rules, move_value
from cgframe.runtime.budget import Budget
from cgframe.runtime.limits import Meter
from cgframe.solvers.hint_checks.contracts import (
    Holders,
    require_bounds,
    require_candidates,
    require_key,
)
from cgframe.solvers.hint_checks.lines import random_lines
from cgframe.solvers.support.trampoline import Call, recurse

_MOST_VALUES = 30_000  # that are kept
_MOVES_A_STATE = 3  # what listing a state's moves and asking its hints costs


class Endings(Generic[State, Move]):
    """The late states of one game that have been solved. A hint that fails is a `HintError`.

    Attributes:
        values: Each state's exact value. Every hint holds at and below each of them.
        twins: States that share a key with another, but were too early to be solved.
        has_seen_a_drop: Whether `candidate_moves` has left out a legal move.
    """

    def __init__(
        self, game: ExtraTurnGame[State, Move], hints: Collection[str], meter: Meter
    ) -> None:
        self._rules, self._hints, self._meter = Rules(game), hints, meter
        self.values: dict[State, int] = {}
        self.twins: list[State] = []
        self._holders: Holders = {}
        self.has_seen_a_drop = False

    def sample(self, state: State, moves: int, seed: int = 0) -> None:
        """Solve the endings of random games, and of pairs of games that keep to the same keys."""
        if len(self.values) > _MOST_VALUES:
            self.values, self._holders = {}, {}
        self.twins, meter, end = [], self._meter, self._meter.positions + moves
        with ignoring_faults():
            if state in self.values or not (edges := self.edges(state)):
                return
            if "candidate_moves" in self._hints:
                require_candidates(self._rules, state, edges)
            if "table_key" in self._hints:
                with Budget(positions=moves // 3, meter=meter):
                    for line in self._twin_lines(state):
                        with Budget(positions=moves // 60, meter=meter):
                            self.solve_backwards(line)
            for line, budget in random_lines(
                self._rules, state, end - meter.positions, meter, seed
            ):
                with budget, ignoring_faults():
                    self.solve_backwards(line)
                if state in self.values or len(self.values) > 2 * _MOST_VALUES:
                    return

    def edges(self, state: State) -> list[Edge[Move, State]]:
        edges = self._rules.edges(state)
        self._meter.tick(_MOVES_A_STATE + len(edges) * (1 + ("candidate_moves" in self._hints)))
        return edges

    def solve_backwards(self, line: list[State]) -> None:
        for state in reversed(line):
            if state not in self.values:
                recurse(self._solve, (state,), self._meter)

    def _solve(self, state: State) -> Generator[Call, None, None]:
        edges = self.edges(state)
        for _, child, _, _ in edges:
            if child not in self.values:
                yield (child,)
        self.values[state] = self.judge(state, edges, self.values.__getitem__)

    def judge(
        self, state: State, edges: list[Edge[Move, State]], value_of: Callable[[State], int]
    ) -> int:
        """The value that follows from a state's moves, at which each hint must hold."""
        if not edges:
            return self._rules.final_gain(state)
        worths = [move_value(gain, extra, value_of(child)) for _, child, gain, extra in edges]
        if "value_bounds" in self._hints:
            require_bounds(self._rules, state, max(worths))
        if "table_key" in self._hints:
            require_key(self._rules, state, max(worths), self._holders)
        if "candidate_moves" in self._hints:
            self.has_seen_a_drop |= require_candidates(self._rules, state, edges, worths) < len(
                edges
            )
        return max(worths)

    def _twin_lines(self, root: State) -> Iterator[list[State]]:
        """Yield two states that meet under one key, and later pairs that still share a key."""
        random, states, seen = Random(0), [root], {root}
        firsts: dict[Hashable, State] = {}
        for state in states:
            for key, child in self._keyed_children(state):
                if child not in seen:
                    seen.add(child)
                    states.append(child)
                    if firsts.setdefault(key, child) is not child:
                        line = self._follow_twins(firsts[key], child, random)
                        self.twins += line[-2:] if line[-1] not in self.values else ()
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
