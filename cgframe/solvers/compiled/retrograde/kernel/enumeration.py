"""List the states and moves of a game with repetition, breadth first, in any number of threads.

In a round a thread takes some waiting states, makes all their children, and looks those up
together, so that the waits for memory overlap. Only then does it take the lock, to number the new
ones and note the moves. A halt changes nothing, and the thread begins its round again.
"""

from cgframe.compiler.front.registry import machine
from cgframe.compiler.library.raw_memory import load, load_acquire, store, store_release, swap_if
from cgframe.solvers.compiled.bridge.abi import Job, Node
from cgframe.solvers.compiled.bridge.rule_calls import judge, list_moves
from cgframe.solvers.compiled.retrograde.kernel import state_index
from cgframe.solvers.compiled.retrograde.kernel.abi import GAINS, Atlas, Room
from cgframe.solvers.compiled.retrograde.kernel.state_index import (
    need,
    record_of,
    set_half,
    steps_in,
)

_LOCK, _COUNT, _TAKEN, _EXPANDED = map(Atlas.offset_of, ("lock", "count", "taken", "expanded"))
_A_ROUND = 300  # nodes, roughly
_FRESH_BYTES = 2 << 20


@machine
def explore(job: Job, atlas: Atlas) -> None:
    while job.round_size or _takes_round(job, atlas):
        first, nodes = _make_children(job, atlas)
        state_index.look_around(job, first)
        _look_up(job, atlas, first)
        _touch_ahead(atlas.records, record_of(job, atlas, atlas.count) - atlas.records.address)
        _touch_ahead(atlas.forward, 4 * atlas.forward_count)
        _lock(job, atlas)
        state_index.make_room(job, atlas, nodes, job.top - job.stack)
        need(job, atlas.forward, 4 * (atlas.forward_count + nodes))
        need(job, atlas.gains, 24 * (atlas.gain_count + nodes))
        need(job, atlas.rounds, 8 * (atlas.round_count + 1))
        store(atlas.rounds.address, atlas.round_count, job.round_first << 32 | job.round_size)
        node = first
        for number in range(job.round_first, job.round_first + job.round_size):
            node = _record(job, atlas, node, number)
        atlas.round_count += 1
        atlas.next_round_size = _A_ROUND * job.round_size // nodes
        store_release(int(atlas) + _EXPANDED, atlas.expanded + job.round_size)
        store_release(int(atlas) + _LOCK, 0)
        job.positions, job.round_size = job.positions + job.round_size, 0


@machine
def _lock(job: Job, atlas: Atlas) -> None:
    """A thread that halts with the lock keeps it, until Python has stopped the others."""
    while load_acquire(int(atlas) + _LOCK) or not swap_if(int(atlas) + _LOCK, 0, 1):
        state_index.look_around(job, Node(0))


@machine
def _touch_ahead(room: Room, used: int) -> None:
    """So that no thread holds the lock while the system finds it fresh memory."""
    if used + _FRESH_BYTES < room.size:
        swap_if(room.address + (used + _FRESH_BYTES & ~7), 0, 0)


@machine
def _takes_round(job: Job, atlas: Atlas) -> bool:
    """It waits for one, as long as other threads may yet find states."""
    while load_acquire(int(atlas) + _EXPANDED) < load_acquire(int(atlas) + _COUNT):
        state_index.look_around(job, Node(0))
        if load_acquire(int(atlas) + _TAKEN) < load_acquire(int(atlas) + _COUNT):
            _lock(job, atlas)
            size = min(atlas.count - atlas.taken, atlas.next_round_size + 1)
            job.round_first, job.round_size, job.round_entry = atlas.taken, size, atlas.last_taken
            for _ in range(size):
                atlas.last_taken = load(atlas.last_taken, 0)
            store_release(int(atlas) + _TAKEN, atlas.taken + size)
            store_release(int(atlas) + _LOCK, 0)
            if size:
                return True
    return False


@machine
def _make_children(job: Job, atlas: Atlas) -> tuple[Node, int]:
    """Each parent's node and then its children's, with the next node as each one's `move_hash`."""
    start = last = Node(job.stack)
    job.top, job.limit, entry, nodes = job.stack + Node.SIZE, job.stack_end, job.round_entry, 0
    for _ in range(job.round_size):
        entry = load(entry, 0)
        parent = state_index.root_node(job, entry + 8)
        last.move_hash, last = int(parent), parent
        judge(job, parent)
        if parent.count:
            list_moves(job, parent)
        for index in range(parent.count):
            child = state_index.keyed_child(job, atlas, parent, index)
            last.move_hash, last = int(child), child
        nodes += 1 + parent.count
    last.move_hash = 0
    return Node(start.move_hash), nodes


@machine
def _look_up(job: Job, atlas: Atlas, node: Node) -> None:
    """Leave in each child's `facts` its number, or -1. Only requests made back to back overlap."""
    first = node
    while node:
        if node.parent:
            state_index.fetch_slot(atlas, node)
        node = Node(node.move_hash)
    node = first
    while node:
        if node.parent:
            state_index.fetch_record(job, atlas, node)
        node = Node(node.move_hash)
    node = first
    while node:
        if node.parent:
            node.facts = state_index.find_again(job, atlas, node)
        node = Node(node.move_hash)


@machine
def _record(job: Job, atlas: Atlas, parent: Node, own: int) -> Node:
    """Number a state's new children, and note its moves. Gives the next parent."""
    record, child, written = record_of(job, atlas, own), parent, atlas.forward_count
    if not parent.count:
        state_index.set_verdict(record, parent.low, 0)
    for _ in range(parent.count):
        child = Node(child.move_hash)
        if (number := child.facts) < 0 and (
            number := state_index.find_again(job, atlas, child)
        ) < 0:
            number = state_index.add(job, atlas, child)
        if child.gain or number < atlas.first:
            if _is_counted_at_once(job, atlas, record, child, number):
                continue
            place = atlas.gains.address + 24 * atlas.gain_count
            store(place, 0, own)
            store(place, 1, number)
            store(place, 2, child.gain)
            atlas.gain_count += 1
        set_half(atlas.forward, written, number << 2 | GAINS * bool(child.gain) | child.extra_turn)
        written += 1
    state_index.set_open(record, written - atlas.forward_count)
    atlas.forward_count = written
    return Node(child.move_hash)


@machine
def _is_counted_at_once(job: Job, atlas: Atlas, record: int, child: Node, number: int) -> bool:
    """So is a last move that gains, since it lies on no cycle; and a move to a settled state."""
    if child.gain and not child.count:
        state_index.offer(job, record, child.gain, child.extra_turn, child.low, 0)
        return True
    atlas.gains_midgame |= child.gain != 0
    if number < atlas.first:
        known = record_of(job, atlas, number)
        state_index.offer(
            job, record, child.gain, child.extra_turn, load(known, 0), steps_in(known)
        )
    return number < atlas.first
