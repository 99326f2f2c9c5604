"""The search next to the leaves: plain alpha-beta, with no table, no queue and no polling.

It has the contract of `negamax`. It gives up once a subtree proves to be large, so that a cycle or
a long search is always met by `negamax`.
"""

from cgframe.compiler.front.registry import machine
from cgframe.solvers.compiled.alpha_beta.kernel import subtree_sizes, windows
from cgframe.solvers.compiled.alpha_beta.kernel.move_picker import next_index
from cgframe.solvers.compiled.bridge import abi
from cgframe.solvers.compiled.bridge.abi import INFINITY, LARGEST, Context, Node
from cgframe.solvers.compiled.bridge.rule_calls import evaluate, halt, played

_MOST_LEAVES = 1024


@machine
def settles(ctx: Context, parent: Node, child: Node) -> bool:
    """Evaluate a child and search it. If that ends soon, pass its result up and return true."""
    first = ctx.positions
    is_done = _search(ctx, child, first + subtree_sizes.most_without_a_key(ctx))
    child.size, child.depth = ctx.positions - first, parent.depth + 1
    if child.size:
        subtree_sizes.note_size(ctx, child)
    if is_done:
        windows.back_up(parent, child)
    else:
        ctx.top = child.top
    return is_done


@machine
def _search(ctx: Context, root: Node, last: int) -> bool:
    """Search a new node, and return whether that ends before the positions reach `last`."""
    node, last_leaf = root, ctx.leaves + _MOST_LEAVES
    while (ctx.positions < last) & (ctx.leaves < last_leaf):
        node.alpha, node.beta = windows.for_child(node.parent, node)
        evaluate(ctx, node, node.alpha, node.beta)
        if node.moves:
            node.best, node.made, node.top = -INFINITY, 0, ctx.top
            ctx.positions += 1
        else:
            node.best, node.made = ctx.low if ctx.low >= node.beta else ctx.high, node.count
            ctx.leaves += 1
        while (node.best >= node.beta) | (node.made == node.count):
            if node is root:
                return True
            worth, node = windows.worth_of(node, node.best), node.parent
            if not -LARGEST < worth < LARGEST:
                halt(ctx, abi.OVERFLOW, node)
            node.best = max(node.best, worth)
        ctx.top = node.top
        node = played(ctx, node, next_index(node))
    return False
