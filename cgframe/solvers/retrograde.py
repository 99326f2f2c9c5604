"""Retrograde analysis: value states backwards from the end, even where positions repeat.

States that can lead to each other form a component. Tarjan's search finds the components children
first, so all the moves out of one are valued before it is settled. Moves within it gain nothing.
"""

from collections.abc import Generator, Iterator
from functools import partial
from heapq import heapify, heappop, heappush
from math import inf
from typing import Any

from typing_extensions import override

from cgframe.game.model import ExtraTurnGame, Move, State
from cgframe.game.optional import may_repeat
from cgframe.game.rules import move_value
from cgframe.runtime.limits import Limits, Meter
from cgframe.solvers.support.strong_solver import StrongSolver, Verdict, scoring_cycle_error
from cgframe.solvers.support.trampoline import Call


class _Node:
    """A state whose component is not yet settled, with the best that it has been offered."""

    __slots__ = "arrivals", "lowest", "open_moves", "place", "state", "steps", "value"

    def __init__(self, state: Any, place: int) -> None:
        self.state, self.place = state, place
        self.lowest = place  # the earliest place on the stack that it is known to lead back to
        self.arrivals: list[tuple[_Node, bool]] = []  # moves from within the component
        self.value: Any = -inf
        self.steps = self.open_moves = 0

    def offer(self, value: int, steps: int) -> None:
        is_better_paced = steps < self.steps if value > 0 else steps > self.steps
        if value > self.value or (value == self.value and is_better_paced):
            self.value, self.steps = value, steps

    def is_decided(self) -> bool:
        """Whether its offer stands, once every larger or sooner result has been settled."""
        return bool(self.value > 0 or (self.value and not self.open_moves))

    def priority(self) -> tuple[int, int, int]:
        return -abs(self.value), self.steps, self.place


class Retrograde(StrongSolver[State, Move]):
    """Values every reachable state from the end backwards, for any game, even with repetition."""

    name = "retrograde"
    _rank = 4
    _titles = (("", "Retrograde"),)

    def __init__(
        self, game: ExtraTurnGame[State, Move], limits: Limits | Meter | None = None
    ) -> None:
        super().__init__(game, limits)
        self._repeats = may_repeat(game)
        self._components: dict[State, State] = {}  # for those of more than one state

    @override
    def verdict(self, state: State) -> Verdict:
        if state not in self.table:
            unsettled: dict[State, _Node] = {}
            self.reserve_growth_of(self.table, unsettled)
            self.recurse(partial(self._visit, stack=unsettled), state)
            self.reserve_growth_of(self.table)
        return self.table[state]  # type: ignore[no-any-return]

    @override
    def component_of(self, state: State) -> Any:
        return self._components.get(state, state)

    @override
    def verdicts_from(self, state: State) -> Iterator[tuple[State, Verdict]]:
        self.verdict(state)
        return iter(self.table.items())

    def _visit(self, state: State, stack: dict[State, _Node]) -> Generator[Call, None, None]:
        stack[state] = node = _Node(state, len(stack))
        self.meter.positions += 1
        if not (edges := self.rules.edges(state)):
            node.value = self.rules.final_gain(state)
        for _, child, gain, extra_turn in edges:
            if child not in self.table and not (self._repeats and child in stack):
                yield (child,)
            if rest := self.table.get(child):
                node.offer(move_value(gain, extra_turn, rest.value), 1 if gain else rest.steps + 1)
                self.steps_reach_the_end &= not (gain and rest.steps)
            elif gain:
                raise scoring_cycle_error(self.rules, state, child, self.meter)
            else:
                stack[child].arrivals.append((node, extra_turn))
                node.open_moves += 1
                node.lowest = min(node.lowest, stack[child].lowest)
        if node.lowest == node.place:
            component = [stack.popitem()[1] for _ in range(len(stack) - node.place)][::-1]
            self.table.update(
                zip((n.state for n in component), self._settle(component), strict=True)
            )
            if len(component) > 1:
                self._components.update((each.state, state) for each in component)

    def _settle(self, component: list[_Node]) -> list[Verdict]:
        """Value a component, largest and soonest wins and losses first. What is left is drawn."""
        first, settled = component[0].place, {}
        waiting = [node.priority() for node in component if node.is_decided()]
        heapify(waiting)
        while waiting:
            if (node := component[heappop(waiting)[2] - first]) in settled:
                continue
            self.meter.tick(0)
            settled[node] = Verdict(node.value, node.steps)
            for parent, extra_turn in node.arrivals:
                if parent not in settled:
                    parent.open_moves -= 1
                    parent.offer(move_value(0, extra_turn, node.value), node.steps + 1)
                    if parent.is_decided():
                        heappush(waiting, parent.priority())
        for node in component:
            node.arrivals.clear()  # so that the nodes are freed without the collector
        return [settled.get(n) or Verdict(0, int(bool(n.steps or n.open_moves))) for n in component]
