"""Read a file's cases, through the game's own reader or as JSON Lines."""

import inspect
import os
import re
from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias, overload

from cgframe.errors import GameError, InputError, brief
from cgframe.game.cases import Case
from cgframe.game.faults import blame
from cgframe.game.model import ExtraTurnGame, Move, State
from cgframe.game.optional import (
    find_optional,
)
from cgframe.loading import options
from cgframe.loading.input_text import MOST_CASES, Source
from cgframe.loading.registry import find_class

File: TypeAlias = str | os.PathLike[str] | Source


@overload
def read_cases(
    game: type[ExtraTurnGame[State, Move]], file: File, /, **given: Any
) -> list[Case[State, Move]]: ...
@overload
def read_cases(game: str | type, file: File, /, **given: Any) -> list[Case]: ...
def read_cases(game: str | type, file: File, /, **given: Any) -> list[Case]:
    """Read and check a whole file for a game, given by name or class, with the given options."""
    cls = find_class("game", game) if isinstance(game, str) else game
    source = file if isinstance(file, Source) else Source.from_path(file)
    return cases_in(source, cls, options.convert(cls, given))


def cases_in(source: Source, cls: type, given: Mapping[str, Any]) -> list[Case]:
    reader = find_optional(cls, "read_cases")
    cases: list[Case] = []
    try:
        for case in reader(source, **given) if reader else _json_lines(source, cls, given):
            if not isinstance(case, Case):
                raise GameError(f"read_cases gave {brief(case)}, not a Case")
            if len(cases) == MOST_CASES:
                raise source.error(f"the file is over the limit of {MOST_CASES:,} cases")
            for name, value in given.items() if reader else ():
                _require_agreement(source, name, value, getattr(case.game, name, value))
            cases.append(case)
    except Exception as error:
        if isinstance(error, ValueError) and _raised_by_constructor(error, cls):
            raise source.error(f"bad option: {error.args[0] if error.args else error}") from None
        raise blame(error, "read_cases", source.name)  # noqa: B904 (blame sets the cause)
    return cases


def _raised_by_constructor(error: Exception, cls: type) -> bool:
    constructor = getattr(inspect.getattr_static(cls, "__init__"), "__code__", None)
    trace = error.__traceback__
    while trace and trace.tb_frame.f_code is not constructor:
        trace = trace.tb_next
    return trace is not None


def _require_agreement(source: Source, name: str, given: Any, found: Any) -> None:
    if given != found:
        raise source.error(f"{name} is {brief(found)} here, but was set to {brief(given)}")


def _json_lines(source: Source, cls: type, given: Mapping[str, Any]) -> Iterator[Case]:
    source.require_few_lines()
    case, previous = None, ""
    for _, text in source.numbered_lines():
        if case is None or text != previous:
            try:
                found = options.convert(cls, _json_object(text))
                case = Case.opening(options.build(cls, {**given, **found}))
            except InputError as error:
                raise source.error(str(error)) from None
            for name in found.keys() & given:
                _require_agreement(source, name, given[name], found[name])
        previous = text
        yield case


def _json_object(text: str) -> dict[str, Any]:
    from json import JSONDecodeError

    # JSON allows only ASCII spaces between its tokens.
    plain = re.sub(r'("(?:[^"\\]|\\.)*+"?)|\s', lambda match: match[1] or " ", text.rstrip())
    try:
        found = options.parse_json(plain)
    except JSONDecodeError as error:
        raise InputError(
            f"not valid JSON at column {error.colno}: {error.msg}. "
            "Each line must be one object of options"
        ) from None
    except ValueError as error:
        raise InputError(f"not valid JSON: {error}") from None
    if not isinstance(found, dict):
        raise InputError(f"each line must be a JSON object of options, not {brief(found)}")
    return found
