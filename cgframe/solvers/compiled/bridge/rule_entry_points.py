"""What the kernel and Python ask of a game's rules. These are compiled together with the rules.

Each entry is given a job and a node. What it writes goes at the job's `top`, which it moves on.
"""

from operator import index
from typing import Any, NamedTuple

from cgframe.compiler.front.registry import by_cases, machine
from cgframe.compiler.library.any_item import gives_items
from cgframe.compiler.library.copy_out import keep, kept
from cgframe.compiler.library.entries import Channel, begin, receive
from cgframe.compiler.library.intrinsics import as_word, may_change, unsupported, view
from cgframe.compiler.library.packing import pack
from cgframe.compiler.library.raw_memory import move_hash
from cgframe.compiler.library.set_order import in_any_order
from cgframe.compiler.library.value_profile import Form
from cgframe.game.model import Game, Step
from cgframe.game.optional import find_optional
from cgframe.game.rules import MOST_MOVES
from cgframe.solvers.compiled.bridge.abi import INFINITY, Job, Node


class Methods:
    """A game's methods, with `None` for those that it lacks, and the forms of their values."""

    def __init__(self, game: Game, hinted: bool, states: Form, keys: Form, moves: Form) -> None:
        self.legal_moves, self.play = game.legal_moves, game.play
        self.final_gain = find_optional(game, "final_gain")
        self.value_bounds, self.table_key, self.candidate_moves = (
            find_optional(game, name) if hinted else None
            for name in ("value_bounds", "table_key", "candidate_moves")
        )
        self.states, self.keys, self.moves = states, keys, moves


class _Outcome(NamedTuple):
    state: Any
    gain: int
    extra_turn: bool


@machine
def _state_of(game: Methods, node: Node) -> Any:
    return kept(game.states, int(node) + Node.SIZE)


@machine
def copy_state(game: Methods, job_address: int, node_address: int) -> None:
    """Give a new node the state at the job's `source`."""
    begin()
    job = Job(job_address)
    state = receive(game.states, job.source)
    job.top = keep(game.states, state, node_address + Node.SIZE, job.limit)


@machine
def list_moves(game: Methods, job_address: int, node_address: int) -> None:
    """For an unfinished state. Moves that can change cannot be kept, so they are played at once."""
    begin()
    job, node = Job(job_address), Node(node_address)
    state = _state_of(game, node)
    moves = (game.legal_moves if game.candidate_moves is None else game.candidate_moves)(state)
    moves = _listed(moves)
    if not 0 < len(moves) <= MOST_MOVES:
        raise ValueError
    node.moves, node.count = job.top, len(moves)
    if may_change(moves):
        moves = view(tuple, [_outcome(game, state, move) for move in moves])
    job.top = keep(game.moves, moves, job.top, job.limit)


@machine
@by_cases
def _listed(moves: Any) -> Any:
    if isinstance(moves, range):
        return moves
    return in_any_order(view(tuple, moves if isinstance(moves, list) else tuple(moves)))


@machine
def play(game: Methods, job_address: int, node_address: int) -> None:
    """Fill in a new node, from its parent and its index."""
    begin()
    job, child = Job(job_address), Node(node_address)
    move = kept(game.moves, child.parent.moves)[child.index]
    if isinstance(move, _Outcome):
        child.move_hash, outcome = child.index, move
    else:
        child.move_hash, outcome = (
            move_hash(move),
            _outcome(game, _state_of(game, child.parent), move),
        )
    child.gain, child.extra_turn = outcome.gain, outcome.extra_turn
    job.top = keep(game.states, outcome.state, node_address + Node.SIZE, job.limit)


@machine
def _outcome(game: Methods, state: Any, move: Any) -> _Outcome:
    if move is None:
        raise TypeError
    step = game.play(state, move)
    if not isinstance(step, Step):
        if step is not None:
            unsupported("play must return a Step")
        raise TypeError
    return _Outcome(step.state, as_word(step.gain), bool(step.extra_turn))


@machine
def judge(game: Methods, _: int, node_address: int) -> None:
    """Fill in the bounds; and the count, with whether the game goes on."""
    begin()
    node = Node(node_address)
    state = _state_of(game, node)
    if not gives_items(game.legal_moves, state):
        node.low = node.high = 0 if game.final_gain is None else as_word(game.final_gain(state))
        node.count = 0
        return
    node.count = 1
    if game.value_bounds is None:
        node.low, node.high = -INFINITY, INFINITY
    else:
        low, high = game.value_bounds(state)
        if index(low) > index(high):
            raise ValueError
        node.low, node.high = as_word(low), as_word(high)


@machine
def write_key(game: Methods, job_address: int, node_address: int) -> None:
    """For an unfinished state. The hash only says here whether every number fitted its field.

    In an audit, the key is kept whole too, at the job's `source`.
    """
    begin()
    job, node = Job(job_address), Node(node_address)
    key = _state_of(game, node)
    if game.table_key is not None:
        key = game.table_key(key)
        if job.is_audit:
            job.source, job.top = job.top, keep(game.keys, key, job.top, job.limit)
    node.key = job.top
    job.top, node.hash = pack(game.keys, key, job.top, job.limit)


@machine
def call_play(game: Methods, moves: Channel, source: int, _: int) -> None:
    """A refusal in `list_moves` hides those in `play`, which is given its result. Not so here."""
    game.play(receive(game.states, source), receive(moves, source))
