"""Value a graph of states, by choosing which shards to visit next and what to do there.

A state whose moves are all valued can always settle. Without repetition nothing else is needed, and
going through the layers in reverse mostly visits each shard once.

With repetition there is a *race*: the largest and soonest wins settle first, and what is left is
drawn. That is sound only for a state that cannot reach an open move that gains, so the others are
*blocked* until a later race.
"""

from typing import Literal

import attrs
import numpy as np

from cgframe.solving.external.forward import Piece
from cgframe.solving.external.frames import Frame
from cgframe.solving.external.shards import Action, Priority, Shard, visit
from cgframe.solving.external.tasks import Map, Task
from cgframe.solving.external.workers import Worker


class StuckError(Exception):
    """The graph has a cycle that it may not have. The argument is a state that leads to it."""


def shards_of(pieces: list[Piece], most: int, *, by_layer: bool) -> list[Shard]:
    """Join consecutive pieces into shards of up to so many states."""
    shards: list[Shard] = []
    for piece in pieces:
        layer = piece.layer * by_layer
        if not shards or shards[-1].layer != layer or shards[-1].count + piece.count > most:
            shards.append(Shard(piece.first, 0, layer, [], []))
        shards[-1].count += piece.count
        shards[-1].facts += piece.facts
        shards[-1].links += piece.links
    return shards


def has_gains(pieces: list[Piece]) -> bool:
    gains = (facts.columns["gains"] for piece in pieces for facts in piece.facts)
    return any(column.span or column.base for column in gains)


@attrs.define
class Graph:
    """The shards, and how far their valuing has got.

    Attributes:
        layer: That of the last shards to be visited.
        sent: The least priority in the mail.
    """

    shards: list[Shard]
    repeats: bool
    stage: Literal["close", "spread", "race"]
    layer: int = 0
    sent: Priority | None = None

    @property
    def open(self) -> int:
        return sum(shard.open for shard in self.shards)

    def advance(self, worker: Worker, run: Map) -> None:
        """Take the next step."""
        unsettled = [shard for shard in self.shards if shard.open]
        pending = [shard for shard in unsettled if shard.mail or not shard.states]
        if self.stage == "race":
            sent = self.sent if pending else None  # it may all have been for settled shards
            turn = min(filter(None, (sent, *(s.best for s in unsettled))), default=None)
            if due := [s for s in unsettled if s.mail or not s.states or (turn and s.best == turn)]:
                self._visit(run, due, "race", turn, alone=len(unsettled) == 1)
            else:
                self.stage = "close"
                self._visit(run, unsettled, "draw")
        elif pending:
            layers = {shard.layer for shard in pending}
            self.layer = max({layer for layer in layers if layer < self.layer} or layers)
            self._visit(run, [shard for shard in pending if shard.layer == self.layer], self.stage)
        elif self.stage == "close" and self.repeats:
            self.stage = "spread"
            self._visit(run, unsettled, "block")
        elif self.stage == "spread" and sum(shard.blocked for shard in unsettled) < self.open:
            self.stage = "race"
        else:
            last = unsettled[-1]
            assert last.states
            raise StuckError(last.first + int(worker.scratch.read(last.states)["place"][-1]))

    def _visit(
        self,
        run: Map,
        shards: list[Shard],
        action: Action,
        turn: Priority | None = None,
        *,
        alone: bool = False,
    ) -> None:
        firsts = [shard.first for shard in self.shards]
        bare = [attrs.evolve(shard, settled=[]) for shard in shards]
        results = run([Task(visit, shard, firsts, action, turn, alone) for shard in bare])
        for before, (after, _, _) in zip(shards, results, strict=True):
            after.settled[:0] = before.settled
            self.shards[firsts.index(after.first)] = after
        for number, mail in (pair for result in results for pair in result.mail):
            if self.shards[number].open:
                self.shards[number].mail.append(mail)
        self.sent = min(filter(None, (result.best for result in results)), default=None)

    def verdicts(self, run: Map) -> list[Frame]:
        """Return the `value` and `steps` of each shard's states, once all are settled."""
        return run([Task(collect, shard.settled, shard.count) for shard in self.shards])


def collect(worker: Worker, settled: list[Frame], count: int) -> Frame:
    if len(settled) == 1 and _is_in_order(worker, settled[0]):
        return settled[0].only("value", "steps")
    value, steps = np.empty((2, count), np.int64)
    for batch in worker.scratch.batches(settled, worker.block):
        value[batch["place"]], steps[batch["place"]] = batch["value"], batch["steps"]
    with worker.scratch.writer() as out:
        return out.add({"value": value, "steps": steps})


def _is_in_order(worker: Worker, frame: Frame) -> bool:
    place = worker.scratch.mapped(frame, "place")
    return bool((place[1:] > place[:-1]).all())
