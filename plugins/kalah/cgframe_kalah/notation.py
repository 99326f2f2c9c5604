"""Read a case from each line: a position, the moves played, or a position and moves from it."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from cgframe import Case, InputError, Source, Words
from cgframe_kalah.ambiguity import BRACKETS, AmbiguityChecker

MOST_PITS = 32
MOST_SEEDS = 1_000_000

_MOST_NUMBERS = 2 * MOST_PITS + 3
_PLAIN = re.compile(rf"(?:\d{{1,6}} \d{{1,6}}(?:\s|$)){{2,{MOST_PITS + 1}}}", re.ASCII)
_MOVES = re.compile(r"moves\b\s*[:=]?", re.IGNORECASE)
_EMPTY_CELL = re.compile(r"([,;])\s*+\1[\s,;]*+\d")
_LAYOUT = (
    f"A line holds the mover's 1 to {MOST_PITS} pits and store, then the opponent's, "
    "as in 4 4 4 0 | 4 4 4 0; or moves, as in moves 3 1"
)
_PROTOCOL_LAYOUT = f"{BRACKETS}, as in <3,0,0,4,4,4,4,4,4>"


def read(source: Source, cls: type, options: Mapping[str, Any]) -> Iterator[Case]:
    source = source.as_typed()
    game_with = cache(lambda **changes: cls(**{**options, **changes}))
    checker = AmbiguityChecker(source, options, cache(lambda: Case.opening(game_with())))
    for words in source.lines():
        position, *moves = _MOVES.split(words.text, maxsplit=1)
        if moves:
            words = source.words_in(position)
        if words:
            counts = _counts(words)
            pits = len(counts) // 2 - 1
            state = (*counts[:pits], *counts[pits + 1 : -1])
            game = game_with(pits=pits, start=state) if moves else game_with(pits=pits)
            # The label is the number of all seeds, from which a drawing finds the stores.
            case = Case(game, state, counts[pits] - counts[-1], label=sum(counts))
            checker.see_position(position, counts)
        else:
            case = Case.opening(game_with())
            checker.see_opening()
        if moves:
            checker.raise_pending()  # before a move is found illegal on a misread board
            case = _after(case, moves[0], source)
            checker.see_moves(case)
        yield case
    checker.see_end()


def _counts(words: Words) -> list[int]:
    """Return the mover's pits and store, then the opponent's."""
    if _PLAIN.fullmatch(words.text):  # as most long files are
        return list(map(int, words.text.split()))
    layout = _PROTOCOL_LAYOUT if "<" in words.text else _LAYOUT
    counts: list[int] = []
    try:
        while words and len(counts) <= _MOST_NUMBERS:
            counts.append(words.integer("a count of seeds", 0, MOST_SEEDS))
    except InputError as error:
        raise InputError(f"{error}. {layout}") from None
    if _EMPTY_CELL.search(words.text.lstrip(",; \t")):
        raise words.error(f"a number is missing between two separators. {layout}")
    if layout is _PROTOCOL_LAYOUT:
        if 1 <= (pits := counts[0]) <= MOST_PITS and len(counts) == 2 * pits + 3:
            return [*counts[3 : 3 + pits], counts[1], *counts[3 + pits :], counts[2]]
    elif len(counts) in range(4, _MOST_NUMBERS, 2):
        return counts
    found = f"more than {_MOST_NUMBERS}" if len(counts) > _MOST_NUMBERS else len(counts)
    raise words.error(f"this has {found} number{'s' * (found != 1)}. {layout}")


def _after(case: Case, text: str, source: Source) -> Case:
    pits = len(case.state) // 2
    for number, name in enumerate(source.moves_in(text), 1):
        source.check_limits()
        legal = {str(pit + 1): pit for pit in case.game.legal_moves(case.state)}
        if not legal:
            raise source.error(f"move {number} comes after the end of the game")
        if name not in legal:
            raise source.error(
                f"move {number} is {name[:20]!r}, but must be one of the mover's {pits} pits "
                f"that holds seeds: {' '.join(legal)}" + _numbering_advice(name, pits)
            )
        case = case.after(legal[name])
    return case


def _numbering_advice(name: str, pits: int) -> str:
    """Say how pits are numbered, if a move seems to follow another program's way."""
    if name == "0":
        return ". This looks like a game whose pits count from 0. Number them from 1"
    if name in map(str, range(pits + 1, 2 * pits + 3)):
        return (
            ". This looks like a game whose pits are numbered all round the board. "
            f"Here the second player's pits are also 1 to {pits}, in sowing order"
        )
    return ""
