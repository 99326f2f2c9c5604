"""Watch a solver from outside: its calls of itself, and the moves that it plays."""

from collections.abc import Callable, Generator, Iterable
from typing import Any, cast

from typing_extensions import override

from cgframe.display.notation import format_move
from cgframe.errors import UnsupportedGameError, brief
from cgframe.game.cases import Case
from cgframe.game.model import Step
from cgframe.game.moves import find_move
from cgframe.game.optional import has_candidate_moves
from cgframe.game.rules import Edge, Function, Rules
from cgframe.game.snapshots import hashable
from cgframe.solvers.support.base import Solver
from cgframe.trees.nodes import Kind, TreeNode

MOST_NODES = 2000


class _Visit:
    """A node that the solver is in, with the moves that it has played there but not yet taken."""

    def __init__(self, node: TreeNode) -> None:
        self.node = node
        self.edges: list[Edge] | None = None
        self.taken = 0


class Tracer(Rules):
    """Rules that record a search as a tree. One that grows too large loses its deepest level.

    Attributes:
        roots: One for each pass.
        depth: How deep the tree now goes.
        has_recursed: Whether any recursive call was seen.
        left_out: How many moves of a root there was no room for.
    """

    def __init__(self, solver: Solver, case: Case, depth: int) -> None:
        super().__init__(case.game)
        self.roots: list[TreeNode] = []
        self.depth, self.left_out = depth, 0
        self._meter, self._case, self._size = solver.meter, case, 0
        self._path: list[_Visit | None] = []  # with `None` below the depth
        self._last_step: Step[Any] | None = None
        self._has_passes = self.has_recursed = False

    @override
    def edges(self, state: Any, moves: Iterable[Any] | None = None) -> list[Edge]:
        edges, self._last_step = super().edges(state, moves), None
        if (
            self._path
            and (visit := self._path[-1])
            and not visit.taken
            and _is_at(visit.node, state)
        ):
            visit.edges = edges  # which the solver may yet put in order
        return edges

    @override
    def play(self, state: Any, move: Any) -> Step[Any]:
        self._last_step = step = super().play(state, move)
        return step

    @override
    def traced(self, recursion: Function) -> Function:
        def traced(state: Any, *rest: Any) -> Generator[Any, Any, Any]:
            self.has_recursed = True
            if (
                not self._has_passes
                and len(self._path) == 1
                and state == hashable(self._case.state)
            ):
                self._has_passes, self._path, self.roots = True, [], []  # it does the root too
            elif not self._path and not _window_in(rest):  # it is only choosing its move
                return (yield from recursion(state, *rest))
            self.enter(state, _window_in(rest))
            found = yield from recursion(state, *rest)
            self.leave(found)
            return found

        return cast(Function, traced)

    def around(self, search: Callable[..., Any]) -> Callable[..., Any]:
        """Trace a solver's `search` method, which may call itself."""

        def traced(state: Any, *rest: Any, **named: Any) -> Any:
            self.has_recursed |= bool(self._path)
            self.enter(state, _window_in(rest))
            found = search(state, *rest, **named)
            if self._path:
                self.leave(found)
            return found

        return traced

    def enter(self, state: Any, window: Any = None) -> None:
        node = None
        if not self._path:
            self.roots.append(node := TreeNode(self._case))
        elif (parent := self._path[-1]) and len(self._path) <= self.depth:
            self._turn_to(parent, state, skips_table_hits=window is None)
            node = self._take(parent, len(self._path), "searched")
        if node:
            node.window, node.entered = window, self._meter.positions
        self._path.append(_Visit(node) if node else None)
        self._last_step = None

    def leave(self, found: Any) -> None:
        """End the visit that is open, given its value, or a tuple that begins with that."""
        if visit := self._path.pop():
            self._close(visit, found)
        self._last_step = None

    def _close(self, visit: _Visit, found: Any) -> None:
        node, value = visit.node, found[0] if isinstance(found, tuple) else found
        node.value, node.left = value, self._meter.positions
        if not (moves := self.moves(node.case.state)):
            node.kind = "finished"
            return
        if visit.edges is None:
            node.kind = "hint" if node.left > node.entered and node.window else "table"
        elif len(self._path) < self.depth:
            prunes = any(each.window for each in (node, *node.children))
            while visit.taken < len(visit.edges):
                self._take(visit, len(self._path) + 1, "cut" if prunes else "table")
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

    def _turn_to(self, visit: _Visit, state: Any, *, skips_table_hits: bool) -> None:
        """Make the next edge one that leads to a state, in whatever order the solver takes them."""
        played = self._last_step  # by a solver that plays its moves one at a time
        edges = visit.edges = visit.edges or self.edges(visit.node.case.state)
        taken, children = visit.taken, visit.node.children
        if taken < len(edges) and edges[taken][1] == state and played is None:
            return
        places = [at for at in range(taken, len(edges)) if edges[at][1] == state]
        places.sort(key=lambda at: edges[at][1:] != played)
        edges = visit.edges = [*edges]  # the solver may be going through its own list
        if not places:  # it was taken for a table hit, or is searched again
            earlier = [child for child in children if _is_at(child, state)]
            if not (child := min(earlier, key=lambda each: each.kind != "table", default=None)):
                raise UnsupportedGameError(f"no move leads to {brief(state)}, so there is no tree")
            if child.kind == "table":
                children.remove(child)
            edges.insert(taken, (child.case.moves[-1], state, child.gain, child.extra_turn))
        elif skips_table_hits and played is None:
            while visit.taken < places[0]:
                self._take(visit, len(self._path), "table")
        else:
            edges.insert(taken, edges.pop(places[0]))

    def _take(self, visit: _Visit, depth: int, kind: Kind) -> TreeNode | None:
        assert visit.edges
        edge, visit.taken = visit.edges[visit.taken], visit.taken + 1
        if kind == "table" and any(v and _is_at(v.node, edge[1]) for v in (visit, *self._path)):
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


def _is_at(node: TreeNode, state: object) -> bool:
    return bool(hashable(node.case.state) == state)


def _window_in(arguments: tuple[Any, ...]) -> Any:
    """Alpha and beta, if the arguments after the state begin with two such numbers."""
    window = arguments[:2]
    is_window = len(window) == 2 and all(type(end) in (int, float) for end in window)
    return window if is_window and window[0] < window[1] else None


def add_child(parent: TreeNode, edge: Edge, kind: Kind, positions: int) -> TreeNode:
    (move, _, gain, extra_turn), case = edge, parent.case
    name = format_move(case.game, case.state, move)
    child = TreeNode(case.after(move), name, gain, bool(extra_turn), kind)
    child.entered = child.left = positions
    parent.children.append(child)
    return child
