"""Sorted runs of keys: search them, and cut many at once into ranges of about one size."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cgframe.solving.external.frames import Columns, Frame, Scratch, Writer, extent, length, select
from cgframe.solving.keys.bits import Keys, Numbers, as_keys, as_number, words_of

_SAMPLES_A_BLOCK = 4096


class Run(NamedTuple):
    """Rows in the order of their keys, with the first and last key and an even sample.

    Attributes:
        weights: Bit n is set if a key's first word has n ones. Where each move places a stone, this
            shows at once that two layers share no key.
    """

    frame: Frame
    low: int
    high: int
    sample: Frame
    weights: int

    def overlaps(self, low: int, high: int | None) -> bool:
        return low <= self.high and (high is None or self.low < high)


def sample_stride(block: int) -> int:
    return max(block // _SAMPLES_A_BLOCK, 1)


def write_run(out: Writer, columns: Columns, block: int) -> Run:
    keys = columns["key"]
    sample = out.add({"key": keys[:: sample_stride(block)]})
    return Run(out.add(columns), as_number(keys, 0), as_number(keys, -1), sample, _weights(keys))


def _weights(keys: Keys) -> int:
    ones = np.bitwise_count(words_of(keys)[:, 0]) & 63  # 64 ones count as none
    return int(np.bitwise_or.reduce(np.left_shift(1, ones, dtype=np.uint64)))


def quantiles(scratch: Scratch, runs: Sequence[Run], block: int) -> tuple[Keys, Numbers, int]:
    """Return the runs' samples in order, a bound on the rows before each, and the rows to a sample.

    They are thinned to fit in a block.
    """
    step = sum(run.sample.rows for run in runs) // max(block // 2, _SAMPLES_A_BLOCK) + 1
    samples = [scratch.mapped(run.sample, "key")[::step].copy() for run in runs]
    keys, stride = np.concatenate(samples), step * sample_stride(block)
    weights = np.full(len(keys), stride)
    lasts = np.cumsum([*map(len, samples)]) - 1
    weights[lasts] = [(run.frame.rows - 1) % stride + 1 for run in runs]
    weights = weights[order := np.argsort(keys)]
    return keys[order], np.cumsum(weights) - weights, stride


def places_of(scratch: Scratch, frame: Frame, low: int, high: int | None) -> tuple[int, int]:
    """Return where the rows begin and end whose keys are from `low` up to but not `high`."""
    keys = scratch.mapped(frame, "key")
    start, stop = np.searchsorted(keys, as_keys([low, high or 0], keys.itemsize // 8)).tolist()
    return start, frame.rows if high is None else stop


def is_first_of_its_kind(ordered: NDArray[Any]) -> NDArray[np.bool_]:
    is_first = np.ones(len(ordered), np.bool_)
    is_first[1:] = ordered[1:] != ordered[:-1]
    return is_first


def distinct(values: NDArray[Any]) -> NDArray[Any]:
    """Return what `np.unique` does, which hashes and is many times as slow."""
    ordered = np.sort(values)
    return ordered[is_first_of_its_kind(ordered)]


def places_in(keys: Keys, ordered: Keys) -> Numbers:
    """Return where some sorted keys lie among others, searching only once for each."""
    starts = np.flatnonzero(is_first_of_its_kind(ordered))
    return np.repeat(
        np.searchsorted(keys, ordered.take(starts)), np.diff(starts, append=len(ordered))
    )


def matches(one: Keys, other: Keys) -> tuple[Numbers, Numbers]:
    """Return the places, in each of two sorted arrays of distinct keys, of those that both hold."""
    if not (len(one) and len(other)):
        return np.zeros(0, np.int64), np.zeros(0, np.int64)
    (start, stop), (first, last) = _span(one, other), _span(other, one)
    if stop - start > last - first:
        theirs, ours = _search(other[first:last], one[start:stop])
    else:
        ours, theirs = _search(one[start:stop], other[first:last])
    return ours + start, theirs + first


def _search(fewer: Keys, more: Keys) -> tuple[Numbers, Numbers]:
    places = np.searchsorted(more, fewer)
    found = np.flatnonzero(more.take(places, mode="clip") == fewer)
    return found, places[found]


def _span(keys: Keys, other: Keys) -> tuple[int, int]:
    return int(keys.searchsorted(other[:1])[0]), int(keys.searchsorted(other[-1:], "right")[0])


def sorted_by(name: str, columns: Columns) -> Columns:
    """Sort some rows of numbers by one column. It is quickest to sort them packed in words."""
    extents = {other: extent(columns[other]) for other in (name, *columns)}
    widths = {other: span.bit_length() for other, (_, span) in extents.items() if span}
    if name not in widths or sum(widths.values()) > 63:
        return select(columns, np.argsort(columns[name]))
    packed = columns[name] - extents[name][0]
    for other, bits in [*widths.items()][1:]:
        packed <<= bits
        packed += columns[other]
        packed -= extents[other][0]
    packed.sort()
    found = dict(columns)
    for other, bits in [*widths.items()][:0:-1]:
        found[other] = packed & (1 << bits) - 1
        found[other] += extents[other][0]
        packed >>= bits
    packed += extents[name][0]
    return found | {name: packed}


def routed(name: str, columns: Columns, firsts: Sequence[int]) -> Iterator[tuple[int, Columns]]:
    """Sort some rows by a state's number, and yield those for each shard, with its own number."""
    columns = sorted_by(name, columns)
    starts = np.searchsorted(columns[name], firsts).tolist()
    for number, (start, stop) in enumerate(pairwise([*starts, length(columns)])):
        if start < stop:
            yield number, select(columns, slice(start, stop))


def grouped(groups: NDArray[Any], columns: Columns) -> Iterator[tuple[int, Columns]]:
    """Yield each group's number and rows. The numbers are small, and none is negative."""
    if (groups[1:] < groups[:-1]).any():
        order = np.argsort(groups.astype(np.min_scalar_type(groups.max())), kind="stable")
        groups, columns = groups[order], select(columns, order)
    starts = np.flatnonzero(is_first_of_its_kind(groups)).tolist()
    for start, stop in pairwise([*starts, len(groups)]):
        yield int(groups[start]), select(columns, slice(start, stop))
