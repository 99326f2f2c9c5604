"""What the kernel and Python ask of a game's rules. These are compiled together with the rules."""

from operator import index
from typing import Any

from cgframe.compiler.front.registry import by_cases, machine
from cgframe.compiler.library.emptiness import gives_items
from cgframe.compiler.library.entries import Channel, begin, receive, send, take_news
from cgframe.compiler.library.intrinsics import as_word, may_change, unsupported, view
from cgframe.compiler.library.packed_form import Form
from cgframe.compiler.library.packing import FULL, pack, unpack
from cgframe.compiler.library.words import arena_top, free_from, store
from cgframe.game.model import Game, Step
from cgframe.game.optional import find_optional
from cgframe.game.rules import MOST_MOVES
from cgframe.solvers.compiled.layout import INFINITY, UNKEYED, Job, Record


class Methods:
    """A game's methods, with `None` for those that it lacks, and the forms of their values."""

    def __init__(self, game: Game, states: Form, keys: Form) -> None:
        self.legal_moves, self.play = game.legal_moves, game.play
        self.final_gain, self.value_bounds, self.table_key, self.candidate_moves = (
            find_optional(game, name)
            for name in ("final_gain", "value_bounds", "table_key", "candidate_moves")
        )
        self.states, self.keys = states, keys


@machine
def expand(game: Methods, job_address: int, record_address: int) -> None:
    """Write a record for each of an unfinished state's moves."""
    begin()
    job, state = Job(job_address), unpack(game.states, Record(record_address).state)
    moves = (game.legal_moves if game.candidate_moves is None else game.candidate_moves)(state)
    moves = _listed(moves)
    if not 0 < len(moves) <= MOST_MOVES:
        raise ValueError
    job.has_news = take_news() if job.is_audit else 0
    top, child = arena_top(), Record(job.children)
    for move in moves:
        if move is None:
            raise TypeError
        if int(child) + Record.SIZE + 8 * job.key_words >= job.stack_end:
            raise NotImplementedError(FULL)
        _write_child(game, job, child, game.play(state, move))
        if job.is_audit:
            child.rank = take_news()
        child = Record(child.end)
        if not may_change(move):  # or else it might now hold something that play made
            free_from(top)
    job.children = int(child)
    job.has_news |= take_news()


@machine
@by_cases
def _listed(moves: Any) -> Any:
    if isinstance(moves, range):
        return moves
    return view(tuple, moves if isinstance(moves, list) else tuple(moves))


@machine
def _write_child(game: Methods, job: Job, child: Record, step: Any) -> None:
    if not isinstance(step, Step):
        if step is not None:
            unsupported("play must return a Step")
        raise TypeError
    state, gain, extra_turn = step
    child.gain, child.extra_turn = as_word(gain), bool(extra_turn)
    is_open = _bound(game, child, state)
    if game.table_key is None:
        _write_key(job, child, game.states, state)
        child.state = int(child) + Record.SIZE
    else:
        child.hash, child.end = UNKEYED, int(child) + Record.SIZE
        if is_open:
            _write_key(job, child, game.keys, game.table_key(state))
        child.state = child.end
        child.end = pack(game.states, state, child.end, job.stack_end)


@machine
def _bound(game: Methods, record: Record, state: Any) -> bool:
    """Fill in the bounds, and say whether the game goes on."""
    if not gives_items(game.legal_moves, state):
        record.low = record.high = 0 if game.final_gain is None else as_word(game.final_gain(state))
        return False
    if game.value_bounds is None:
        record.low, record.high = -INFINITY, INFINITY
    else:
        low, high = game.value_bounds(state)
        if index(low) > index(high):
            raise ValueError
        record.low, record.high = as_word(low), as_word(high)
    return True


@machine
def _write_key(job: Job, record: Record, form: Form, key: Any) -> None:
    """The hash only says here whether the key fits the table. The kernel works it out."""
    start = int(record) + Record.SIZE
    end, wanted = pack(form, key, start, job.stack_end), start + 8 * job.key_words
    record.hash = end <= wanted
    while end < wanted:
        store(end, 0, 0)
        end += 8
    record.end = end


@machine
def write_root(game: Methods, job_address: int, source: int) -> None:
    """Make the first record, from a state that Python has laid out."""
    begin()
    job = Job(job_address)
    root, state = job.root, receive(game.states, source)
    root.gain, root.extra_turn, root.rank, root.low, root.high = 0, 0, 0, -INFINITY, INFINITY
    root.state = int(root) + Record.SIZE
    if game.table_key is None:
        _write_key(job, root, game.states, state)
    else:
        root.hash, root.end = UNKEYED, pack(game.states, state, root.state, job.stack_end)


@machine
def call_each(game: Methods, moves: Channel, source: int, _: int) -> None:
    """In `expand`, a refusal in one method hides the methods that use its result. Not so here."""
    state = receive(game.states, source)
    game.legal_moves(state)
    game.play(state, receive(moves, source))
    for method in (game.final_gain, game.value_bounds, game.table_key, game.candidate_moves):
        if method is not None:
            method(state)


@machine
def show(form: Form, packed: int, target: int) -> None:
    """Lay out a packed value for Python to read."""
    begin()
    send(form, target, unpack(form, packed))
