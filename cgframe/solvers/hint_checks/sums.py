"""Test what Grundy values take for granted of a sum: its parts are true, and it has one margin."""

import dis
from collections.abc import Callable, Iterable

from cgframe.errors import FalseHintError, brief
from cgframe.game.model import State
from cgframe.game.rules import Rules


def least_excluded(reached: set[int]) -> int:
    return next(number for number in range(len(reached) + 1) if number not in reached)


def require_sum(
    rules: Rules[State], state: State, children: Iterable[State], nimber: Callable[[State], int]
) -> None:
    """Raise an error unless a state's parts and its moves give it the same Grundy value.

    If that holds at every state then all the values are right, so any state is worth trying.
    """
    by_parts, by_moves = nimber(state), least_excluded(set(map(nimber, children)))
    if by_parts != by_moves:
        problem = (
            f"the parts {brief(list(rules.parts(state)))} of {brief(state)} add up to the Grundy "
            f"value {by_parts}, but its moves give {by_moves}"
        )
        raise FalseHintError(problem, "independent_parts", state)


def ignores_its_state(method: object) -> bool:
    """Whether a method never reads its argument, and so gives the same for every state."""
    code = getattr(getattr(method, "__func__", None), "__code__", None)
    if code is None or code.co_argcount != 2:
        return False
    names = (instruction.argval for instruction in dis.get_instructions(code))
    unwanted = {code.co_varnames[1], "locals", "vars"}
    return not any(unwanted & {*(name if type(name) is tuple else [name])} for name in names)
