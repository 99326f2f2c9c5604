"""Reachable states, found by random play."""

from collections.abc import Iterator
from random import Random

from cgframe.game.model import Move, State
from cgframe.game.rules import Rules, cycle_error, hashable
from cgframe.runtime.limits import Meter


def playout(
    rules: Rules[State, Move], state: State, random: Random, meter: Meter
) -> Iterator[State]:
    """The states of one random game, from `state` to its end."""
    path: dict[State, None] = {}
    while hashable(state, "the state") not in path:
        meter.tick(0)
        path[state] = None
        yield state
        if not (moves := rules.moves(state)):
            return
        state = rules.play(state, random.choice(moves)).state
    raise cycle_error([*path, state])
