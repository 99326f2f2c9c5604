"""Turn states into keys and back: by a layout, or else by numbering them."""

import sys
import threading
from collections.abc import Iterator, Sequence
from functools import cached_property
from inspect import ismodule
from typing import Any, TypeAlias

import attrs
import numpy as np

from cgframe.display.notation import named_moves
from cgframe.game.rules import Rules
from cgframe.game.snapshots import fields_of, hashable, unboxed
from cgframe.runtime.limits import Meter
from cgframe.solving.keys import layouts
from cgframe.solving.keys.bits import BitReader, BitWriter, Keys, as_keys, word_count
from cgframe.solving.keys.layouts import Classes, MisfitError


@attrs.frozen
class KeyFormat:
    """The description of a table's keys.

    Attributes:
        layout: As JSON; or `None`, if the states are numbered.
        bits: The length of a key.
        rest_bits: The length of the *rest*, which holds the attributes that equality ignores.
        moves: For numbered states, the names of the moves from the opening to the first.
    """

    layout: Any
    bits: int
    rest_bits: int = 0
    moves: list[str] = attrs.field(factory=list)


class LayoutCodec:
    """Writes and reads states by a layout."""

    def __init__(self, form: KeyFormat, rules: Rules) -> None:
        self.form, self._rules = form, rules
        self.layout: layouts.Layout = layouts.from_json(form.layout)

    @cached_property
    def classes(self) -> Classes:
        return _classes_of(self._rules)

    def encode(self, state: object, *, whole: bool = True) -> tuple[int, int]:
        """Return a state's key and, if `whole`, its rest. Raise `MisfitError` if it has none."""
        key, rest = BitWriter.pair() if whole else (BitWriter(), BitWriter())
        self.layout.write(unboxed(state), key)
        if (spare := self.form.bits - key.bits) < 0 or rest.bits > self.form.rest_bits:
            raise MisfitError
        return key.number << spare, rest.number << self.form.rest_bits - rest.bits

    def decode(self, keys: Keys, rests: Keys | None = None) -> list[Any]:
        rest = None if rests is None else BitReader(rests, self.form.rest_bits)
        source = BitReader(keys, self.form.bits, rest)
        return self.layout.read(source, np.arange(len(keys)), self.classes)


class Numbering:
    """Numbers the states breadth first, as far as they are asked for. They all stay in memory."""

    def __init__(self, form: KeyFormat, rules: Rules, meter: Meter) -> None:
        self.form, self._rules, self._meter = form, rules, meter
        state = rules.initial_state()
        for name in form.moves:
            state = rules.play(state, named_moves(rules, state)[name]).state
        self._states, self._numbers, self._expanded = [state], {state: 0}, 0
        self._lock = threading.Lock()

    def encode(self, state: object, *, whole: bool = True) -> tuple[int, int]:
        state = hashable(state)
        while state not in self._numbers:
            if not self._goes_on() and state not in self._numbers:
                raise MisfitError
        return self._numbers[state], 0

    def decode(self, keys: Keys, rests: Keys | None = None) -> list[Any]:
        last = int(keys.max(initial=0))
        while len(self._states) <= last and self._goes_on():
            pass
        return [unboxed(self._states[number]) for number in keys.tolist()]

    def _goes_on(self) -> bool:
        """Number the children of one more state, unless there is none."""
        with self._lock:
            if self._expanded == len(self._states):
                return False
            self._meter.tick(0)
            # The order of the moves may come from a set, and so differ between processes.
            moves = named_moves(self._rules, state := self._states[self._expanded])
            for _, child, _, _ in self._rules.edges(state, map(moves.get, sorted(moves))):
                if child not in self._numbers:
                    self._states.append(child)
                    self._numbers[child] = len(self._states) - 1
            self._expanded += 1
            return True


Codec: TypeAlias = LayoutCodec | Numbering


def codec_for(form: KeyFormat, rules: Rules, meter: Meter) -> Codec:
    return LayoutCodec(form, rules) if form.layout else Numbering(form, rules, meter)


def columns_of(form: KeyFormat, pairs: Sequence[Sequence[int]]) -> dict[str, Keys]:
    """Return some states' keys as an array; and their rests, if they have any."""
    lengths = {"key": form.bits} | ({"rest": form.rest_bits} if form.rest_bits else {})
    return {
        name: as_keys([pair[at] for pair in pairs], word_count(bits))
        for at, (name, bits) in enumerate(lengths.items())
    }


def _classes_of(rules: Rules) -> Classes:
    """Find the classes that a state may hold. A table's own text never chooses a module."""
    modules = [sys.modules.get(cls.__module__) for cls in reversed(type(rules.game).__mro__)]
    spaces = [vars(module) for module in modules if module and _is_users(module.__name__)]
    # A game that has come from another process has no module, but its methods have their globals.
    methods = (getattr(rules.game, name) for name in ("legal_moves", "initial_state", "play"))
    spaces += [getattr(method, "__globals__", {}) for method in methods]
    things = [thing for space in spaces for thing in list(space.values())]
    imported = [each for each in things if ismodule(each) and _is_users(each.__name__)]
    things = [*(thing for each in imported for thing in list(vars(each).values())), *things]
    named = [each for each in (*things, type(rules.game)) if isinstance(each, type)]
    nested = [inner for cls in named for inner in vars(cls).values() if isinstance(inner, type)]
    state = rules.initial_state()
    held = _classes_in([unboxed(state), *(unboxed(edge[1]) for edge in rules.edges(state))])
    return {c.__qualname__: c for c in (*nested, *named, *held) if _is_users(c.__module__)}


def _is_users(module: str) -> bool:
    package = module.partition(".")[0]
    return package not in sys.stdlib_module_names and package not in ("numpy", "cgframe")


def _classes_in(value: object, depth: int = 8) -> Iterator[type]:
    yield type(value)
    if isinstance(value, dict):
        value = [*value.items()]
    is_container = isinstance(value, tuple | list | set | frozenset)
    if depth and (is_container or _is_users(type(value).__module__)):
        for part in value if is_container else fields_of(value).values():  # type: ignore[attr-defined]
            yield from _classes_in(part, depth - 1)
