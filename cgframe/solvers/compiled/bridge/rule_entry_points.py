"""The entry points of a game's rules, which are compiled together with them.

Each is given a context and a node. What it writes goes at the context's `top`, which it moves on.
"""

from operator import index
from typing import Any

from cgframe.compiler.front.registry import by_cases, machine
from cgframe.compiler.ir.types import Channel
from cgframe.compiler.library.any_item import gives_items, has_items
from cgframe.compiler.library.copy_out import keep, kept, working_copy
from cgframe.compiler.library.entries import begin, receive
from cgframe.compiler.library.intrinsics import as_word, concat, may_change, unsupported, view
from cgframe.compiler.library.packing import pack, pack_wide
from cgframe.compiler.library.raw_memory import load, move_hash
from cgframe.compiler.library.set_order import in_any_order
from cgframe.compiler.objects.value_profile import ValueProfile
from cgframe.game.model import SEARCH_HINTS, Game, Step
from cgframe.game.optional import find_optional
from cgframe.game.rules import MOST_MOVES
from cgframe.solvers.compiled.bridge.abi import INFINITY, Context, Node, Played

_CHANGED = "the rules leave the state that they were given changed; change a copy"


class Methods:
    """A game's methods, with `None` for those that it lacks, and the forms of their values."""

    def __init__(
        self,
        game: Game,
        hinted: bool,
        lends_states: bool,
        states: ValueProfile,
        keys: ValueProfile,
        moves: ValueProfile,
    ) -> None:
        self.legal_moves, self.play = game.legal_moves, game.play
        self.final_gain = find_optional(game, "final_gain")
        hints = (find_optional(game, name) if hinted else None for name in SEARCH_HINTS)
        self.value_bounds, self.table_key, self.candidate_moves = hints
        self.states, self.keys, self.moves = states, keys, moves
        self.lent = states if lends_states else None  # which is known while compiling


@machine
def _state_of(game: Methods, node: Node) -> Any:
    return kept(game.states, int(node) + Node.SIZE)


@machine
def _lend(game: Methods, ctx: Context, node: Node) -> tuple[Any, int]:
    """Return a node's state for the rules; and if it is a copy, the end of its key at `top`."""
    state = _state_of(game, node)
    if game.lent is None:
        return state, 0
    return working_copy(state), pack_wide(game.lent, state, ctx.top, ctx.limit)[0]


@machine
def _require_restored(game: Methods, ctx: Context, state: Any, key_end: int) -> None:
    """Stop unless a copy that was lent has its first key again."""
    if game.lent is not None:
        end, _ = pack_wide(game.lent, state, key_end, ctx.limit)
        differences = end - key_end ^ key_end - ctx.top
        for at in range(0 if differences else end - key_end >> 3):
            differences |= load(ctx.top, at) ^ load(key_end, at)
        if differences:
            raise NotImplementedError(_CHANGED)


@machine
def copy_state(game: Methods, ctx_address: int, node_address: int) -> None:
    """Give a new node the state at the context's `source`."""
    begin()
    ctx = Context(ctx_address)
    state = receive(game.states, ctx.source)
    ctx.top = keep(game.states, state, node_address + Node.SIZE, ctx.limit)


@machine
def list_moves(game: Methods, ctx_address: int, node_address: int) -> None:
    """List an unfinished state's legal moves. Candidate moves are for `evaluate` to list."""
    if game.candidate_moves is None:
        begin()
        ctx, node = Context(ctx_address), Node(node_address)
        state, key_end = _lend(game, ctx, node)
        _keep_moves(game, ctx, node, game.legal_moves(state), state, key_end)


@machine
def _keep_moves(
    game: Methods, ctx: Context, node: Node, found: Any, state: Any, key_end: int
) -> None:
    """Give a node its moves. If they or the state may change, they are played now."""
    moves = listed_moves(found)
    if not 0 < len(moves) <= MOST_MOVES:
        raise ValueError
    node.moves, node.count = ctx.top, len(moves)
    if may_change(moves) or game.lent is not None:
        played = []
        for move in concat(tuple, tuple(moves)):
            played.append(play_move(game, state, move))
            _require_restored(game, ctx, state, key_end)
        moves = view(tuple, played)
    ctx.top = keep(game.moves, moves, ctx.top, ctx.limit)


@machine
@by_cases
def listed_moves(moves: Any) -> Any:
    if isinstance(moves, range):
        return moves
    return in_any_order(view(tuple, moves if isinstance(moves, list) else tuple(moves)))


@machine
def play(game: Methods, ctx_address: int, node_address: int) -> None:
    """Fill in a new node, from its parent and its index."""
    begin()
    ctx, child = Context(ctx_address), Node(node_address)
    move = kept(game.moves, child.parent.moves)[child.index]
    if isinstance(move, Played):
        played = move
        child.move_hash = played.move_hash or child.index
    else:
        played = play_move(game, _state_of(game, child.parent), move)
        child.move_hash = played.move_hash
    child.gain, child.extra_turn = played.gain, played.extra_turn
    ctx.top = keep(game.states, played.state, node_address + Node.SIZE, ctx.limit)


@machine
def play_move(game: Any, state: Any, move: Any) -> Played:
    if move is None:
        raise TypeError
    step = game.play(state, move)
    if not isinstance(step, Step):
        if step is not None:
            unsupported("play must return a Step")
        raise TypeError
    return Played(step.state, as_word(step.gain), bool(step.extra_turn), move_hash(move))


@machine
def evaluate(game: Methods, ctx_address: int, node_address: int) -> None:
    """Give the context a node's bounds, and set the node's count to whether the game goes on.

    Its candidate moves are listed too, if the bounds reach into the context's window or are not
    wanted. In one call, LLVM works out only once what they have in common with the legal moves.
    """
    begin()
    ctx, node = Context(ctx_address), Node(node_address)
    state, key_end = _lend(game, ctx, node)
    if game.lent is None:
        goes_on = gives_items(game.legal_moves, state)
    else:  # rules that were broken off would not undo their changes
        goes_on = has_items(tuple(game.legal_moves(state)))
    if game.candidate_moves is None or ctx.wants_bounds:
        node.count, (ctx.low, ctx.high) = goes_on, _bounds(game, state, goes_on)
        goes_on &= (ctx.low < ctx.beta) & (ctx.high > ctx.alpha)
    _require_restored(game, ctx, state, key_end)
    if game.candidate_moves is not None and goes_on:
        _keep_moves(game, ctx, node, game.candidate_moves(state), state, key_end)


@machine
def _bounds(game: Methods, state: Any, goes_on: bool) -> tuple[int, int]:
    if not goes_on:
        final = 0 if game.final_gain is None else as_word(game.final_gain(state))
        return final, final
    if game.value_bounds is None:
        return -INFINITY, INFINITY
    low, high = game.value_bounds(state)
    if index(low) > index(high):
        raise ValueError
    return as_word(low), as_word(high)


@machine
def write_key(game: Methods, ctx_address: int, node_address: int) -> None:
    """Pack an unfinished state's key, and set its hash to whether every number fitted its field.

    In an audit, the key is kept whole too, at the context's `source`.
    """
    begin()
    ctx, node = Context(ctx_address), Node(node_address)
    if game.table_key is None:
        key = _state_of(game, node)
    else:
        state, key_end = _lend(game, ctx, node)
        key = game.table_key(state)
        _require_restored(game, ctx, state, key_end)
        if ctx.is_audit:
            ctx.source, ctx.top = ctx.top, keep(game.keys, key, ctx.top, ctx.limit)
    node.key = ctx.top
    ctx.top, node.hash = pack(game.keys, key, ctx.top, ctx.limit)


@machine
def call_play(game: Methods, moves: Channel, source: int, _: int) -> None:
    """Call `play` alone, to find the refusals in it that one in `list_moves` would hide."""
    game.play(receive(game.states, source), receive(moves, source))
