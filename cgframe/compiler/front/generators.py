"""Translate generators, which stand for every iterator. Each runs within the code that uses it.

A generator's body is translated once, where it is first asked for an item. Asking is a jump into
the body, and yielding a jump back, so it is exactly as lazy as Python's and as quick as a loop.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from cgframe.compiler.front import variables
from cgframe.compiler.front.context import REFUSED, Context, Point, RefusalError, Scope, Value
from cgframe.compiler.front.values import coerce, dispatch
from cgframe.compiler.ir import joins, types
from cgframe.compiler.ir.blocks import Block, Slot
from cgframe.compiler.ir.builder import UnreachableError
from cgframe.compiler.ir.types import WORD, Generator, Type, widths
from cgframe.compiler.order.trace import CHANGE, MAKE

PAUSE = object()  # yielded by an iterator that has no item now, but goes on if it is asked again
_UNSTARTED, _EXHAUSTED = 0, -1  # any other state is the number of the last yield


class _Request(NamedTuple):
    """A request is a site that asks for items. A loop enters by `first` and repeats by `again`."""

    first: Block
    again: Block
    served: Block
    exhausted: Block
    is_once: bool  # whether `first` is reached at most once for each time the generator is made


class Coroutine:
    """A coroutine is a generator's body as a state machine, with the requests for its items."""

    def __init__(self, t: Context, scope: Scope, translate: Callable[[], object]) -> None:
        self.scope, self._translate, self.loop_head = scope, translate, t.loop_head
        self._state, self._requester = t.slots([WORD, WORD])
        self._start, self._yielded, self._ended = t.new_block(), t.new_block(), t.new_block()
        self._requests: list[_Request] = []
        self._item: Type | None = None
        self._slots: list[Slot] = []
        self._catching = _catching(t)
        self._outer_reads: list[tuple[Scope, str]] = []
        t.set(self._state, _UNSTARTED)

    def request(self, t: Context, ends: list[Point]) -> tuple[Value, Block]:
        """Go on with the next item, and add the point where there is none to `ends`."""
        if self.scope.owner is not t.function or self.scope.is_running:
            raise RefusalError("an iterator cannot be used in a recursive call; make it a list")
        if _catching(t) != self._catching:
            raise RefusalError("an iterator must be made and used within the same `try`")
        is_once = t.loop_head is self.loop_head
        request = _Request(t.new_block(), t.new_block(), t.new_block(), t.new_block(), is_once)
        t.block.jump(request.first)
        t.trace.note(CHANGE, Generator(self.scope.site) if self._item is None else None)
        if self._item is None:
            self._write_body(t)
        elif types.is_second_class(self._item):
            raise RefusalError("an iterator of iterators can be used in one place only; use lists")
        else:
            variables.reread(t, self._outer_reads)
        assert self._item
        self._requests.append(request)
        ends.append(Point(request.exhausted, t.scope.bindings))
        t.block = request.served
        if self._item is types.NEVER:
            raise UnreachableError
        return Value(self._item, tuple(map(t.get, self._slots))), request.again

    def _write_body(self, t: Context) -> None:
        loop_head, reads, bindings = t.loop_head, len(t.outer_reads), t.scope.bindings
        self._item, t.loop_head, t.block = types.UNKNOWN, self.loop_head, self._start
        try:
            with suppress(UnreachableError), t.uncaught(StopIteration):
                self._translate()
                t.set(self._state, _EXHAUSTED)
                t.block.jump(self._ended)
        finally:
            t.loop_head, t.scope.bindings = loop_head, bindings
        self._outer_reads = t.outer_reads[reads:]
        self._item = joins.join_all(
            [v.type for _, v, _ in self.scope.yields if v.origin is not PAUSE]
        )
        self._slots = t.slots(widths(self._item))
        for number, (t.block, value, _) in enumerate(self.scope.yields, 1):
            if self._item is not types.UNKNOWN and value.origin is not PAUSE:
                for slot, part in zip(self._slots, coerce(t, value, self._item).parts, strict=True):
                    t.set(slot, part)
            t.set(self._state, number)
            t.block.jump(self._ended if value.origin is PAUSE else self._yielded)

    def connect(self, t: Context) -> None:
        """Write the jumps in and out, now that every place that asks is known."""
        resumes = {number: after for number, (_, _, after) in enumerate(self.scope.yields, 1)}
        is_alone = len(self._requests) == 1
        for number, request in enumerate(self._requests):
            t.block = request.first
            t.set(self._requester, number)
            if is_alone and request.is_once:
                t.block.jump(self._start)
            else:
                t.block.switch(
                    t.get(self._state), {_UNSTARTED: self._start, **resumes}, self._ended
                )
            t.block = request.again
            if is_alone and resumes:
                _choose(t, self._state, resumes)
            else:
                t.block.jump(request.first)
        if self._requests:
            t.block = self._yielded
            _choose(t, self._requester, {n: r.served for n, r in enumerate(self._requests)})
            t.block = self._ended
            _choose(t, self._requester, {n: r.exhausted for n, r in enumerate(self._requests)})


def _catching(t: Context) -> list[int]:
    return [id(handler.predecessors) for handler in t.handlers if handler.predecessors is not None]


def _choose(t: Context, slot: Slot, cases: dict[int, Block]) -> None:
    *others, last = cases
    if others:
        t.block.switch(t.get(slot), {key: cases[key] for key in others}, cases[last])
    else:
        t.block.jump(cases[last])


def create(t: Context, scope: Scope, translate: Callable[[], object]) -> Value:
    t.generators[scope.site] = Coroutine(t, scope, translate)
    t.trace.note(MAKE, Generator(scope.site))
    return Value(Generator(scope.site))


def is_fresh(t: Context, iterator: Value) -> bool:
    """Return whether the code here runs at most once for each time that the iterator is made."""
    sites = [typ.site for typ in types.members_of(iterator.type) if isinstance(typ, Generator)]
    return all(t.generators[site].loop_head is t.loop_head for site in sites)


def emit_yield(t: Context, value: Value) -> None:
    if t.scope.at_yield:
        t.scope.at_yield(value)
        return
    if t.scope.cleanups:  # Python would run the cleanup whenever it dropped the generator
        raise RefusalError(
            "`yield` does not compile inside `with`, or before `finally`; yield after"
        )
    after = t.new_block()
    t.scope.yields.append((t.block, value, after))
    t.block = after


def next_item(t: Context, iterator: Value, ends: list[Point]) -> tuple[Value, Block]:
    """Return the next item, and the block that asks for the one after it."""
    if isinstance(iterator.type, Generator):
        coroutine: Coroutine = t.generators[iterator.type.site]
        return coroutine.request(t, ends)
    head, loop_head = t.new_block(), t.loop_head
    t.block.jump(head)
    t.block, t.loop_head = head, head
    try:
        if iterator.type is types.UNKNOWN:
            ends.append(Point(t.new_block(), t.scope.bindings))
            return REFUSED, head
        return dispatch(t, iterator, lambda each: next_item(t, each, ends)[0]), head
    finally:
        t.loop_head = loop_head
