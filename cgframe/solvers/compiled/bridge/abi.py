"""The words of memory that Python, the kernel and the compiled rules share."""

from __future__ import annotations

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
NEEDS_ROOM, TOO_MANY, SCORING_CYCLE = range(10, 13)  # only from the valuing kernel
OVERFLOW_REASON = "a gain or value overflows the 61 bits of the compiled search"

ENTRY_NAMES = "copy_state", "list_moves", "play", "judge", "write_key"  # as in a `Plan`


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
    facts: int  # what else the table holds
    moves: int  # the address of their list, once it is made
    count: int

    # Its search.
    alpha: int
    beta: int
    best: int
    best_index: int
    best_gist: int
    top: int  # where the stack is free for its next child
    made: int  # how many children have been made
    queue: int  # the address of the next word of the queue that `ordering` makes
    queue_end: int
    put_off: int  # the end of the ones that were left to other threads
    put_off_start: int
    depth: int
    side: int  # 1 if the root's opponent is to move
    size: int  # the positions of its proof, with those that the table spared
    positions_before: int
    anchor: int  # the hash of an earlier state of the path, which a cycle would come back to
    claim: int


class Task(Struct):
    """A state to solve, and what has been proved about it."""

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
    """What stays the same through a search. A tailored kernel has it written into its code."""

    # The entries of the rules.
    copy_state: int
    list_moves: int
    play: int
    judge: int
    write_key: int

    is_hinted: int  # whether the game orders its own moves
    key_words: int
    value_words: int  # in an entry of the table: none if its bounds fit among its facts
    ways: int
    bucket_bytes: int


class Table(Struct):
    """One thread's view of a table."""

    address: int
    buckets: int
    claims: int  # the address of the threads' claims; 0 if no other thread shares it
    filled: int  # by this thread
    lost: int  # the sizes of the entries that this thread has replaced
    most_filled: int  # the search pauses once it is past both of these
    most_lost: int


class Log(Struct):
    """Room for copies of nodes, each of which has the next one's address as its `top`."""

    end: int
    limit: int


class Trial(Struct):
    """The comparison of the orders of moves."""

    due: int  # the job's cost at which the next may start
    count: int
    scores: int  # the address of a sum for each order; the least is the best
    winner: int
    table: Table  # its own

    node: Node  # the one on trial, if any
    first_cost: int
    cost: int  # the job's, when the present order began
    positions: int

    # What the node's real search found.
    best: int
    size: int


class Job(Struct):
    """What one thread is given, and what it gives back."""

    # For the rules.
    top: int  # where they write next
    limit: int
    source: int  # the state to copy
    is_audit: int

    # For the search.
    plan: int
    workspace: int
    stack: int
    stack_end: int
    sizes: int  # for each depth, a running mean of the sizes of its nodes
    misses: int  # a running mean of how often the table fails to settle a small node
    history: int
    order: int
    trial: Trial
    cycle_depth: int
    stop: int  # the address of a word that is set to pause the search
    next_task: int  # the address of a word that holds the first task that none has taken
    first_task: int
    last_task: int
    shared_table: Table
    table: Table  # that one, or else the trial's

    # Where it has got to.
    task: Task
    target: int
    node: Node
    pass_number: int
    next_look: int

    # The states that it has taken to explore, in the valuing kernel.
    round_first: int
    round_size: int
    round_entry: int  # on the shelf, just before theirs

    # For Python.
    to_audit: Log
    news_index: int  # of the move that last took a new branch; a copy has it as its index
    best_children: Log
    next_sample: int  # the position at which to log one in any case

    # What comes back.
    status: int
    rules_status: int
    culprit: Node
    positions: int  # whose moves it has searched
    leaves: int  # positions that were finished, or that their bounds settled
    leaves_told: int
    cost: int  # of its calls of the rules, roughly
    positions_told: int  # those that have been added to a task's
    misfits: int
