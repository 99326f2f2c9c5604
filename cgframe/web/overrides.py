"""Find the options that another one overrides, as a given `start` overrides a number of seeds."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from cgframe.errors import CgframeError
from cgframe.game.rules import Rules
from cgframe.loading import options


def overridden(cls: type, chosen: Mapping[str, Any]) -> dict[str, str]:
    """Map each number that would change the opening to the filled option that stops it."""
    defaults = {name: parameter.default for name, parameter in options.parameters(cls).items()}
    filled = [name for name in chosen if _is_empty(defaults[name]) and not _is_empty(chosen[name])]
    numbers = {name: n for name, n in {**defaults, **chosen}.items() if type(n) is int}
    found = {}
    for other in filled:
        without = {name: value for name, value in chosen.items() if name != other}
        for name in numbers.keys() - {other}:
            probe = {name: numbers[name] + 1 if numbers[name] == defaults[name] else defaults[name]}
            with suppress(CgframeError):  # the game need not take these options
                if not _changes(cls, chosen, probe) and _changes(cls, without, probe):
                    found[name] = other
    return found


def _is_empty(value: object) -> bool:
    return value is None or (isinstance(value, str | tuple | list | frozenset) and not value)


def _changes(cls: type, chosen: Mapping[str, Any], probe: Mapping[str, Any]) -> bool:
    before, after = (Rules(options.build(cls, {**chosen, **change})) for change in ({}, probe))
    return bool(before.initial_state() != after.initial_state())
