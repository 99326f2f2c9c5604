"""One case's job-level search: which job to do next, and what its record proves.

The value is narrowed by null-window tests, as in `alpha-beta`. A test that outlasts its time is
split, along the line that it had reached, and each move there becomes a job. A state's other moves
wait for its first one ("young brothers wait"), unless a worker would otherwise be idle.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from cgframe.errors import Proved
from cgframe.game.cases import Case
from cgframe.game.optional import Ties
from cgframe.game.rules import Rules, cycle_error
from cgframe.game.snapshots import hashable
from cgframe.solvers.support.null_window import contradiction, next_target
from cgframe.solvers.support.transposition_table import as_proved
from cgframe.solving.checkpoints.nodes import Bounds, Edge, Node, Nodes
from cgframe.solving.checkpoints.records import Job, Line, Record, by_name

MOST_DEPTH = 200  # moves; a job below this is not split, but gets twice the time at each try
_MOST_NARROWINGS = 100_000
_LONG_SEARCH = 1 << 30  # positions, for choosing targets


class _NarrowedError(Exception):
    """A transposition has narrowed some bounds, so the choices above it are out of date."""


class JobSearch:
    """The search of a case that could not be solved in a single job."""

    def __init__(self, number: int, case: Case, rules: Rules, ties: Ties) -> None:
        self._number, self._case, self._ties, self._nodes = number, case, ties, Nodes(rules)
        self._root = self._nodes.of(hashable(case.state))
        self._tries: Counter[tuple[Bounds, int]] = Counter()
        self._tests, self._target = 0, 0
        self._choose_target()

    def proved(self) -> Proved:
        """Return the bounds on the case's value, and the name of a move that achieves the lower."""
        bounds = self._root.bounds
        moves = (edge.name for edge in self._root.order if edge.worth()[0] == bounds.low)
        proved = as_proved(bounds.low, bounds.high)
        return proved if proved.low is None else proved._replace(best_move=next(moves, None))

    def learn(self, record: Record) -> None:
        """Take in what a test has found."""
        nodes, path = self._nodes, self._path(record["moves"])
        node = path[-1][1].child if path else self._root
        node.bounds.narrow(*record["bounds"])
        if not (record["splits"] or node.bounds.decide(record["target"])):
            self._tries[node.bounds, record["target"]] += 1
        for busy, known in record["splits"]:
            edges = nodes.split(node)
            for name, ends in known.items():
                by_name(edges, name, node.state).child.bounds.narrow(*ends)
            node.promote(edge := by_name(edges, busy, node.state))
            path.append((node, edge))
            node = edge.child
        for node, edge in reversed(path):
            if edge.worth()[0] > node.bounds.low:
                node.promote(edge)
            node.back_up()
        self._renew_target()

    def _path(self, moves: Line) -> list[tuple[Node, Edge]]:
        node, path = self._root, []
        for name in moves:
            path.append((node, edge := by_name(self._nodes.split(node), name, node.state)))
            node = edge.child
        return path

    def _renew_target(self) -> None:
        if self._root.bounds.decide(self._target):
            self._tests += 1
            self._choose_target()

    def _choose_target(self) -> None:
        low, high, _ = as_proved(self._root.bounds.low, self._root.bounds.high)
        if low is None or low != high:
            self._target = next_target(low, high, self._tests, _LONG_SEARCH)

    def job_for(
        self,
        warmth: Mapping[Line, float],
        running: Sequence[Job],
        seconds: float,
        *,
        speculates: bool,
    ) -> Job | None:
        """Return a job for a worker; or none, if it has to wait.

        `warmth` says how much more work it has done below each line than the others have.
        """
        taken = {(self._node_at(job.moves).bounds, job.target) for job in running}
        lines = [job.moves for job in running]
        for _ in range(_MOST_NARROWINGS):
            with suppress(_NarrowedError):
                self._renew_target()
                line: Line = ()
                target = self._target
                if self._root.bounds.low == (value := self._root.bounds.high):
                    edge = self._best_move(value)
                    if edge.worth()[0] == value:
                        is_taken = any(job.kind == "finish" for job in running)
                        return (
                            None if is_taken else Job("finish", self._number, (edge.name,), value)
                        )
                    line, target = (edge.name,), edge.child_target(value)
                descent = _Descent(warmth, taken, speculates)
                if not (found := descent.find(self._node_at(line), target, line, lines)):
                    return None
                node, target, line = found
                seconds *= 2 ** self._tries[node.bounds, target]
                return Job("test", self._number, line, target, seconds, MOST_DEPTH - len(line))
        raise contradiction()  # a false table_key has made a bound feed itself

    def _node_at(self, moves: Line) -> Node:
        return self._path(moves)[-1][1].child if moves else self._root

    def _best_move(self, value: int) -> Edge:
        """Return the move to give, if it proves to achieve the value."""
        edges = [*self._nodes.split(self._root).values()]
        if self._ties == "any" or (self._ties == "quickest" and self._case.margin(value)):
            edges = sorted(self._root.order, key=lambda edge: edge.worth()[0] < value)
        for edge in edges:
            if edge.worth()[0] > value:
                break
            if edge.worth()[1] >= value:
                return edge
        raise contradiction()


class _Descent:
    """A worker's way down the split states to a job.

    It leaves the other workers as high up as it may, since their tables are not its own. Then it
    takes the lines for which its own table is warm.
    """

    def __init__(
        self, warmth: Mapping[Line, float], taken: set[tuple[Bounds, int]], speculates: bool
    ) -> None:
        self._warmth, self._taken, self._speculates = warmth, taken, speculates
        self._path: list[object] = []
        self._seen: set[tuple[Node, int]] = set()

    def find(
        self, node: Node, target: int, line: Line, others: list[Line]
    ) -> tuple[Node, int, Line] | None:
        """Return a free job at or below an undecided node, which the other lines pass through."""
        if node.state in self._path:
            raise cycle_error([*self._path, node.state])
        if not node.order or len(line) >= MOST_DEPTH:
            return None if (node.bounds, target) in self._taken else (node, target, line)
        if (node, target) in self._seen:
            return None
        self._seen.add((node, target))
        if node.back_up():
            raise _NarrowedError
        self._path.append(node.state)
        for edge, below in self._choices(node, target, line, others):
            if found := self.find(edge.child, edge.child_target(target), (*line, edge.name), below):
                return found
        self._path.pop()
        return None

    def _choices(
        self, node: Node, target: int, line: Line, others: list[Line]
    ) -> Iterator[tuple[Edge, list[Line]]]:
        edges = [edge for edge in node.order if edge.worth()[1] >= target]
        depth, below = len(line), dict[str, list[Line]]()
        for other in others:
            if len(other) > depth:
                below.setdefault(other[depth], []).append(other)
        if len(edges) == len(node.order):  # the first will probably settle the matter
            edges = edges if self._speculates else edges[:1]
        else:
            edges.sort(
                key=lambda e: (len(below.get(e.name, ())), -self._warmth.get((*line, e.name), 0))
            )
        return ((edge, below.get(edge.name, [])) for edge in edges)
