"""Name a move to another process by what it does.

The move itself may not survive pickling, its `repr` may hold an address, and its place among the
legal moves may differ there. But two moves with one outcome are worth the same.
"""

import hashlib
from itertools import chain
from typing import NamedTuple

from cgframe.game.cases import Case
from cgframe.game.descriptions import IndescribableError, describe
from cgframe.game.model import Move, State
from cgframe.game.moves import find_move
from cgframe.game.rules import Rules
from cgframe.game.snapshots import unboxed


class MoveOutcome(NamedTuple):
    """What a move does, in a form that means the same in every process."""

    likely_index: int
    digest: bytes


def outcome_of(case: Case[State, Move], move: Move) -> MoveOutcome:
    rules = Rules(case.game)
    index = find_move(rules, case.state, move, rules.moves(case.state))
    return MoveOutcome(index or 0, _digest(rules, case.state, move))


def move_with(case: Case[State, Move], outcome: MoveOutcome) -> Move | None:
    """Return a legal move that has this outcome here, if there is one."""
    rules, (index, digest) = Rules(case.game), outcome
    moves = rules.moves(case.state)
    in_turn = chain(moves[index : index + 1], moves)
    try:
        return next((move for move in in_turn if _digest(rules, case.state, move) == digest), None)
    except IndescribableError:
        return None


def _digest(rules: Rules[State, Move], state: State, move: Move) -> bytes:
    child, gain, extra_turn = rules.play(state, move)
    return hashlib.sha256(describe((unboxed(child), gain, bool(extra_turn))).encode()).digest()
