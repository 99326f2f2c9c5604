"""A state that the checks have explored."""

from typing import Any

from cgframe.errors import brief
from cgframe.game.mutation import fingerprint
from cgframe.game.rules import move_value


class StateNode:
    """An explored state, with its moves, the edges followed so far, and any exact value."""

    def __init__(self, state: Any) -> None:
        self.state, self._shown = state, brief(state)  # now, since faulty rules may change it
        self.fingerprint, self.state_hash = fingerprint(state), hash(state)
        self.moves: list[Any] = []
        self.edges: dict[int, tuple[StateNode, int, bool]] = {}  # by the move's index
        self.final_gain = 0
        self.is_closed = False  # whether all below it is explored
        self.value: int | None = None

    def __repr__(self) -> str:
        return self._shown

    def worth(self, index: int) -> int:
        child, gain, extra_turn = self.edges[index]
        assert child.value is not None
        return move_value(gain, extra_turn, child.value)
