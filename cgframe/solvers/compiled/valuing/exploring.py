"""List the states and moves of a game with repetition, breadth first.

The children of several states are made before any is looked up, so that the waits for memory
overlap. Nothing is changed until there is room for them all, so a halt loses only that round.
"""

from cgframe.compiler.front.registry import machine
from cgframe.compiler.library.words import load, store
from cgframe.solvers.compiled.asking import judge, list_moves
from cgframe.solvers.compiled.layout import Job, Node
from cgframe.solvers.compiled.valuing import records
from cgframe.solvers.compiled.valuing.layout import GAINS, Atlas
from cgframe.solvers.compiled.valuing.records import need, record_of, steps_in

_AT_ONCE = 40  # nodes, at least


@machine
def explore(job: Job, atlas: Atlas) -> None:
    while atlas.expanded < atlas.count:
        job.top = job.stack + Node.SIZE
        start = last = Node(job.stack)  # each node's `queue` is the next node
        entry, number, nodes = atlas.last_expanded, atlas.expanded, 0
        while nodes < _AT_ONCE and number < atlas.count:
            entry, number = load(entry, 0), number + 1
            parent = records.root_node(job, entry + 8)
            last.queue, last = int(parent), parent
            judge(job, parent)
            if parent.count:
                list_moves(job, parent)
            for index in range(parent.count):
                child = records.keyed_child(job, atlas, parent, index)
                last.queue, last = int(child), child
            nodes += 1 + parent.count
        last.queue = 0
        records.look_around(job, Node(start.queue))
        records.make_room(job, atlas, nodes, job.top - job.stack)
        need(job, atlas.forward, 4 * (atlas.forward_count + nodes))
        need(job, atlas.gains, 24 * (atlas.gain_count + nodes))
        node = start
        while node := Node(node.queue):
            if node.parent:
                records.fetch_record(job, atlas, node)
        node = start
        while node := Node(node.queue):
            node = _record(job, atlas, node)
        atlas.last_expanded = entry


@machine
def _record(job: Job, atlas: Atlas, parent: Node) -> Node:
    """Number a state's children, and note its moves. Gives the last of their nodes."""
    record, child, written = record_of(job, atlas, atlas.expanded), parent, atlas.forward_count
    if not parent.count:
        records.set_verdict(record, parent.low, 0)
    for _ in range(parent.count):
        if (number := records.find_again(job, atlas, child := Node(child.queue))) < 0:
            number = records.add(job, atlas, child)
        if child.gain and not child.count:  # a last move lies on no cycle
            records.offer(job, record, child.gain, child.extra_turn, child.low, 0)
            continue
        if child.gain:
            atlas.gains_midgame = 1
        if number < atlas.first:
            known = record_of(job, atlas, number)
            records.offer(
                job, record, child.gain, child.extra_turn, load(known, 0), steps_in(known)
            )
            continue
        records.set_half(
            atlas.forward, written, number << 2 | GAINS * bool(child.gain) | child.extra_turn
        )
        written += 1
        if child.gain:
            place = atlas.gains.address + 24 * atlas.gain_count
            store(place, 0, atlas.expanded)
            store(place, 1, number)
            store(place, 2, child.gain)
            atlas.gain_count += 1
    records.set_open(record, written - atlas.forward_count)
    atlas.forward_count, atlas.expanded = written, atlas.expanded + 1
    job.positions += 1
    return child
