"""The words of memory that Python, the kernel and the compiled rules share."""

from __future__ import annotations

from typing import Any, NamedTuple

from cgframe.compiler.objects.structs import Struct

INFINITY = 1 << 62
LARGEST = 1 << 61  # the sum of two numbers within this cannot overflow
CLAIM_SLOTS = 1 << 12
HISTORY_SLOTS = 1 << 12
SPLIT_AT_ONCE = 1 << 18  # buckets
SHALLOW = 64  # moves from the root; no cycle is looked for above this

BY_REPLIES, BY_HISTORY = 1, 2  # an order of moves is a sum of these
ORDERS = 4

# Why the kernel returns. After PAUSED and MAY_CYCLE it can go on where it was.
DONE, PAUSED, MAY_CYCLE = range(3)
LOG_FULL, RULES_STOPPED, OVERFLOW, STACK_FULL, WIDEN_KEYS, WIDEN_VALUES, BAD_HINTS = range(3, 10)
NEEDS_ROOM, TOO_MANY, SCORING_CYCLE = range(10, 13)  # only from the retrograde kernel

PAUSE, ABANDON = 1, 2  # Python's signals; the second also ends work that cannot be resumed

ENTRY_NAMES = "copy_state", "list_moves", "play", "evaluate", "write_key"  # as in a `Plan`


class Played(NamedTuple):
    """A move that has been played already."""

    state: Any
    gain: int
    extra_turn: bool
    move_hash: int


class Node(Struct):
    """A state, the move that led to it, and its search. The state's words follow."""

    # The move.
    parent: Node
    index: int  # its place in the parent's list
    gain: int
    extra_turn: int
    move_hash: int  # tells it from most other moves

    # What is known of the state.
    low: int  # the bounds on its value, which are equal if the game is over
    high: int
    key: int  # the address of its packed key
    hash: int  # 0 until the key is made; then odd, unless the key does not fit the table
    meta: int  # its table entry's metadata; in the retrograde kernel, the state's number
    moves: int  # the address of their list, once it is made
    count: int

    # Its search.
    alpha: int
    beta: int
    best: int
    best_index: int
    best_hash: int  # of the best move
    top: int  # where the stack is free for its next child
    made: int  # how many children have been made
    queue: int  # the address of the next word of the queue that `move_picker` makes
    queue_end: int
    deferred: int  # the end of the queue of those that were left to other threads
    deferred_start: int
    depth: int
    side: int  # 1 if the root's opponent is to move
    size: int  # the positions of its proof, with those that the table spared
    positions_before: int
    anchor: int  # the hash of an earlier state of the path, which a cycle would come back to
    claim: int  # the address of its slot among the threads' claims, if it has one


class Task(Struct):
    """A state to solve, and what has been proved about it."""

    goal: int  # unless it is INFINITY, the task is only to tell whether the value reaches this
    state: int  # the address of its words
    lock: int
    floor: int  # the value is at least this, by the hints or the table
    low: int  # a move is proved to achieve this, unless it is below the floor
    high: int
    target: int
    tests: int
    positions: int
    leaves: int
    best: Node  # a copy of the child that achieves `low`
    is_done: int


class Plan(Struct):
    """What stays the same through a search. A specialized kernel has it written into its code."""

    # The entry points of the rules.
    copy_state: int
    list_moves: int
    play: int
    evaluate: int
    write_key: int

    is_hinted: int  # whether the game orders its own moves
    key_words: int
    value_words: int  # in an entry of the table: none if its bounds fit in its metadata
    ways: int
    bucket_bytes: int


class TableLayout(NamedTuple):
    """The last words of a `Plan`."""

    key_words: int
    value_words: int
    ways: int
    bucket_bytes: int

    @classmethod
    def holding(cls, key_words: int, value_words: int) -> TableLayout:
        """Return the layout with the fewest 64-byte cache lines that hold two entries or more."""
        entry = 4 + 8 * (key_words + value_words)  # the metadata and the version take 4 bytes
        bucket = -(-(4 + 2 * entry) // 64) * 64
        return cls(key_words, value_words, (bucket - 4) // entry, bucket)


class Table(Struct):
    """One thread's view of a transposition table."""

    address: int
    buckets: int
    claims: int  # the address of the claims of the searches that share it, if any may
    is_shared: int  # with other threads
    filled: int  # by this thread
    lost: int  # the sizes of the entries that this thread has replaced
    most_filled: int  # the search pauses once it is past both of these
    most_lost: int


class Log(Struct):
    """Room for records. In a log of nodes, each has the next one's address as its `top`."""

    end: int
    limit: int


class Trial(Struct):
    """The state of the comparison between the orders of moves."""

    due: int  # the thread's cost at which the next may start
    count: int
    scores: int  # the address of a sum for each order; the least is the best
    winner: int
    table: Table  # its own

    node: Node  # the one on trial, if any
    first_cost: int
    cost: int  # the thread's, when the present order began
    positions: int

    # What the node's real search found.
    best: int
    size: int


class Lane(Struct):
    """The search that a thread has parked: those words of `Context` that are each lane's own."""

    top: int
    limit: int
    stack: int  # 0 if the thread has only one lane
    node: Node
    task: Task
    target: int
    awaited: Node
    awaited_count: int
    next_poll: int
    positions: int  # that it has not yet reported
    leaves: int


class Context(Struct):
    """One thread's context: what it is given, where it has got to, and what it gives back."""

    # For the rules.
    top: int  # where they write next
    limit: int
    source: int  # the state to copy
    is_audit: int
    wants_bounds: int  # from `evaluate`
    alpha: int  # the window for which it is to list the candidate moves
    beta: int
    low: int  # the bounds that it gives back
    high: int

    # For either kernel.
    plan: int
    workspace: int
    stack: int
    stack_end: int
    stop: int  # the address of Python's signal
    node: Node  # where it has got to
    audit_log: Log
    branch_index: int  # of the move that last took a new branch; a copy has it as its index
    next_sample: int  # the position at which to log a state in any case

    # For the alpha-beta kernel.
    awaited: Node  # a child whose bucket is asked for; or a node, for the children just made
    awaited_count: int  # of those
    parked: Lane
    next_switch: int  # the position from which the lanes may share a task
    long_search: int  # the positions below a node at which its first move is first doubted
    sizes: int  # for each depth, a running mean of the sizes of its nodes
    misses: int  # a running mean of how often the table fails to settle a small node
    history: int
    order: int
    trial: Trial
    cycle_depth: int
    next_task: int  # the address of a word that holds the first task that none has taken
    first_task: int
    last_task: int
    shared_table: Table
    table: Table  # that one, or else the trial's
    task: Task
    target: int
    pass_number: int
    next_poll: int
    best_log: Log  # of the children that prove the tasks' lower bounds
    outbox: Log  # of records for other processes
    cost: int  # of its calls of the rules, roughly
    positions_reported: int  # those that have been added to a task's
    leaves_reported: int
    key_overflows: int

    # For the retrograde kernel: the states that the thread has taken to expand.
    round_first: int
    round_size: int
    round_entry: int  # in the frontier, just before theirs

    # What comes back.
    status: int
    rules_status: int
    culprit: Node
    positions: int  # whose moves it has searched
    leaves: int  # positions that were finished, or that their bounds settled
