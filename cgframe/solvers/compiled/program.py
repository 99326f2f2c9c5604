"""A game's compiled rules for states of one shape, and the test that they match the Python ones."""

import ctypes
from collections.abc import Callable
from itertools import islice
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cgframe.errors import CgframeError, UnsupportedGameError, brief
from cgframe.game.rules import Rules
from cgframe.runtime.limits import Meter
from cgframe.solvers.compiled import layout as at
from cgframe.solvers.compiled import shapes
from cgframe.solvers.compiled.buffers import Buffer
from cgframe.solvers.compiled.building import Build
from cgframe.solvers.compiled.translation.functions import Module, record_words
from cgframe.solvers.sampling import playout

ARENA_BYTES = 64 << 20
_PLAYOUTS, _PLAYOUT_STEPS, _STATES_COMPARED, _CHILDREN_COMPARED = 3, 200, 40, 4


class Program:
    """Translates the rules at once; `load` then compiles and tests them."""

    def __init__(self, rules: Rules, state: Any) -> None:
        self.rules, self._first_state = rules, state
        self.state_shape = _fitted("state", state, shapes.shape_of)
        self.key_shape = None
        if rules.has("table_key"):
            self.key_shape = _fitted("table_key", rules.key(state), shapes.shape_of)
        module = Module(rules, self.state_shape, self.key_shape)
        self._constants, self._constant_words = module.constants, module.constants.words()
        self._builds = Build(module.source, [place for _, place in module.lines]), Build()
        self.state_words = shapes.word_count(self.state_shape)
        self.key_at = at.STATE + (0 if self.key_shape is None else self.state_words)
        self.key_words = shapes.word_count(
            self.state_shape if self.key_shape is None else self.key_shape
        )
        self.record_words = record_words(self.state_shape, self.key_shape)
        self.key_range = 0, 0  # of the numbers in the keys seen

    def start_compiling(self) -> None:
        for build in self._builds:
            build.start()

    def is_compiled(self) -> bool:
        return all(build.is_ready() for build in self._builds)

    def load(self, meter: Meter) -> None:
        self.start_compiling()
        self._function, self.kernel = (build.function(meter) for build in self._builds)
        self.address = ctypes.cast(self._function, ctypes.c_void_p).value or 0  # type: ignore[arg-type]
        self._context = self.new_context()
        random = Random(0)
        states: list[Any] = []
        for _ in range(_PLAYOUTS):
            states += islice(playout(self.rules, self._first_state, random, meter), _PLAYOUT_STEPS)
        for state in random.sample(states, min(len(states), _STATES_COMPARED)):
            meter.tick(0)
            self.compare(state)

    def new_context(self) -> Buffer:
        header = at.CONSTANTS + len(self._constant_words)
        context = Buffer(8 * header + ARENA_BYTES)
        context.words[[at.ARENA_START, at.ARENA_END]] = context.address + 8 * header, context.end
        context.words[at.CONSTANTS : header] = self._constant_words
        return context

    def encode(self, state: Any) -> list[int]:
        return self._words("state", state, self.state_shape)

    def decode(self, record: list[int]) -> Any:
        words = record[at.STATE : at.STATE + self.state_words]
        return shapes.from_words(words, self.state_shape, self._constants.texts)

    def children(self, state: Any, room: int) -> list[list[int]] | None:
        """The gain, extra turn and state words of each compiled move; `None` if over `room`."""
        count, (_, *records) = self._call(state, room)
        kept = [at.GAIN, at.EXTRA_TURN, *range(at.STATE, at.STATE + self.state_words)]
        return None if count > room else [record[kept].tolist() for record in records[:count]]

    def compare(self, state: Any, children: int = _CHILDREN_COMPARED) -> None:
        """Raise an error unless the compiled rules do as the Python ones do at a state."""
        rules = self.rules
        moves = rules.moves(state)
        if moves and rules.has("candidate_moves"):
            moves = rules.candidates(state)
        edges = rules.edges(state, moves)
        expected = [[gain, bool(extra), *self.encode(child)] for _, child, gain, extra in edges]
        if edges and self.children(state, len(edges)) != expected:
            raise _differs(state)
        for other in (state, *(edge[1] for edge in edges[:children])):
            wanted = self._assessment(other)
            _, (record,) = self._call(other, at.ASSESS)
            if any(int(record[index]) != word for index, word in wanted.items()):
                raise _differs(other)

    def fault_at(self, state: Any) -> CgframeError:
        """Why the compiled rules gave up at a state. Python's own error is the best account."""
        try:
            self.compare(state, children=0)
        except CgframeError as error:
            return error
        return _overflow(state)

    def _assessment(self, state: Any) -> dict[int, int]:
        rules = self.rules
        if not rules.moves(state):
            return dict.fromkeys((at.LOW, at.HIGH), rules.final_gain(state))
        low, high = (
            rules.bounds(state) if rules.has("value_bounds") else (-at.INFINITY, at.INFINITY)
        )
        key = (
            self.encode(state)
            if self.key_shape is None
            else self._words("table_key", rules.key(state), self.key_shape)
        )
        self.key_range = min(*self.key_range, *key), max(*self.key_range, *key)
        return {at.LOW: low, at.HIGH: high, **dict(enumerate(key, self.key_at))}

    def _call(self, state: Any, room: int) -> tuple[int, NDArray[np.int64]]:
        """What the compiled rules return, and the records: the state's, then its children's."""
        records = np.zeros((1 + max(room, 0), self.record_words), np.int64)
        records[0, at.STATE : at.STATE + self.state_words] = self.encode(state)
        first = records.ctypes.data
        result = self._function(self._context.address, first, first + records.strides[0], room)
        if result == at.FAULT:
            raise _overflow(state)
        return result, records

    def _words(self, what: str, value: Any, shape: shapes.Shape) -> list[int]:
        words: list[int] = _fitted(
            what, value, lambda v: shapes.to_words(v, shape, self._constants.texts)
        )
        return words


def _fitted(what: str, value: Any, convert: Callable[[Any], Any]) -> Any:
    try:
        return convert(value)
    except shapes.MisfitError as error:
        raise UnsupportedGameError(
            f"the rules do not compile: the {what} {brief(value)} {error}"
        ) from None


def _overflow(state: Any) -> UnsupportedGameError:
    return UnsupportedGameError(
        f"the compiled rules cannot go on at {brief(state)}: a number overflows 64 bits, "
        f"or one call builds over {ARENA_BYTES >> 20} MB of lists"
    )


def _differs(state: Any) -> UnsupportedGameError:
    return UnsupportedGameError(f"the compiled rules differ from the Python ones at {brief(state)}")
