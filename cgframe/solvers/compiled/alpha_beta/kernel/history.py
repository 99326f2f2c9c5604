"""The order of a node's children, where the game gives none.

Extra turns and gains come first. Ties may go to the move that leaves the fewest replies, and then
to the one whose like has been best in the largest searches so far: its history.
"""

from cgframe.compiler.front.registry import machine
from cgframe.compiler.library.raw_memory import load, store
from cgframe.solvers.compiled.bridge.abi import BY_HISTORY, BY_REPLIES, HISTORY_SLOTS, Job, Node
from cgframe.solvers.compiled.bridge.rule_calls import list_moves

_MOST_GAIN = (1 << 28) - 1
_MOST_REPLIES = (1 << 7) - 1


@machine
def logarithm(number: int) -> int:
    """To the base 2, roughly, in sixty-fourths."""
    bits = number.bit_length()
    return bits << 6 | number << 7 >> bits & 63


@machine
def rank_of(job: Job, node: Node, child: Node, order: int) -> int:
    """Least first, in 31 bits with a sign."""
    gain = max(-_MOST_GAIN, min(child.gain, _MOST_GAIN))
    if order:
        gain = logarithm(gain) >> 2 << 19 if gain >= 0 else -(logarithm(-gain) >> 2 << 19)
    rank = -gain - (child.extra_turn << 29)
    if order & BY_REPLIES:
        list_moves(job, child)
        rank += min(child.count, _MOST_REPLIES) << 12
    if order & BY_HISTORY:
        rank += (1 << 12) - 1 - logarithm(load(job.history, _slot(node, child.move_hash)))
    return rank


@machine
def learn_from(job: Job, node: Node) -> None:
    if node.best > node.alpha:
        slot = _slot(node, node.best_gist)
        store(job.history, slot, load(job.history, slot) + node.size)


@machine
def _slot(node: Node, move_hash: int) -> int:
    return (move_hash >> 40 ^ node.side) & HISTORY_SLOTS - 1
