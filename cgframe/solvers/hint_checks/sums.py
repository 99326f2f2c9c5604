"""Test what Grundy values take for granted: true parts, the same moves for both, one margin."""

import dataclasses
import dis
from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any

import attrs

from cgframe.errors import FalseHintError, GameError, UnsupportedGameError, brief
from cgframe.game.model import State
from cgframe.game.rules import Rules

_STATES_SEEN = 200  # in looking for a field that says whose turn it is


def least_excluded(reached: set[int]) -> int:
    return next(number for number in range(len(reached) + 1) if number not in reached)


def require_sum(
    rules: Rules[State], state: State, children: Iterable[State], nimber: Callable[[State], int]
) -> None:
    """The Grundy value that a state's parts give it must be the one that its moves give it.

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


def require_impartial(rules: Rules, start: Any) -> None:
    """Decline a game whose states say whose turn it is, if the two players' moves differ."""
    states, seen, steps = [start], {start}, []
    for state in islice(states, _STATES_SEEN):
        for _, child, _, _ in rules.edges(state, rules.moves(state)[:_STATES_SEEN]):
            steps.append((_fields(state), _fields(child)))
            states += [child] * (child not in seen)
            seen.add(child)
    for name in _fields(start):
        changes = {(old.get(name), new.get(name)) for old, new in steps if name in old}
        if len(changes) != 2 or any(
            old == new or (new, old) not in changes for old, new in changes
        ):
            continue
        other = dict(changes)
        for state in islice(states, _STATES_SEEN):
            turn = _fields(state)[name]
            try:
                theirs = rules.edges(_replaced(state, name, other[turn]))
                outcomes = {_replaced(edge[1], name, other[turn]) for edge in theirs}
            except (GameError, TypeError, ValueError):  # there is no such state
                break
            if outcomes != {edge[1] for edge in rules.edges(state)}:
                raise UnsupportedGameError(
                    f"the game has no Grundy value: it is partizan, since at {brief(state)} the "
                    f"moves depend on whether {brief(turn)} or {brief(other[turn])} is to play"
                )


def _fields(state: Any) -> dict[Any, Any]:
    if isinstance(state, tuple):
        return dict(enumerate(state))
    if attrs.has(type(state)):
        return attrs.asdict(state, recurse=False)
    if dataclasses.is_dataclass(state):
        return {field.name: getattr(state, field.name) for field in dataclasses.fields(state)}
    return {}


def _replaced(state: Any, name: Any, value: object) -> Any:
    fields = {**_fields(state), name: value}
    if not isinstance(state, tuple):
        return type(state)(**fields)
    return tuple(fields.values()) if type(state) is tuple else type(state)(*fields.values())
