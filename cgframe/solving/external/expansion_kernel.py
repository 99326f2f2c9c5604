"""The entry point that expands stored states. It is compiled together with the rules."""

from collections.abc import Callable
from typing import Any

from cgframe.compiler.front.registry import machine
from cgframe.compiler.ir.workspace import NEW_COVERAGE
from cgframe.compiler.library.any_item import gives_items, has_items
from cgframe.compiler.library.entries import begin
from cgframe.compiler.library.intrinsics import as_word, may_change
from cgframe.compiler.library.raw_memory import load, low_word, new_words, store, unsigned_shift
from cgframe.compiler.objects.structs import Struct
from cgframe.game.model import Game
from cgframe.game.optional import find_optional
from cgframe.solvers.compiled.bridge.rule_entry_points import listed_moves, play_move
from cgframe.solving.external.expansion import GOES_ON, LARGEST
from cgframe.solving.keys.codecs import LayoutCodec
from cgframe.solving.keys.source import functions_for


class Batch(Struct):
    """The addresses of an expansion's arrays, and how far the kernel has got with them."""

    workspace: int
    keys: int
    rests: int
    moves: int
    final: int
    child_keys: int
    child_rests: int
    codes: int
    child_finals: int

    began: int  # the last state that it has begun
    state: int  # the next to expand
    last_state: int
    child: int  # the next to write
    last_child: int


class KeyedGame:
    """A game's methods, with the functions that write and read its keys."""

    def __init__(self, game: Game, codec: LayoutCodec) -> None:
        self.legal_moves, self.play = game.legal_moves, game.play
        self.final_gain = find_optional(game, "final_gain")
        self.write, self.read = functions_for(codec.layout, codec.classes)
        self.bits, self.rest_bits = codec.form.bits, codec.form.rest_bits


@machine
def expand(game: KeyedGame, address: int, _: int) -> None:
    """Expand states until there is no room for one's children, or one has taken a new branch."""
    batch, words, rest_words = Batch(address), game.bits + 63 >> 6, game.rest_bits + 63 >> 6
    while batch.state < batch.last_state and not load(batch.workspace, NEW_COVERAGE):
        begin()
        batch.began = batch.state
        key, rest = batch.keys + 8 * words * batch.state, batch.rests + 8 * rest_words * batch.state
        state = game.read(_reader(key, game.bits), _reader(rest, game.rest_bits))
        moves, child = listed_moves(game.legal_moves(state)), batch.child
        if child + len(moves) > batch.last_child:
            return
        for move in moves:
            step = play_move(game, state, move)
            child_rest = batch.child_rests + 8 * rest_words * child
            _write(game, step.state, batch.child_keys + 8 * words * child, child_rest)
            store(batch.codes, child, 2 * _in_range(step.gain) + step.extra_turn)
            store(
                batch.child_finals,
                child,
                GOES_ON if _has_moves(game, step.state) else _final(game, step.state),
            )
            child += 1
        store(batch.final, batch.state, 0 if len(moves) else _final(game, state))
        store(batch.moves, batch.state, len(moves))
        # The key shows whether the rules changed the state, or its class changed it as it was made.
        _write(game, state, again := new_words(words), new_words(rest_words))
        for at in range(words):
            if load(again, at) != load(key, at):
                raise ValueError
        batch.state, batch.child = batch.state + 1, child


@machine
def _has_moves(game: KeyedGame, state: Any) -> Any:
    if may_change(state):  # rules that were broken off would not undo their changes
        return has_items(tuple(game.legal_moves(state)))
    return gives_items(game.legal_moves, state)


@machine
def _final(game: KeyedGame, state: Any) -> int:
    return 0 if game.final_gain is None else _in_range(as_word(game.final_gain(state)))


@machine
def _in_range(gain: int) -> int:
    if not -LARGEST < gain < LARGEST:
        raise OverflowError
    return gain


@machine
def _reader(address: int, length: int) -> Callable[[int], int]:
    at = -length & 63

    def take(bits: int) -> int:
        nonlocal at
        word = load(address, at >> 6) << (at & 63)
        if (at & 63) + bits > 64:
            word |= unsigned_shift(load(address, (at >> 6) + 1), -at & 63)
        at += bits
        return int(unsigned_shift(word, 64 - bits))

    return take


@machine
def _writer(address: int, length: int) -> Callable[[int, int], None]:
    """Return `put` for a key, whose words it first clears."""
    at, end = -length & 63, length + 63 & -64
    for word in range(end >> 6):
        store(address, word, 0)

    def put(number: int, bits: int) -> None:
        nonlocal at
        if (at := at + bits) > end:
            raise OverflowError
        last, spare = at - 1 >> 6, -at & 63
        store(address, last, load(address, last) | low_word(number) << spare)
        if spare + bits > 64:
            spilled = unsigned_shift(low_word(number), 64 - spare)
            store(address, last - 1, load(address, last - 1) | spilled)

    return put


@machine
def _write(game: KeyedGame, state: Any, key: int, rest: int) -> None:
    game.write(state, _writer(key, game.bits), _writer(rest, game.rest_bits))
