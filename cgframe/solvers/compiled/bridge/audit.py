"""Compare the compiled rules with the Python ones, at states that the search really meets."""

from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import Any, NamedTuple

from cgframe.compiler.ir.stops import FULL
from cgframe.compiler.objects.marshalling import Marshaller, words_at
from cgframe.compiler.running import Workspace
from cgframe.errors import DisagreementError, MemoryLimitError, brief
from cgframe.game.rules import Rules
from cgframe.runtime.buffers import Buffer
from cgframe.runtime.limits import Meter
from cgframe.solvers.compiled.bridge.abi import INFINITY, Context, Node
from cgframe.solvers.compiled.bridge.compiled_rules import CompiledRules, StoppedRulesError
from cgframe.solvers.compiled.bridge.linking import LinkedCode

_CHILDREN_SAMPLED = 3  # besides those that took a new branch
_MOST_TRIED = 1000  # moves
_GAIN = Node.offset_of("gain")
_FIRST_ROOM = 1 << 20
_BOTH = "Python gives {}, and the compiled code {}"


class Transition(NamedTuple):
    """What a move does."""

    leads_to: Any
    gain: int
    extra_turn: bool

    @classmethod
    def of(cls, child: Node, compiled: CompiledRules) -> "Transition":
        gain, extra_turn = words_at(int(child) + _GAIN, 2)
        return cls.to(compiled.state_in(child), gain, extra_turn, compiled)

    @classmethod
    def to(cls, state: Any, gain: int, extra_turn: object, compiled: CompiledRules) -> "Transition":
        return cls(compiled.comparable(state), _clamped(gain), bool(extra_turn))


class Auditor:
    """Compares the two forms of the rules. Its `coverage` is the branches that have passed."""

    def __init__(self, compiled: CompiledRules, meter: Meter) -> None:
        self._compiled, self._rules, self._meter = compiled, compiled.rules, meter
        self._workspace, self._random = Workspace(compiled.module), Random(0)
        self.coverage = self._no_coverage = self._workspace.coverage
        self._memory = Buffer(_FIRST_ROOM)

    def use(self, linked: LinkedCode) -> None:
        """Audit this code, of which no branch has passed yet."""
        self._entries, self.coverage = linked.entries, self._no_coverage

    def _moves_of(self, state: Any) -> Sequence[Any]:
        rules = self._rules
        return rules.candidates(state) if self._compiled.has_candidates else rules.moves(state)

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

    def children_in_python(self, state: Any) -> list[Any]:
        """Return the next states. This raises Python's own error, if it has one near a state."""
        if len(self._hints_in_python(state)) == 2:
            return []
        rules = Rules(self._rules.game)  # a new one watches its first moves for a changed state
        children = dict.fromkeys(edge[1] for edge in rules.edges(state, self._moves_of(state)))
        for child in children:
            self._meter.tick(0)
            self._hints_in_python(child)
        return list(children)

    def _audit(self, state: Any, index: int | None) -> None:
        self._ctx = ctx = Context(self._memory.address)
        root, writer = Node(int(ctx) + Context.SIZE), Marshaller(self._compiled.module.catalogue)
        ctx.limit, ctx.is_audit = self._memory.end - Node.SIZE - 16, 1
        self._workspace.coverage = self.coverage
        ctx.source = self._compiled.marshal(state, writer)
        self._call("copy_state", root, state)
        if self._compare_hints(root, state):
            self._compare_moves(root, state, index)
        self.coverage = self._workspace.coverage

    def _call(self, entry: str, node: Node, subject: Any) -> bool:
        """Call an entry point of the rules, and return whether it took a new branch."""
        if status := self._entries[entry](self._workspace.address, int(self._ctx), int(node)):
            raise StoppedRulesError(subject, self._compiled.module.stops[status])
        return self._workspace.take_new_coverage()

    def _compare_moves(self, root: Node, state: Any, index: int | None) -> None:
        """Compare the count of moves, and the effects of new ones and of a few others."""
        moves = self._moves_of(state)
        # The kernels ask for the moves both with the bounds and without them.
        ctx = self._ctx
        ctx.alpha, ctx.beta = -INFINITY, INFINITY
        ctx.wants_bounds = (
            self._random.getrandbits(1) and ctx.low < ctx.beta and ctx.high > ctx.alpha
        )
        is_new = self._call(
            "evaluate" if self._compiled.has_candidates else "list_moves", root, state
        )
        if root.count != len(moves):
            raise disagreement(state, _BOTH.format(f"{len(moves)} moves", root.count))
        tried: Sequence[int] = range(len(moves))
        if index is not None and len(moves) > _MOST_TRIED:
            tried = [*self._random.sample(tried, _MOST_TRIED), 0, index % len(moves), tried[-1]]
        chosen = set(self._random.sample(tried, min(len(moves), _CHILDREN_SAMPLED)))
        children = {at: self._child(root, state, at) for at in dict.fromkeys(tried)}
        chosen |= {at for at in tried if is_new or index is None or children[at][1]}
        found = [Transition.of(children[at][0], self._compiled) for at in chosen]
        if found != self._in_python(state, [moves[at] for at in chosen]):
            self._compare_in_any_order(root, state, moves)  # a set may have made them

    def _child(self, root: Node, state: Any, index: int) -> tuple[Node, bool]:
        """Play a move. Return the child, and whether the move took a new branch."""
        child = Node(self._ctx.top)
        child.parent, child.index = root, index
        return child, self._call("play", child, state)

    def _in_python(self, state: Any, moves: Sequence[Any]) -> list[Transition]:
        edges = self._rules.edges(state, moves)
        return [
            Transition.to(child, gain, extra, self._compiled) for _, child, gain, extra in edges
        ]

    def _compare_in_any_order(self, root: Node, state: Any, moves: Sequence[Any]) -> None:
        children = [self._child(root, state, at)[0] for at in range(len(moves))]
        wanted = Counter(self._in_python(state, moves))
        found = Counter(Transition.of(child, self._compiled) for child in children)
        if wanted != found:
            one, other = (_in_words(next(iter(side))) for side in (wanted - found, found - wanted))
            raise disagreement(state, _BOTH.format(one, other))

    def _hints_in_python(self, state: Any) -> tuple[Any, ...]:
        rules = self._rules
        if not rules.moves(state):
            return ("a final gain of", _clamped(rules.final_gain(state)))
        bounds = rules.bounds(state) if self._compiled.has_bounds else (-INFINITY, INFINITY)
        key = (self._compiled.comparable_key(rules.key(state)),) if self._compiled.has_keys else ()
        return ("a game that goes on, with the bounds and key", *map(_clamped, bounds), *key)

    def _compare_hints(self, node: Node, state: Any) -> bool:
        """Compare the final gain, or the bounds and key. Return whether the game goes on."""
        words, *wanted = self._hints_in_python(state)
        self._ctx.wants_bounds, self._ctx.alpha, self._ctx.beta = True, INFINITY, -INFINITY
        self._call("evaluate", node, state)
        found = [_clamped(self._ctx.low), _clamped(self._ctx.high)][: 1 + node.count]
        if node.count and self._compiled.has_keys:
            self._call("write_key", node, state)
            found.append(self._compiled.comparable_key(self._compiled.key_at(self._ctx.source)))
        if found != wanted:
            python = f"{words} {brief(wanted)[1:-1]}"
            raise disagreement(state, _BOTH.format(python, brief(found)[1:-1]))
        return bool(node.count)


def disagreement(state: Any, how: str) -> DisagreementError:
    what = f"the compiled rules differ from the Python ones at the state {brief(state)}: {how}."
    why = "Rules must give the same answer every time; if these do, the fault is the compiler's"
    return DisagreementError(f"{what} {why}", state)


def _clamped(number: int) -> int:
    return max(-INFINITY, min(number, INFINITY))


def _in_words(move: Transition) -> str:
    again = " and an extra turn" * move.extra_turn
    return f"a move to {brief(move.leads_to)} with a gain of {move.gain}{again}"
