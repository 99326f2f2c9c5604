"""Run the phases of an analysis in turn, and begin again if the keys prove too narrow."""

import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

import attrs
import cattrs

from cgframe.errors import DisagreementError, DisagreementWarning, GameError, InputError, brief
from cgframe.game.cases import Case
from cgframe.game.optional import may_compile, may_repeat
from cgframe.game.rules import Rules
from cgframe.runtime.limits import Meter
from cgframe.solvers.retrograde import Retrograde
from cgframe.solving.external import distances
from cgframe.solving.external.backward import Graph, StuckError, has_gains, shards_of
from cgframe.solving.external.expansion import OutgrownError
from cgframe.solving.external.forward import Enumeration, Piece
from cgframe.solving.external.frames import Frame, Scratch
from cgframe.solving.external.journal import Journal
from cgframe.solving.external.runs import write_run
from cgframe.solving.external.shards import Shard
from cgframe.solving.external.tasks import Pool, Task
from cgframe.solving.external.workers import Setup, Worker
from cgframe.solving.keys.bits import word_count
from cgframe.solving.keys.choosing import fitted_format, numbered_format, sample_states
from cgframe.solving.keys.codecs import KeyFormat, columns_of
from cgframe.solving.keys.layouts import MisfitError
from cgframe.solving.keys.learning import NoLayoutError

_MOST_RESTARTS = 24
_THINNING = 10  # of the states that are sampled near an outlier
_LIBRARY_BYTES = 100 << 20  # for LLVM, Dask, Zarr and the samples of the runs
_BYTES_A_ROW, _BYTES_A_WORD = 160, 40
_LARGEST_SHARD = 1 << 23  # states; a kill loses the work on one
_BLOCKS = range(1 << 14, 1 << 21)  # rows; larger ones only miss the cache more


@attrs.define
class Progress:
    """All that an analysis needs in order to go on.

    Attributes:
        shard_size: The most states in a shard. With repetition each writes to all the others in
            every round, so they are as large as the memory allows.
        outliers: The keys and rests of the states that earlier formats did not fit.
        graph: The one that is being valued.
        verdicts: The columns that have been found for each shard of the game.
    """

    form: KeyFormat
    block: int
    shard_size: int
    compiles: bool
    restarts: int = 0
    outliers: list[list[int]] = attrs.field(factory=list)
    found: Enumeration = attrs.field(factory=Enumeration)
    shards: list[Shard] = attrs.field(factory=list)
    graph: Graph | None = None
    verdicts: list[Frame] = attrs.field(factory=list)
    is_done: bool = False


class Valued(NamedTuple):
    """The pieces, whose frames hold the values and distances too, and the digest of their moves."""

    pieces: list[Piece]
    digest: int


class Analysis:
    """Values every state that a case leads to, in a folder where it may have been begun.

    If the states have no layout, `on_numbering` is told why.

    Attributes:
        worker: The tools for reading its results.
    """

    def __init__(
        self,
        case: Case,
        folder: Path,
        meter: Meter,
        on_numbering: Callable[[str], None],
        block: int | None = None,
        code: str | None = None,
    ) -> None:
        self._case, self._rules, self._meter = case, Rules(case.game), meter
        self._folder, self._on_numbering, self._block = folder, on_numbering, block
        self._journal = Journal(Scratch(folder), code)

    def open(self, threads: int, memory: int | None = None) -> int:
        """Load or begin the work, for up to so many threads. Return how many the memory allows."""
        self._threads, self._spare = threads, (memory or self._meter.spare_bytes()) - _LIBRARY_BYTES
        self._meter.note = "checking the work so far"
        saved = self._journal.load(lambda: self._meter.tick(0))
        self.is_resumed = saved is not None
        if saved:
            self._use(cattrs.structure(saved, Progress))
            self._require_same_root()
        else:
            self._meter.note = "choosing the keys"
            states, is_all = self._samples(self._case.state)
            self._begin(states, [], 0, compiles=may_compile(self._case.game) and not is_all)
        needed = self._progress.shard_size * _row_bytes(self._progress.form)
        if not memory and self._progress.block > _BLOCKS.start:
            self._meter.reserve(needed, "work that was begun with more memory")
        return max(min(threads, self._spare // needed), 1)

    def discard(self) -> None:
        self._journal.remove()

    def _require_same_root(self) -> None:
        with suppress(MisfitError):
            key, _ = self.worker.codec.encode(self._case.state)
            if key == self._progress.found.pieces[0].states.low:
                return
        raise InputError(
            f"{self._folder.parent} holds work from another position, or on other rules. "
            "Nothing was written; choose a new folder"
        )

    def _samples(self, state: Any) -> tuple[list[Any], bool]:
        return sample_states(self._rules, state, self._meter)

    def _begin(
        self, states: Sequence[Any], outliers: list[Any], restarts: int, *, compiles: bool
    ) -> None:
        try:
            if restarts > _MOST_RESTARTS:
                raise NoLayoutError("values whose form keeps changing")
            form = fitted_format(self._rules, [*states, *outliers], is_roomy=bool(outliers))
        except NoLayoutError as error:
            form, outliers = numbered_format(self._case, str(error)), []
            self._on_numbering(
                f"a state holds {error}, so the states are numbered, and must all fit in memory"
            )
        fitting = self._spare // (self._threads * _row_bytes(form))
        block = self._block or min(max(fitting, _BLOCKS.start), _BLOCKS.stop)
        is_roomy = may_repeat(self._case.game) and not self._block
        shard_size = min(max(block, fitting), _LARGEST_SHARD) if is_roomy else block
        self._journal.clear()
        self._use(progress := Progress(form, block, shard_size, compiles, restarts))
        progress.outliers = [[*self.worker.codec.encode(state)] for state in outliers]
        with self.worker.scratch.writer() as out:
            root = columns_of(form, [self.worker.codec.encode(self._case.state)])
            progress.found.add(write_run(out, root, block), 0)
        self._journal.save(progress, at_once=True)

    def _use(self, progress: Progress) -> None:
        self._progress, game = progress, self._case.game
        setup = Setup(game, progress.form, self._folder, progress.block, progress.compiles)
        self.worker = Worker(setup, lambda: self._meter.tick(0))

    def run(self, pool: Pool) -> Valued:
        self._pool = pool
        while not self._progress.is_done:
            try:
                self._advance(self._progress)
            except OutgrownError as error:
                self._restart(error.args, compiles=self._progress.compiles)
            except DisagreementError as error:
                warnings.warn(f"{error}. Beginning again in Python", DisagreementWarning, 1)
                self._restart((), compiles=False)
            except StuckError as error:
                self._explain_cycle(*error.args)
            self._journal.save(self._progress, at_once=self._progress.is_done)
        return Valued(self._progress.found.pieces, self._progress.found.digest)

    def map(self, tasks: Sequence[Task], phase: str = "") -> list[Any]:
        meter, phase = self._meter, phase or self._phase()

        def report(done: int) -> None:
            meter.note = phase + f", task {done + 1:,} of {len(tasks):,}" * (done + 1 < len(tasks))
            meter.remark = self._pool.remark()
            meter.tick(self._progress.found.count - meter.positions)

        report(0)
        return self._pool.run(self.worker.setup, tasks, report)

    def _phase(self) -> str:
        progress = self._progress
        if not (graph := progress.graph):
            return f"listing the states: layer {progress.found.layers:,}"
        share = 100 - 100 * graph.open // sum(shard.count for shard in graph.shards)
        return f"{'counting the distances' if progress.verdicts else 'valuing them'}: {share}%"

    def _advance(self, progress: Progress) -> None:
        found, graph = progress.found, progress.graph
        if not found.is_complete():
            found.advance(self.worker, self.map, self._pool.size())
        elif not graph:
            self._begin_valuing(progress)
        elif graph.open:
            graph.advance(self.worker, self.map)
        elif progress.verdicts:
            both = self.map([Task(distances.both_distances, f) for f in graph.verdicts(self.map)])
            self._finish(progress, [*map(Frame.beside, progress.verdicts, both)])
        elif any(shard.gains_midgame for shard in graph.shards):
            verdicts = graph.verdicts(self.map)
            progress.graph = distances.best_play(progress.shards, verdicts, graph.repeats, self.map)
            progress.shards, progress.verdicts = [], verdicts
        else:
            self._finish(progress, graph.verdicts(self.map))

    def _begin_valuing(self, progress: Progress) -> None:
        pieces, repeats = progress.found.pieces, may_repeat(self._case.game)
        gains = has_gains(pieces)
        shards = shards_of(pieces, progress.shard_size >> gains, by_layer=not repeats)
        progress.shards = [attrs.evolve(shard, mail=[]) for shard in shards] if gains else []
        progress.graph = Graph(shards, repeats, "race" if repeats and not gains else "close")
        for piece in pieces:
            piece.facts, piece.links = [], []

    def _finish(self, progress: Progress, verdicts: list[Frame]) -> None:
        shards, start = iter(verdicts), 0
        frame = next(shards)
        for piece in progress.found.pieces:
            if start == frame.rows:
                frame, start = next(shards), 0
            own = piece.states.frame.beside(frame.cut(start, start := start + piece.count))
            piece.states = piece.states._replace(frame=own)
        progress.shards, progress.graph, progress.verdicts, progress.is_done = [], None, [], True

    def _restart(self, parent: Sequence[int], *, compiles: bool) -> None:
        """Begin again, with keys that also fit the states near one."""
        progress, states = self._progress, self._samples(self._case.state)[0]
        pairs = [*progress.outliers, *filter(None, [parent])]
        outliers = self.worker.codec.decode(*columns_of(progress.form, pairs).values())
        if parent:
            if not progress.form.layout:
                raise GameError(
                    f"the rules do not always give the same moves at {brief(outliers[-1])}"
                )
            children = [edge[1] for edge in self._rules.edges(outliers[-1])]
            outliers += [*children, *self._samples(outliers[-1])[0][::_THINNING]]
        self._begin(states, outliers, progress.restarts + 1, compiles=compiles)

    def _explain_cycle(self, number: int) -> NoReturn:
        """Raise the error that the plain solver gives for a state that leads to a cycle."""
        piece = [piece for piece in self._progress.found.pieces if piece.first <= number][-1]
        frame = piece.states.frame.cut(number - piece.first, number - piece.first + 1)
        (state,) = self.worker.codec.decode(*self.worker.scratch.read(frame).values())
        self._meter.note = "looking for a cycle"
        Retrograde(self._case.game, self._meter).solve(state)
        raise GameError(f"the rules do not always give the same moves after {brief(state)}")


def _row_bytes(form: KeyFormat) -> int:
    words = word_count(form.bits) + (form.rest_bits and word_count(form.rest_bits))
    return _BYTES_A_ROW + _BYTES_A_WORD * words
