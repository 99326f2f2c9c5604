"""Threads search the same tree, each putting off the moves that another is busy with."""

from cgframe.compiler.front.registry import machine, shared
from cgframe.compiler.library.raw_memory import load, load_acquire, store, store_release
from cgframe.solvers.compiled.alpha_beta.kernel import transposition_table
from cgframe.solvers.compiled.alpha_beta.kernel.windows import settles
from cgframe.solvers.compiled.bridge.abi import CLAIM_SLOTS, Job, Node, Task

_WORTH_SHARING = 16  # positions below a node, before its other children are claimed
_NODES_LOOKED_AT = 64
_TARGET = Task.offset_of("target")


@machine
def puts_off(job: Job, node: Node, child: Node) -> bool:
    """Whether to leave a queued child to the thread that has claimed it. If none has, claim it.

    Threads share the first child, since it will probably settle the node.
    """
    if not job.table.claims or job.positions - node.positions_before <= _WORTH_SHARING:
        return False
    slot = job.table.claims + 8 * (child.hash >> 16 & CLAIM_SLOTS - 1)
    if load_acquire(slot) != child.hash:
        child.claim = slot
        store_release(slot, child.hash)
        return False
    if not node.put_off:
        return False
    store(node.put_off, 0, load(node.queue, -1))
    node.put_off += 8
    return True


@machine
def takes_back(node: Node) -> bool:
    """Queue the children that were put off, if there are any. None is put off twice."""
    if node.put_off <= node.put_off_start:
        return False
    node.queue, node.queue_end, node.put_off = node.put_off_start, node.put_off, 0
    return True


@machine
def release(node: Node) -> None:
    if node.claim:
        store_release(node.claim, 0)


@machine
@shared
def drop_settled(job: Job, top: Node) -> Node:
    """Leave the nodes that other threads have settled. Gives the new top, if any is left."""
    node = resume = top
    if load_acquire(int(job.task) + _TARGET) != job.target:
        resume = Node(0)
    for _ in range(_NODES_LOOKED_AT):
        if not (resume and node.parent):
            break
        facts = node.facts  # they decide the order of its moves, which must not change midway
        transposition_table.probe(job, node)
        if settles(node.parent, node):
            resume = node.parent
        node.facts, node = facts, node.parent
    while top is not resume:
        release(top)
        top = top.parent
    return top
