"""Describe a value in a text that is the same in every process."""

from decimal import Decimal
from enum import Enum
from itertools import chain, count
from typing import Any

from cgframe.game.snapshots import fields_of

_MOST_PARTS = 100_000


class IndescribableError(Exception):
    """A value holds something that has no description outside its own process."""


def describe(whole: object) -> str:
    """Return a text that two values share only if their items and attributes are alike."""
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

    try:
        return described(whole).encode("ascii", "backslashreplace").decode()
    except RecursionError:
        raise IndescribableError from None
