"""The words of memory that Python, the kernel and the compiled rules share."""

from __future__ import annotations

from cgframe.compiler.objects.structs import Struct

INFINITY = 1 << 62
LARGEST = 1 << 61  # the sum of two numbers within this cannot overflow
UNKEYED = 0  # the hash of a record that the table cannot hold
PATH_SLOTS = 1 << 14
CLAIM_SLOTS = 1 << 12

# How a search ends.
DONE, STOPPED, LOG_FULL, RULES_STOPPED, OVERFLOW, CYCLE, STACK_FULL, WIDEN_KEYS, WIDEN_VALUES = (
    range(9)
)


class Record(Struct):
    """A state, and the move that led to it. Its packed key follows, and then its packed state.

    With no `table_key`, those two are the same words.
    """

    gain: int
    extra_turn: int
    low: int  # the bounds on its value, which are equal if the game is over
    high: int
    hash: int
    rank: int  # in an audit, whether making this record took a new branch
    tag: int  # a few bits of its best child's hash
    searches: int
    state: int  # the address of its packed state
    end: int  # where that ends, and the next record starts


class Frame(Struct):
    """A state that is being searched. Its children's records follow, and then their queue."""

    parent: Frame
    record: Record
    alpha: int
    beta: int
    best: int
    best_record: Record
    queue: int
    queue_end: int
    positions_before: int
    path_slot: int
    path_link: Frame


class Job(Struct):
    """What one thread is given, and what it gives back."""

    # For the rules.
    children: int  # where they write the next record
    stack_end: int
    key_words: int
    is_audit: int
    has_news: int  # whether they took a branch that has not been audited

    # For the search.
    rules: int
    workspace: int
    orders_by_gain: int
    state_is_key: int
    root: Record
    root_tag: int
    target: int
    pass_number: int
    path: int
    stop: int  # the address of a word that is set to end the search
    claims: int  # 0 if there is only one thread

    # The table.
    table: int
    buckets: int
    bucket_bytes: int
    entry_bytes: int
    ways: int
    wide_values: int

    # The states to audit: for each, its size in bytes and then its words.
    log_end: int
    log_limit: int
    next_sample: int  # the position at which to log one in any case

    # What comes back.
    positions: int
    filled: int
    misfits: int
    rules_status: int
    result: int
    result_record: Record
    last_frame: Frame
