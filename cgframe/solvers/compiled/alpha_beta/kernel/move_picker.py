"""Make a node's children, settle those that need no search, and queue the rest, best first.

A word of the queue is a rank, least first, above the child's offset from its parent. A node with
very many moves keeps no children, but only their indexes, and plays each again in its turn.
"""

from cgframe.compiler.front.registry import machine, shared
from cgframe.compiler.library.raw_memory import load, store
from cgframe.solvers.compiled.alpha_beta.kernel import subtree_sizes, transposition_table
from cgframe.solvers.compiled.alpha_beta.kernel.history import rank_of
from cgframe.solvers.compiled.alpha_beta.kernel.windows import settles, settles_at_sight
from cgframe.solvers.compiled.bridge import abi
from cgframe.solvers.compiled.bridge.abi import BY_REPLIES, Job, Node
from cgframe.solvers.compiled.bridge.rule_calls import child_of, halt, list_moves, plan_of

_MOST_KEPT = 40  # children
_VERY_MANY = 1000
_PLACE = (1 << 32) - 1


@machine
def next_index(node: Node) -> int:
    """The remembered move, and then the others as they are listed."""
    first, turn = transposition_table.move_in(node.facts), node.made
    node.made += 1
    if not 0 <= first < node.count:
        return turn
    return turn - (turn <= first) if turn else first


@machine
@shared
def survey(job: Job, node: Node) -> None:
    is_hinted = plan_of(job).is_hinted  # if so, the children are made in their order
    node.queue = node.queue_end = node.put_off = node.put_off_start = job.top
    job.top = node.top = job.top + 8 * (node.count - node.made)
    if job.top > job.limit:
        halt(job, abi.STACK_FULL, node)
    while node.made < node.count and node.best < node.beta:
        start = end = node.queue_end
        for _ in range(min(node.count - node.made, _MOST_KEPT)):
            if not settles_at_sight(job, node, child := child_of(job, node, next_index(node))):
                transposition_table.make_key(job, child)
                store(end, 0, int(child))
                end += 8
            elif node.best < node.beta:
                job.top = int(child)
            else:
                return
        for place in range(end - start >> 3):  # only requests made back to back overlap well
            transposition_table.fetch(job, Node(load(start, place)))
        if end > start and subtree_sizes.is_mostly_missed(job):  # while the buckets come
            list_moves(job, Node(load(start, 0)))
        for place in range(end - start >> 3):
            transposition_table.probe(job, child := Node(load(start, place)))
            if not settles(node, child):
                store(node.queue_end, 0, _place_of(node, child) if is_hinted else int(child))
                node.queue_end += 8
            elif node.best >= node.beta:
                return
        for place in range(0 if is_hinted else node.queue_end - start >> 3):
            child = Node(load(start, place))
            store(start, place, _rank(job, node, child) << 32 | _place_of(node, child))
        if node.count <= _MOST_KEPT:
            node.top = job.top
        job.top = node.top
    if not is_hinted:
        _sort(node.queue, node.queue_end - node.queue >> 3)


@machine
def _place_of(node: Node, child: Node) -> int:
    return int(child) - int(node) >> 3 if node.count <= _MOST_KEPT else child.index


@machine
def take(job: Job, node: Node) -> Node:
    place = load(node.queue, 0) & _PLACE
    node.queue += 8
    if node.count <= _MOST_KEPT:
        return Node(int(node) + 8 * place)
    transposition_table.make_key(job, child := child_of(job, node, place))
    transposition_table.probe(job, child)
    return child


@machine
def _rank(job: Job, node: Node, child: Node) -> int:
    if child.index % transposition_table.MOVES_TOLD_APART == transposition_table.move_in(
        node.facts
    ):
        return -1 << 31
    order = job.order if node.count <= _MOST_KEPT else job.order & ~BY_REPLIES
    order = order if node.count < _VERY_MANY else 0  # by the exact gain
    return rank_of(job, node, child, order)


@machine
def _sort(address: int, count: int) -> None:
    """Shell's sort, which for a few words is by insertion."""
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
