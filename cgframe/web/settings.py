"""A game's options as the fields of a form, and the changes that the page may make to them."""

import os
import re
from collections.abc import Iterable, Mapping
from enum import Enum
from typing import Any

from attrs import NOTHING

from cgframe.display.notation import printable
from cgframe.errors import InputError, brief
from cgframe.game.faults import call
from cgframe.game.optional import find_optional
from cgframe.loading import options
from cgframe.loading.option_examples import as_json
from cgframe.web.overrides import overridden
from cgframe.web.requests import Record

_CONTAINERS = (tuple, list, set, frozenset)


def fields(game: object, chosen: Mapping[str, Any]) -> list[Record]:
    cls: type = type(game)
    found, overriders = [], overridden(cls, chosen)
    for name, parameter in options.parameters(cls).items():
        value = chosen.get(name, parameter.default)
        if not _is_safe(cls, name, value):  # such as the mark of a default that is computed
            value = getattr(game, name, value)
        is_fixed = not _is_safe(cls, name, value)
        found.append(
            {
                "name": name,
                "text": printable(brief(value) if is_fixed else _as_text(value)),
                "choices": [_as_text(choice) for choice in options.choices(cls, name)],
                "is_fixed": is_fixed,
                "overridden_by": overriders.get(name),
            }
        )
    return found


def read_changes(cls: type, settings: Iterable[str]) -> dict[str, Any]:
    changes = options.parse_settings(cls, settings)
    for name, value in changes.items():
        if value not in options.choices(cls, name) and not _is_safe(cls, name, value):
            raise InputError(
                f"the page cannot set {name!r} to what might be a path or code; use --set"
            )
    return changes


def _is_safe(cls: type, name: str, value: object) -> bool:
    if isinstance(value, str) and (vouch := find_optional(cls, "is_safe_option")):
        return call("is_safe_option", vouch, name, value) is True or _is_plain(value)
    return _is_plain(value)


def _is_plain(value: object) -> bool:
    """Return whether a value is harmless data, and not text that the rules might open or run."""
    if isinstance(value, _CONTAINERS):
        return all(map(_is_plain, value))
    if isinstance(value, str):
        return not re.search(r"[/\\:~()]", value) and not os.path.isfile(value)
    return value is None or (value is not NOTHING and isinstance(value, int | float | Enum))


def _as_text(value: object) -> str:
    """Write a value so that `--set` would read it back."""
    value = value.value if isinstance(value, Enum) else value
    return value if isinstance(value, str) else as_json(value)
