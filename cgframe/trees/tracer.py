"""Watch a solver from outside: its calls of itself, and the moves that it plays."""

from collections.abc import Callable, Generator, Iterable
from typing import Any

from typing_extensions import override

from cgframe.display.notation import format_move
from cgframe.game.cases import Case
from cgframe.game.moves import find_move
from cgframe.game.optional import has_candidate_moves
from cgframe.game.rules import Edge, Rules
from cgframe.solvers.support.base import Solver
from cgframe.trees.nodes import Kind, TreeNode

MOST_NODES = 2000
Search = Callable[..., Generator[Any, Any, Any]]


class _Visit:
    """A node that the solver is in, with the moves that it has played there but not yet taken."""

    def __init__(self, node: TreeNode) -> None:
        self.node = node
        self.edges: list[Edge] | None = None
        self.taken = 0


class Recorder(Rules):
    """It stands in for the solver's rules. A tree that grows too large loses its deepest level.

    Attributes:
        roots: One for each pass.
        depth: How deep the tree now goes.
        left_out: How many moves of a root there was no room for.
    """

    def __init__(self, solver: Solver, case: Case, depth: int) -> None:
        super().__init__(case.game)
        self.roots: list[TreeNode] = []
        self.depth, self.left_out = depth, 0
        self._meter, self._case, self._size = solver.meter, case, 0
        self._path: list[_Visit | None] = []  # with `None` below the depth

    @override
    def edges(self, state: Any, moves: Iterable[Any] | None = None) -> list[Edge]:
        edges = super().edges(state, moves)
        if self._path and (visit := self._path[-1]):
            visit.edges = edges  # which the solver may yet put in order
        return edges

    def watching(self, search: Search) -> Search:
        """A solver's recursive function, whose arguments are a state and perhaps a window."""

        def watched(state: Any, *rest: Any) -> Generator[Any, Any, Any]:
            if self.roots and not self._path and len(rest) < 2:  # it is only choosing its move
                return (yield from search(state, *rest))
            self.enter(state, rest[:2] if len(rest) > 1 else None)
            found = yield from search(state, *rest)
            self.leave(found[0] if isinstance(found, tuple) else found)
            return found

        return watched

    def enter(self, state: Any, window: Any = None) -> None:
        node = None
        if not self._path:
            self.roots.append(node := TreeNode(self._case))
        elif (parent := self._path[-1]) and len(self._path) <= self.depth:
            assert parent.edges
            while parent.edges[parent.taken][1] != state:
                self._take(parent, len(self._path), "table")
            node = self._take(parent, len(self._path), "searched")
        if node:
            node.window, node.entered = window, self._meter.positions
        self._path.append(_Visit(node) if node else None)

    def leave(self, value: int | None) -> None:
        if not (visit := self._path.pop()):
            return
        node = visit.node
        node.value, node.left = value, self._meter.positions
        if not (moves := self.moves(node.case.state)):
            node.kind = "finished"
            return
        if visit.edges is None:
            node.kind = "hint" if node.left > node.entered else "table"
        elif len(self._path) < self.depth:
            while visit.taken < len(visit.edges):
                self._take(visit, len(self._path) + 1, "cut" if node.window else "table")
            if len(visit.edges) < len(moves) <= MOST_NODES:
                state = node.case.state
                played = {find_move(self, state, edge[0], moves) for edge in visit.edges}
                skipped = (move for at, move in enumerate(moves) if at not in played)
                for edge in super().edges(state, skipped):
                    kind: Kind = "dropped" if has_candidate_moves(self.game) else "cut"
                    self._add(node, edge, len(self._path) + 1, kind)
        if node.window and value is not None:
            alpha, beta = node.window
            node.bound = "upper" if value <= alpha else "lower" if value >= beta else "exact"

    def _take(self, visit: _Visit, depth: int, kind: Kind) -> TreeNode | None:
        assert visit.edges
        edge, visit.taken = visit.edges[visit.taken], visit.taken + 1
        if kind == "table" and any(
            v and v.node.case.state == edge[1] for v in (visit, *self._path)
        ):
            kind = "repeated"
        return self._add(visit.node, edge, depth, kind)

    def _add(self, parent: TreeNode, edge: Edge, depth: int, kind: Kind) -> TreeNode | None:
        while self._size >= MOST_NODES and self.depth > 1:
            self._lose_a_level()
        if depth > self.depth or self._size >= MOST_NODES:
            self.left_out += depth == 1
            return None
        self._size += 1
        return add_child(parent, edge, kind, self._meter.positions)

    def _lose_a_level(self) -> None:
        levels = [self.roots]
        while level := [child for node in levels[-1] for child in node.children]:
            levels.append(level)
        self.depth = max(len(levels) - 2, 1)
        for node in levels[self.depth]:
            node.children.clear()
        self._size = sum(map(len, levels[1 : self.depth + 1]))


def add_child(parent: TreeNode, edge: Edge, kind: Kind, positions: int) -> TreeNode:
    (move, _, gain, extra_turn), case = edge, parent.case
    name = format_move(case.game, case.state, move)
    child = TreeNode(case.after(move), name, gain, bool(extra_turn), kind)
    child.entered = child.left = positions
    parent.children.append(child)
    return child
