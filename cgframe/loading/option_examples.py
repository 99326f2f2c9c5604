"""Make an example of an option's value, for an error to show."""

import json
import re
import shlex
from collections.abc import Iterator, Mapping
from contextlib import suppress
from enum import Enum
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin

_LONGEST = 60  # characters
_SCALARS = {bool: True, int: 3, float: 0.5, str: "text", Any: 3}


def examples_of(kind: Any, default: object) -> Iterator[str]:
    """Yield JSON texts that may suit a type: its default's, and then one that is made up."""
    for example in (default or None, _made_up(kind)):
        with suppress(TypeError, ValueError):
            if example is not None and len(text := as_json(example)) <= _LONGEST:
                yield text


def as_json(value: object) -> str:
    return json.dumps(value, default=lambda part: part.value if isinstance(part, Enum) else [*part])


def as_setting(name: str, text: str) -> str:
    """Write an option with a JSON value as simply as `--set` and a shell will take it."""
    if re.fullmatch(r'\[-?[\d.]+(, -?[\d.]+)+\]|"[A-Za-z][\w-]*"', text):
        text = text[1:-1].replace(" ", "")
    return shlex.quote(f"{name}={text}")


def _made_up(kind: Any) -> object:
    origin, parts = get_origin(kind) or kind, get_args(kind)
    if origin is Literal:
        return parts[0]
    if origin in (Union, UnionType):
        return _made_up(parts[0])
    if kind in _SCALARS or not isinstance(origin, type):
        return _SCALARS.get(kind)
    if issubclass(origin, Enum):
        return next(iter(origin), None)
    if issubclass(origin, Mapping):
        return {"text": _made_up(parts[1] if parts else Any)}
    is_fixed = origin is tuple and parts and parts[-1] is not Ellipsis
    return [*map(_made_up, parts if is_fixed else (parts or (Any,))[:1] * 2)]
