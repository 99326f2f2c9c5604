"""Bottom-up: list the reachable states, then value them children first, with no recursion."""

from math import inf
from typing import Any

from typing_extensions import override

from cgframe.errors import GameError
from cgframe.game.model import Move, State
from cgframe.game.rules import best_edge, cycle_error
from cgframe.solvers.support.base import Solver


class BottomUp(Solver[State, Move]):
    """Lists the reachable states, then values them children first."""

    name = "bottom-up"
    _rank, _tree = 2, "breadth first"
    _titles = (("", "Bottom-up"),)

    @override
    def search(self, state: State) -> tuple[int, Move]:
        if state not in self.table:
            self._value_children_first(*self._list_new_states(state))
        if state not in self.table:
            raise self._cycle_below(state)
        return best_edge(self.rules.edges(state), self.table.__getitem__)

    def _list_new_states(self, root: State) -> tuple[list[State], list[list[int]], list[int]]:
        """Number the states breadth first, going no further where a value is already known.

        Returns the states, the moves into each, and the number of moves out of each. The moves
        into a state are one flat list, to save memory: parent, gain, extra turn, parent, ...
        """
        states, numbers, move_counts = [root], {root: 0}, []
        arrivals: list[list[int]] = [[]]
        self.reserve_growth_of(self.table, numbers)
        for parent, state in enumerate(states):
            is_new = state not in self.table
            self.meter.tick(is_new)
            edges = self.rules.edges(state) if is_new else ()
            move_counts.append(len(edges))
            for _, child, gain, extra_turn in edges:
                if (number := numbers.get(child)) is None:
                    numbers[child] = number = len(states)
                    states.append(child)
                    arrivals.append([])
                arrivals[number] += parent, gain, extra_turn
        self.reserve_growth_of(self.table)
        return states, arrivals, move_counts

    def _value_children_first(
        self, states: list[State], arrivals: list[list[int]], moves_left: list[int]
    ) -> None:
        """Value each state as soon as every move out of it has been valued."""
        best: list[Any] = [-inf] * len(states)
        ready = [number for number, count in enumerate(moves_left) if not count]
        for number in ready:
            known = self.table.get(states[number])
            best[number] = self.rules.final_gain(states[number]) if known is None else known
        for number in ready:
            self.meter.tick(0)
            self.table[states[number]] = value = best[number]
            links = iter(arrivals[number])
            for parent, gain, extra_turn in zip(links, links, links, strict=False):
                worth = gain + value if extra_turn else gain - value
                if worth > best[parent]:
                    best[parent] = worth
                moves_left[parent] -= 1
                if not moves_left[parent]:
                    ready.append(parent)

    def _cycle_below(self, state: State) -> GameError:
        """Find a cycle, by following children that were left without a value."""
        path: dict[State, None] = {}
        while state not in path:
            path[state] = None
            state = next(edge[1] for edge in self.rules.edges(state) if edge[1] not in self.table)
        return cycle_error([*path, state])
