"""Value a game without repetition: `solvers/memo.py` on an explicit stack.

A node looks up all its children together, so that their waits for memory overlap. It queues those
that have no value yet. If it has many, it keeps only their indexes and plays each again later.
"""

from cgframe.compiler.front.registry import machine
from cgframe.compiler.library.words import load, store
from cgframe.solvers.compiled import layout
from cgframe.solvers.compiled.asking import halt, judge, list_moves
from cgframe.solvers.compiled.layout import Job, Node
from cgframe.solvers.compiled.valuing import records
from cgframe.solvers.compiled.valuing.layout import SETTLED, Atlas
from cgframe.solvers.compiled.valuing.records import open_in, record_of, set_open, steps_in

_AT_ONCE, _MOST_KEPT = 16, 8  # children


@machine
def descend(job: Job, atlas: Atlas) -> None:
    """Go on from the job's node, whose `facts` are its number."""
    node = job.node
    while True:
        job.node, job.top = node, node.top
        records.look_around(job, node)
        if node.queue == node.queue_end:
            set_open(record_of(job, atlas, node.facts), SETTLED)
            job.positions += 1
            if not node.parent:
                return
            _count(job, atlas, node, node.facts)
            node = node.parent
            continue
        child = Node(load(node.queue, 0))
        if node.count > _MOST_KEPT:
            child = records.keyed_child(job, atlas, node, int(child))
        records.make_room(job, atlas, 1, job.top - int(child))
        node.queue += 8
        if (number := records.find(job, atlas, child)) < 0:
            number = records.add(job, atlas, child)
        if (mark := open_in(record_of(job, atlas, number))) == SETTLED:
            _count(job, atlas, child, number)
        elif mark == atlas.descent:
            halt(job, layout.MAY_CYCLE, child)
        else:
            enter(job, atlas, node := child, number)


@machine
def enter(job: Job, atlas: Atlas, node: Node, number: int) -> None:
    judge(job, node)
    record = record_of(job, atlas, number)
    set_open(record, atlas.descent)
    if node.count:
        list_moves(job, node)
    else:
        records.set_verdict(record, node.low, 0)
    node.facts, node.queue, node.queue_end = number, job.top, job.top
    node.top = job.top + 8 * node.count
    if node.top > job.limit:
        halt(job, layout.STACK_FULL, node)
    for first in range(0, node.count, _AT_ONCE):
        _look_up(job, atlas, node, first)
    if 0 < node.count <= _MOST_KEPT:
        node.top = job.top


@machine
def _look_up(job: Job, atlas: Atlas, node: Node, first: int) -> None:
    job.top, start, count = node.top, node.queue_end, min(node.count - first, _AT_ONCE)
    for place in range(count):
        store(start, place, int(records.keyed_child(job, atlas, node, first + place)))
    for place in range(count):
        records.fetch_slot(atlas, Node(load(start, place)))
    for place in range(count):
        records.fetch_record(job, atlas, Node(load(start, place)))
    for place in range(count):
        number = records.find_again(job, atlas, child := Node(load(start, place)))
        if number >= 0 and open_in(record_of(job, atlas, number)) == SETTLED:
            _count(job, atlas, child, number)
        else:
            store(node.queue_end, 0, int(child) if node.count <= _MOST_KEPT else child.index)
            node.queue_end += 8


@machine
def _count(job: Job, atlas: Atlas, child: Node, number: int) -> None:
    record, parent = record_of(job, atlas, number), record_of(job, atlas, child.parent.facts)
    records.offer(job, parent, child.gain, child.extra_turn, load(record, 0), steps_in(record))
    atlas.gains_midgame |= child.gain != 0 and steps_in(record) != 0
