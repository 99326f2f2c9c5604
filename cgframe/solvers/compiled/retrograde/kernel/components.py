"""Tarjan's search for components, over the backward moves. So it finds them parents first.

While a state is on the search's stack, its mark is 1 more than the lowest place there that it is
known to reach. Then it becomes its component's mark, which is larger than any of those.
"""

from cgframe.compiler.front.registry import machine
from cgframe.compiler.library.raw_memory import load, prefetch, store
from cgframe.solvers.compiled.bridge.abi import Context
from cgframe.solvers.compiled.retrograde.kernel import state_index
from cgframe.solvers.compiled.retrograde.kernel.abi import GAINS, Graph
from cgframe.solvers.compiled.retrograde.kernel.state_index import half, reserve, set_half

_FIRST_MARK = 1 << 31
_MOVE = (1 << 32) - 1


@machine
def origin_of(graph: Graph, move: int) -> int:
    """Return the parent's number, from a backward move."""
    return int(load(graph.gains.address, 3 * (move >> 2))) if move & GAINS else move >> 2


@machine
def find_all(ctx: Context, graph: Graph) -> int:
    """Mark the states that have no component, and list them in `order`. Return their count."""
    count = graph.count - graph.unmarked
    coverage, stack, path = graph.components, graph.queue, graph.heap
    reserve(ctx, coverage, 4 * graph.count)
    reserve(ctx, stack, 4 * count)
    reserve(ctx, graph.order, 4 * count)
    reserve(ctx, path, 8 * count)  # for each state on it, its place on the stack and its next move
    listed = 0
    for root in range(graph.unmarked, graph.count):
        state, depth, height = -1 if half(coverage, root) else root, 0, 0
        while state >= 0 or depth:
            if state >= 0:
                state_index.stop_if_abandoned(ctx)
                _enter(graph, state, depth, height)
                depth, height = depth + 1, height + 1
            place = load(path.address, depth - 1) >> 32
            if (state := _next_unmarked(graph, depth - 1)) >= 0:
                continue
            depth -= 1
            if half(coverage, half(stack, place)) == place + 1:
                for at in range(place, height):
                    set_half(coverage, half(stack, at), _FIRST_MARK + graph.component_count)
                    set_half(graph.order, listed + at - place, half(stack, at))
                listed, height = listed + height - place, place
                graph.component_count += 1
    graph.unmarked = graph.count
    return listed


@machine
def _enter(graph: Graph, state: int, depth: int, place: int) -> None:
    set_half(graph.queue, place, state)
    set_half(graph.components, state, place + 1)
    store(graph.heap.address, depth, place << 32 | half(graph.starts, state))
    for at in range(half(graph.starts, state), half(graph.starts, state + 1)):
        prefetch(graph.components.address + (half(graph.backward, at) & ~3))
        prefetch(graph.starts.address + (half(graph.backward, at) & ~3))


@machine
def _next_unmarked(graph: Graph, depth: int) -> int:
    """Return the next unmarked parent of the path's last state, or -1, lowering its mark."""
    frame = load(graph.heap.address, depth)
    coverage, state = graph.components, half(graph.queue, frame >> 32)
    for at in range(frame & _MOVE, half(graph.starts, state + 1)):
        if not (mark := half(coverage, other := origin_of(graph, half(graph.backward, at)))):
            store(graph.heap.address, depth, frame & ~_MOVE | at)
            return other
        set_half(coverage, state, min(half(coverage, state), mark))
    return -1
