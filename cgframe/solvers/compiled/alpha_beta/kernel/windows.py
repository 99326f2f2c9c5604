"""What a child's bounds mean to its parent. In this kernel, a value's sign flips only here."""

from cgframe.compiler.front.registry import machine
from cgframe.solvers.compiled.alpha_beta.kernel.transposition_table import size_in
from cgframe.solvers.compiled.bridge.abi import INFINITY, Context, Node


@machine
def for_child(parent: Node, child: Node) -> tuple[int, int]:
    """Return a parent's window as its child sees it."""
    return beyond(child, max(parent.alpha, parent.best), parent.beta)


@machine
def beyond(child: Node, alpha: int, beta: int) -> tuple[int, int]:
    """Return a window as it is seen after the move to a child."""
    low = min(max(alpha - child.gain, -INFINITY), INFINITY - 1)
    high = min(max(beta - child.gain, 1 - INFINITY), INFINITY)
    return (low, high) if child.extra_turn else (-high, -low)


@machine
def worth_of(child: Node, value: int) -> int:
    return child.gain + (value if child.extra_turn else -value)


@machine
def back_up(parent: Node, child: Node) -> None:
    """Pass a searched child's result up to its parent."""
    _take(parent, child, worth_of(child, child.best), child.size)


@machine
def _take(parent: Node, child: Node, worth: int, size: int) -> None:
    parent.size += size
    if worth > parent.best:
        parent.best, parent.best_index, parent.best_hash = worth, child.index, child.move_hash


@machine
def settles_at_sight(ctx: Context, parent: Node, child: Node) -> bool:
    """Apply `settles` to a child that is not yet looked up, and count it as a leaf if it does."""
    is_settled = settles(parent, child)
    ctx.leaves += is_settled
    return is_settled


@machine
def settles(parent: Node, child: Node) -> bool:
    """Return whether a child's bounds make searching it needless. If so, pass them up."""
    worst, best = worth_of(child, child.low), worth_of(child, child.high)
    worst, best = min(worst, best), max(worst, best)
    is_enough = worst >= parent.beta
    if not is_enough | (best <= max(parent.alpha, parent.best)) | (child.low >= child.high):
        return False
    _take(parent, child, worst if is_enough else best, size_in(child.meta))
    return True
