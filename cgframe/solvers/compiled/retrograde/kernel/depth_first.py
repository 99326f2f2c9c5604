"""Value a game without repetition: `solvers/memo.py` on an explicit stack.

A node looks up all its children together, so that their waits for memory overlap. It queues those
that have no value yet. If it has many, it keeps only their indexes and plays each again later.
"""

from cgframe.compiler.front.registry import machine
from cgframe.compiler.library.raw_memory import load, store
from cgframe.solvers.compiled.bridge import abi
from cgframe.solvers.compiled.bridge.abi import Job, Node
from cgframe.solvers.compiled.bridge.rule_calls import halt, judge, list_moves
from cgframe.solvers.compiled.retrograde.kernel import state_index
from cgframe.solvers.compiled.retrograde.kernel.abi import SETTLED, Atlas
from cgframe.solvers.compiled.retrograde.kernel.state_index import (
    open_in,
    record_of,
    set_open,
    steps_in,
)

_AT_ONCE, _MOST_KEPT = 16, 8  # children


@machine
def descend(job: Job, atlas: Atlas) -> None:
    """Go on from the job's node, whose `facts` are its number."""
    node = job.node
    while True:
        job.node, job.top = node, node.top
        state_index.look_around(job, node)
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
            child = state_index.keyed_child(job, atlas, node, int(child))
        state_index.make_room(job, atlas, 1, job.top - int(child))
        node.queue += 8
        if (number := state_index.find(job, atlas, child)) < 0:
            number = state_index.add(job, atlas, child)
        if (mark := open_in(record_of(job, atlas, number))) == SETTLED:
            _count(job, atlas, child, number)
        elif mark == atlas.descent:
            halt(job, abi.MAY_CYCLE, child)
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
        state_index.set_verdict(record, node.low, 0)
    node.facts, node.queue, node.queue_end = number, job.top, job.top
    node.top = job.top + 8 * node.count
    if node.top > job.limit:
        halt(job, abi.STACK_FULL, node)
    for first in range(0, node.count, _AT_ONCE):
        _look_up(job, atlas, node, first)
    if 0 < node.count <= _MOST_KEPT:
        node.top = job.top


@machine
def _look_up(job: Job, atlas: Atlas, node: Node, first: int) -> None:
    job.top, start, count = node.top, node.queue_end, min(node.count - first, _AT_ONCE)
    for place in range(count):
        store(start, place, int(state_index.keyed_child(job, atlas, node, first + place)))
    for place in range(count):
        state_index.fetch_slot(atlas, Node(load(start, place)))
    for place in range(count):
        state_index.fetch_record(job, atlas, Node(load(start, place)))
    for place in range(count):
        number = state_index.find_again(job, atlas, child := Node(load(start, place)))
        if number >= 0 and open_in(record_of(job, atlas, number)) == SETTLED:
            _count(job, atlas, child, number)
        else:
            store(node.queue_end, 0, int(child) if node.count <= _MOST_KEPT else child.index)
            node.queue_end += 8


@machine
def _count(job: Job, atlas: Atlas, child: Node, number: int) -> None:
    record, parent = record_of(job, atlas, number), record_of(job, atlas, child.parent.facts)
    state_index.offer(job, parent, child.gain, child.extra_turn, load(record, 0), steps_in(record))
    atlas.gains_midgame |= child.gain != 0 and steps_in(record) != 0
