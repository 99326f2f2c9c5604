"""Number the states, and keep the best that each has been offered."""

from cgframe.compiler.front.registry import machine, shared
from cgframe.compiler.library.raw_memory import (
    call_entry,
    load,
    load_acquire,
    load_half,
    prefetch,
    store,
    store_half,
    store_release,
    unsigned_shift,
)
from cgframe.solvers.compiled.alpha_beta.kernel import transposition_table
from cgframe.solvers.compiled.bridge import abi
from cgframe.solvers.compiled.bridge.abi import INFINITY, LARGEST, Job, Node
from cgframe.solvers.compiled.bridge.rule_calls import ask, halt, judge, log, plan_of
from cgframe.solvers.compiled.retrograde.kernel.abi import MOST_STATES, RECORD_HEAD, Atlas, Room

_TILE = 64  # slots
_NUMBER = (1 << 32) - 1
_IS_ABANDONED, _COUNT = map(Atlas.offset_of, ("is_abandoned", "count"))


@machine
def need(job: Job, room: Room, size: int) -> None:
    if size > room.size:
        room.wanted = size
        halt(job, abi.NEEDS_ROOM, Node(0))


@machine
def half(room: Room, at: int) -> int:
    return int(load_half(room.address + 4 * at))


@machine
def set_half(room: Room, at: int, number: int) -> None:
    store_half(room.address + 4 * at, number)


@machine
def record_of(job: Job, atlas: Atlas, number: int) -> int:
    return atlas.records.address + (RECORD_HEAD + 8 * plan_of(job).key_words) * number


@machine
def steps_in(record: int) -> int:
    return int(load_half(record + 8))


@machine
def open_in(record: int) -> int:
    return int(load_half(record + 12))


@machine
def set_open(record: int, count: int) -> None:
    store_half(record + 12, count)


@machine
def set_verdict(record: int, value: int, steps: int) -> None:
    store(record, 0, value)
    store_half(record + 8, steps)


@machine
def offer(job: Job, record: int, gain: int, extra_turn: int, rest: int, steps: int) -> None:
    """Count a move, given the verdict on the state that it leads to."""
    value, best = gain + rest if extra_turn else gain - rest, load(record, 0)
    if value >= best:
        steps = 1 if gain else steps + 1
        if not -LARGEST < value < LARGEST:
            halt(job, abi.OVERFLOW, Node(0))
        if value > best or (steps < steps_in(record) if value > 0 else steps > steps_in(record)):
            set_verdict(record, value, steps)


@machine
def root_node(job: Job, state: int) -> Node:
    """A copy of a state, at the top of the stack."""
    node = Node(job.top)
    node.parent, node.gain, node.extra_turn, job.source = Node(0), 0, 0, state
    ask(job, plan_of(job).copy_state, node, Node(0))
    return node


@machine
@shared
def keyed_child(job: Job, atlas: Atlas, parent: Node, index: int) -> Node:
    """Play a move. Only a child that a gain leads to is judged."""
    child = Node(job.top)
    child.parent, child.index = parent, index
    ask(job, plan_of(job).play, child, parent)
    if child.gain and atlas.repeats:
        judge(job, child)
    elif not -LARGEST < child.gain < LARGEST:
        halt(job, abi.OVERFLOW, child)
    make_key(job, atlas, child)
    return child


@machine
def make_key(job: Job, atlas: Atlas, node: Node) -> None:
    """Games without repetition are often tables, indexed by a state's first two numbers.

    So keys that differ only in the lowest three bits of those get slots side by side: a tile.
    """
    ask(job, plan_of(job).write_key, node, node)
    end = node.key + 8 * plan_of(job).key_words
    if not node.hash or job.top > end:
        halt(job, abi.WIDEN_KEYS, node)
    while job.top < end:
        store(job.top, 0, 0)
        job.top += 8
    word, second = load(node.key, 0), atlas.second_number
    place = 0 if atlas.repeats else word & 7 | (word >> second & 7) << 3
    store(node.key, 0, word ^ (place & 7 | place >> 3 << second))
    node.hash = transposition_table.digest_of(node.key, plan_of(job).key_words) ^ place << 32
    store(node.key, 0, word)


@machine
def _home(atlas: Atlas, digest: int) -> int:
    slot = unsigned_shift(digest, atlas.index_shift) & -_TILE | digest >> 32 & _TILE - 1
    return atlas.index.address + 8 * int(slot)


@machine
def _after(atlas: Atlas, slot: int) -> int:
    """An odd step comes to every slot. The longer one keeps a tile together."""
    start = atlas.index.address
    return start + (slot - start + (8 if atlas.repeats else 8 * _TILE + 8) & atlas.index.size - 1)


@machine
def _next_alike(atlas: Atlas, slot: int, digest: int) -> int:
    """The first slot from one on that is empty, or has this half of a hash."""
    while (word := load_acquire(slot)) and (word ^ digest) >> 32:
        slot = _after(atlas, slot)
    return slot


@machine
def fetch_slot(atlas: Atlas, node: Node) -> None:
    prefetch(_home(atlas, node.hash))
    prefetch(_home(atlas, node.hash) + (16 if atlas.repeats else 8 * _TILE + 8))


@machine
def fetch_record(job: Job, atlas: Atlas, node: Node) -> None:
    """Send for the record that is likely a node's."""
    node.moves = slot = _next_alike(atlas, _home(atlas, node.hash), node.hash)
    prefetch(record_of(job, atlas, load(slot, 0) & _NUMBER) - 8)


@machine
def find(job: Job, atlas: Atlas, node: Node) -> int:
    """The number of a node's state. If it has none, -1; and its `moves` is the slot to take."""
    node.moves = _home(atlas, node.hash)
    return find_again(job, atlas, node)


@machine
def find_again(job: Job, atlas: Atlas, node: Node) -> int:
    """Go on from the slot that the node has got to."""
    slot = node.moves
    while word := load_acquire(slot := _next_alike(atlas, slot, node.hash)):
        key, difference = record_of(job, atlas, (word & _NUMBER) - 1) + RECORD_HEAD, 0
        for at in range(plan_of(job).key_words):
            difference |= load(key, at) ^ load(node.key, at)
        if not difference:
            return int(word & _NUMBER) - 1
        slot = _after(atlas, slot)
    node.moves = slot
    return -1


@machine
def add(job: Job, atlas: Atlas, node: Node) -> int:
    """Number a state that has just not been found. Room must have been made."""
    number, record = atlas.count, record_of(job, atlas, atlas.count)
    store(record, 0, -INFINITY)
    for at in range(plan_of(job).key_words):
        store(record + RECORD_HEAD, at, load(node.key, at))
    store_release(node.moves, node.hash & ~_NUMBER | number + 1)
    if atlas.repeats or atlas.shelves_all:
        _shelve(job, atlas, node)
    store_release(int(atlas) + _COUNT, number + 1)
    return number


@machine
def _shelve(job: Job, atlas: Atlas, node: Node) -> None:
    entry, top, limit = atlas.shelf.address + atlas.shelf_used, job.top, job.limit
    job.source, job.limit = int(node) + Node.SIZE, atlas.shelf.address + atlas.shelf.size
    call_entry(plan_of(job).copy_state, job.workspace, int(job), entry + 8 - Node.SIZE)
    store(atlas.last_shelved, 0, entry)
    atlas.last_shelved, atlas.shelf_used = entry, job.top - atlas.shelf.address
    job.top, job.limit = top, limit


@machine
def make_room(job: Job, atlas: Atlas, states: int, node_bytes: int) -> None:
    """For this many more states, whose nodes take that much of the stack."""
    count = atlas.count + states
    if count > MOST_STATES:
        halt(job, abi.TOO_MANY, Node(0))
    need(job, atlas.records, record_of(job, atlas, count) - atlas.records.address)
    if atlas.repeats or atlas.shelves_all:
        need(job, atlas.shelf, atlas.shelf_used + node_bytes)
    need(job, atlas.index, 12 * count)


@machine
def move_index(atlas: Atlas) -> None:
    for at in range(atlas.old_index.size >> 3):
        if word := load(atlas.old_index.address, at):
            slot = _home(atlas, word)
            while load(slot, 0):
                slot = _after(atlas, slot)
            store(slot, 0, word)


@machine
def look_around(job: Job, node: Node) -> None:
    if load_acquire(job.stop):
        halt(job, abi.PAUSED, node)
    if node and job.positions >= job.next_sample:
        job.next_sample = 4 * job.positions + 1
        log(job, node, job.to_audit)


@machine
def mind_python(job: Job, atlas: Atlas) -> None:
    """For work that cannot be paused."""
    if load_acquire(int(atlas) + _IS_ABANDONED):
        halt(job, abi.PAUSED, Node(0))
