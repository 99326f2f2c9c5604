"""The reader for a game that has none: a JSON object of options for each case."""

import re
from collections.abc import Iterator, Mapping
from json import JSONDecodeError
from typing import Any

from cgframe.errors import InputError, brief
from cgframe.game.cases import Case
from cgframe.loading import options, separators
from cgframe.loading.source import Source

_BETWEEN_OBJECTS = re.compile(r"[\s,;|]*")
_ODD_SPACE = re.compile(r"[^\S \t\n]")
_QUOTED_OR_ODD_SPACE = re.compile(f"({separators.QUOTED})|{_ODD_SPACE.pattern}")


def json_cases(source: Source, cls: type, given: Mapping[str, Any]) -> Iterator[Case]:
    """Yield, for each JSON object, the opening of the game with those options, after any moves."""
    takes_moves = "moves" not in options.parameters(cls)
    previous, spelling = None, None
    for written in _objects(source.as_typed()):
        if written is not previous:
            rest = {**written}
            moves = rest.pop("moves", None) if takes_moves else None
            try:
                if spelling != (spelling := repr(rest)):  # or else the cases share their game
                    found = options.convert(cls, rest)
                    opening = Case.opening(options.build(cls, {**given, **found}))
                case = opening if moves is None else _after(opening, moves)
            except InputError as error:
                raise source.error(str(error)) from None
            for name in found.keys() & given:
                require_agreement(source, name, given[name], found[name])
        previous = written
        yield case


def _after(opening: Case, moves: object) -> Case:
    from cgframe.loading.move_lists import after_list, after_text

    if not isinstance(moves, list | str):
        raise InputError(f'"moves" must be a list of moves, not {brief(moves)}')
    return after_text(opening, moves) if isinstance(moves, str) else after_list(opening, moves)


def require_agreement(source: Source, name: str, given: Any, found: Any) -> None:
    if given != found:
        raise source.error(f"{name} is {brief(found)} here, but was set to {brief(given)}")


def _objects(source: Source) -> Iterator[dict[str, Any]]:
    """Yield the objects, alone or in arrays. A repeat of the last is the very same object."""
    text = _with_plain_spaces(source)
    found: dict[str, Any] = {}
    spelling, array_line = "", 0
    start, end, line = 0, 0, 1
    while (gap := _BETWEEN_OBJECTS.match(text, end)) and gap.end() < len(text):
        line += text.count("\n", start, gap.end())
        start, source.line = gap.end(), line
        if text[start] == ("]" if array_line else "["):
            array_line, end = 0 if array_line else line, start + 1
            source.check_limits()
            continue
        if not (spelling and text.startswith(spelling, start)):
            found, end = _object_at(source, text, start)
            spelling = text[start:end]
        end = start + len(spelling)
        yield found
    if array_line:
        raise source.error("not valid JSON: the array that starts here has no ]", array_line)
    if not spelling:
        raise source.error("the file holds no JSON object of options")


def _object_at(source: Source, text: str, start: int) -> tuple[dict[str, Any], int]:
    try:
        found, end = options.json_decoder().raw_decode(text, start)
    except JSONDecodeError as error:
        place = f"line {error.lineno}, " * (error.lineno != source.line) + f"column {error.colno}"
        raise source.error(
            f"not valid JSON at {place}: {error.msg}. Each case must be an object of options"
        ) from None
    except ValueError as error:
        raise source.error(f"not valid JSON: {error}") from None
    except RecursionError:
        raise source.error("not valid JSON: it is nested too deeply") from None
    if not isinstance(found, dict):
        raise source.error(f"each case must be a JSON object of options, not {brief(found)}")
    return found, end


def _with_plain_spaces(source: Source) -> str:
    """Replace unusual spaces outside quotes, since JSON allows only ASCII ones there."""

    def plain(found: re.Match[str]) -> str:
        source.check_limits()
        return found[1] or " "

    text = source.text.rstrip()
    return _QUOTED_OR_ODD_SPACE.sub(plain, text) if _ODD_SPACE.search(text) else text
