"""Value the explored states that lead to no unexplored move, and find forbidden cycles."""

from collections.abc import Collection
from graphlib import CycleError, TopologicalSorter
from typing import Any, NamedTuple

from typing_extensions import override

from cgframe.errors import GameError, ScoringCycleError
from cgframe.game.model import Step
from cgframe.game.rules import cycle_error
from cgframe.solvers.retrograde import Retrograde
from cgframe.testing.findings import CheckFailedError
from cgframe.testing.nodes import StateNode


def value_children_first(nodes: Collection[StateNode]) -> None:
    children = {node: [edge[0] for edge in node.edges.values()] for node in nodes}
    try:
        order = list(TopologicalSorter(children).static_order())
    except CycleError as error:
        cycle = error.args[1][::-1]
        raise _cycle_failure(cycle_error([node.state for node in cycle]), cycle[0]) from None
    for node in order:
        if len(node.edges) == len(node.moves) and all(c.value is not None for c in children[node]):
            node.value = max(map(node.worth, node.edges), default=node.final_gain)


def value_with_repetition(nodes: Collection[StateNode]) -> None:
    parents: dict[StateNode, list[StateNode]] = {node: [] for node in nodes}
    for node in nodes:
        for child, _, _ in node.edges.values():
            parents[child].append(node)
    waiting = [node for node in nodes if len(node.edges) < len(node.moves)]
    unknown = set(waiting)
    for node in waiting:
        waiting += (fresh := set(parents[node]) - unknown)
        unknown |= fresh
    solver = Retrograde(_Explored(next(iter(nodes))))
    for node in nodes:
        try:
            value = solver.value_of(node)
        except ScoringCycleError as error:
            raise _cycle_failure(error, error.state) from None
        node.value = None if node in unknown else value


class _Move(NamedTuple):
    """A move of the explored game, which prints as the real move does."""

    place: int
    move: Any

    @override
    def __repr__(self) -> str:
        return repr(self.move)


class _Explored:
    """The explored part as a game, whose states are the nodes."""

    positions_may_repeat = True

    def __init__(self, root: StateNode) -> None:
        self._root = root

    def initial_state(self) -> StateNode:
        return self._root

    def legal_moves(self, node: StateNode) -> list[_Move]:
        return [_Move(index, node.moves[index]) for index in node.edges]

    def play(self, node: StateNode, move: _Move) -> Step[StateNode]:
        return Step(*node.edges[move.place])

    def final_gain(self, node: StateNode) -> int:
        return node.final_gain


def _cycle_failure(error: GameError, node: object) -> CheckFailedError:
    detail = str(error)
    return CheckFailedError("no-cycles", detail[0].upper() + detail[1:], node)
