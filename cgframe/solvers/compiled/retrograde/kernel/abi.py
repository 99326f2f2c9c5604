"""The words of memory that Python and the valuing kernel share.

    record:  value | steps, open moves | key ...     one for each state, by its number
    slot:    the upper half of a hash | 1 + the number       in the index
    move:    number | whether it gains | whether it keeps the turn      a half word

A forward move has the child's number, and a backward one the parent's. A backward move that gains
has its place among the gains instead, each of which is three words: parent, child and gain.
"""

from __future__ import annotations

from cgframe.compiler.objects.structs import Struct

RECORD_HEAD = 16  # bytes
SETTLED = (1 << 32) - 1  # in place of the open moves
MOST_STATES, MOST_MOVES = (1 << 30) - 1, (1 << 32) - 1
KEEPS_TURN, GAINS = 1, 2

# What `tasks.work` is doing.
STARTING, DESCENDING, EXPLORING, COUNTING, SCATTERING, SETTLING, DIVIDING = range(7)


class Room(Struct):
    """Memory that Python enlarges, and may move, when the kernel halts for more."""

    address: int
    size: int
    wanted: int


class Atlas(Struct):
    records: Room
    index: Room
    old_index: Room  # whose slots are yet to be moved to the larger one
    forward: Room  # the moves between unsettled states, parent by parent
    rounds: Room  # the order of those parents: for each round, its first and how many
    gains: Room
    backward: Room  # all those moves, child by child
    starts: Room  # for each state, where its backward moves begin
    queue: Room
    heap: Room
    components: Room  # for each state, a half word
    order: Room  # the states, with each component's together
    shelf: Room  # the part being filled of a list of states, each after the next one's address

    repeats: int
    shelves_all: int  # whether to keep every state, and not only those that wait
    phase: int
    is_abandoned: int
    root: int  # the address of its words
    found: int

    index_shift: int  # which leaves of a hash its slot
    second_number: int  # the bit of a key at which it is likely to begin
    first: int  # the first state that is not settled
    divided: int  # the first that has no component
    scattered: int  # moves
    scattered_rounds: int
    backward_count: int
    first_gain: int  # of those between unsettled states
    next_gain: int
    component_count: int
    gains_midgame: int  # whether any move but a last one gains
    descent: int  # the mark of the states on the present path

    # While settling.
    queue_end: int
    heap_size: int
    component: int  # 0 if all the unsettled states are taken as one
    bad_gain: int  # the address of one that lies on a cycle

    # What changes while exploring, on cache lines apart from what all threads read.
    lock: int
    count: int  # of the states
    taken: int  # the first that no thread has taken
    expanded: int  # how many have had their moves listed
    next_round_size: int
    round_count: int
    forward_count: int
    gain_count: int
    shelf_used: int
    last_shelved: int
    last_taken: int


ROOMS = [name for name, kind in Atlas.__annotations__.items() if kind == "Room"]
