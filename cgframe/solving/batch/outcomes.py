"""Name a move to another process by what it does.

The move itself may not survive pickling, its `repr` may hold an address, and its place among the
legal moves may differ there. But two moves with one outcome are worth the same.
"""

import hashlib
from decimal import Decimal
from enum import Enum
from itertools import chain, count
from typing import Any, NamedTuple

from cgframe.game.cases import Case
from cgframe.game.model import Move, State
from cgframe.game.moves import find_move
from cgframe.game.rules import Rules
from cgframe.game.snapshots import fields_of, unboxed

_MOST_PARTS = 100_000


class MoveOutcome(NamedTuple):
    """What a move does, in a form that means the same in every process."""

    likely_index: int
    digest: bytes


class IndescribableError(Exception):
    """A state holds something that has no description outside its own process."""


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
    parts = count()

    def described(value: Any) -> str:
        if type(value) is int:
            return hex(value)
        if next(parts) > _MOST_PARTS:
            raise IndescribableError
        if isinstance(value, type | Enum | Decimal | range | None) or type(value) in (str, bool):
            return repr(value)
        fields = {} if type(value) is tuple else fields_of(value)
        if isinstance(value, tuple | list):
            items = [*map(described, value)]
        elif isinstance(value, set | frozenset | dict):
            items = sorted(map(described, value.items() if isinstance(value, dict) else value))
        elif isinstance(value, int | float | str | bytes | bytearray | complex):
            items = [repr(value)]
        elif type(value).__module__ == "numpy":
            items = [described(value.tolist())]
        elif fields and not callable(value):
            items = []
        else:
            raise IndescribableError
        named = (f"{name}={described(fields[name])}" for name in sorted(fields))
        return f"{type(value).__name__}({','.join(chain(items, named))})"

    child, gain, extra_turn = rules.play(state, move)
    try:
        return hashlib.sha256(
            ascii(described((unboxed(child), gain, bool(extra_turn)))).encode()
        ).digest()
    except RecursionError:
        raise IndescribableError from None
