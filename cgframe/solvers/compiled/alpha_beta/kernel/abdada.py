"""Simplified ABDADA: threads search one tree, each deferring moves that another is busy with."""

from cgframe.compiler.front.registry import machine, shared
from cgframe.compiler.library.raw_memory import load, load_acquire, store, store_release, swap_if
from cgframe.solvers.compiled.alpha_beta.kernel import transposition_table
from cgframe.solvers.compiled.alpha_beta.kernel.windows import settles
from cgframe.solvers.compiled.bridge.abi import CLAIM_SLOTS, Context, Node, Task

_WORTH_SHARING = 16  # positions below a node, before its other children are claimed
_NODES_LOOKED_AT = 64
_LOCK, _TARGET = map(Task.offset_of, ("lock", "target"))


@machine
def lock(task: Task) -> None:
    while not swap_if(int(task) + _LOCK, 0, 1):
        pass


@machine
def unlock(task: Task) -> None:
    store_release(int(task) + _LOCK, 0)


@machine
@shared
def report_positions(ctx: Context) -> None:
    """Add to the task's counts what has been searched since they were last added to."""
    lock(task := ctx.task)
    task.positions += ctx.positions - ctx.positions_reported
    task.leaves += ctx.leaves - ctx.leaves_reported
    unlock(task)
    ctx.positions_reported, ctx.leaves_reported = ctx.positions, ctx.leaves


@machine
def defers(ctx: Context, node: Node, child: Node) -> bool:
    """Return whether to leave a child to the thread that has claimed it. If none has, claim it.

    Threads share the first child, since it will probably settle the node.
    """
    if not ctx.table.claims or ctx.positions - node.positions_before <= _WORTH_SHARING:
        return False
    slot = ctx.table.claims + 8 * (child.hash >> 16 & CLAIM_SLOTS - 1)
    if load_acquire(slot) != child.hash:
        child.claim = slot
        store_release(slot, child.hash)
        return False
    if not node.deferred:
        return False
    store(node.deferred, 0, load(node.queue, -1))
    node.deferred += 8
    return True


@machine
def requeue_deferred(node: Node) -> bool:
    """Queue the deferred children, and return whether there are any. None is deferred twice."""
    if node.deferred <= node.deferred_start:
        return False
    node.queue, node.queue_end, node.deferred = node.deferred_start, node.deferred, 0
    return True


@machine
def release(node: Node) -> None:
    if node.claim:
        store_release(node.claim, 0)
        node.claim = 0


@machine
@shared
def drop_settled(ctx: Context, top: Node) -> Node:
    """Leave the nodes that other searches have settled. Return the new top, if any is left."""
    node = resume = top
    if load_acquire(int(ctx.task) + _TARGET) != ctx.target:
        resume = Node(0)
    has_company = ctx.table.is_shared or ctx.parked.task is ctx.task
    for _ in range(_NODES_LOOKED_AT if has_company else 0):
        if not (resume and node.parent):
            break
        transposition_table.probe(ctx, node)
        if settles(node.parent, node):
            resume = node.parent
        node = node.parent
    leave(top, resume)
    return resume


@machine
def leave(top: Node, ancestor: Node) -> None:
    """Release the claims of a path, up to an ancestor."""
    while top is not ancestor:
        release(top)
        top = top.parent
