"""Find a value by asking only whether it reaches a target: MTD(f), with growing strides."""

from collections.abc import Callable

from cgframe.errors import GameError
from cgframe.game.model import Move
from cgframe.runtime.limits import Meter


def narrow(test: Callable[[int], tuple[int, Move]], meter: Meter) -> tuple[int, Move]:
    """The exact value and a best move.

    `test(target)` returns a lower bound of `target` or more with a move that achieves it,
    or else an upper bound below `target`.
    """
    low: int | None = None
    high: int | None = None
    target, tests = 0, 0
    while True:
        bound, move = test(target)
        if bound >= target:
            low, best_move = bound, move
        else:
            high = bound
        tests += 1
        stride = 1 << max(0, tests - 10) ** 2  # a value far from 0 must be reached quickly too
        if low is not None and high is not None:
            if low > high:
                raise GameError("the hints contradict each other; `cgframe check` will say how")
            if low == high:
                return low, best_move
            meter.note = f"value from {low} to {high}"
            target = (low + high + 1) // 2
        elif low is not None:
            meter.note = f"value at least {low}"
            target = low + stride
        else:
            meter.note = f"value at most {bound}"
            target = bound + 1 - stride
