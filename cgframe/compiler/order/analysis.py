"""Follow each arbitrary order, as a taint, to whatever could show it.

An order passes from a set to an iterator, and on to the lists, tuples and dicts that are made from
that. A loop whose iterations commute passes it on or ends it. Anything else counts as showing it.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence

from cgframe.compiler.ir.blocks import Function, Slot, Temp
from cgframe.compiler.ir.types import POINTER, Generator, ItemVar, members_of
from cgframe.compiler.objects.definitions import assigned_in
from cgframe.compiler.order import trace
from cgframe.compiler.order.statements import Body, is_private
from cgframe.compiler.order.trace import MAKE, Holder, LoopTrace, Store, Trace, Variable

_SHOWN = object()  # stands for every result


def _root(target: Hashable) -> Hashable:
    return target.root if isinstance(target, ItemVar) else target


class Analysis:
    """This is one pass's flow graph. `carried` has the variables read after their iteration."""

    def __init__(
        self, seen: Trace, functions: Iterable[Function], carried: Collection[tuple[int, str]]
    ) -> None:
        self._trace, self._carried = seen, carried
        self._successors: dict[Hashable, list[Hashable]] = defaultdict(list)
        self._loops: dict[Hashable, list[LoopTrace]] = defaultdict(list)
        self._made: dict[Hashable, set[Hashable]] = defaultdict(set)
        for source, successor in (*seen.flows, *((holder, _SHOWN) for holder in seen.uses)):
            self._successors[_root(source)].append(_root(successor))
        for loop in seen.loops:
            for generator in members_of(loop.source):
                self._loops[generator].append(loop)
        for kind, target in seen.effects:
            if kind == MAKE:
                self._made[_root(target)].add(target)
        for function in functions:
            self._follow_pointers(function)

    def answered(self) -> list[int]:
        """Return the sites of the questions whose holders an arbitrary order reaches."""
        reached, questions = self._reached(self._trace.sources.values()), self._trace.questions
        return [site for site, asked in questions.items() if reached & {*map(_root, asked)}]

    def shown(self) -> list[int]:
        """Return the sites of the sources whose order may reach a result."""
        return [
            site for site, each in self._trace.sources.items() if _SHOWN in self._reached([each])
        ]

    def _reached(self, sources: Iterable[Holder]) -> set[Hashable]:
        waiting = [*map(_root, sources)]
        found = set(waiting)
        for holder in waiting:
            for loop in self._loops.pop(holder, ()):
                self._successors[holder] += self._successors_of(loop)
            waiting += (new := set(self._successors[holder]) - found)
            found |= new
        return found

    def _follow_pointers(self, function: Function) -> None:
        def flow(operands: Iterable[object], successor: Hashable) -> None:
            for operand in operands:
                if isinstance(operand, Temp | Slot) and operand.bits == POINTER:
                    self._successors[operand].append(successor)

        for block in function.blocks():
            flow(block.terminator.operands if block.terminator else (), _SHOWN)
            for op in block.ops:
                if op.name in ("get", "select"):
                    flow((*op.operands, op.detail), op.results[0])
                elif op.name != "alias":
                    flow(op.operands, op.detail if op.name == "set" else _SHOWN)

    def _successors_of(self, loop: LoopTrace) -> Sequence[Hashable]:
        """Return what takes on the order of a loop's items."""
        body, frame = Body(loop, self._trace), loop.frame
        if (
            trace.UNKNOWN_EFFECT in (effects := loop.getting + loop.using)
            or not body.has_one_outcome()
        ):
            return [_SHOWN]
        carried = [
            name
            for name in ([] if frame.is_order_free else assigned_in(loop.node))
            if any((site, name) in self._carried for site in (loop.site, ~loop.site, frame.site))
        ]
        changed = self._changed_by(loop)
        if body.yields:  # whoever takes the items may stop at any of them
            return [_SHOWN] if carried or changed or body.exits else [Generator(frame.site)]
        touched = {target for _, target in effects}
        if any(Variable(frame, name) in touched or not body.is_reduction(name) for name in carried):
            return [_SHOWN]
        successors: list[Hashable] = []
        for target, kinds in changed.items():
            named = {body.kind_of(k) if isinstance(k, Store) else k for k in kinds}
            if body.exits or len(named) > 1 or named & {trace.CHANGE, trace.REARRANGE, None}:
                return [_SHOWN]
            if any(k == trace.APPEND or (isinstance(k, Store) and k.is_keyed) for k in kinds):
                successors.append(target)
        return successors

    def _changed_by(self, loop: LoopTrace) -> dict[Hashable, set[str | Store]]:
        """Return what an iteration changes that outlasts it, with the effects on each."""
        own: set[object] = {target for kind, target in loop.using if kind == MAKE}
        caches = {*map(_root, self._trace.caches)}

        def outlives_iteration(target: Hashable) -> bool:
            if isinstance(target, Variable):
                return target.frame not in own and not is_private(target)
            return target not in caches and not (self._made[target] and self._made[target] <= own)

        done: dict[Hashable, set[str | Store]] = defaultdict(set)
        for kind, target in loop.using:
            done[_root(target)].add(kind)
        changed = {
            t: k
            for t, k in done.items()
            if k - {MAKE, trace.READ, trace.LOOK_UP} and outlives_iteration(t)
        }
        for _, target in loop.getting:
            changed.get(_root(target), set()).add(trace.READ)
        return changed
