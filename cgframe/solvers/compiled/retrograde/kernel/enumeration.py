"""List the states and moves of a game with repetition, breadth first, in any number of threads.

In a round a thread takes some waiting states, makes all their children, and looks those up
together, so that the waits for memory overlap. Only then does it take the lock, to number the new
ones and note the moves. A halt changes nothing, and the thread begins its round again.
"""

from cgframe.compiler.front.registry import machine
from cgframe.compiler.library.raw_memory import load, load_acquire, store, store_release, swap_if
from cgframe.solvers.compiled.bridge.abi import Context, Node
from cgframe.solvers.compiled.bridge.rule_calls import evaluate, list_moves, root_node
from cgframe.solvers.compiled.retrograde.kernel import state_index
from cgframe.solvers.compiled.retrograde.kernel.abi import GAINS, Array, Graph
from cgframe.solvers.compiled.retrograde.kernel.state_index import record_of, reserve, set_half

_LOCK, _COUNT, _TAKEN, _EXPANDED = map(Graph.offset_of, ("lock", "count", "taken", "expanded"))
_A_ROUND = 300  # nodes, roughly
_FRESH_BYTES = 2 << 20


@machine
def enumerate_states(ctx: Context, graph: Graph) -> None:
    """Expand states in rounds, until none waits in the frontier."""
    while ctx.round_size or _takes_round(ctx, graph):
        first, nodes = _make_children(ctx, graph)
        state_index.poll(ctx, first)
        _look_up(ctx, graph, first)
        _touch_ahead(graph.records, record_of(ctx, graph, graph.count) - graph.records.address)
        _touch_ahead(graph.forward, 4 * graph.forward_count)
        _lock(ctx, graph)
        state_index.make_room(ctx, graph, nodes, ctx.top - ctx.stack)
        reserve(ctx, graph.forward, 4 * (graph.forward_count + nodes))
        reserve(ctx, graph.gains, 24 * (graph.gain_count + nodes))
        reserve(ctx, graph.rounds, 8 * (graph.round_count + 1))
        store(graph.rounds.address, graph.round_count, ctx.round_first << 32 | ctx.round_size)
        node = first
        for number in range(ctx.round_first, ctx.round_first + ctx.round_size):
            node = _record(ctx, graph, node, number)
        graph.round_count += 1
        graph.next_round_size = _A_ROUND * ctx.round_size // nodes
        store_release(int(graph) + _EXPANDED, graph.expanded + ctx.round_size)
        store_release(int(graph) + _LOCK, 0)
        ctx.positions, ctx.round_size = ctx.positions + ctx.round_size, 0


@machine
def _lock(ctx: Context, graph: Graph) -> None:
    """Take the lock. A thread that halts with it keeps it, until Python has stopped the others."""
    while load_acquire(int(graph) + _LOCK) or not swap_if(int(graph) + _LOCK, 0, 1):
        state_index.poll(ctx, Node(0))


@machine
def _touch_ahead(array: Array, used: int) -> None:
    """Touch memory before it is needed, so that no thread has a page fault under the lock."""
    if used + _FRESH_BYTES < array.size:
        swap_if(array.address + (used + _FRESH_BYTES & ~7), 0, 0)


@machine
def _takes_round(ctx: Context, graph: Graph) -> bool:
    """Take some waiting states, and return whether it did. It waits while more may be found."""
    while load_acquire(int(graph) + _EXPANDED) < load_acquire(int(graph) + _COUNT):
        state_index.poll(ctx, Node(0))
        if load_acquire(int(graph) + _TAKEN) < load_acquire(int(graph) + _COUNT):
            _lock(ctx, graph)
            size = min(graph.count - graph.taken, graph.next_round_size + 1)
            ctx.round_first, ctx.round_size, ctx.round_entry = graph.taken, size, graph.last_taken
            for _ in range(size):
                graph.last_taken = load(graph.last_taken, 0)
            store_release(int(graph) + _TAKEN, graph.taken + size)
            store_release(int(graph) + _LOCK, 0)
            if size:
                return True
    return False


@machine
def _make_children(ctx: Context, graph: Graph) -> tuple[Node, int]:
    """Make each parent's node and its children's, chained by `move_hash`. Count them too."""
    start = last = Node(ctx.stack)
    ctx.top, ctx.limit, entry, nodes = ctx.stack + Node.SIZE, ctx.stack_end, ctx.round_entry, 0
    for _ in range(ctx.round_size):
        entry = load(entry, 0)
        parent = root_node(ctx, entry + 8)
        last.move_hash, last = int(parent), parent
        evaluate(ctx, parent)
        if parent.count:
            list_moves(ctx, parent)
        for index in range(parent.count):
            child = state_index.keyed_child(ctx, graph, parent, index)
            last.move_hash, last = int(child), child
        nodes += 1 + parent.count
    last.move_hash = 0
    return Node(start.move_hash), nodes


@machine
def _look_up(ctx: Context, graph: Graph, node: Node) -> None:
    """Leave in each child's `meta` its number, or -1. Only back-to-back prefetches overlap."""
    first = node
    while node:
        if node.parent:
            state_index.fetch_slot(graph, node)
        node = Node(node.move_hash)
    node = first
    while node:
        if node.parent:
            state_index.fetch_record(ctx, graph, node)
        node = Node(node.move_hash)
    node = first
    while node:
        if node.parent:
            node.meta = state_index.find_again(ctx, graph, node)
        node = Node(node.move_hash)


@machine
def _record(ctx: Context, graph: Graph, parent: Node, own: int) -> Node:
    """Number a state's new children, and note its moves. Return the next parent."""
    record, child, written = record_of(ctx, graph, own), parent, graph.forward_count
    if not parent.count:
        state_index.set_verdict(record, parent.low, 0)
    for _ in range(parent.count):
        child = Node(child.move_hash)
        if (number := child.meta) < 0 and (number := state_index.find_again(ctx, graph, child)) < 0:
            number = state_index.add(ctx, graph, child)
        if child.gain or number < graph.first:
            if _is_counted_at_once(ctx, graph, record, child, number):
                continue
            place = graph.gains.address + 24 * graph.gain_count
            store(place, 0, own)
            store(place, 1, number)
            store(place, 2, child.gain)
            graph.gain_count += 1
        set_half(graph.forward, written, number << 2 | GAINS * bool(child.gain) | child.extra_turn)
        written += 1
    state_index.set_open(record, written - graph.forward_count)
    graph.forward_count = written
    return Node(child.move_hash)


@machine
def _is_counted_at_once(ctx: Context, graph: Graph, record: int, child: Node, number: int) -> bool:
    """Back up a last move that gains, or one to a settled state. Return whether it was either."""
    if child.gain and not child.count:
        state_index.back_up(ctx, record, child.gain, child.extra_turn, child.low, 0)
        return True
    graph.gains_midgame |= child.gain != 0
    if number < graph.first:
        state_index.back_up_from(ctx, record, child, record_of(ctx, graph, number))
    return number < graph.first
