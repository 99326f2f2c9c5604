"""A shard of the states, and a visit to it: the twin of `_settle` in `solvers/retrograde.py`.

A state is *open* until it has its value. It then *settles*, and sends each parent a message with
what the move is worth. Messages to the same shard arrive at once, and the rest go as mail.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

import attrs
import numpy as np
from numpy.typing import NDArray

from cgframe.solving.external.expansion import worth_of
from cgframe.solving.external.frames import (
    Buffer,
    Columns,
    Frame,
    Writer,
    constant,
    extent,
    select,
)
from cgframe.solving.external.runs import distinct, routed, sorted_by
from cgframe.solving.external.workers import Worker
from cgframe.solving.keys.bits import Numbers

Priority: TypeAlias = tuple[int, int]
"""Minus the size of a value, and its steps. With repetition, states settle from the least up."""

Action: TypeAlias = Literal["close", "race", "draw", "block", "spread"]
"""What a visit does, once the mail is read.

    close    settles the states that have no open move
    race     also settles the winning states of a given priority
    draw     also settles all that are not blocked, at 0
    block    blocks just the states with an open move that gains, and their parents
    spread   blocks the parents of states that other shards have blocked
"""

_LEAST = -(1 << 62)
_SEARCH_COST = 30  # of finding a state's row, over that of an entry in an index
_CACHED_ROWS = 1 << 16  # the columns of so many stay in the processor's cache


class Links(NamedTuple):
    """Moves in the order of their children, and where those of each child from `first` on begin."""

    first: int
    starts: Frame
    moves: Frame


@attrs.define
class Shard:
    """The states with some consecutive numbers.

    Attributes:
        facts: As in a `Piece`, until the first visit.
        links: As in a `Piece`.
        sorted_links: The same, from when only some of the states have to send messages.
        states: Those that are open, after the first visit.
        settled: The `place`, `value` and `steps` of the others.
        best: The least priority of an open state that wins and is not blocked.
    """

    first: int
    count: int
    layer: int
    facts: list[Frame]
    links: list[Frame]
    sorted_links: list[Links] | None = None
    states: Frame | None = None
    settled: list[Frame] = attrs.field(factory=list)
    mail: list[Frame] = attrs.field(factory=list)
    best: Priority | None = None
    blocked: int = 0
    gains_midgame: bool = False  # whether any move that gains leads to an unfinished state of it

    @property
    def open(self) -> int:
        return self.states.rows if self.states else self.count


class Visited(NamedTuple):
    """A shard after a visit, the mail for other shards by their numbers, and its least priority."""

    shard: Shard
    mail: list[tuple[int, Frame]]
    best: Priority | None


def visit(
    worker: Worker,
    shard: Shard,
    firsts: list[int],
    action: Action,
    turn: Priority | None,
    alone: bool,
) -> Visited:
    """Visit a shard. If no other has open states, it can run the rest of a race by itself."""
    with worker.scratch.writer() as brief, worker.scratch.writer() as lasting:
        return _Visit(worker, shard, firsts, action, brief, lasting).run(turn, alone)


def least_priority(values: Numbers, steps: Numbers) -> Priority | None:
    if not (size := int((sizes := np.abs(values)).max(initial=0))):
        return None
    return -size, int(steps[sizes == size].min())


class _Visit:
    """The open states of a shard, in memory.

    Each has its `place` in the shard, its open `moves`, how many of those are `gains`, the best
    `value` that it has been offered, and that offer's `pace`: the steps, or minus them for a win.
    With a pace of 0 it has had no offer, or else it is finished.
    """

    def __init__(
        self, worker: Worker, shard: Shard, firsts: list[int], action: Action, *files: Writer
    ) -> None:
        self._worker, self._scratch, self._firsts = worker, worker.scratch, firsts
        self._shard = attrs.evolve(shard, facts=[], mail=[], settled=[])
        self._action, (self._brief, self._lasting) = action, files
        self._outbox, self._results = Buffer(), Buffer()
        self._mail: list[tuple[int, Frame]] = []
        self._sent: list[Priority] = []
        self._states = self._loaded(shard)
        self._is_open = np.ones(shard.open, np.bool_)
        self._inbox, self._at_once = shard.mail, min(worker.block, _CACHED_ROWS)
        self._has_much_mail = _SEARCH_COST * sum(frame.rows for frame in shard.mail) > shard.count

    @cached_property
    def _index(self) -> NDArray[np.int32]:
        """For the place of each open state, its row."""
        index = np.zeros(self._shard.count, np.int32)
        index[self._states["place"]] = np.arange(len(self._is_open))
        return index

    def _loaded(self, shard: Shard) -> Columns:
        if shard.states:
            states = self._scratch.read(shard.states)
        else:
            states = self._scratch.read(*shard.facts)
            states |= {"place": np.arange(shard.count), "blocked": constant(0, shard.count)}
        if self._action == "block":
            states["blocked"] = constant(0, shard.open)
        changing = ["moves", "value", "pace"] + ["gains"] * (extent(states["gains"]) != (0, 0))
        for name in ["blocked"] if self._action in ("block", "spread") else changing:
            states[name] = np.require(states[name], requirements="W")
        states["value"] = np.where(
            (states["pace"] == 0) & (states["moves"] > 0), _LEAST, states["value"]
        )
        return states

    def run(self, turn: Priority | None, alone: bool) -> Visited:
        states = self._states
        if self._action == "block":
            self._spread(np.flatnonzero(states["gains"]))
        for mail in self._scratch.batches(self._inbox, self._at_once):
            touched = self._receive(mail)
            if self._action == "spread":
                self._spread(touched)
        if self._action not in ("block", "spread"):
            is_due = states["moves"] == 0
            if self._action == "draw":
                drawn = (states["blocked"] == 0) & ~is_due
                states["value"][drawn], states["pace"][drawn], is_due = 0, 1, is_due | drawn
            elif turn:
                is_due[
                    self._with_priority(self._winning(np.flatnonzero(states["value"] > 0)), turn)
                ] = True
            self._settle_from(np.flatnonzero(is_due))
        waiting = self._winning(np.flatnonzero(states["value"] > 0))
        while alone and (turn := self._priority(waiting)):
            touched = self._settle_from(self._with_priority(waiting, turn))
            waiting = self._winning(distinct(np.concatenate([waiting, touched])))
        return self._finish(self._priority(waiting))

    def _winning(self, some: Numbers) -> Numbers:
        states = self._states
        wins = self._is_open[some] & (states["value"][some] > 0) & (states["blocked"][some] == 0)
        return some.compress(wins)

    def _priority(self, winning: Numbers) -> Priority | None:
        return least_priority(self._states["value"][winning], -self._states["pace"][winning])

    def _with_priority(self, winning: Numbers, turn: Priority) -> Numbers:
        value, pace = self._states["value"][winning], self._states["pace"][winning]
        return winning.compress((value == -turn[0]) & (pace == -turn[1]))

    def _settle_from(self, due: Numbers) -> Numbers:
        """Settle some states, and all that are left with no open move. Return those that heard."""
        states, heard = self._states, [due[:0]]
        while len(due):
            self._is_open[due] = False
            place, value, pace = (states[name][due] for name in ("place", "value", "pace"))
            steps = np.where(value == 0, pace != 0, np.abs(pace))
            self._results.add({"place": place, "value": value, "steps": steps})
            touched = self._send(place, value, steps)
            due = touched[(states["moves"][touched] == 0) & self._is_open[touched]]
            if self._action == "race":
                heard.append(self._winning(touched))
        return np.concatenate(heard)

    def _spread(self, some: Numbers) -> None:
        blocked = self._states["blocked"]
        while len(some := distinct(some[blocked[some] == 0])):
            blocked[some] = 1
            some = self._send(self._states["place"][some], *np.zeros((2, len(some)), np.int64))

    def _send(self, place: Numbers, value: Numbers, steps: Numbers) -> Numbers:
        """Send the messages of some states. Return the open states of this shard that got any."""
        shard, touched = self._shard, place[:0]
        for child, parent, code in self._links_to(place):
            self._worker.check()
            mail = select({"worth": value, "steps": steps + 1}, child) | {"parent": parent}
            mail |= {"worth": worth_of(code, mail["worth"]), "gains": constant(0, len(code))}
            if extent(code) != (0, 0) and (gains := code >> 1 != 0).any():
                shard.gains_midgame |= bool((mail["steps"][gains] > 1).any())
                mail |= {
                    "steps": np.where(gains, 1, mail["steps"]),
                    "gains": gains.astype(np.int64),
                }
            if (is_own := (parent >= shard.first) & (parent < shard.first + shard.count)).any():
                heard = self._receive(select(mail, np.flatnonzero(is_own)))
                touched = distinct(np.concatenate([touched, heard]))
                mail = select(mail, np.flatnonzero(~is_own))
            self._outbox.add(mail)
            self._flush(self._worker.block // 4)
        return touched

    def _links_to(self, place: Numbers) -> Iterator[tuple[Numbers, Numbers, Numbers]]:
        """Yield the moves to some states in batches: to which of them, from where, and how."""
        shard, scratch = self._shard, self._scratch
        if len(place) == shard.count and shard.sorted_links is None:
            for links in scratch.batches(shard.links, self._at_once):
                yield links["child"] - shard.first, links["parent"], links["code"]
            return
        if shard.sorted_links is None:
            shard.sorted_links, shard.links = self._sorted_links(), []
        for first, starts, moves in shard.sorted_links:
            low, high = np.searchsorted(place, (first, first + starts.rows - 1)).tolist()
            if low < high:
                begin, end = scratch.take(
                    starts, "start", place[low:high] + np.array([[0], [1]]) - first
                )
                child = np.repeat(np.arange(high - low), end - begin)
                rows = np.arange(len(child)) + (end - np.cumsum(end - begin))[child]
                parent, code = (scratch.take(moves, name, rows) for name in ("parent", "code"))
                yield child + low, parent, code

    def _sorted_links(self) -> list[Links]:
        found = []
        with self._scratch.writer() as out:
            for links in self._scratch.batches(self._shard.links, self._worker.block):
                first = int((child := (links := sorted_by("child", links)).pop("child"))[0])
                starts = out.add({"start": np.bincount(child - (first - 1)).cumsum()})
                moves = out.add(links)
                found.append(Links(first - self._shard.first, starts, moves))
        return found

    def _receive(self, mail: Columns) -> Numbers:
        """Take in some messages, and return the state that each went to, if that is open."""
        states, at = self._states, mail["parent"] - self._shard.first
        if len(place := states["place"]) == self._shard.count:
            is_wanted = self._is_open[at]
        else:
            wanted, at = at, self._index.take(at) if self._has_much_mail else place.searchsorted(at)
            at = np.minimum(at, len(place) - 1)
            is_wanted = (place[at] == wanted) & self._is_open[at]
        if not is_wanted.all():
            mail, at = select(mail, rows := np.flatnonzero(is_wanted)), at[rows]
        if self._action in ("block", "spread"):
            return at
        worth, value, before = mail["worth"], states["value"], states["value"].take(at)
        np.subtract.at(states["moves"], at, 1)
        if extent(mail["gains"]) != (0, 0):
            np.subtract.at(states["gains"], at, mail["gains"])
        np.maximum.at(value, at, worth)
        after = value.take(at)
        states["pace"][at[after > before]] = _LEAST
        pace = np.where(worth > 0, -mail["steps"], mail["steps"])
        np.maximum.at(states["pace"], at, np.where(worth == after, pace, _LEAST))
        return at

    def _flush(self, least: int) -> None:
        for results in self._results.drain(least):
            self._shard.settled.append(self._lasting.add(results))
        for mail in self._outbox.drain(least):
            if self._action == "race":
                self._sent += filter(None, [least_priority(mail["worth"], mail["steps"])])
            parts = routed("parent", mail, self._firsts)
            self._mail += [(number, self._brief.add(part)) for number, part in parts]

    def _finish(self, best: Priority | None) -> Visited:
        self._flush(0)
        shard, states = self._shard, select(self._states, np.flatnonzero(self._is_open))
        states["value"] = np.where(states["pace"] == 0, 0, states["value"])
        shard.states, shard.best = self._brief.add(states), best
        shard.blocked = int(states["blocked"].sum())
        if not shard.open:
            shard.links, shard.sorted_links = [], []
        return Visited(shard, self._mail, min(self._sent, default=None))
