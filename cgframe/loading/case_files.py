"""Read a file's cases, through the game's own reader or as JSON objects of options."""

import inspect
import os
from collections.abc import Mapping
from typing import Any, TypeAlias, overload

from cgframe.errors import GameError, InputWarning, brief
from cgframe.game.cases import Case
from cgframe.game.faults import blame
from cgframe.game.model import ExtraTurnGame, Move, State
from cgframe.game.optional import find_optional
from cgframe.loading import options
from cgframe.loading.json_cases import json_cases, require_agreement
from cgframe.loading.registry import find_class
from cgframe.loading.source import MOST_CASES, Source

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
        for case in reader(source, **given) if reader else json_cases(source, cls, given):
            if not isinstance(case, Case):
                raise GameError(f"read_cases gave {brief(case)}, not a Case")
            if len(cases) == MOST_CASES:
                raise source.error(f"the file is over the limit of {MOST_CASES:,} cases")
            for name, value in given.items() if reader else ():
                require_agreement(source, name, value, getattr(case.game, name, value))
            cases.append(case)
            source.check_limits()
    except InputWarning:  # the caller has made it an error
        raise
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
