"""The hash index that numbers the states, and the records that hold their values so far."""

from cgframe.compiler.front.registry import machine, shared
from cgframe.compiler.library import raw_memory
from cgframe.compiler.library.raw_memory import load, load_acquire, load_half, store
from cgframe.solvers.compiled.bridge import abi
from cgframe.solvers.compiled.bridge.abi import INFINITY, LARGEST, Context, Node
from cgframe.solvers.compiled.bridge.keys import hash_of, pack_key
from cgframe.solvers.compiled.bridge.rule_calls import call_rule, evaluate, halt, log, plan_of
from cgframe.solvers.compiled.retrograde.kernel.abi import MOST_STATES, RECORD_HEAD, Array, Graph

_TILE = 64  # slots
_NUMBER = (1 << 32) - 1
_COUNT = Graph.offset_of("count")


@machine
def reserve(ctx: Context, array: Array, size: int) -> None:
    if size > array.size:
        array.wanted = size
        halt(ctx, abi.NEEDS_ROOM, Node(0))


@machine
def half(array: Array, at: int) -> int:
    return int(load_half(array.address + 4 * at))


@machine
def set_half(array: Array, at: int, number: int) -> None:
    raw_memory.store_half(array.address + 4 * at, number)


@machine
def record_of(ctx: Context, graph: Graph, number: int) -> int:
    return graph.records.address + (RECORD_HEAD + 8 * plan_of(ctx).key_words) * number


@machine
def steps_in(record: int) -> int:
    return int(load_half(record + 8))


@machine
def open_in(record: int) -> int:
    return int(load_half(record + 12))


@machine
def set_open(record: int, count: int) -> None:
    raw_memory.store_half(record + 12, count)


@machine
def set_verdict(record: int, value: int, steps: int) -> None:
    store(record, 0, value)
    raw_memory.store_half(record + 8, steps)


@machine
def back_up(ctx: Context, record: int, gain: int, extra_turn: int, rest: int, steps: int) -> None:
    """Keep a move's value in its parent's record if it is the best yet. The sign flips here."""
    value, best = gain + rest if extra_turn else gain - rest, load(record, 0)
    if value >= best:
        steps = 1 if gain else steps + 1
        if not -LARGEST < value < LARGEST:
            halt(ctx, abi.OVERFLOW, Node(0))
        if value > best or (steps < steps_in(record) if value > 0 else steps > steps_in(record)):
            set_verdict(record, value, steps)


@machine
def back_up_from(ctx: Context, record: int, child: Node, settled: int) -> None:
    back_up(ctx, record, child.gain, child.extra_turn, load(settled, 0), steps_in(settled))


@machine
@shared
def keyed_child(ctx: Context, graph: Graph, parent: Node, index: int) -> Node:
    """Play a move, and give the child its key. It is evaluated only if a gain leads to it."""
    child = Node(ctx.top)
    child.parent, child.index = parent, index
    call_rule(ctx, plan_of(ctx).play, child, parent)
    if child.gain and graph.repeats:
        evaluate(ctx, child)
    elif not -LARGEST < child.gain < LARGEST:
        halt(ctx, abi.OVERFLOW, child)
    make_key(ctx, graph, child)
    return child


@machine
def make_key(ctx: Context, graph: Graph, node: Node) -> None:
    """Give a node its key and hash.

    Games without repetition are often tables, indexed by a state's first two numbers. So keys that
    differ only in the lowest three bits of those get slots side by side: a tile.
    """
    if not pack_key(ctx, node):
        halt(ctx, abi.WIDEN_KEYS, node)
    word, second = load(node.key, 0), graph.second_number
    place = 0 if graph.repeats else word & 7 | (word >> second & 7) << 3
    store(node.key, 0, word ^ (place & 7 | place >> 3 << second))
    node.hash = hash_of(node.key, plan_of(ctx).key_words) ^ place << 32
    store(node.key, 0, word)


@machine
def _home(graph: Graph, digest: int) -> int:
    slot = raw_memory.unsigned_shift(digest, graph.index_shift) & -_TILE | digest >> 32 & _TILE - 1
    return graph.index.address + 8 * int(slot)


@machine
def _after(graph: Graph, slot: int) -> int:
    """Return the next slot to probe. An odd step reaches all; the long one keeps a tile whole."""
    start = graph.index.address
    return start + (slot - start + (8 if graph.repeats else 8 * _TILE + 8) & graph.index.size - 1)


@machine
def _next_alike(graph: Graph, slot: int, digest: int) -> int:
    """Return the first slot from this one on that is empty, or has this half of a hash."""
    while (word := load_acquire(slot)) and (word ^ digest) >> 32:
        slot = _after(graph, slot)
    return slot


@machine
def fetch_slot(graph: Graph, node: Node) -> None:
    raw_memory.prefetch(_home(graph, node.hash))
    raw_memory.prefetch(_home(graph, node.hash) + (16 if graph.repeats else 8 * _TILE + 8))


@machine
def fetch_record(ctx: Context, graph: Graph, node: Node) -> None:
    """Prefetch the record that is likely to be a node's."""
    node.moves = slot = _next_alike(graph, _home(graph, node.hash), node.hash)
    raw_memory.prefetch(record_of(ctx, graph, load(slot, 0) & _NUMBER) - 8)


@machine
def find(ctx: Context, graph: Graph, node: Node) -> int:
    """Return the number of a node's state; or -1, leaving in its `moves` the slot to take."""
    node.moves = _home(graph, node.hash)
    return find_again(ctx, graph, node)


@machine
def find_again(ctx: Context, graph: Graph, node: Node) -> int:
    """Go on with `find` from the slot that the node has got to."""
    slot = node.moves
    while word := load_acquire(slot := _next_alike(graph, slot, node.hash)):
        key, difference = record_of(ctx, graph, (word & _NUMBER) - 1) + RECORD_HEAD, 0
        for at in range(plan_of(ctx).key_words):
            difference |= load(key, at) ^ load(node.key, at)
        if not difference:
            return int(word & _NUMBER) - 1
        slot = _after(graph, slot)
    node.moves = slot
    return -1


@machine
def add(ctx: Context, graph: Graph, node: Node) -> int:
    """Number a state that has just not been found. Room must have been made."""
    number, record = graph.count, record_of(ctx, graph, graph.count)
    store(record, 0, -INFINITY)
    for at in range(plan_of(ctx).key_words):
        store(record + RECORD_HEAD, at, load(node.key, at))
    raw_memory.store_release(node.moves, node.hash & ~_NUMBER | number + 1)
    if graph.repeats or graph.keeps_all:
        _add_to_frontier(ctx, graph, node)
    raw_memory.store_release(int(graph) + _COUNT, number + 1)
    return number


@machine
def _add_to_frontier(ctx: Context, graph: Graph, node: Node) -> None:
    """Copy a state to the end of the frontier, the list of those that wait to be expanded."""
    entry, top, limit = graph.frontier.address + graph.frontier_used, ctx.top, ctx.limit
    ctx.source, ctx.limit = int(node) + Node.SIZE, graph.frontier.address + graph.frontier.size
    raw_memory.call_entry(plan_of(ctx).copy_state, ctx.workspace, int(ctx), entry + 8 - Node.SIZE)
    store(graph.last_added, 0, entry)
    graph.last_added, graph.frontier_used = entry, ctx.top - graph.frontier.address
    ctx.top, ctx.limit = top, limit


@machine
def make_room(ctx: Context, graph: Graph, states: int, node_bytes: int) -> None:
    """Reserve memory for this many more states, whose nodes take that much of the stack."""
    count = graph.count + states
    if count > MOST_STATES:
        halt(ctx, abi.TOO_MANY, Node(0))
    reserve(ctx, graph.records, record_of(ctx, graph, count) - graph.records.address)
    if graph.repeats or graph.keeps_all:
        reserve(ctx, graph.frontier, graph.frontier_used + node_bytes)
    reserve(ctx, graph.index, 12 * count)


@machine
def move_index(_: int, graph_address: int) -> None:
    """Move the slots of the old index to the larger one."""
    graph = Graph(graph_address)
    for at in range(graph.old_index.size >> 3):
        if word := load(graph.old_index.address, at):
            slot = _home(graph, word)
            while load(slot, 0):
                slot = _after(graph, slot)
            store(slot, 0, word)


@machine
def poll(ctx: Context, node: Node) -> None:
    """Pause if Python has asked for that, and log a state for the audit if one is due."""
    if load_acquire(ctx.stop):
        halt(ctx, abi.PAUSED, node)
    if node and ctx.positions >= ctx.next_sample:
        ctx.next_sample = 4 * ctx.positions + 1
        log(ctx, node, ctx.audit_log)


@machine
def stop_if_abandoned(ctx: Context) -> None:
    """Halt work that cannot be resumed, if Python has given it up."""
    if load_acquire(ctx.stop) == abi.ABANDON:
        halt(ctx, abi.PAUSED, Node(0))
