"""The order of a node's children, where the game gives none.

Extra turns and gains come first. Ties may go to the move that leaves the fewest replies, and then
to the one whose like has been best in the largest searches so far: its history.
"""

from cgframe.compiler.front.registry import machine
from cgframe.compiler.library.raw_memory import load, store
from cgframe.solvers.compiled.bridge.abi import BY_HISTORY, BY_REPLIES, HISTORY_SLOTS, Context, Node
from cgframe.solvers.compiled.bridge.rule_calls import list_moves

_MOST_GAIN = (1 << 28) - 1
_MOST_REPLIES = (1 << 7) - 1


@machine
def logarithm(number: int) -> int:
    """Return a rough logarithm to the base 2, in sixty-fourths."""
    bits = number.bit_length()
    return bits << 6 | number << 7 >> bits & 63


@machine
def rank_of(ctx: Context, node: Node, child: Node, order: int) -> int:
    """Return a child's rank, in 31 bits with a sign. The least is searched first."""
    gain = max(-_MOST_GAIN, min(child.gain, _MOST_GAIN))
    if order:
        gain = logarithm(gain) >> 2 << 19 if gain >= 0 else -(logarithm(-gain) >> 2 << 19)
    rank = -gain - (child.extra_turn << 29)
    if order & BY_REPLIES:
        list_moves(ctx, child)
        rank += min(child.count, _MOST_REPLIES) << 12
    if order & BY_HISTORY:
        rank += (1 << 12) - 1 - logarithm(load(ctx.history, _slot(node, child.move_hash)))
    return rank


@machine
def learn_from(ctx: Context, node: Node) -> None:
    """Credit a node's best move with the size of its search, unless it failed low."""
    if node.best > node.alpha:
        slot = _slot(node, node.best_hash)
        store(ctx.history, slot, load(ctx.history, slot) + node.size)


@machine
def _slot(node: Node, move_hash: int) -> int:
    return (move_hash >> 40 ^ node.side) & HISTORY_SLOTS - 1
