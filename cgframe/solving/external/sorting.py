"""Merge valued pieces into one list in the order of the keys, a stretch at a time."""

from typing import NamedTuple

import numpy as np

from cgframe.solving.external.forward import Piece
from cgframe.solving.external.frames import Columns, Frame, Scratch, select
from cgframe.solving.external.runs import places_of, quantiles
from cgframe.solving.keys.bits import as_number


class Stretch(NamedTuple):
    """The rows from `start` to `stop` of the whole list. Their keys lie from `low` up to `high`.

    Attributes:
        frames: The pieces that may hold any.
        before: How many rows lie in pieces that are wholly lower.
    """

    start: int
    stop: int
    low: int
    high: int | None
    frames: list[Frame]
    before: int

    def read(self, scratch: Scratch) -> Columns:
        places = [places_of(scratch, frame, self.low, self.high) for frame in self.frames]
        rows = scratch.read(*(f.cut(*at) for f, at in zip(self.frames, places, strict=True)))
        first = self.before + sum(start for start, _ in places)
        return select(rows, np.argsort(rows["key"])[self.start - first : self.stop - first])


def stretches(scratch: Scratch, pieces: list[Piece], block: int, size: int) -> list[Stretch]:
    """Cut the list into stretches of a size, finding their keys roughly from the runs' samples."""
    runs, total = [piece.states for piece in pieces], sum(piece.count for piece in pieces)
    keys, ranks, stride = quantiles(scratch, runs, block)
    slack = (pieces[-1].layer + 1) * stride  # the pieces of a layer do not overlap
    found = []
    for start in range(0, total, size):
        stop = min(start + size, total)
        first, last = np.searchsorted(ranks, (start, stop + slack), "right").tolist()
        low, high = as_number(keys, first - 1), as_number(keys, last) if last < len(keys) else None
        frames = [run.frame for run in runs if run.overlaps(low, high)]
        before = sum(run.frame.rows for run in runs if run.high < low)
        found.append(Stretch(start, stop, low, high, frames, before))
    return found
