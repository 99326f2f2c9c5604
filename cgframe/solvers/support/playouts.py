"""Some reachable states: those of a random game, or the nearest."""

from collections.abc import Iterator
from random import Random

from cgframe.game.model import Move, State
from cgframe.game.optional import may_repeat
from cgframe.game.rules import Rules, cycle_error
from cgframe.game.snapshots import hashable
from cgframe.runtime.limits import Meter

_MOST_WANDERING = 200  # moves


def playout(
    rules: Rules[State, Move], state: State, random: Random, meter: Meter
) -> Iterator[State]:
    """The states of one random game, from `state` to its end.

    Where positions may repeat, it avoids those that it has been in, and may stop short.
    """
    path: dict[State, None] = {}
    repeats = may_repeat(rules.game)
    while (state := hashable(state)) not in path:
        meter.tick(0)
        path[state] = None
        yield state
        if not (moves := rules.moves(state)):
            return
        if repeats:
            fresh = [child for _, child, _, _ in rules.edges(state, moves) if child not in path]
            if not fresh or len(path) == _MOST_WANDERING:
                return
            state = random.choice(fresh)
        else:
            state = rules.play(state, random.choice(moves)).state
    raise cycle_error([*path, state])


def nearest_states(
    rules: Rules[State, Move], root: State, most_moves: float, meter: Meter
) -> tuple[list[State], int]:
    """Search breadth first for so many moves. Return the states, and how many were expanded."""
    seen, played = {root := hashable(root)}, 0
    for expanded, state in enumerate(states := [root]):
        if played > most_moves:
            return states, expanded
        meter.tick(0)
        for _, child, _, _ in rules.edges(state):
            played += 1
            if child not in seen:
                seen.add(child)
                states.append(child)
    return states, len(states)
