"""Doubt a first move whose search has grown long, and look a few moves ahead for a better one.

A wrong move near the root costs a whole refutation. The lookahead counts only the gains within its
depth, and decides only the order of the moves.
"""

from cgframe.compiler.front.registry import machine, shared
from cgframe.compiler.library.raw_memory import load, load_acquire, store
from cgframe.solvers.compiled.alpha_beta.kernel import abdada, move_picker, windows
from cgframe.solvers.compiled.bridge.abi import ABANDON, INFINITY, Context, Node
from cgframe.solvers.compiled.bridge.rule_calls import child_of, list_moves

_MOST_POSITIONS = 1 << 20
_MOST_DEPTH = 40
_DEPTH_TO_SEE_GAINS = 4
_LONGEST_PATH = 256


@machine
@shared
def reconsider(ctx: Context, top: Node, since: int) -> Node:
    """Doubt the nodes that have grown long since a count of positions. Return the new top."""
    resume = child = top
    while top.depth < _LONGEST_PATH and (node := child.parent):
        size, earlier = ctx.positions - node.positions_before, since - node.positions_before
        if _doubts(ctx, size) > _doubts(ctx, earlier) and move_picker.is_at_first_of_several(node):
            first = node.queue - 8
            if place := _best_place(ctx, node, _budget(node, size)):
                best = load(first, place)
                store(first, place, load(first, 0))
                store(first, 0, best)
                resume, node.queue, child.moves = node, first, 0
        child = node
    abdada.leave(top, resume)
    return resume


@machine
def _doubts(ctx: Context, size: int) -> int:
    """Count a node's doubts: one when its search is long, and one each time it grows eightfold."""
    return 0 if size < ctx.long_search else ((size // ctx.long_search).bit_length() + 2) // 3


@machine
def _budget(node: Node, size: int) -> int:
    """Return a lookahead's positions. Those of a whole path add up to little more than its size."""
    return min(size // (16 + node.depth**2 // 16), _MOST_POSITIONS)


@machine
def _is_spent(ctx: Context, last: int) -> bool:
    return ctx.leaves >= last or load_acquire(ctx.stop) == ABANDON


@machine
def _best_place(ctx: Context, node: Node, budget: int) -> int:
    """Return the place in a node's queue of the best move, at the greatest depth in the budget."""
    top, last, chosen, has_gains = ctx.top, ctx.leaves + budget, 0, False
    for depth in range(2, _MOST_DEPTH, 2):
        best, best_place = -INFINITY, 0
        for place in range(node.queue_end - node.deferred_start >> 3):
            ctx.top, index = top, move_picker.index_at(node, place)
            worth = _worth(ctx, child_of(ctx, node, index), depth, best, last)
            if worth > best:
                best, best_place = worth, place
        if _is_spent(ctx, last):
            break
        chosen, has_gains = best_place, has_gains or best != 0
        if depth >= _DEPTH_TO_SEE_GAINS and not has_gains:
            break
    ctx.top = top
    return chosen


@machine
def _worth(ctx: Context, root: Node, depth: int, alpha: int, last: int) -> int:
    """Return what a move is worth, by alpha-beta to a depth; or 0, if the budget runs out."""
    node, (root.alpha, root.beta) = root, windows.beyond(root, alpha, INFINITY)
    while not _is_spent(ctx, last):
        ctx.leaves += 1
        if depth and node.count:
            list_moves(ctx, node)
            node.best, node.made, node.top = -INFINITY, 0, ctx.top
        else:
            node.best, node.made = max(node.low, min(0, node.high)), node.count
        while node.best >= node.beta or node.made == node.count:
            worth = windows.worth_of(node, node.best)
            if node is root:
                return worth
            node, depth = node.parent, depth + 1
            node.best = max(node.best, worth)
        ctx.top = node.top
        node, depth = child_of(ctx, node, move_picker.next_index(node)), depth - 1
        node.alpha, node.beta = windows.for_child(node.parent, node)
    return 0
