"""Make a node's children, settle those that need no search, and queue the rest, best first.

A word of the queue is a rank, least first, above the child's offset from its parent. A node with
very many moves keeps no children, but only their indexes, and plays each again in its turn.
"""

from cgframe.compiler.front.registry import machine, shared
from cgframe.compiler.library.raw_memory import load, store
from cgframe.solvers.compiled.alpha_beta.kernel import transposition_table
from cgframe.solvers.compiled.alpha_beta.kernel.history import rank_of
from cgframe.solvers.compiled.alpha_beta.kernel.windows import settles, settles_at_sight
from cgframe.solvers.compiled.bridge import abi
from cgframe.solvers.compiled.bridge.abi import BY_REPLIES, Context, Node
from cgframe.solvers.compiled.bridge.rule_calls import child_of, halt, plan_of

_MOST_KEPT = 40  # children
_VERY_MANY = 1000
_PLACE = (1 << 32) - 1


@machine
def next_index(node: Node) -> int:
    node.made += 1
    return node.made - 1


@machine
def expand(ctx: Context, node: Node) -> None:
    """Give a node a queue, and make its remaining children, or the first of very many."""
    node.queue = node.queue_end = node.deferred = node.deferred_start = ctx.top
    ctx.top = node.top = ctx.top + 8 * (node.count - node.made)
    if ctx.top > ctx.limit:
        halt(ctx, abi.STACK_FULL, node)
    _make_children(ctx, node)


@machine
@shared
def _make_children(ctx: Context, node: Node) -> None:
    """Make some children, and ask for their buckets, unless a bound gives a cutoff."""
    start = end = node.queue_end
    for _ in range(min(node.count - node.made, _MOST_KEPT)):
        if not settles_at_sight(ctx, node, child := child_of(ctx, node, next_index(node))):
            transposition_table.make_key(ctx, child)
            store(end, 0, int(child))
            end += 8
        elif node.best < node.beta:
            ctx.top = int(child)
        else:
            return
    for place in range(end - start >> 3):  # only requests made back to back overlap well
        transposition_table.fetch(ctx, Node(load(start, place)))
    ctx.awaited, ctx.awaited_count = node, end - start >> 3


@machine
def look_up(ctx: Context, node: Node) -> None:
    """Queue the children that were last made, but for those that the table settles."""
    is_hinted, start = plan_of(ctx).is_hinted, node.queue_end  # if so, they are in their order
    for place in range(ctx.awaited_count):
        transposition_table.probe(ctx, child := Node(load(start, place)))
        if not settles(node, child):
            store(node.queue_end, 0, _place_of(node, child) if is_hinted else int(child))
            node.queue_end += 8
        elif node.best >= node.beta:
            return
    for place in range(0 if is_hinted else node.queue_end - start >> 3):
        child = Node(load(start, place))
        store(start, place, _rank(ctx, node, child) << 32 | _place_of(node, child))
    if node.count <= _MOST_KEPT:
        node.top = ctx.top
    ctx.top = node.top
    if node.made < node.count:
        _make_children(ctx, node)
    elif not is_hinted:
        _sort(node.queue, node.queue_end - node.queue >> 3)


@machine
def _place_of(node: Node, child: Node) -> int:
    return int(child) - int(node) >> 3 if node.count <= _MOST_KEPT else child.index


@machine
def take(ctx: Context, node: Node) -> Node:
    """Take the next child from a node's queue."""
    place = load(node.queue, 0) & _PLACE
    node.queue += 8
    if node.count <= _MOST_KEPT:
        return Node(int(node) + 8 * place)
    transposition_table.make_key(ctx, child := child_of(ctx, node, place))
    transposition_table.probe(ctx, child)
    return child


@machine
def is_at_first_of_several(node: Node) -> bool:
    """Return whether just one child has been taken from a node's queue, which holds more."""
    is_first = node.deferred == node.deferred_start == node.queue - 8
    return is_first and node.queue < node.queue_end and node.count <= _MOST_KEPT


@machine
def index_at(node: Node, place: int) -> int:
    """Return the index of the move to a kept child, by its place from the start of the queue."""
    return Node(int(node) + 8 * (load(node.deferred_start, place) & _PLACE)).index


@machine
def _rank(ctx: Context, node: Node, child: Node) -> int:
    order = ctx.order if node.count <= _MOST_KEPT else ctx.order & ~BY_REPLIES
    order = order if node.count < _VERY_MANY else 0  # by the exact gain
    return rank_of(ctx, node, child, order)


@machine
def _sort(address: int, count: int) -> None:
    """Sort words by Shell's method, which for a few of them is insertion."""
    gap = count >> 3
    while True:
        gap |= 1
        for next_at in range(gap, count):
            word, at = load(address, next_at), next_at
            while at >= gap and load(address, at - gap) > word:
                store(address, at, load(address, at - gap))
                at -= gap
            store(address, at, word)
        if gap == 1:
            return
        gap //= 3
