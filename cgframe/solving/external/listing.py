"""List the values of a game's states from scratch files, so that memory need not hold them all."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from typing_extensions import override

from cgframe.errors import UnsupportedGameError
from cgframe.game.cases import Case
from cgframe.runtime.limits import Meter
from cgframe.solving.external.analysis import Analysis
from cgframe.solving.external.forward import Piece
from cgframe.solving.external.frames import Columns
from cgframe.solving.external.runs import matches
from cgframe.solving.external.sorting import stretches
from cgframe.solving.external.threads import ThreadPool
from cgframe.solving.external.valued import ValuedStates
from cgframe.solving.external.workers import Worker
from cgframe.solving.keys.bits import Keys
from cgframe.solving.listings import Listing


@contextmanager
def scratch_listing(case: Case, meter: Meter) -> Iterator[Listing]:
    """Value a case's states. Raise `UnsupportedGameError` if memory would have to hold them."""

    def decline(reason: str) -> None:
        raise UnsupportedGameError(reason)

    with tempfile.TemporaryDirectory(prefix="cgframe-", ignore_cleanup_errors=True) as folder:
        analysis = Analysis(case, Path(folder), meter, decline)
        pieces, _ = analysis.run(ThreadPool(analysis.open(meter.threads)))
        yield _Pieces(analysis.worker, pieces)


class _Pieces(ValuedStates):
    """The valued pieces of an analysis, which are merged as they are read."""

    def __init__(self, worker: Worker, pieces: list[Piece]) -> None:
        self.codec, self.block_size, self._scratch = worker.codec, worker.block // 2, worker.scratch
        self._frames = [piece.states.frame for piece in pieces]
        self._stretches = stretches(worker.scratch, pieces, worker.block, self.block_size)
        self.count = self._stretches[-1].stop

    @override
    def read(self, block: int) -> Columns:
        return self._stretches[block].read(self._scratch)

    @override
    def look_up(self, keys: Keys) -> tuple[NDArray[np.bool_], Columns]:
        wanted, back = np.unique(keys, return_inverse=True)
        is_held, value = np.zeros(len(wanted), np.bool_), np.zeros(len(wanted), np.int64)
        for frame in self._frames:
            mine, theirs = matches(wanted, self._scratch.mapped(frame, "key"))
            is_held[mine], value[mine] = True, self._scratch.take(frame, "value", theirs)
        return is_held[back], {"value": value[back]}
