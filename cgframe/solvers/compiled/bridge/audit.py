"""Compare the compiled rules with the Python ones, at states that the search really meets."""

from collections import Counter
from collections.abc import Iterable, Sequence
from random import Random
from typing import Any, NamedTuple

from cgframe.compiler.library.copy_out import FULL
from cgframe.compiler.objects.catalogue import MisfitError
from cgframe.compiler.objects.marshalling import Writer, words_at
from cgframe.compiler.running import Workspace
from cgframe.errors import DisagreementError, MemoryLimitError, brief
from cgframe.runtime.buffers import Buffer
from cgframe.runtime.limits import Meter
from cgframe.solvers.compiled.bridge.abi import INFINITY, Job, Node
from cgframe.solvers.compiled.bridge.compiled_rules import OTHER_FORM, Program
from cgframe.solvers.compiled.bridge.linking import Linked

AUDIT_SHARE = 0.02  # of the time, for states that are sampled as the kernel goes
_CHILDREN_SAMPLED = 3  # besides those that took a new branch
_MOST_TRIED = 1000  # moves
_GAIN = Node.offset_of("gain")
_FIRST_ROOM = 1 << 20


class StoppedRulesError(Exception):
    """The compiled rules stopped at a state, for a reason that the compiler gave."""

    def __init__(self, state: Any, reason: str) -> None:
        super().__init__(reason)
        self.state, self.reason = state, reason


class Outcome(NamedTuple):
    """What a move does."""

    leads_to: Any
    gain: int
    extra_turn: bool

    @classmethod
    def of(cls, child: Node, program: Program) -> "Outcome":
        gain, extra_turn = words_at(int(child) + _GAIN, 2)
        return cls(program.state_in(child), _clamped(gain), bool(extra_turn))


class Auditor:
    """Attributes:
    marks: The branches of the rules that have passed an audit.
    """

    def __init__(self, program: Program, meter: Meter) -> None:
        self._program, self._rules, self._meter = program, program.rules, meter
        self._workspace, self._random = Workspace(program.module), Random(0)
        self.marks = self._no_marks = self._workspace.marks
        self._memory = Buffer(_FIRST_ROOM)

    def use(self, linked: Linked) -> None:
        """Audit this code, of which no branch has passed yet."""
        self._entries, self.marks = linked.entries, self._no_marks

    def moves_of(self, state: Any) -> Sequence[Any]:
        rules = self._rules
        return rules.candidates(state) if self._program.has_candidates else rules.moves(state)

    def audit(self, state: Any, index: int | None = None) -> None:
        """Raise an error unless the compiled rules do at a state as Python does.

        Of very many moves it tries only some, and the one at the index. With no index it tries all.
        """
        while True:
            try:
                return self._audit(state, index)
            except StoppedRulesError as stop:
                if stop.reason != FULL:
                    raise
            if not self._meter.fits(size := 4 * self._memory.words.nbytes):
                raise MemoryLimitError("a position has too many moves for the memory limit")
            self._memory = Buffer(size)

    def ask_python(self, state: Any) -> list[Any]:
        """The next states. Python's own error, if it has one near a state, is the best account."""
        if len(self._hints_in_python(state)) == 2:
            return []
        children = dict.fromkeys(
            move.leads_to for move in self._in_python(state, self.moves_of(state))
        )
        for child in children:
            self._meter.tick(0)
            self._hints_in_python(child)
        return list(children)

    def _audit(self, state: Any, index: int | None) -> None:
        self._job = job = Job(self._memory.address)
        root, writer = Node(int(job) + Job.SIZE), Writer(self._program.module.catalogue)
        job.limit, job.is_audit = self._memory.end - Node.SIZE - 16, 1
        self._workspace.marks = self.marks
        try:
            job.source = self._program.laid_out(state, writer)
        except MisfitError:
            raise StoppedRulesError(state, OTHER_FORM) from None
        self._call("copy_state", root, state)
        if self._compare_hints(root, state):
            self._compare_moves(root, state, index)
        self.marks = self._workspace.marks

    def _call(self, entry: str, node: Node, subject: Any) -> bool:
        """Says whether the call took a new branch."""
        if status := self._entries[entry](self._workspace.address, int(self._job), int(node)):
            raise StoppedRulesError(subject, self._program.module.stops[status])
        return self._workspace.take_news()

    def _compare_moves(self, root: Node, state: Any, index: int | None) -> None:
        moves = self.moves_of(state)
        is_new = self._call("list_moves", root, state)
        if root.count != len(moves):
            raise self._differs(state, f"{len(moves)} moves", f"{root.count}")
        tried: Sequence[int] = range(len(moves))
        if index is not None and len(moves) > _MOST_TRIED:
            tried = [*self._random.sample(tried, _MOST_TRIED), 0, index % len(moves), tried[-1]]
        chosen = set(self._random.sample(tried, min(len(moves), _CHILDREN_SAMPLED)))
        children, news = self._children(root, state, tried)
        chosen |= {*tried} if is_new or index is None else news
        found = [Outcome.of(children[at], self._program) for at in chosen]
        if found != self._in_python(state, [moves[at] for at in chosen]):
            children, _ = self._children(root, state, range(len(moves)))
            self._compare_in_any_order(state, moves, children.values())  # a set may have made them

    def _children(
        self, root: Node, state: Any, indexes: Iterable[int]
    ) -> tuple[dict[int, Node], set[int]]:
        """By index; and the indexes of the moves that took a new branch."""
        children, news = {}, set()
        for index in indexes:
            children[index] = child = Node(self._job.top)
            child.parent, child.index = root, index
            if self._call("play", child, state):
                news.add(index)
        return children, news

    def _in_python(self, state: Any, moves: Sequence[Any]) -> list[Outcome]:
        edges = self._rules.edges(state, moves)
        return [Outcome(child, _clamped(gain), bool(extra)) for _, child, gain, extra in edges]

    def _compare_in_any_order(
        self, state: Any, moves: Sequence[Any], children: Iterable[Node]
    ) -> None:
        wanted = Counter(self._in_python(state, moves))
        found = Counter(Outcome.of(child, self._program) for child in children)
        if wanted != found:
            one, other = (_told(next(iter(side))) for side in (wanted - found, found - wanted))
            raise self._differs(state, one, other)

    def _hints_in_python(self, state: Any) -> tuple[Any, ...]:
        rules = self._rules
        if not rules.moves(state):
            return ("a final gain of", _clamped(rules.final_gain(state)))
        bounds = rules.bounds(state) if self._program.has_bounds else (-INFINITY, INFINITY)
        key = (rules.key(state),) if self._program.has_keys else ()
        return ("a game that goes on, with the bounds and key", *map(_clamped, bounds), *key)

    def _compare_hints(self, node: Node, state: Any) -> bool:
        """Says whether the game goes on."""
        words, *wanted = self._hints_in_python(state)
        self._call("judge", node, state)
        found = [_clamped(node.low), _clamped(node.high)][: 1 + node.count]
        if node.count and self._program.has_keys:
            self._call("write_key", node, state)
            found.append(self._program.key_at(self._job.source))
        if found != wanted:
            raise self._differs(state, f"{words} {brief(wanted)[1:-1]}", brief(found)[1:-1])
        return bool(node.count)

    def _differs(self, state: Any, python: str, compiled: str) -> DisagreementError:
        return disagreement(state, f"Python gives {python}, and the compiled code {compiled}")


def disagreement(state: Any, how: str) -> DisagreementError:
    return DisagreementError(
        f"the compiled rules differ from the Python ones at the state {brief(state)}: {how}. "
        "Rules must give the same answer every time; if these do, the fault is the compiler's",
        state,
    )


def _clamped(number: int) -> int:
    return max(-INFINITY, min(number, INFINITY))


def _told(move: Outcome) -> str:
    again = " and an extra turn" * move.extra_turn
    return f"a move to {brief(move.leads_to)} with a gain of {move.gain}{again}"
