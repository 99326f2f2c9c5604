"""The search: fail-soft negamax on an explicit stack, the twin of `solvers/alpha_beta.py`.

The search of a node with the window (alpha, beta) leaves in `best`, for the player to move:

- if best <= alpha, an upper bound: value <= best;
- if alpha < best < beta, the exact value;
- if best >= beta, a lower bound: value >= best, which the move at `best_index` achieves.

The smallest children, as `subtree_sizes` judges, are left to `leaf_search`. A node with larger ones
plays its first move alone, and then expands: it looks up the rest before searching any. The largest
expand at once, as does every node of a game that does not order its own moves. A look-up has two
halves, the request for the bucket and the reading of it, and between them `lanes` may switch.
"""

from cgframe.compiler.front.registry import machine
from cgframe.compiler.library.raw_memory import load_acquire
from cgframe.solvers.compiled.alpha_beta.kernel import (
    abdada,
    exchange,
    history,
    lanes,
    leaf_search,
    lookahead,
    move_picker,
    order_tuning,
    subtree_sizes,
    transposition_table,
    windows,
)
from cgframe.solvers.compiled.alpha_beta.kernel.windows import settles, settles_at_sight
from cgframe.solvers.compiled.bridge import abi
from cgframe.solvers.compiled.bridge.abi import INFINITY, LARGEST, SHALLOW, Context, Node
from cgframe.solvers.compiled.bridge.rule_calls import (
    evaluate,
    halt,
    list_moves,
    log,
    plan_of,
    played,
)
from cgframe.solvers.support.transposition_table import MOST_SEARCHES

_POLL_EVERY = 256  # positions


@machine
def start(ctx: Context, root: Node, target: int) -> None:
    """Make ready to test whether the root's value reaches the target."""
    root.alpha, root.beta, root.depth, root.side, root.anchor = target - 1, target, 0, 0, 0
    ctx.node, ctx.target = root, target
    ctx.pass_number += 1
    _open(ctx, root)


@machine
def finish(ctx: Context) -> Node:
    """Search on from the thread's node. Return a root, or none if the lane needs another test."""
    node = ctx.node
    while node:
        if child := _next_child(ctx, node):
            _descend(ctx, node, child)
            node = child
        elif ctx.awaited:
            node = lanes.switch(ctx, node)
            continue
        else:
            _close(ctx, node)
            if not node.parent:
                return node
            if plan_of(ctx).is_hinted or not order_tuning.searches_again(ctx, node):
                windows.back_up(node.parent, node)
                node = node.parent
                continue
        _open(ctx, node)
        if ctx.positions >= ctx.next_poll:
            node = _poll(ctx, node)
        if load_acquire(ctx.stop):
            _pause(ctx, node)
    return node


@machine
def _descend(ctx: Context, node: Node, child: Node) -> None:
    """Give a child its window, which is a full one if it has been searched too often."""
    child.alpha, child.beta = windows.for_child(node, child)
    if transposition_table.searches_in(ctx, child.meta) >= MOST_SEARCHES:
        child.alpha, child.beta = -INFINITY, INFINITY
    child.depth, child.side = node.depth + 1, node.side ^ child.extra_turn ^ 1
    child.anchor = node.anchor


@machine
def _open(ctx: Context, node: Node) -> None:
    """Begin a node's search, and look for a cycle if the path is long."""
    list_moves(ctx, node)
    node.best, node.best_index, node.top, node.size = -INFINITY, 0, ctx.top, 1
    node.made = node.queue = node.queue_end = node.deferred = node.deferred_start = 0
    node.positions_before = ctx.positions
    ctx.positions += 1
    if node.depth >= SHALLOW:  # Brent's method: a cycle comes back to a depth that is a power of 2
        if node.hash == node.anchor and node.depth >= ctx.cycle_depth:
            ctx.node = node
            halt(ctx, abi.MAY_CYCLE, node)
        if not node.depth & node.depth - 1:
            node.anchor = node.hash


@machine
def _next_child(ctx: Context, node: Node) -> Node:
    """Return the next child to search; or none, if the node is done or waits for the table."""
    if ctx.awaited and (child := _look_up(ctx, node)):
        return child
    while node.best < node.beta and not ctx.awaited:
        ctx.top = node.top
        if node.queue < node.queue_end:
            child = move_picker.take(ctx, node)
            if node.size > 1:  # the search of its siblings may have settled it
                transposition_table.probe(ctx, child)
                if settles(node, child) or abdada.defers(ctx, node, child):
                    continue
            return child
        if node.made == node.count:
            if not abdada.requeue_deferred(node):
                break
        elif _expands_now(ctx, node):
            move_picker.expand(ctx, node)
        else:
            child = played(ctx, node, move_picker.next_index(node))
            if subtree_sizes.is_worth_a_key(ctx, node.depth + 1) or not plan_of(ctx).is_hinted:
                evaluate(ctx, child)
            elif leaf_search.settles(ctx, node, child):
                continue
            if not settles_at_sight(ctx, node, child):
                transposition_table.make_key(ctx, child)
                transposition_table.fetch(ctx, child)
                ctx.awaited = child
    return Node(0)


@machine
def _look_up(ctx: Context, node: Node) -> Node:
    """Read the buckets that a node has waited for. Return a lone child that needs a search."""
    child, ctx.awaited = ctx.awaited, Node(0)
    if child is node:
        move_picker.look_up(ctx, node)
        return Node(0)
    transposition_table.probe(ctx, child)
    is_settled = settles(node, child)
    subtree_sizes.note_probe(ctx, node.depth + 1, is_settled)
    return Node(0) if is_settled else child


@machine
def _expands_now(ctx: Context, node: Node) -> bool:
    """Return whether to make all the remaining children now."""
    if node.count - node.made == 1:
        return False
    if not (plan_of(ctx).is_hinted and node.parent):
        return True
    if node.made:
        return subtree_sizes.is_worth_a_key(ctx, node.depth + 1)
    return subtree_sizes.is_worth_expanding(ctx, node.depth + 1)


@machine
def _close(ctx: Context, node: Node) -> None:
    """End a node's search, and store what it has found."""
    best = node.best
    if not -LARGEST < best < LARGEST:
        halt(ctx, abi.OVERFLOW, node)
    subtree_sizes.note_size(ctx, node)
    if node.hash & 1:
        low, high = best if best > node.alpha else -INFINITY, best if best < node.beta else INFINITY
        transposition_table.save(ctx, node, low, high)
        exchange.offer(ctx, node, low, high)
    if not (plan_of(ctx).is_hinted or ctx.trial.node):
        history.learn_from(ctx, node)
    abdada.release(node)


@machine
def _pause(ctx: Context, node: Node) -> None:
    ctx.node = node
    halt(ctx, abi.PAUSED, node)


@machine
def _poll(ctx: Context, node: Node) -> Node:
    """Heed the table's limits, the audit and the other searches. Return the node to go on with."""
    view, last_poll = ctx.shared_table, ctx.next_poll - _POLL_EVERY
    if view.filled > view.most_filled and view.lost > view.most_lost:
        _pause(ctx, node)
    if ctx.positions >= ctx.next_sample:
        ctx.next_sample = 4 * ctx.positions
        log(ctx, node, ctx.audit_log)
    ctx.next_poll = min(ctx.positions + _POLL_EVERY, 4 * ctx.positions)
    abdada.report_positions(ctx)
    if ctx.trial.node:
        return order_tuning.cut_short(ctx, node)
    return abdada.drop_settled(ctx, lookahead.reconsider(ctx, node, last_poll))
