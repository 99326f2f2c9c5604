"""Count the moves to the end, in a game where moves in mid-game gain.

Who is to win then depends on the points banked, so each state has two distances: one if its mover
hurries, and one if the mover delays. Both come from the game that is cut down to its best moves,
which the player who hurries wins just by ending it. Its state `2n + 1` is the game's state `n` with
a mover who hurries, and `2n` is that state with one who delays.
"""

from typing import NamedTuple

import numpy as np

from cgframe.solving.external.backward import Graph
from cgframe.solving.external.expansion import worth_of
from cgframe.solving.external.frames import Frame, constant, select
from cgframe.solving.external.runs import routed
from cgframe.solving.external.shards import Shard
from cgframe.solving.external.tasks import Map, Task
from cgframe.solving.external.workers import Worker
from cgframe.solving.listings import NO_DISTANCE


class BestMoves(NamedTuple):
    """A shard's states in the game of best moves, and their moves by the shard of the child."""

    facts: Frame
    links: list[tuple[int, Frame]]


def best_play(shards: list[Shard], verdicts: list[Frame], repeats: bool, run: Map) -> Graph:
    """Return the graph of the best moves, given the game's shards as they were before any visit."""
    firsts, both = [shard.first for shard in shards], list(zip(shards, verdicts, strict=True))
    mail: list[list[Frame]] = [[] for _ in shards]
    for sent in run([Task(send_worths, s.links, values, s.first, firsts) for s, values in both]):
        for number, frame in sent:
            mail[number].append(frame)
    tasks = [
        Task(keep_best, mail[at], s.facts, v, s.first, firsts) for at, (s, v) in enumerate(both)
    ]
    doubled = [Shard(2 * shard.first, 2 * shard.count, shard.layer, [], []) for shard in shards]
    for shard, kept in zip(doubled, run(tasks), strict=True):
        shard.facts.append(kept.facts)
        for number, frame in kept.links:
            doubled[number].links.append(frame)
    return Graph(doubled, repeats, "race" if repeats else "close")


def send_worths(
    worker: Worker, links: list[Frame], verdicts: Frame, first: int, firsts: list[int]
) -> list[tuple[int, Frame]]:
    values, sent = worker.scratch.read(verdicts.only("value"))["value"], []
    with worker.scratch.writer() as out:
        for moves in worker.scratch.batches(links, worker.block):
            worker.check()
            moves["worth"] = worth_of(moves["code"], values[moves["child"] - first])
            moves["code"] = moves["code"] & 1
            sent += [(number, out.add(part)) for number, part in routed("parent", moves, firsts)]
    return sent


def keep_best(
    worker: Worker,
    mail: list[Frame],
    facts: list[Frame],
    verdicts: Frame,
    first: int,
    firsts: list[int],
) -> BestMoves:
    values, links = worker.scratch.read(verdicts.only("value"))["value"], []
    counts = np.zeros(len(values), np.int64)
    with worker.scratch.writer() as out:
        for moves in worker.scratch.batches(mail, max(worker.block // 2, 1)):
            worker.check()
            moves = select(
                moves, np.flatnonzero(moves.pop("worth") == values[moves["parent"] - first])
            )
            np.add.at(counts, moves["parent"] - first, 1)
            for number, part in routed("child", moves, firsts):
                child, parent, code = (np.repeat(part[n], 2) for n in ("child", "parent", "code"))
                hurries = np.arange(len(code)) & 1
                doubled = {"child": 2 * child + (hurries == code), "parent": 2 * parent + hurries}
                links.append((number, out.add(doubled | {"code": code})))
        before, value = worker.scratch.read(*facts), np.tile([-1, 1], len(values))
        may_end = np.repeat((before["pace"] != 0) & (before["value"] == values), 2)
        states = {"moves": np.repeat(counts, 2), "gains": constant(0, len(value)), "value": value}
        return BestMoves(out.add(states | {"pace": -value * may_end}), links)


def both_distances(worker: Worker, verdicts: Frame) -> Frame:
    """Return each state's two distances, from the verdicts in the game of best moves."""
    found = worker.scratch.read(verdicts)
    distances = np.where(found["value"] == 0, NO_DISTANCE, found["steps"])
    with worker.scratch.writer() as out:
        return out.add({"hurried": distances[1::2], "delayed": distances[::2]})
