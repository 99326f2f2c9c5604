"""What both tracers do: keep the top of a tree, within a number of nodes."""

from collections.abc import Iterator, Sequence

from cgframe.display.notation import format_move
from cgframe.game.cases import Case
from cgframe.game.moves import find_move
from cgframe.game.optional import has_candidate_moves
from cgframe.game.rules import Edge, Rules
from cgframe.solvers.support.base import Solver, hints_used_by
from cgframe.trees.nodes import Kind, Moment, TreeNode

MOST_NODES = 2000


class Recorder(Rules):
    """Rules that record a search as a tree. One that grows too large loses its deepest level.

    Attributes:
        roots: One for each pass.
        depth: How deep the tree now goes.
        left_out: How many moves of a root there was no room for.
        moments: The order of the search, where the tree does not show it.
    """

    def __init__(self, solver: Solver, case: Case, depth: int) -> None:
        super().__init__(case.game)
        self.roots: list[TreeNode] = []
        self.depth, self.left_out = depth, 0
        self.moments: list[Moment] = []
        self._meter, self._case, self._size = solver.meter, case, 0
        self._hints = hints_used_by(solver)

    def _add(self, parent: TreeNode, edge: Edge, depth: int, kind: Kind) -> TreeNode | None:
        while self._size >= MOST_NODES and self.depth > 1:
            self._lose_a_level()
        if depth > self.depth or self._size >= MOST_NODES:
            self.left_out += depth == 1
            return None
        self._size += 1
        return add_child(parent, edge, kind, self._meter.positions)

    def _add_unlisted(self, node: TreeNode, edges: Sequence[Edge], depth: int) -> None:
        """Add the legal moves that are not among the edges that the solver chose from."""
        state = node.case.state
        if not len(edges) < len(moves := self.moves(state)) <= MOST_NODES:
            return
        listed = {find_move(self, state, edge[0], moves) for edge in edges}
        others = (move for at, move in enumerate(moves) if at not in listed)
        reached = {edge[1] for edge in edges if "candidate_moves" not in self._hints}
        unlisted: Kind = "dropped" if has_candidate_moves(self.game) else "cut"
        for edge in Rules.edges(self, state, others):
            self._add(node, edge, depth, "duplicate" if edge[1] in reached else unlisted)

    def _lose_a_level(self) -> None:
        levels = list(self._levels())
        self.depth = max(len(levels) - 2, 1)
        for node in levels[self.depth]:
            node.children.clear()
        self._size = sum(map(len, levels[1 : self.depth + 1]))

    def _levels(self) -> Iterator[list[TreeNode]]:
        level = self.roots
        while level:
            yield level
            level = [child for node in level for child in node.children]


def add_child(parent: TreeNode, edge: Edge, kind: Kind, positions: int) -> TreeNode:
    (move, _, gain, extra_turn), case = edge, parent.case
    name = format_move(case.game, case.state, move)
    child = TreeNode(case.after(move), name, gain, bool(extra_turn), kind, parent=parent)
    child.entered = child.left = positions
    parent.children.append(child)
    return child
