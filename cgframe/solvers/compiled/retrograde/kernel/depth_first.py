"""Value a game without repetition: `solvers/memo.py` on an explicit stack.

A node looks up all its children together, so that their waits for memory overlap. It queues those
that have no value yet. If it has many, it keeps only their indexes and plays each again later.
"""

from cgframe.compiler.front.registry import machine
from cgframe.compiler.library.raw_memory import load, store
from cgframe.solvers.compiled.bridge import abi
from cgframe.solvers.compiled.bridge.abi import Context, Node
from cgframe.solvers.compiled.bridge.rule_calls import evaluate, halt, list_moves
from cgframe.solvers.compiled.retrograde.kernel import state_index
from cgframe.solvers.compiled.retrograde.kernel.abi import SETTLED, Graph
from cgframe.solvers.compiled.retrograde.kernel.state_index import open_in, record_of, set_open

_AT_ONCE, _MOST_KEPT = 16, 8  # children


@machine
def descend(ctx: Context, graph: Graph) -> None:
    """Search on from the thread's node, until the root has its value."""
    node = ctx.node
    while True:
        ctx.node, ctx.top = node, node.top
        state_index.poll(ctx, node)
        if node.queue == node.queue_end:
            set_open(record_of(ctx, graph, node.meta), SETTLED)
            ctx.positions += 1
            if not node.parent:
                return
            _back_up(ctx, graph, node, node.meta)
            node = node.parent
            continue
        child = Node(load(node.queue, 0))
        if node.count > _MOST_KEPT:
            child = state_index.keyed_child(ctx, graph, node, int(child))
        state_index.make_room(ctx, graph, 1, ctx.top - int(child))
        node.queue += 8
        if (number := state_index.find(ctx, graph, child)) < 0:
            number = state_index.add(ctx, graph, child)
        if (mark := open_in(record_of(ctx, graph, number))) == SETTLED:
            _back_up(ctx, graph, child, number)
        elif mark == graph.descent:
            halt(ctx, abi.MAY_CYCLE, child)
        else:
            enter(ctx, graph, node := child, number)


@machine
def enter(ctx: Context, graph: Graph, node: Node, number: int) -> None:
    """Begin a node's search: back up the children that have values, and queue the others."""
    evaluate(ctx, node)
    record = record_of(ctx, graph, number)
    set_open(record, graph.descent)
    if node.count:
        list_moves(ctx, node)
    else:
        state_index.set_verdict(record, node.low, 0)
    node.meta, node.queue, node.queue_end = number, ctx.top, ctx.top
    node.top = ctx.top + 8 * node.count
    if node.top > ctx.limit:
        halt(ctx, abi.STACK_FULL, node)
    for first in range(0, node.count, _AT_ONCE):
        _look_up(ctx, graph, node, first)
    if 0 < node.count <= _MOST_KEPT:
        node.top = ctx.top


@machine
def _look_up(ctx: Context, graph: Graph, node: Node, first: int) -> None:
    """Make and look up the next few children together."""
    ctx.top, start, count = node.top, node.queue_end, min(node.count - first, _AT_ONCE)
    for place in range(count):
        store(start, place, int(state_index.keyed_child(ctx, graph, node, first + place)))
    for place in range(count):
        state_index.fetch_slot(graph, Node(load(start, place)))
    for place in range(count):
        state_index.fetch_record(ctx, graph, Node(load(start, place)))
    for place in range(count):
        number = state_index.find_again(ctx, graph, child := Node(load(start, place)))
        if number >= 0 and open_in(record_of(ctx, graph, number)) == SETTLED:
            _back_up(ctx, graph, child, number)
        else:
            store(node.queue_end, 0, int(child) if node.count <= _MOST_KEPT else child.index)
            node.queue_end += 8


@machine
def _back_up(ctx: Context, graph: Graph, child: Node, number: int) -> None:
    record, parent = record_of(ctx, graph, number), record_of(ctx, graph, child.parent.meta)
    state_index.back_up_from(ctx, parent, child, record)
    graph.gains_midgame |= child.gain != 0 and state_index.steps_in(record) != 0
