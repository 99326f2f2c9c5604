"""The words of memory that Python and the retrograde kernel share.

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

# What `phases.work` is doing.
STARTING, DESCENDING, ENUMERATING, COUNTING, SCATTERING, SETTLING, COMPONENTS = range(7)


class Array(Struct):
    """Memory that Python enlarges, and may move, when the kernel halts for more."""

    address: int
    size: int
    wanted: int


class Graph(Struct):
    """The graph of the states, and how far the kernel has got with it."""

    records: Array
    index: Array
    old_index: Array  # whose slots are yet to be moved to the larger one
    forward: Array  # the moves between unsettled states, parent by parent
    rounds: Array  # the order of those parents: for each round, its first and how many
    gains: Array
    backward: Array  # all those moves, child by child
    starts: Array  # for each state, where its backward moves begin
    queue: Array
    heap: Array
    components: Array  # for each state, a half word
    order: Array  # the states, with each component's together
    frontier: Array  # the part being filled of a list of states, each after the next one's address

    repeats: int
    keeps_all: int  # whether to keep every state, and not only those that wait
    phase: int
    root: int  # the address of its words
    found: int

    index_shift: int  # which leaves of a hash its slot
    second_number: int  # the bit of a key at which it is likely to begin
    first: int  # the first state that is not settled
    unmarked: int  # the first that has no component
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

    # What changes while enumerating, on cache lines apart from what all threads read.
    lock: int
    count: int  # of the states
    taken: int  # the first that no thread has taken
    expanded: int  # how many have had their moves listed
    next_round_size: int
    round_count: int
    forward_count: int
    gain_count: int
    frontier_used: int
    last_added: int
    last_taken: int


ARRAYS = [name for name, kind in Graph.__annotations__.items() if kind == "Array"]
