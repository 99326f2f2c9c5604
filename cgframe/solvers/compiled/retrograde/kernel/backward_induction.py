"""Value the listed states backwards: the twin of `_settle` in `solvers/retrograde.py`.

States are settled in rounds, each of one size of value and one count of steps. Most join the next
round straight from the last. A heap holds the rest, each as its size and then its steps and number.
Where only last moves gain, all the states can be taken as one component.
"""

from cgframe.compiler.front.registry import machine
from cgframe.compiler.library.raw_memory import load, prefetch, store
from cgframe.solvers.compiled.bridge import abi
from cgframe.solvers.compiled.bridge.abi import Context, Node
from cgframe.solvers.compiled.bridge.rule_calls import halt
from cgframe.solvers.compiled.retrograde.kernel import components, state_index
from cgframe.solvers.compiled.retrograde.kernel.abi import GAINS, KEEPS_TURN, SETTLED, Graph
from cgframe.solvers.compiled.retrograde.kernel.state_index import half, record_of, steps_in

_AHEAD = 6  # states
_NUMBER = (1 << 32) - 1


@machine
def settle_all(ctx: Context, graph: Graph) -> None:
    """Value all the unsettled states, component by component, children first."""
    count = graph.count - graph.first
    state_index.reserve(ctx, graph.queue, 4 * count)
    state_index.reserve(ctx, graph.heap, 16 * count)
    if graph.gain_count == graph.first_gain:
        graph.component = 0
        _settle(ctx, graph, graph.first, graph.count)
        return
    stop = components.find_all(ctx, graph)
    for at in range(graph.first_gain, graph.gain_count):
        graph.bad_gain = gain = graph.gains.address + 24 * at
        if half(graph.components, load(gain, 0)) == half(graph.components, load(gain, 1)):
            halt(ctx, abi.SCORING_CYCLE, Node(0))
    while (start := stop) and half(graph.order, stop - 1) >= graph.first:  # older ones are first
        graph.component = half(graph.components, half(graph.order, stop - 1))
        while start and half(graph.components, half(graph.order, start - 1)) == graph.component:
            start -= 1
        _settle(ctx, graph, start, stop)
        stop = start


@machine
def _member(graph: Graph, at: int) -> int:
    return half(graph.order, at) if graph.component else at


@machine
def _settle(ctx: Context, graph: Graph, start: int, stop: int) -> None:
    """Value the states of one component, from the largest values down."""
    graph.queue_end = head = size = steps = 0
    for at in range(start, stop):
        if _is_decided(record := record_of(ctx, graph, _member(graph, at))):
            _push(graph, abs(load(record, 0)), steps_in(record) << 32 | _member(graph, at))
    heap = graph.heap.address
    while head < graph.queue_end or graph.heap_size:
        if head == graph.queue_end:
            size, steps = load(heap, 0), load(heap, 1) >> 32
        while graph.heap_size and load(heap, 0) == size and load(heap, 1) >> 32 == steps:
            number = load(heap, 1) & _NUMBER
            _pop(graph)
            if state_index.open_in(record := record_of(ctx, graph, number)) != SETTLED:
                _enqueue(graph, number, record)
        end, steps = graph.queue_end, steps + 1
        for at in range(head, end):
            _fetch_ahead(ctx, graph, at)
            _propagate(ctx, graph, half(graph.queue, at))
        head = end
    _draw_the_rest(ctx, graph, start, stop)


@machine
def _draw_the_rest(ctx: Context, graph: Graph, start: int, stop: int) -> None:
    """Give the value 0 to the states from which neither player can force anything better."""
    graph.queue_end = 0
    for at in range(start, stop):
        if state_index.open_in(record := record_of(ctx, graph, _member(graph, at))) != SETTLED:
            state_index.set_verdict(
                record, 0, int(bool(steps_in(record) or state_index.open_in(record)))
            )
            _enqueue(graph, _member(graph, at), record)
    for at in range(graph.queue_end if graph.component else 0):
        _propagate(ctx, graph, half(graph.queue, at))


@machine
def _is_decided(record: int) -> bool:
    return bool(load(record, 0) > 0 or (load(record, 0) and not state_index.open_in(record)))


@machine
def _enqueue(graph: Graph, number: int, record: int) -> None:
    state_index.set_open(record, SETTLED)
    state_index.set_half(graph.queue, graph.queue_end, number)
    graph.queue_end += 1


@machine
def _fetch_ahead(ctx: Context, graph: Graph, at: int) -> None:
    """Prefetch each step of the way from a state to its parents' records, some states early."""
    queue, starts = graph.queue, graph.starts
    if at + 3 * _AHEAD < graph.queue_end:
        prefetch(starts.address + 4 * half(queue, at + 3 * _AHEAD))
        prefetch(record_of(ctx, graph, half(queue, at + _AHEAD)))
        prefetch(graph.backward.address + 4 * half(starts, half(queue, at + 2 * _AHEAD)))
        prefetch(graph.backward.address + 4 * half(starts, half(queue, at + 2 * _AHEAD) + 1) - 4)
        soon = half(queue, at + _AHEAD)
        for place in range(half(starts, soon), half(starts, soon + 1)):
            prefetch(record_of(ctx, graph, half(graph.backward, place) >> 2) + 12)


@machine
def _propagate(ctx: Context, graph: Graph, number: int) -> None:
    """Pass a settled state's value to its parents, and queue those that it decides."""
    state_index.stop_if_abandoned(ctx)
    value, steps = load(record_of(ctx, graph, number), 0), steps_in(record_of(ctx, graph, number))
    for place in range(half(graph.starts, number), half(graph.starts, number + 1)):
        parent = components.origin_of(graph, move := half(graph.backward, place))
        if (left := state_index.open_in(record := record_of(ctx, graph, parent))) == SETTLED:
            continue
        state_index.set_open(record, left - 1)
        gain = load(graph.gains.address, 3 * (move >> 2) + 2) if move & GAINS else 0
        state_index.back_up(ctx, record, gain, move & KEEPS_TURN, value, steps)
        if graph.component and half(graph.components, parent) != graph.component:
            continue
        best = load(record, 0)
        if abs(best) == abs(value) and steps_in(record) == steps + 1 and _is_decided(record):
            _enqueue(graph, parent, record)
        elif best < 0 and left == 1:
            _push(graph, -best, steps_in(record) << 32 | parent)


@machine
def _comes_before(size: int, rest: int, address: int) -> bool:
    other = load(address, 0)
    return bool(size > other or (size == other and rest >> 32 < load(address, 1) >> 32))


@machine
def _push(graph: Graph, size: int, rest: int) -> None:
    heap, at = graph.heap.address, graph.heap_size
    graph.heap_size += 1
    while at and _comes_before(size, rest, above := heap + 16 * (at - 1 >> 1)):
        _put(heap + 16 * at, load(above, 0), load(above, 1))
        at = at - 1 >> 1
    _put(heap + 16 * at, size, rest)


@machine
def _pop(graph: Graph) -> None:
    graph.heap_size -= 1
    heap, last, at = graph.heap.address, graph.heap.address + 16 * graph.heap_size, 0
    while (below := heap + 16 * (2 * at + 1)) < last:
        if _comes_before(load(below, 2), load(below, 3), below):
            below += 16
        if not _comes_before(load(below, 0), load(below, 1), last):
            break
        _put(heap + 16 * at, load(below, 0), load(below, 1))
        at = below - heap >> 4
    _put(heap + 16 * at, load(last, 0), load(last, 1))


@machine
def _put(address: int, size: int, rest: int) -> None:
    store(address, 0, size)
    store(address, 1, rest)
