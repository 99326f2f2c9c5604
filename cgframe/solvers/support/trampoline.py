"""Recursion of any depth, with cycles caught."""

from collections.abc import Callable, Generator
from typing import Any, TypeVar

from cgframe.game.rules import cycle_error
from cgframe.runtime.limits import Meter

Answer = TypeVar("Answer")
Call = tuple[Any, ...]


def recurse(
    function: Callable[..., Generator[Call, Answer, Answer]], call: Call, meter: Meter
) -> Answer:
    """Run `function(*call)`, a generator that calls itself by `answer = yield (state, ...)`.

    The calls wait on a list, not on Python's stack, so only memory bounds their depth. It keeps the
    limits, but leaves it to the function to count the positions that it works out.
    """
    meter.path = path = {call[0]: meter.positions}
    waiting = [function(*call)]
    answer: Any = None
    while waiting:
        try:
            call = waiting[-1].send(answer)
        except StopIteration as returned:
            answer = returned.value
            waiting.pop()
            path.popitem()
            if not len(waiting) % 1024:  # returning from a great depth takes time too
                meter.tick(0)
        else:
            if call[0] in path:
                raise cycle_error([*path, call[0]])
            meter.tick(0)
            answer = None
            waiting.append(function(*call))
            path[call[0]] = meter.positions
    return answer  # type: ignore[no-any-return]
