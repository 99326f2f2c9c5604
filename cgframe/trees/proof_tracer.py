"""Watch a best-first search from outside: the questions that it enters, and their numbers."""

from collections.abc import Generator, Iterable
from typing import Any, Protocol, cast

import attrs
from typing_extensions import override

from cgframe.game.cases import Case
from cgframe.game.rules import Edge, Function, target_after
from cgframe.game.snapshots import hashable
from cgframe.solvers.support.base import Solver
from cgframe.trees.nodes import Kind, Moment, TreeNode
from cgframe.trees.recorder import MOST_NODES, Recorder

_MOMENTS_A_NODE = 5


class _BestFirst(Protocol):
    """A best-first solver. Its recursive function takes a state and then a target."""

    def estimate(self, state: Any, target: int) -> tuple[float, float, int | None]:
        """A question's proof and disproof numbers, and the bound that answers it, if any does."""


@attrs.define
class _Visit:
    """A node that the solver is in, its count of positions on entering, and the moves it listed."""

    node: TreeNode
    positions: int
    edges: list[Edge] | None = None
    has_read_children: bool = False


class ProofTracer(Recorder):
    """Records a best-first search, with one node for all the visits by one line of moves."""

    def __init__(self, solver: Solver, case: Case, depth: int) -> None:
        super().__init__(solver, case, depth)
        self._estimate = cast(_BestFirst, solver).estimate
        self._path: list[_Visit | None] = []  # with `None` below the depth

    @override
    def edges(self, state: Any, moves: Iterable[Any] | None = None) -> list[Edge]:
        edges = super().edges(state, moves)
        if self._path and (visit := self._path[-1]):
            visit.edges = edges  # which the solver may yet put in order
        return edges

    @override
    def traced(self, recursion: Function) -> Function:
        def traced(state: Any, target: int, *rest: Any) -> Generator[Any, Any, Any]:
            self._path.append(self._enter(state, target))
            found = yield from recursion(state, target, *rest)
            if visit := self._path.pop():
                self._leave(visit)
            return found

        return cast(Function, traced)

    def _enter(self, state: Any, target: int) -> _Visit | None:
        if not self._path:
            self.roots.append(node := TreeNode(self._case, target=target, numbers=(1, 1)))
            seen = [node]
        elif (parent := self._path[-1]) and len(self._path) <= self.depth:
            seen = [parent.node, *self._read_children(parent, len(self._path))]
            self._read(parent.node)
            asked = [
                child
                for child in parent.node.children
                if child.target == target and hashable(child.case.state) == state
            ]
            if not asked:  # there was no room for it
                return None
            seen.append(node := min(asked, key=_cost_to_parent))
        else:
            return None
        node.entered = node.entered if node.visits else self._meter.positions
        self._record(node, True, seen)
        return _Visit(node, self._meter.positions)

    def _leave(self, visit: _Visit) -> None:
        node, depth = visit.node, len(self._path)
        if depth > self.depth:
            return
        counted = self._meter.positions - visit.positions
        node.kind, node.left = self._kind(visit, counted), self._meter.positions
        node.visits += bool(counted)
        node.positions_below += max(counted - 1, 0)
        children = self._read_children(visit, depth + 1)
        self._read(node)
        self._record(node, False, [node, *children])

    def _kind(self, visit: _Visit, counted: int) -> Kind:
        state, target = visit.node.case.state, visit.node.target
        if visit.edges is not None:
            return "searched"
        if not counted:
            return "table"
        if not self.moves(state):
            return "finished"
        if "value_bounds" in self._hints and target is not None:
            low, high = self.bounds(state)
            if not low < target <= high:
                return "hint"
        return "minimax"

    def _read_children(self, visit: _Visit, depth: int) -> list[TreeNode]:
        """Read the numbers of a node's children, once in each visit, as the solver does."""
        node = visit.node
        if visit.has_read_children or visit.edges is None or depth > self.depth:
            return []
        visit.has_read_children = True
        if not node.children:
            assert node.target is not None
            for edge in visit.edges:
                if child := self._add(node, edge, depth, "untried"):
                    child.target, child.numbers = target_after(node.target, *edge[2:]), (1, 1)
            self._add_unlisted(node, visit.edges, depth)
        children = [child for child in node.children if child.numbers]
        for child in children:
            before = child.numbers
            self._read(child)
            if child.numbers != before:  # another line has worked on it
                child.kind = "table"
        return children

    def _read(self, node: TreeNode) -> None:
        assert node.target is not None
        proof, disproof, node.value = self._estimate(hashable(node.case.state), node.target)
        node.numbers = proof, disproof
        if node.value is not None and node.kind not in ("finished", "minimax"):
            node.bound = "upper" if proof else "lower"

    def _record(self, node: TreeNode, is_entering: bool, seen: list[TreeNode]) -> None:
        copies = {each: attrs.evolve(each) for each in seen}
        self.moments.append(Moment(node, is_entering, self._meter.positions, copies))
        while len(self.moments) > _MOMENTS_A_NODE * MOST_NODES and self.depth > 1:
            self._lose_a_level()

    @override
    def _lose_a_level(self) -> None:
        super()._lose_a_level()
        kept = {node for level in self._levels() for node in level}
        self.moments = [moment for moment in self.moments if moment.node in kept]


def _cost_to_parent(node: TreeNode) -> float:
    """The proof number of the move that leads to a node."""
    assert node.numbers
    return node.numbers[0 if node.extra_turn else 1]
