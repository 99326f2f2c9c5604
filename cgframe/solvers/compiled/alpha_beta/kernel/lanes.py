"""Hide the wait for memory: a thread has two searches, and runs one while the other's bucket comes.

The two lanes share the work as two threads would. One is in the context, and the other is parked.
A game that does not order its moves has one lane, since a second would often search in vain.
"""

from cgframe.compiler.front.registry import machine
from cgframe.solvers.compiled.bridge.abi import Context, Node
from cgframe.solvers.compiled.bridge.rule_calls import plan_of

_REST = 8  # positions, so that about one in so many at most is a repeat


@machine
def switch(ctx: Context, node: Node) -> Node:
    """Change lanes, if that pays. Return the node to go on with, or none if the lane is new."""
    lane = ctx.parked
    has_other_task = bool(lane.task) & (lane.task is not ctx.task)
    may_share = bool(lane.stack) & (ctx.positions >= ctx.next_switch)
    if not (plan_of(ctx).is_hinted and has_other_task | may_share):
        return node
    positions, leaves = ctx.positions - lane.positions, ctx.leaves - lane.leaves
    lane.positions, ctx.positions_reported = ctx.positions - ctx.positions_reported, positions
    lane.leaves, ctx.leaves_reported = ctx.leaves - ctx.leaves_reported, leaves
    ctx.top, lane.top = lane.top, ctx.top
    ctx.stack, lane.stack = lane.stack, ctx.stack
    ctx.limit, lane.limit = lane.limit, ctx.limit
    ctx.stack_end = ctx.limit
    ctx.task, lane.task = lane.task, ctx.task
    ctx.target, lane.target = lane.target, ctx.target
    ctx.awaited, lane.awaited = lane.awaited, ctx.awaited
    ctx.awaited_count, lane.awaited_count = lane.awaited_count, ctx.awaited_count
    ctx.next_poll, lane.next_poll = lane.next_poll, ctx.next_poll
    node, lane.node = lane.node, node
    return node


@machine
def note_repeat(ctx: Context) -> None:
    """Rest from sharing a task, since a position has been searched twice."""
    ctx.next_switch += _REST
