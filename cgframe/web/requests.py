"""The requests that the page may make, and the plain message that it gets for a failure."""

import json
from typing import Any, TypeAlias

import attrs
from attrs.validators import deep_iterable, instance_of, optional

from cgframe.display.notation import printable
from cgframe.errors import CgframeError, InputError
from cgframe.game.faults import explain

Record: TypeAlias = dict[str, Any]
"""Sent as JSON. Scores go as text, since JavaScript would round a large number."""

_TEXTS = deep_iterable(instance_of(str), instance_of(list))


@attrs.frozen(kw_only=True)
class Request:
    """A position, as the page's address gives it.

    Attributes:
        game: The identity of the game that the address was made for, if it says.
        edition: The edition of the rules by which the page drew the position, if it has.
        case: A case of the file, from 1.
        opening: Whether play is from the opening of the case's game, and not from the case.
        settings: Changes to the game's options, as `KEY=VALUE`. With any, play is from the opening.
        moves: The names of the moves of a line; by default, those that the case lists.
        at: How many of them have been played; by default, all.
        solver: Whose tree to record, if one is asked for.
        depth: How deep to record it.
    """

    game: str = attrs.field(default="", validator=instance_of(str))
    edition: str = attrs.field(default="", validator=instance_of(str))
    case: int = attrs.field(default=1, validator=instance_of(int))
    opening: bool = attrs.field(default=False, validator=instance_of(bool))
    settings: list[str] = attrs.field(factory=list, validator=_TEXTS)
    moves: list[str] | None = attrs.field(default=None, validator=optional(_TEXTS))
    at: int | None = attrs.field(default=None, validator=optional(instance_of(int)))
    solver: str = attrs.field(default="", validator=instance_of(str))
    depth: int = attrs.field(default=2, validator=instance_of(int))


def read_request(body: bytes) -> Request:
    try:
        return Request(**json.loads(body))
    except (TypeError, ValueError, RecursionError):
        raise InputError("the address does not describe a position") from None


def failure(error: BaseException) -> Record:
    if isinstance(error, MemoryError):
        return {"error": "the memory ran out"}
    return {"error": printable(str(error) if isinstance(error, CgframeError) else explain(error))}
