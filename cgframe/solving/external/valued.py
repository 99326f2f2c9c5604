"""Valued states in the order of their keys, and the check of their values against their moves.

The columns are `key` and perhaps `rest`; `value` and `steps`, as in a `Verdict`; and, if moves in
mid-game gain, the distances `hurried` and `delayed`.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cgframe.errors import GameError
from cgframe.solving.external.expansion import Expansion, worth_of
from cgframe.solving.external.frames import Columns, keys_in, length, select
from cgframe.solving.external.runs import grouped
from cgframe.solving.keys.bits import Keys, Numbers
from cgframe.solving.keys.codecs import Codec, columns_of
from cgframe.solving.listings import BATCH_SIZE, NO_DISTANCE, Batch

_ENDLESS = 1 << 62


class ValuedStates(ABC):
    """A `Listing` that is read in blocks of one size."""

    codec: Codec
    count: int
    block_size: int

    @abstractmethod
    def read(self, block: int) -> Columns: ...

    @abstractmethod
    def look_up(self, keys: Keys) -> tuple[NDArray[np.bool_], Columns]:
        """Return whether each key is held, and the values and distances of those that are."""

    def batches(self, places: Sequence[int] | None = None) -> Iterator[Batch]:
        for rows in self.rows(places):
            for start in range(0, length(rows), BATCH_SIZE):
                some = select(rows, slice(start, start + BATCH_SIZE))
                states = self.codec.decode(*keys_in(some).values())
                yield Batch(states, some["value"].tolist(), partial(_listed_distances, some))

    def rows(self, places: Sequence[int] | None) -> Iterator[Columns]:
        if places is None:
            yield from map(self.read, range(-(-self.count // self.block_size)))
            return
        blocks, within = np.divmod(np.array(places, np.int64), self.block_size)
        for block, chosen in grouped(blocks, {"place": within}):
            yield select(self.read(block), chosen["place"])

    def values_of(self, states: Sequence[Any]) -> list[int]:
        keys = columns_of(self.codec.form, [self.codec.encode(s, whole=False) for s in states])[
            "key"
        ]
        is_held, found = self.look_up(keys)
        if not is_held.all():
            raise GameError("the rules do not always give the same moves")
        return list(found["value"].tolist())

    def first_fault(self, rows: Columns, moves: Expansion) -> int | None:
        """Return the first of some rows that does not follow from its children, if any."""
        is_held, children = self.look_up(moves.children["key"])
        parent = np.repeat(np.arange(len(moves.moves)), moves.moves)
        wanted = _backed_up(moves, parent, children)
        is_wrong = np.any([rows[name] != column for name, column in wanted.items()], axis=0)
        is_wrong[parent[~is_held]] = True
        return int(is_wrong.argmax()) if is_wrong.any() else None


def distances_in(rows: Columns) -> Numbers:
    hurried, delayed = (rows.get(name, rows["steps"]) for name in ("hurried", "delayed"))
    distances = np.where(rows["value"] > 0, hurried, delayed).astype(np.int64)
    return np.where(rows["value"] == 0, NO_DISTANCE, distances)


def _listed_distances(rows: Columns) -> list[int]:
    return list(distances_in(rows).tolist())


def _backed_up(moves: Expansion, parent: Numbers, children: Columns) -> Columns:
    """Return the columns of some states, as they follow from those of their children."""
    code, is_over = moves.children["code"], moves.moves == 0
    starts = (np.cumsum(moves.moves) - moves.moves)[~is_over]

    def most(offers: Numbers, at_the_end: Numbers | int = 0) -> Numbers:
        found = np.where(is_over, at_the_end, 0)
        found[~is_over] = np.maximum.reduceat(offers, starts)
        return found

    value = most(worth := worth_of(code, children["value"]), moves.final)
    is_best = worth == value[parent]
    steps = np.where(code >> 1, 1, children["steps"] + 1)
    pace = most(np.where(is_best, np.where(worth > 0, -steps, steps), -_ENDLESS))
    wanted = {"value": value, "steps": np.where(value == 0, ~is_over, np.abs(pace))}
    if "hurried" in children:
        both = np.array([children["hurried"], children["delayed"]])
        both = np.where(both == NO_DISTANCE, _ENDLESS, both + 1)
        hurried, delayed = np.where(code & 1, both, both[::-1])
        for name, offers in (("hurried", -hurried), ("delayed", delayed)):
            left = np.abs(most(np.where(is_best, offers, -_ENDLESS)))
            wanted[name] = np.where(left == _ENDLESS, NO_DISTANCE, left)
    return wanted
