"""Tell that a game is partizan, from a field of its states that says whose turn it is."""

import dataclasses
from collections.abc import Callable
from itertools import islice
from typing import Any

import attrs

from cgframe.errors import GameError, MutationError, UnsupportedGameError, brief
from cgframe.game.rules import Rules

_SAMPLED = 200  # states, and moves of each


def require_impartial(rules: Rules, start: Any, nimber: Callable[[Any], int]) -> None:
    """Decline a game in which it matters whose turn it is."""
    states, steps = [start], []
    for state in islice(states, _SAMPLED):
        for _, child, _, _ in rules.edges(state, rules.moves(state)[:_SAMPLED]):
            steps.append((_fields(state), _fields(child)))
            states += [child] * (len(states) < _SAMPLED and child not in states)

    def looks(state: Any) -> tuple[list[str], int]:
        return sorted(map(repr, rules.moves(state))), nimber(state)

    for name in _fields(start):
        if not (after := _next_turn([(old.get(name), new.get(name)) for old, new in steps])):
            continue
        try:
            turns = [(state, _fields(state)[name]) for state in states]
            views = [
                [looks(_replaced(s, name, t)) for t in (turn, after(turn), after(after(turn)))]
                for s, turn in turns
            ]
        except MutationError:
            raise
        except (GameError, UnsupportedGameError, KeyError, TypeError, ValueError):
            continue  # the other player cannot be to move in such a state
        if all(mine == again for mine, _, again in views):
            for state, (mine, theirs, _) in zip(states, views, strict=True):
                if mine != theirs:
                    raise UnsupportedGameError(
                        f"the game has no Grundy value: it is partizan, since at {brief(state)} "
                        "it matters whose turn it is"
                    )


def _next_turn(changes: list[tuple[Any, Any]]) -> Callable[[Any], Any] | None:
    """How every move changes a field, if that counts the moves or goes to and fro."""
    if not changes or any(old == new for old, new in changes):
        return None
    if all(type(old) is int and new == old + 1 for old, new in changes):
        return lambda turn: turn + 1
    one, other = changes[0]
    if (other, one) in changes and all(pair in ((one, other), (other, one)) for pair in changes):
        return lambda turn: other if turn == one else one
    return None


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
