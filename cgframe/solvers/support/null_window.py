"""Find a value by asking only whether it reaches a target, each chosen from the bounds so far."""

import itertools
from collections.abc import Callable

from cgframe.errors import GameError, HintError, Proved
from cgframe.game.model import Move
from cgframe.runtime.limits import Meter

GENTLE_TESTS = 10  # after these, the strides grow: a value far from 0 must be reached quickly too
_CHEAP_POSITIONS = 5_000
_NARROW = 20  # no test in such a range is far from the value
_WIDE = 50  # in a narrower range, each step towards the value costs much more


def narrow(
    test: Callable[[int], tuple[int, Move]], floor: int | None, high: int | None, meter: Meter
) -> tuple[int, Move]:
    """The exact value and a best move, given such bounds on the value as are known.

    `test(target)` returns a lower bound of `target` or more with a move that achieves it,
    or else an upper bound below `target`.
    """
    low, best_move = None if floor is None else floor - 1, None  # no move is proved yet
    for tests in itertools.count():
        meter.proved = Proved(floor, high, best_move)
        target = next_target(low, high, tests, meter.positions)
        bound, move = test(target)
        if bound >= target:
            floor, low, best_move = bound, bound, move
        else:
            high = bound
        if floor is not None and high is not None and floor > high:
            break
        if low is not None and low == high and best_move is not None:
            return low, best_move
    raise contradiction()


def next_target(low: int | None, high: int | None, tests: int, positions: int) -> int:
    """A target between any bounds. It strides away from one if the other is unknown."""
    stride = 1 << max(0, tests - GENTLE_TESTS) ** 2
    if low is None:
        return 0 if high is None else high + 1 - stride
    return low + stride if high is None else target_between(low, high, tests, positions)


def target_between(low: int, high: int, tests: int, positions: int) -> int:
    """A target above `low` and up to `high`, given what the tests so far have cost.

    A test far from the value is soon decided, so the first ones close in from the ends. But most
    values lie near 0, and the rest of the tests step outwards from there before they halve.
    """
    is_cheap = tests == 0 or (tests < 8 and positions < _CHEAP_POSITIONS)
    if low < 0 <= high:
        is_cheap &= tests > 0 or high - low > _NARROW
        end, steps = high if high > -low else low, 3 if high - low > _WIDE else 5
        return end * (steps - 1) // steps + 1 if is_cheap else 0
    if not is_cheap and tests < GENTLE_TESTS:
        if 0 <= 2 * low < high:
            return low + 1
        if low < 2 * high < 0:
            return high
    return (low + high) // 2 + 1


def contradiction() -> GameError:
    return HintError(
        "the hints contradict each other, or the rules do not always give the same answer; "
        "`cgframe check` will say how"
    )
