"""Watch a depth-first solver from outside: its calls of itself, and the moves that it plays."""

from collections.abc import Callable, Generator, Iterable
from typing import Any, cast

import attrs
from typing_extensions import override

from cgframe.errors import UnsupportedGameError, brief
from cgframe.game.cases import Case
from cgframe.game.model import Step
from cgframe.game.rules import Edge, Function
from cgframe.game.snapshots import hashable
from cgframe.solvers.support.base import Solver
from cgframe.trees.nodes import CutOff, Kind, TreeNode
from cgframe.trees.recorder import Recorder


@attrs.define
class _Visit:
    """A call that the solver is in.

    Attributes:
        state: Its position.
        window: Alpha and beta, if it has them.
        cut_offs: How many there had been when it began.
        node: Its node, unless it lies below the depth.
        edges: The moves that the solver has played there.
        taken: How many of those it has gone into, or passed over as table hits.
    """

    state: Any
    window: Any
    cut_offs: int
    node: TreeNode | None
    edges: list[Edge] | None = None
    taken: int = 0


class Tracer(Recorder):
    """Records a depth-first search, with a node for each visit. Cut-offs count at any depth.

    Attributes:
        has_recursed: Whether any recursive call was seen.
    """

    def __init__(self, solver: Solver, case: Case, depth: int) -> None:
        super().__init__(solver, case, depth)
        self._path: list[_Visit] = []
        self._last_step: Step[Any] | None = None
        self._has_passes = self.has_recursed = False
        self._cut_offs = 0

    @override
    def edges(self, state: Any, moves: Iterable[Any] | None = None) -> list[Edge]:
        edges, self._last_step = super().edges(state, moves), None
        if self._path and not (visit := self._path[-1]).taken and visit.state == hashable(state):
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
        elif (parent := self._path[-1]).node and len(self._path) <= self.depth:
            self._turn_to(parent, state, skips_table_hits=window is None)
            node = self._take(parent, len(self._path), "searched")
        else:
            parent.taken += 1
        if node:
            node.window, node.entered = window, self._meter.positions
        self._path.append(_Visit(hashable(state), window, self._cut_offs, node))
        self._last_step = None

    def leave(self, found: Any) -> None:
        """End the visit that is open, given its value, or a tuple that begins with that."""
        visit, value = self._path.pop(), found[0] if isinstance(found, tuple) else found
        below, skipped = self._cut_offs - visit.cut_offs, self._skipped(visit, value)
        self._cut_offs += bool(skipped)
        if node := visit.node:
            node.value, node.left, node.cut_offs_below = value, self._meter.positions, below
            node.positions_below = max(node.left - node.entered - 1, 0)
            if skipped:
                node.cut_off = CutOff(self._cut_offs, skipped, _rival_of(node))
            self._close(visit, node)
        self._last_step = None

    def _skipped(self, visit: _Visit, value: int | None) -> int:
        """Return how many moves a visit left unsearched because its value reached beta."""
        if not (visit.window and visit.taken) or value is None or value < visit.window[1]:
            return 0
        return max(len(visit.edges or self.moves(visit.state)) - visit.taken, 0)

    def _close(self, visit: _Visit, node: TreeNode) -> None:
        if not self.moves(node.case.state):
            node.kind = "finished"
            return
        if visit.edges is None and not visit.taken:
            node.kind = "hint" if node.left > node.entered and node.window else "table"
        elif visit.edges and len(self._path) < self.depth:
            prunes = any(each.window for each in (node, *node.children))
            while visit.taken < len(visit.edges):
                self._take(visit, len(self._path) + 1, "cut" if prunes else "table")
            self._add_unlisted(node, visit.edges, len(self._path) + 1)
        if node.window and node.value is not None:
            alpha, beta = node.window
            is_low, is_high = node.value <= alpha, node.value >= beta
            node.bound = "upper" if is_low else "lower" if is_high else "exact"

    def _turn_to(self, visit: _Visit, state: Any, *, skips_table_hits: bool) -> None:
        """Make the next edge one that leads to a state, in whatever order the solver takes them."""
        assert visit.node
        played = self._last_step  # by a solver that plays its moves one at a time
        edges = visit.edges = visit.edges or self.edges(visit.node.case.state)
        taken, children = visit.taken, visit.node.children
        if taken < len(edges) and edges[taken][1] == state and played is None:
            return
        places = [at for at in range(taken, len(edges)) if edges[at][1] == state]
        places.sort(key=lambda at: edges[at][1:] != played)
        edges = visit.edges = [*edges]  # the solver may be going through its own list
        if not places:  # it was taken for a table hit, or is searched again
            earlier = [child for child in children if hashable(child.case.state) == state]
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
        assert visit.node and visit.edges
        edge, visit.taken = visit.edges[visit.taken], visit.taken + 1
        if kind == "table" and any(each.state == edge[1] for each in (visit, *self._path)):
            kind = "repeated"
        return self._add(visit.node, edge, depth, kind)


def _rival_of(node: TreeNode) -> TreeNode | None:
    """The opponent's earlier move that is worth just as much as beta allows at a node."""
    assert node.window
    is_first, margin = node.case.first_to_move, node.case.margin(int(node.window[1]))
    for ancestor in node.ancestors():
        for child in ancestor.children if ancestor.case.first_to_move != is_first else ():
            is_sure = child.bound in ("exact", "lower" if child.extra_turn else "upper")
            if child is node or child.value is None or not is_sure:
                continue
            if child.case.margin(child.value) == margin:
                return child
    return None


def _window_in(arguments: tuple[Any, ...]) -> Any:
    """Alpha and beta, if the arguments after the state begin with two such numbers."""
    window = arguments[:2]
    is_window = len(window) == 2 and all(type(end) in (int, float) for end in window)
    return window if is_window and window[0] < window[1] else None
