"""The top of a game's tree, with the bounds that jobs have proved."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable
from math import inf
from typing import Any, NamedTuple

from cgframe.display.notation import format_move, named_moves
from cgframe.game.rules import Rules, illegal_move_error
from cgframe.solvers.support.null_window import contradiction
from cgframe.solvers.support.transposition_table import Bound


class Bounds:
    """What is proved of a value. States with one `table_key` share theirs."""

    __slots__ = ("high", "low")

    def __init__(self) -> None:
        self.low: Bound = -inf
        self.high: Bound = inf

    def narrow(self, low: Bound | None, high: Bound | None) -> bool:
        """Add some bounds, and return whether they were news."""
        before = self.low, self.high
        self.low = self.low if low is None else max(self.low, low)
        self.high = self.high if high is None else min(self.high, high)
        if self.low > self.high:
            raise contradiction()
        return before != (self.low, self.high)

    def decide(self, target: int) -> bool:
        return not self.low < target <= self.high


class Edge(NamedTuple):
    """A move, by its name."""

    name: str
    gain: int
    extra_turn: bool
    child: Node

    def worth(self) -> tuple[Bound, Bound]:
        """Return the bounds on what the move is worth to its player."""
        bounds = self.child.bounds
        low, high = (bounds.low, bounds.high) if self.extra_turn else (-bounds.high, -bounds.low)
        return low if low == -inf else low + self.gain, high if high == inf else high + self.gain

    def child_target(self, target: int) -> int:
        """Return the target for the child that decides whether the move reaches this one."""
        return target - self.gain if self.extra_turn else self.gain - target + 1


class Node:
    """A state. Once it is split, its moves are searched by jobs of their own.

    Attributes:
        edges: Every legal move, by name.
        order: The moves that are worth searching, with the most promising first.
    """

    __slots__ = ("bounds", "edges", "order", "state")

    def __init__(self, state: Any, bounds: Bounds) -> None:
        self.state, self.bounds = state, bounds
        self.edges: dict[str, Edge] = {}
        self.order: list[Edge] = []

    def back_up(self) -> bool:
        """Narrow a split state's bounds by those of its moves. Return whether they changed."""
        lows, highs = zip(*(edge.worth() for edge in self.order), strict=True)
        return self.bounds.narrow(max(lows), max(highs))

    def promote(self, edge: Edge) -> None:
        self.order = _distinct([edge, *self.order])


def _distinct(edges: list[Edge]) -> list[Edge]:
    """Keep the first of any moves that must be worth the same, such as mirror images.

    One table would settle the others for nothing, but another worker would search them in full.
    """
    first: dict[Hashable, Edge] = {}
    for edge in edges:
        first.setdefault((edge.child.bounds, edge.gain, edge.extra_turn), edge)
    return [*first.values()]


class Nodes:
    """Makes one node for each state."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._has_bounds, self._has_keys, self._has_candidates = map(
            rules.has, ("value_bounds", "table_key", "candidate_moves")
        )
        self._nodes: dict[Hashable, Node] = {}
        self._bounds: defaultdict[Hashable, Bounds] = defaultdict(Bounds)

    def of(self, state: Any) -> Node:
        if (node := self._nodes.get(state)) is None:
            rules = self._rules
            if not rules.moves(state):
                (bounds := Bounds()).narrow(gain := rules.final_gain(state), gain)
            else:
                bounds = self._bounds[rules.key(state)] if self._has_keys else Bounds()
                if self._has_bounds:
                    bounds.narrow(*rules.bounds(state))
            node = self._nodes[state] = Node(state, bounds)
        return node

    def split(self, node: Node) -> dict[str, Edge]:
        """Give a node its edges, unless it has them, and return them."""
        if node.edges:
            return node.edges
        rules, state, edges = self._rules, node.state, {}
        for name, move in named_moves(rules, state).items():
            child, gain, extra_turn = rules.play(state, move)
            edges[name] = Edge(name, gain, bool(extra_turn), self.of(child))
        order = sorted(edges.values(), key=lambda edge: (edge.extra_turn, edge.gain), reverse=True)
        if self._has_candidates and edges:
            order = []
            for move in rules.candidates(state):
                if (edge := edges.get(format_move(rules.game, state, move))) is None:
                    raise illegal_move_error(state, move, is_hinted=True)
                order.append(edge)
        node.edges, node.order = edges, _distinct(order)
        return edges
