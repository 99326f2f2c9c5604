"""Make the children of many states at once, as keys. `compiled_expansion` is the fast twin."""

import threading
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cgframe.errors import UnsupportedGameError
from cgframe.game.rules import Rules
from cgframe.solving.external.frames import Columns, constant, extent, length, select, stacked
from cgframe.solving.keys.bits import Keys, Numbers, as_number, words_of
from cgframe.solving.keys.codecs import Codec, columns_of
from cgframe.solving.keys.layouts import MisfitError

LARGEST = 1 << 61  # the sum of two numbers within this cannot overflow
GOES_ON = -(1 << 62)
TOO_LARGE = "a gain or a value needs more than the 61 bits that a table has for it"
_AT_ONCE = 128  # states
_MIXER = np.uint64(0xD6E8FEB86659FD93)


class OutgrownError(Exception):
    """A child does not fit the keys. The arguments are its parent's key and rest."""


class Expansion(NamedTuple):
    """The moves of some consecutive states.

    Attributes:
        moves: How many each has.
        final: The final gain of each that has none.
        children: For each move, the child's key and rest; the move's `code`, which is twice its
            gain plus 1 for an extra turn; and the child's `final` gain, or else `GOES_ON`. Since
            that only saves work, a finished child may have `GOES_ON` too.
    """

    moves: Numbers
    final: Numbers
    children: Columns


def gathered(parts: Iterable[Expansion], most: int) -> Iterator[Expansion]:
    """Join expansions into ones of up to about so many children."""
    held: list[Expansion] = []
    count = 0
    for part in parts:
        if held and count + length(part.children) > most:
            yield _joined(held)
            count = 0
        held.append(part)
        count += length(part.children)
    yield _joined(held)


def _joined(held: list[Expansion]) -> Expansion:
    moves, final, children = zip(*held, strict=True)
    held.clear()
    return Expansion(np.concatenate(moves), np.concatenate(final), stacked([*children]))


def digest_of(keys: Keys, found: Expansion) -> int:
    """Return a sum of hashes of some states' moves and endings. It is part of table format 2."""
    own, children = _hashed(_MIXER, keys), found.children
    moves = _hashed(np.repeat(own, found.moves) + children["code"].view(np.uint64), children["key"])
    return int(moves.sum()) + int(_mixed(own + found.final.view(np.uint64)).sum())


def _hashed(seeds: Any, keys: Keys) -> Any:
    for word in words_of(keys).T:
        seeds = _mixed(_mixed(seeds ^ word))
    return seeds


def _mixed(words: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """Scramble some words in place."""
    words *= _MIXER
    words ^= words >> np.uint64(32)
    return words


def worth_of(code: Numbers, value: Numbers) -> Numbers:
    """Return what moves are worth to their players, given the values of their children."""
    if extent(code) == (0, 0):
        return -value
    if np.abs(worth := (code >> 1) + value * (2 * (code & 1) - 1)).max() >= LARGEST:
        raise UnsupportedGameError(TOO_LARGE)
    return np.asarray(worth)


class Expander:
    """Expands states with the rules as Python."""

    def __init__(self, rules: Rules, codec: Codec, check: Callable[[], None]) -> None:
        self._rules, self._codec, self._check = rules, codec, check
        self._lock = threading.Lock()  # the rules need not be safe in threads

    def expand(self, states: Columns) -> Iterator[Expansion]:
        """Yield the expansions of all the states, in order and a few at a time."""
        for start in range(0, length(states), _AT_ONCE):
            some = select(states, slice(start, start + _AT_ONCE))
            try:
                with self._lock:  # numbering calls the rules
                    decoded = self._codec.decode(*some.values())
                yield self.expand_states(decoded)
            except MisfitError as error:
                (at,) = error.args
                raise OutgrownError(*(as_number(keys, at) for keys in some.values())) from None

    def expand_states(self, states: list[Any], *, whole: bool = True) -> Expansion:
        """Expand some states, or raise `MisfitError` with the place of one whose child misfits."""
        moves, final, children = [], [], []
        for at, state in enumerate(states):
            self._check()
            try:
                found, gain = self._expand(state, whole)
            except MisfitError:
                raise MisfitError(at) from None
            moves.append(len(found))
            final.append(gain)
            children += found
        codes = np.array([child[2] for child in children], np.int64)
        columns = columns_of(self._codec.form, children) | {"code": codes}
        columns["final"] = constant(GOES_ON, len(codes))
        return Expansion(np.array(moves), np.array(final), columns)

    def _expand(self, state: Any, whole: bool) -> tuple[list[tuple[int, int, int]], int]:
        with self._lock:
            edges, encode = self._rules.edges(state), partial(self._codec.encode, whole=whole)
            final = 0 if edges else self._rules.final_gain(state)
            if max(map(abs, (final, *(edge[2] for edge in edges)))) >= LARGEST:
                raise UnsupportedGameError(TOO_LARGE)
            return [(*encode(to), 2 * gain + bool(again)) for _, to, gain, again in edges], final
