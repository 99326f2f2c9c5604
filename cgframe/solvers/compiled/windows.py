"""What a child's bounds mean to its parent. The sign of a value flips only here."""

from cgframe.compiler.front.registry import machine
from cgframe.solvers.compiled.layout import INFINITY, Node
from cgframe.solvers.compiled.table import size_in


@machine
def window(parent: Node, child: Node) -> tuple[int, int]:
    """A parent's window as its child sees it."""
    low = min(max(max(parent.alpha, parent.best) - child.gain, -INFINITY), INFINITY - 1)
    high = min(max(parent.beta - child.gain, 1 - INFINITY), INFINITY)
    return (low, high) if child.extra_turn else (-high, -low)


@machine
def count(parent: Node, child: Node, value: int, size: int) -> None:
    worth = child.gain + (value if child.extra_turn else -value)
    parent.size += size
    if worth > parent.best:
        parent.best, parent.best_index, parent.best_gist = worth, child.index, child.gist


@machine
def settles(parent: Node, child: Node) -> bool:
    """Whether what is known of a child makes searching it needless. If so, count it."""
    alpha, beta = window(parent, child)
    is_low = child.low >= beta or child.low >= child.high
    if not (is_low or child.high <= alpha):
        return False
    count(parent, child, child.low if is_low else child.high, size_in(child.facts))
    return True
