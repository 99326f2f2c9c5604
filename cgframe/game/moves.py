"""Tell moves apart. Equality is not enough: 1 equals True, and NamedTuples ignore their class."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from cgframe.errors import GameError
from cgframe.game.model import Item, Move, State
from cgframe.game.rules import Rules
from cgframe.game.snapshots import fields_of


def find_move(
    rules: Rules[State, Move], state: State, move: Move | None, among: Sequence[Move]
) -> int | None:
    """Return the index of a move among legal ones: of one that equals it, and has its outcome."""
    if move is None:
        return None
    is_plain = type(move) in (int, str)
    for at, other in enumerate(among):
        if other is move or (is_plain and type(other) is type(move) and other == move):
            return at
    for at in _equals(move, among):
        outcome = _outcome(rules, state, among[at])
        with suppress(GameError):  # `play` need not take a move that is not legal
            if _outcome(rules, state, move) == outcome:
                return at
    return None


def is_legal(rules: Rules[State, Move], state: State, move: Move) -> bool:
    return find_move(rules, state, move, rules.moves(state)) is not None


def place_of(
    index: int, moves: Sequence[object], places: Sequence[tuple[Any, Item]]
) -> Item | None:
    """Return the place that a picture gives `moves[index]`, and not a move that only equals it."""
    for at in _equals(moves[index], [move for move, _ in places]):
        if _equals(places[at][0], moves)[:1] == [index]:
            return places[at][1]
    return None


def _equals(move: object, among: Sequence[object]) -> list[int]:
    """Return the indexes of the moves that equal one, with the most alike first."""

    def unlikeness(at: int) -> tuple[bool, ...]:
        other = among[at]
        return other is not move, type(other) is not type(move), repr(other) != repr(move)

    found = [at for at, other in enumerate(among) if _equal(move, other)]
    return sorted(found, key=unlikeness) if len(found) > 1 else found


def _equal(one: object, other: object) -> bool:
    try:
        if type(one) is type(other) and type(one).__eq__ is object.__eq__ and fields_of(one):
            one, other = fields_of(one), fields_of(other)
        return one is other or bool(one == other)
    except Exception:  # an `__eq__` may take for granted that the other is of its own class
        return False


def _outcome(rules: Rules[State, Move], state: State, move: Move) -> tuple[State, int, bool]:
    child, gain, extra_turn = rules.play(state, move)
    return child, gain, bool(extra_turn)
