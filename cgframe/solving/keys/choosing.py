"""Choose the format of a game's keys, from a sample of its states."""

from itertools import islice
from random import Random
from typing import Any

from cgframe.display.notation import format_move
from cgframe.errors import UnsupportedGameError
from cgframe.game.cases import Case
from cgframe.game.faults import ignoring_faults
from cgframe.game.identity import lost_transpositions
from cgframe.game.rules import Rules
from cgframe.game.snapshots import hashable, unboxed
from cgframe.runtime.limits import Meter
from cgframe.solvers.support.playouts import nearest_states, playout
from cgframe.solving.keys import layouts
from cgframe.solving.keys.bits import BitWriter, word_count
from cgframe.solving.keys.codecs import KeyFormat, LayoutCodec, columns_of
from cgframe.solving.keys.learning import NoLayoutError, learn

_NEAREST, _PLAYED, _LONGEST_GAME = 5000, 5000, 1000  # moves
_MOST_SLACK = 3
_LONGEST_KEY = 1 << 13  # bits
_READ_BACK = 400  # states


def sample_states(rules: Rules, root: Any, meter: Meter) -> tuple[list[Any], bool]:
    """Return the states nearest to one, and those of random games; and whether that is all."""
    nearest, expanded = nearest_states(rules, root, _NEAREST, meter)
    if expanded == len(nearest):
        return nearest, True
    found = dict.fromkeys(nearest)
    random, played = Random(0), 0
    while played < _PLAYED:
        game = list(islice(playout(rules, root, random, meter), _LONGEST_GAME))
        found |= dict.fromkeys(game)
        played += len(game)
    return list(found), False


def fitted_format(rules: Rules, states: list[Any], *, is_roomy: bool) -> KeyFormat:
    """Return a format for some states, or raise `NoLayoutError`. A roomy one fills its words."""
    states = [*map(unboxed, states)]
    tight = _format(states, 0)
    roomier = (_format(states, slack) for slack in range(_MOST_SLACK * is_roomy, 0, -1))
    form = next((each for each in roomier if _words(each) == _words(tight)), tight)
    if max(form.bits, form.rest_bits) > _LONGEST_KEY:
        raise NoLayoutError(f"more than {_LONGEST_KEY:,} bits")
    codec, tried = LayoutCodec(form, rules), [*states[:: len(states) // _READ_BACK + 1], states[-1]]
    try:
        made = codec.decode(*columns_of(form, [*map(codec.encode, tried)]).values())
    except KeyError as error:
        raise NoLayoutError(f"a {error.args[0]}, which the game's module does not name") from None
    if [*map(hashable, made)] != [*map(hashable, tried)]:
        raise NoLayoutError("something that a copy of its attributes is not equal to")
    if any(
        _outcome(rules, copy) != _outcome(rules, state)
        for copy, state in zip(made, tried, strict=True)
    ):
        raise NoLayoutError("an object whose identity matters to the rules")
    return form


def _outcome(rules: Rules, state: Any) -> object:
    """Return what a state's moves do, in any order; or else its final gain."""
    with ignoring_faults():
        edges = rules.edges(state)
        return {(to, gain, bool(again)) for _, to, gain, again in edges} or rules.final_gain(state)
    return None


def _format(states: list[Any], slack: int) -> KeyFormat:
    layout, keys, rests = learn(states, slack), set(), set()
    for state in states:
        key, rest = BitWriter.pair()
        layout.write(state, key)
        keys.add(key.bits)
        rests.add(rest.bits)
    return KeyFormat(layouts.to_json(layout), _room_for(keys, slack), _room_for(rests, slack))


def _room_for(lengths: set[int], slack: int) -> int:
    """Return the bits for keys of these lengths. If those vary, longer ones are likely."""
    return max(lengths) if len(lengths) == 1 else 64 * word_count(max(lengths) * (9 + slack) // 8)


def _words(form: KeyFormat) -> tuple[int, int]:
    return word_count(form.bits), word_count(form.rest_bits)


def numbered_format(case: Case, held: str) -> KeyFormat:
    """Return the format for states that hold something for which there is no layout."""
    if advice := lost_transpositions(case.game, case.state):
        raise UnsupportedGameError(f"a table would be of no use: {advice}")
    names, here = [], Case.opening(case.game)
    for move in case.moves:
        names.append(format_move(case.game, here.state, move))
        here = here.after(move)
    if hashable(here.state) != hashable(case.state):
        raise UnsupportedGameError(
            f"a state holds {held}, so a table's first position must be given by its moves"
        )
    return KeyFormat(None, 64, 0, names)
