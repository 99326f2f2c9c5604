"""List every state, a layer at a time, with the moves that lead to each.

`expand` writes a layer's moves as runs, sorted by child. `merge` takes one range of keys from all
the runs, and makes a piece of those that no older piece holds. While layers are small, `explore`
finds many of them in memory, and they are then expanded as one.
"""

from itertools import chain
from typing import NamedTuple

import attrs
import numpy as np

from cgframe.solving.external.expansion import digest_of, gathered
from cgframe.solving.external.frames import Columns, Frame, length, select, stacked
from cgframe.solving.external.runs import (
    Run,
    distinct,
    grouped,
    is_first_of_its_kind,
    matches,
    places_of,
    quantiles,
    write_run,
)
from cgframe.solving.external.tasks import Map, Task
from cgframe.solving.external.workers import Worker
from cgframe.solving.keys.bits import as_number

_FIRST_SMALL_LAYER, _LAYERS_TO_DOUBLE = 1 << 12, 10  # so that a long game has few pieces
_LEAST_SHARED = 1 << 15  # rows; fewer are not worth another worker


@attrs.define
class Piece:
    """Some states of one layer, which are numbered from `first` in the order of their keys.

    Attributes:
        facts: For each state, its count of `moves`, how many of those are `gains`, and its `final`.
        links: For each move to one, the numbers of the `child` and the `parent`, and its `code`.
    """

    first: int
    layer: int
    states: Run
    facts: list[Frame] = attrs.field(factory=list)
    links: list[Frame] = attrs.field(factory=list)

    @property
    def count(self) -> int:
        return self.states.frame.rows


@attrs.define
class Enumeration:
    """The states that have been found, and the moves of the last layer if they await merging."""

    pieces: list[Piece] = attrs.field(factory=list)
    runs: list[Run] = attrs.field(factory=list)
    expanded: int = 0  # pieces
    digest: int = 0  # of their moves
    may_explore: bool = True

    @property
    def count(self) -> int:
        return self.pieces[-1].first + self.pieces[-1].count if self.pieces else 0

    @property
    def layers(self) -> int:
        return self.pieces[-1].layer + 1 if self.pieces else 0

    def is_complete(self) -> bool:
        return self.expanded == len(self.pieces) and not self.runs

    def add(self, states: Run, layer: int) -> Piece:
        self.pieces.append(piece := Piece(self.count, layer, states))
        return piece

    def advance(self, worker: Worker, run: Map, threads: int) -> None:
        """Take the next step."""
        frontier, states = self.pieces[self.expanded :], [piece.states for piece in self.pieces]
        small = min(_FIRST_SMALL_LAYER << self.layers // _LAYERS_TO_DOUBLE, worker.block // 4)
        if self.runs:
            self._merge(worker, run, threads)
        elif self.may_explore and sum(piece.count for piece in frontier) <= small:
            (found,) = run([Task(explore, states, len(frontier), small)])
            if found:
                self.add(found, self.layers)
            self.may_explore = False
        else:
            results = run([Task(expand, piece.states.frame, piece.first) for piece in frontier])
            for piece, expanded in zip(frontier, results, strict=True):
                piece.facts = expanded.facts
                self.runs += expanded.runs
                self.digest = (self.digest + expanded.digest) % (1 << 64)
            self.expanded = len(self.pieces)

    def _merge(self, worker: Worker, run: Map, threads: int) -> None:
        total = sum(each.frame.rows for each in self.runs)
        threads = min(threads, total // _LEAST_SHARED + 1)
        parts = threads * -(-total * 9 // (8 * worker.block * threads))
        keys, ranks = quantiles(worker.scratch, self.runs, worker.block)
        cuts = np.searchsorted(ranks, np.arange(parts) * total // parts, "right") - 1
        lows = sorted({as_number(keys, at) for at in cuts.tolist()})
        tasks, known, layer = [], [], self.layers
        for low, high in zip(lows, [*lows[1:], None], strict=True):
            known.append([piece for piece in self.pieces if piece.states.overlaps(low, high)])
            runs = [each.frame for each in self.runs if each.overlaps(low, high)]
            tasks.append(Task(merge, runs, low, high, [piece.states.frame for piece in known[-1]]))
        for pieces, merged in zip(known, run(tasks), strict=True):
            if merged.states:
                pieces.append(self.add(merged.states, layer))
            for number, links in merged.links:
                pieces[number].links.append(links.shifted("child", pieces[number].first))
        self.runs, self.may_explore = [], True


class Expanded(NamedTuple):
    """The moves of a piece's states."""

    runs: list[Run]
    facts: list[Frame]
    digest: int


def expand(worker: Worker, piece: Frame, first: int) -> Expanded:
    runs, facts, digest, start, scratch = [], [], 0, 0, worker.scratch
    states = scratch.read(piece)
    with scratch.writer() as brief, scratch.writer() as lasting:
        for found in gathered(worker.expander.expand(states), worker.block):
            children, parents = (
                found.children,
                np.repeat(np.arange(count := len(found.moves)), found.moves),
            )
            digest += digest_of(states["key"][start : start + count], found)
            gains = np.bincount(parents[children["code"] >> 1 != 0], minlength=count)
            facts.append(lasting.add({"moves": found.moves, "gains": gains, "final": found.final}))
            if len(parents):
                run = write_run(brief, _sorted(children | {"parent": parents}), worker.block)
                runs.append(run._replace(frame=run.frame.shifted("parent", first + start)))
            start += count
    return Expanded(runs, facts, digest)


class Merged(NamedTuple):
    """The new states of a range of keys, and the links to each old piece and then to the new one."""

    states: Run | None
    links: list[tuple[int, Frame]]


def merge(
    worker: Worker, runs: list[Frame], low: int, high: int | None, old: list[Frame]
) -> Merged:
    scratch, links = worker.scratch, []
    edges = [run.cut(*places_of(scratch, run, low, high)) for run in runs]
    batches = scratch.batches((frame.only("key") for frame in edges), worker.block)
    found = [distinct(batch["key"]) for batch in batches]
    states = {"key": (keys := found[0] if len(found) == 1 else distinct(np.concatenate(found)))}
    if rest := edges[0].columns.get("rest"):
        states["rest"] = np.empty(len(keys), rest.dtype)
    owner = np.full(len(keys), len(old), np.min_scalar_type(len(old)))
    place = np.empty(len(keys), np.int64)
    for number, frame in enumerate(old):
        mine, theirs = matches(keys, scratch.mapped(frame, "key"))
        owner[mine], place[mine] = number, theirs
    new = np.flatnonzero(owner == len(old))
    place[new] = np.arange(len(new))
    with scratch.writer() as out:
        for batch in scratch.batches(edges, worker.block):
            worker.check()
            at = np.searchsorted(keys, batch.pop("key"))
            if rest:
                states["rest"][at] = batch.pop("rest")
            by_owner = grouped(owner[at], batch | {"child": place[at]})
            links += [(number, out.add(columns)) for number, columns in by_owner]
    with scratch.writer() as out:
        return Merged(
            write_run(out, select(states, new), worker.block) if len(new) else None, links
        )


def explore(worker: Worker, pieces: list[Run], newest: int, small: int) -> Run | None:
    """Return new states that the newest pieces lead to, as far as the first large layer."""
    scratch, count = worker.scratch, 0
    layer = scratch.read(*(piece.frame for piece in pieces[-newest:]))
    found: list[Columns] = []  # each is sorted, and over twice as long as the next
    while 0 < length(layer) <= small and count < worker.block // 2:
        children = next(gathered(worker.expander.expand(layer), worker.block // 2)).children
        layer = _sorted({name: children[name] for name in layer})
        is_new = is_first_of_its_kind(layer["key"])
        layer = select(layer, is_new)
        if not length(layer):
            break
        keys, is_new = layer["key"], np.ones(length(layer), np.bool_)
        low, high = as_number(keys, 0), as_number(keys, -1) + 1
        stored = (scratch.mapped(p.frame, "key") for p in pieces if p.overlaps(low, high))
        for older in chain((each["key"] for each in found), stored):
            is_new[matches(keys, older)[0]] = False
        found.append(layer := select(layer, is_new))
        count += length(layer)
        while len(found) > 1 and length(found[-2]) <= 2 * length(found[-1]):
            found[-2:] = [_sorted(stacked(found[-2:]))]
    with scratch.writer() as out:
        return write_run(out, _sorted(stacked(found)), worker.block) if count else None


def _sorted(states: Columns) -> Columns:
    return select(states, np.argsort(states["key"]))
