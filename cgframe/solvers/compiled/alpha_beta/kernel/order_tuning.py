"""Find out which order of moves pays, by searching the same small subtree once in each.

A trial starts when a node of the right size has just been searched. Each order then searches it
again, from an empty table of its own. The first thread holds the trials, and the rest follow it.
"""

from cgframe.compiler.front.registry import machine, shared
from cgframe.compiler.library.raw_memory import load, store
from cgframe.solvers.compiled.alpha_beta.kernel.history import logarithm
from cgframe.solvers.compiled.bridge.abi import ORDERS, Context, Node
from cgframe.solvers.compiled.bridge.rule_calls import plan_of

_LEAST_SIZE, _MOST_SIZE = 300, 6000
_MOST_COST = 100_000  # for one order
_PAUSE = 12  # between trials, as a multiple of what the last one cost; it grows by one each time
_CLEAR_LEAD = 96  # in sixty-fourths of a doubling, summed over the trials


@machine
def searches_again(ctx: Context, node: Node) -> bool:
    """Return whether a node that has just been searched is to be searched in another order."""
    if ctx.trial.node:
        return node is ctx.trial.node and _next_order(ctx, node)
    is_due = ctx.cost >= ctx.trial.due and _LEAST_SIZE <= node.size <= _MOST_SIZE
    return is_due and _next_order(ctx, node)


@machine
@shared
def _next_order(ctx: Context, node: Node) -> bool:
    """Score the node's last search, and set up the next order. Return whether there is one."""
    trial, ctx.top, node.moves = ctx.trial, node.top, 0
    if not trial.node:
        trial.node, trial.best, trial.size = node, node.best, node.size
        trial.first_cost, ctx.table, ctx.order = ctx.cost, trial.table, -1
    else:
        # An order's gain in positions grows with the search, and its cost for each does not.
        score = logarithm(ctx.cost - trial.cost) + logarithm(ctx.positions - trial.positions)
        store(trial.scores, ctx.order, load(trial.scores, ctx.order) + score)
    ctx.order += 1
    if ctx.order < ORDERS:
        for at in range(trial.table.buckets * plan_of(ctx).bucket_bytes >> 3):
            store(trial.table.address, at, 0)
        trial.cost, trial.positions = ctx.cost, ctx.positions
        return True
    _conclude(ctx, node)
    return False


@machine
def cut_short(ctx: Context, node: Node) -> Node:
    """Return the node to go on with: the one on trial, made to end, if this order is too slow."""
    if ctx.cost - ctx.trial.cost <= _MOST_COST:
        return node
    node = ctx.trial.node
    node.best, node.made, node.queue = 0, node.count, node.queue_end
    return node


@machine
def _conclude(ctx: Context, node: Node) -> None:
    """End a trial, restore the node's real result, and adopt any order with a clear lead."""
    trial = ctx.trial
    node.best, node.size, ctx.table = trial.best, trial.size, ctx.shared_table
    trial.node, trial.count = Node(0), trial.count + 1
    trial.due = ctx.cost + (_PAUSE + trial.count) * (ctx.cost - trial.first_cost)
    for order in range(ORDERS):
        if load(trial.scores, order) + _CLEAR_LEAD < load(trial.scores, trial.winner):
            trial.winner = order
    ctx.order = trial.winner
