"""List every state, a layer at a time, with the moves that lead to each.

`expand` writes a layer's moves as runs, sorted by child. `merge` takes one range of keys from all
the runs, and makes a piece of those that no older piece holds. While layers are small, `explore`
finds many of them in memory, and they are then expanded as one.
"""

from functools import reduce
from itertools import chain
from operator import or_
from typing import Any, NamedTuple

import attrs
import numpy as np
from numpy.typing import NDArray

from cgframe.solving.external.expansion import GOES_ON, Expansion, digest_of, gathered, worth_of
from cgframe.solving.external.frames import (
    Buffer,
    Columns,
    Frame,
    Scratch,
    extent,
    keys_in,
    length,
    select,
    stacked,
)
from cgframe.solving.external.runs import (
    Run,
    distinct,
    grouped,
    is_first_of_its_kind,
    matches,
    places_in,
    places_of,
    quantiles,
    write_run,
)
from cgframe.solving.external.tasks import Map, Task
from cgframe.solving.external.workers import Worker
from cgframe.solving.keys.bits import Keys, Numbers, as_number

_FIRST_SMALL_LAYER, _LAYERS_TO_DOUBLE = 1 << 12, 10  # so that a long game has few pieces
_LEAST_SHARED = 1 << 15  # rows; fewer are not worth another worker


@attrs.define
class Piece:
    """Some states of one layer, which are numbered from `first` in the order of their keys.

    Attributes:
        facts: The states as they are before any visit to their `Shard`.
        links: For each open move to one, the numbers of the `child` and `parent`, and its `code`.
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
        keys, ranks, _ = quantiles(worker.scratch, self.runs, worker.block)
        cuts = np.searchsorted(ranks, np.arange(parts) * total // parts, "right") - 1
        lows = sorted({as_number(keys, at) for at in cuts.tolist()})
        tasks, known, layer = [], [], self.layers
        weights = reduce(or_, (each.weights for each in self.runs))
        alike = [piece for piece in self.pieces if piece.states.weights & weights]
        for low, high in zip(lows, [*lows[1:], None], strict=True):
            known.append([piece for piece in alike if piece.states.overlaps(low, high)])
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
    """Moves that end the game are valued at once, so their runs hold only the children."""
    states, runs, digest, start = worker.scratch.read(piece), list[Run](), 0, 0
    facts, links, ends = Buffer(), Buffer(), Buffer()
    with worker.scratch.writer() as brief:

        def write(least: int) -> None:
            for rows in chain(map(_sorted, links.drain(least)), map(_distinct, ends.drain(least))):
                runs.append(write_run(brief, rows, worker.block))

        for found in worker.expander.expand(states):
            digest += digest_of(states["key"][start : start + (count := len(found.moves))], found)
            moves = found.children | {"parent": np.repeat(np.arange(count), found.moves)}
            last = select(moves, np.flatnonzero(moves["final"] != GOES_ON))
            others = select(moves, np.flatnonzero(moves.pop("final") == GOES_ON))
            facts.add(_facts(found, others, last))
            links.add(others | {"parent": others["parent"] + (first + start)})
            ends.add(keys_in(last))
            write(worker.block * 7 // 8)
            start += count
        write(0)
    with worker.scratch.writer() as lasting:
        return Expanded(runs, [*map(lasting.add, facts.drain(0))], digest)


def _facts(found: Expansion, links: Columns, last: Columns) -> Columns:
    count, best = len(found.moves), np.full(len(found.moves), GOES_ON)
    np.maximum.at(best, last["parent"], worth_of(last["code"], last["final"]))
    gains = links["parent"][links["code"] >> 1 != 0] if extent(links["code"]) != (0, 0) else []
    return {
        "moves": found.moves - np.bincount(last["parent"], minlength=count),
        "gains": np.bincount(gains, minlength=count),
        "value": np.where(best == GOES_ON, found.final, best),
        "pace": np.where(best > 0, -1, best != GOES_ON),
    }


class Merged(NamedTuple):
    """The new states of a range, and the links to each old piece and then to the new one."""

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
        for batch in scratch.batches((frame.only("key", "rest") for frame in edges), worker.block):
            states["rest"][np.searchsorted(keys, batch["key"])] = batch["rest"]
    owner, place = _holders(scratch, keys, old)
    new = np.flatnonzero(owner == len(old))
    place[new] = np.arange(len(new))
    with scratch.writer() as out:
        moves = (frame.only("key", "parent", "code") for frame in edges if "code" in frame.columns)
        for batch in scratch.batches(moves, worker.block):
            worker.check()
            at = places_in(keys, (batch := _sorted(batch)).pop("key"))
            by_owner = grouped(owner[at], batch | {"child": place[at]})
            links += [(number, out.add(columns)) for number, columns in by_owner]
    with scratch.writer() as out:
        return Merged(
            write_run(out, select(states, new), worker.block) if len(new) else None, links
        )


def _holders(scratch: Scratch, keys: Keys, old: list[Frame]) -> tuple[NDArray[Any], Numbers]:
    """Return which old piece holds each key, or one past the last for none, and its place there."""
    owner = np.full(len(keys), len(old), np.min_scalar_type(len(old)))
    place, rows = np.empty(len(keys), np.int64), np.arange(len(keys))
    for number in reversed(range(len(old))):  # the newest hold the most
        mine, theirs = matches(keys, scratch.mapped(old[number], "key"))
        owner[rows[mine]], place[rows[mine]] = number, theirs
        if len(mine) > len(keys) // 16:  # enough to be worth leaving out of the next searches
            is_left = owner[rows] == len(old)
            keys, rows = keys.compress(is_left), rows.compress(is_left)
    return owner, place


def explore(worker: Worker, pieces: list[Run], newest: int, small: int) -> Run | None:
    """Return new states that the newest pieces lead to, as far as the first large layer."""
    scratch, count = worker.scratch, 0
    layer = scratch.read(*(piece.frame for piece in pieces[-newest:]))
    found: list[Columns] = []  # each is sorted, and over twice as long as the next
    while 0 < length(layer) <= small and count < worker.block // 2:
        children = next(gathered(worker.expander.expand(layer), worker.block // 2)).children
        layer = _distinct(keys_in(children))
        if not length(layer):
            break
        keys, is_new = layer["key"], np.ones(length(layer), np.bool_)
        low, high = as_number(keys, 0), as_number(keys, -1) + 1
        stored = (scratch.mapped(p.frame, "key") for p in pieces if p.overlaps(low, high))
        for older in chain((each["key"] for each in found), stored):
            is_new[matches(keys, older)[0]] = False
        found.append(layer := select(layer, np.flatnonzero(is_new)))
        count += length(layer)
        while len(found) > 1 and length(found[-2]) <= 2 * length(found[-1]):
            found[-2:] = [_sorted(stacked(found[-2:]))]
    with scratch.writer() as out:
        return write_run(out, _sorted(stacked(found)), worker.block) if count else None


def _sorted(states: Columns) -> Columns:
    if len(states) == 1:
        return {"key": np.sort(states["key"])}
    return select(states, np.argsort(states["key"]))


def _distinct(states: Columns) -> Columns:
    ordered = _sorted(states)
    return select(ordered, np.flatnonzero(is_first_of_its_kind(ordered["key"])))
