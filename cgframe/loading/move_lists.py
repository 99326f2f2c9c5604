"""Play a list of moves that is written in a game's notation."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

import attrs

from cgframe.display.notation import format_move, parse_move
from cgframe.errors import InputError, brief
from cgframe.game.cases import Case
from cgframe.game.rules import Rules
from cgframe.loading.options import python_literal

_WORD = re.compile(r"[^\s,;]+")
_SPARE_WORDS = 2  # that a game's `parse_move` may take beyond those of a move's name
_MOST_READINGS = 20


def after_list(case: Case, moves: Iterable[object], first_number: int = 1) -> Case:
    """Return the case after these moves. Any that is not a string stands for its own text."""
    for number, move in enumerate(moves, first_number):
        try:
            case = _after(case, str(move))
        except InputError as error:
            raise InputError(f"move {number}: {error}") from None
    return case


def after_text(case: Case, text: str) -> Case:
    """Return the case after the moves of a text, which may also be a list or a joined record."""
    if ";" in text:
        with suppress(InputError):
            return after_list(case, filter(None, map(str.strip, text.split(";"))))
    try:
        return _after_words(case, text)
    except _AmbiguousError:
        raise
    except InputError:
        if isinstance(listed := python_literal(text := text.strip()), list):
            return after_list(case, listed)
        if len(widths := {*map(len, _names(case))}) == 1 and text.isalnum():
            return after_list(case, re.findall(f".{{1,{widths.pop()}}}", text))
        raise


class _AmbiguousError(InputError):
    """A text can be cut into moves in two ways, which lead to different positions."""


def _after_words(start: Case, text: str) -> Case:
    """Try each way of grouping the words into moves, since a move's name may have several."""
    words = list(_WORD.finditer(text))
    reached = {0: [start]}  # the different cases that so many words lead to

    def spans(first: int, most: int) -> Iterator[tuple[int, str]]:
        for last in range(first, min(first + most, len(words))):
            if ";" in (span := text[words[first].start() : words[last].end()]):
                return
            yield last + 1, span

    for first in range(len(words)):
        if len(reached.get(first, [])) > _MOST_READINGS:
            raise _AmbiguousError("these can be read in many ways; put a semicolon after each move")
        for case in reached.get(first, []):
            for end, span in spans(first, _most_words(case) + _SPARE_WORDS):
                with suppress(InputError):
                    after = _after(case, span)
                    if all(_differ(after, other) for other in reached.setdefault(end, [])):
                        reached[end].append(after)
    if not (ends := reached.get(len(words))):
        case = reached[first := max(reached)][0]
        *_, (_, span) = spans(first, _most_words(case))
        return after_list(case, [span], len(case.moves) - len(start.moves) + 1)  # which raises
    if len(ends) > 1:
        readings = " or ".join(brief(_written(start, end)) for end in ends[:2])
        raise _AmbiguousError(f"these may be {readings}; put a semicolon after each move")
    return ends[0]


def _after(case: Case, text: str) -> Case:
    """Play one move. A record may leave out a pass that is the only move."""
    if not (legal := Rules(case.game).moves(case.state)):
        raise InputError(f"{brief(text)} comes after the end of the game")
    try:
        return case.after(parse_move(case.game, case.state, text))
    except InputError:
        if len(legal) > 1 or _names(case)[0].casefold() != "pass":
            raise
    case = case.after(legal[0])
    return case.after(parse_move(case.game, case.state, text))


def _names(case: Case) -> list[str]:
    return [format_move(case.game, case.state, move) for move in Rules(case.game).moves(case.state)]


def _most_words(case: Case) -> int:
    names = _names(case)
    if [name.casefold() for name in names] == ["pass"]:
        names += _names(case.after(*Rules(case.game).moves(case.state)))
    return max((len(_WORD.findall(name)) or 1 for name in names), default=1)


def _differ(one: Case, other: Case) -> bool:
    return attrs.evolve(one, moves=()) != attrs.evolve(other, moves=())


def _written(start: Case, end: Case) -> str:
    names = []
    for move in end.moves[len(start.moves) :]:
        names.append(format_move(start.game, start.state, move))
        start = start.after(move)
    return "; ".join(names)
