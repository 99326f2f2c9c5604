"""Check a proof with the rules alone. To believe a proof, read this file and the game's rules.

A proof is two strategies. The mover's gains at least the value against any play, and the
opponent's gains at least minus the value. A strategy is a list of entries, each for one position:

    [number, bound, {move: number of the entry for the next position, or None if the game ends}]

An entry claims that the strategy's owner gains at least `bound` from there on. It names a move if
the owner is to play, and every legal move if not. The claim is true if each of those moves gains
enough, together with the bound of the entry that it leads to; provided that play cannot go round
in a circle for ever while points are still owed. So a move may lead back only if none are.
"""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from cgframe.display.notation import format_move
from cgframe.game.optional import may_repeat
from cgframe.game.rules import Rules


class Entry(NamedTuple):
    """What a strategy says of one position."""

    bound: int
    moves: Mapping[str, int | None]


class Position(NamedTuple):
    """A state, and how play first came to it."""

    state: Any
    is_owners_turn: bool
    parent: "Position | None" = None
    move: str = ""

    def line(self) -> list[str]:
        position, names = self, []
        while position.parent is not None:
            names.append(position.move)
            position = position.parent
        return names[::-1]


class FlawError(Exception):
    """An entry does not prove its claim."""

    def __init__(self, number: int, position: Position, problem: str) -> None:
        super().__init__(problem)
        self.number, self.position = number, position


def check_strategy(
    rules: Rules, start: Position, claim: int, entries: Mapping[int, Entry]
) -> Iterable[int]:
    """Yield each entry's number as it passes. Raise unless the owner gains `claim` or more."""
    positions = {1: start}
    if not rules.moves(start.state):
        if (gain := _final_gain(rules, start)) < claim:
            raise FlawError(1, start, f"the game is over, and gives {gain}, not {claim}")
        return
    if 1 not in entries or entries[1].bound < claim:
        raise FlawError(1, start, f"the strategy does not begin by claiming {claim}")
    for number in sorted(entries):
        if (position := positions.get(number)) is not None:  # or else play never comes here
            if problem := _problem(rules, number, position, entries, positions):
                raise FlawError(number, position, problem)
            yield number


def _problem(
    rules: Rules,
    number: int,
    here: Position,
    entries: Mapping[int, Entry],
    positions: dict[int, Position],
) -> str:
    """Return what is wrong with an entry, or nothing. Note the positions that it leads to."""
    bound, moves = entries[number]
    legal = [(format_move(rules.game, here.state, move), move) for move in rules.moves(here.state)]
    if illegal := moves.keys() - {name for name, _ in legal}:
        return f"{min(illegal)} is not a legal move"
    if not moves:
        return "it names no move"
    for name, move in legal:
        if name not in moves:
            if here.is_owners_turn:
                continue
            return f"it has no answer to {name}"
        state, gain, extra_turn = rules.play(here.state, move)
        there = Position(state, here.is_owners_turn == bool(extra_turn), here, name)
        gain = gain if here.is_owners_turn else -gain
        if (following := moves[name]) is None:
            if rules.moves(state):
                return f"the game is not over after {name}"
            rest = _final_gain(rules, there)
        elif following not in entries:
            return f"{name} leads to entry {following}, which is missing"
        else:
            leads_back = following <= number
            if leads_back and (gain or bound > 0 or not may_repeat(rules.game)):
                return f"{name} leads back to entry {following}, so play may make no progress"
            known = (
                positions.get(following) if leads_back else positions.setdefault(following, there)
            )
            if known is None or known[:2] != there[:2]:
                return f"{name} leads to entry {following}, which is for another position"
            rest = entries[following].bound
        if gain + rest < bound:
            return f"it claims {bound}, but {name} is worth only {gain + rest}"
    return ""


def _final_gain(rules: Rules, position: Position) -> int:
    gain = rules.final_gain(position.state)
    return gain if position.is_owners_turn else -gain
