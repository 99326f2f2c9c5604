"""What each search hint promises about a state, and the error if it does not keep that promise."""

from collections.abc import Hashable, Sequence
from typing import Any, TypeAlias

from cgframe.display.notation import format_move
from cgframe.errors import FalseHintError, GameError, brief
from cgframe.game.model import Move, State
from cgframe.game.rules import Edge, Rules

Holders: TypeAlias = dict[Hashable, tuple[Any, int]]
"""For each key, the first state that was seen with it, and that state's value."""


def require_bounds(rules: Rules[State, Move], state: State, value: int) -> None:
    low, high = rules.bounds(state)
    if not low <= value <= high:
        problem = f"value_bounds gives ({low}, {high}), but the value is {value}"
        raise FalseHintError(problem, "value_bounds", state)


def require_key(rules: Rules[State, Move], state: State, value: int, holders: Holders) -> None:
    other, its_value = holders.setdefault(key := rules.key(state), (state, value))
    if its_value != value:
        problem = (
            f"this state, of value {value}, shares the key {brief(key)} with "
            f"{brief(other)}, of value {its_value}"
        )
        raise FalseHintError(problem, "table_key", state)


def require_candidates(
    rules: Rules[State, Move],
    state: State,
    edges: Sequence[Edge[Move, State]],
    worths: Sequence[int] = (),
) -> int:
    """Count the candidates. Each must be legal, and one must be best if the worths are given.

    Moves are told apart by what they do, since different ones may compare equal.
    """
    legal = {(child, gain, bool(extra)): at for at, (_, child, gain, extra) in enumerate(edges)}
    kept = []
    for move in rules.candidates(state):
        try:
            child, gain, extra_turn = rules.play(state, move)
            kept.append(legal[child, gain, bool(extra_turn)])
        except (GameError, KeyError, TypeError):
            problem = f"the candidate {brief(move)} is not legal"
            raise FalseHintError(problem, "candidate_moves", state) from None
    if worths and max(worths[at] for at in kept) < (value := max(worths)):
        best = [edge[0] for edge, worth in zip(edges, worths, strict=True) if worth == value]
        names = " ".join(format_move(rules.game, state, move) for move in best[:10])
        problem = f"every optimal move is dropped: {names}"
        raise FalseHintError(problem, "candidate_moves", state)
    return len(kept)
