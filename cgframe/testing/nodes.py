"""A state that the checks have explored."""

from typing import Any

from cgframe.errors import brief
from cgframe.game.rules import move_value


class Node:
    def __init__(self, state: Any) -> None:
        self.state, self._shown = state, brief(state)  # now, since faulty rules may change it
        self.looks, self.state_hash = fingerprint(state), hash(state)
        self.moves: list[Any] = []
        self.edges: dict[int, tuple[Node, int, bool]] = {}  # by the move's index
        self.final_gain = 0
        self.is_closed = False  # whether all below it is explored
        self.value: int | None = None

    def __repr__(self) -> str:
        return self._shown

    def worth(self, index: int) -> int:
        child, gain, extra_turn = self.edges[index]
        assert child.value is not None
        return move_value(gain, extra_turn, child.value)


def fingerprint(value: Any, depth: int = 0) -> Any:
    """All that a value holds, whatever its `==` ignores, in a form that cannot change."""
    if isinstance(value, int | str | bytes | float | type | None) or depth > 8:
        return value
    if isinstance(value, tuple | list):
        return type(value), *[v if type(v) is int else fingerprint(v, depth + 1) for v in value]
    if isinstance(value, dict):
        return fingerprint(list(value.items()), depth + 1)
    if isinstance(value, set | frozenset):
        return frozenset(value)
    slots = [name for cls in type(value).__mro__ for name in vars(cls).get("__slots__", ())]
    fields = {name: getattr(value, name, None) for name in slots if name[:2] != "__"}
    public = {k: v for k, v in (fields | getattr(value, "__dict__", {})).items() if k[0] != "_"}
    return fingerprint(public, depth + 1) if public else repr(value)
