"""Test that the rules are those of a claim game, and score as `subset_points` says."""

from collections.abc import Callable
from functools import lru_cache, partial
from random import Random

from cgframe.game.claims import GainOf, free_items, points_of, require_claim, require_moves
from cgframe.game.rules import Rules, best_edge
from cgframe.runtime.limits import Meter

_MOVES_A_STATE = 3  # what listing a state's moves, playing one and looking it up cost


def by_points(rules: Rules) -> GainOf:
    """The gains that `subset_points` gives, asked of it one state at a time."""
    points = lru_cache(maxsize=1)(partial(points_of, rules))
    return lambda before, after: -points(before) + points(after)


def check_random_games(rules: Rules, start: int, gain_of: GainOf, moves: int, meter: Meter) -> None:
    """Play random games for about so many moves, and at least one game."""
    random, items = Random(start), free_items(rules, start)
    cost = _MOVES_A_STATE * len(items) + 1
    for _ in range(max(min(moves // cost, 4 << len(items)), 1)):
        state, untaken = start, sum(1 << item for item in items)
        while legal := require_moves(rules, state, untaken):
            step = rules.play(state, move := random.choice(legal))
            require_claim(state, (move, *step), untaken, gain_of)
            state, untaken = int(step.state), untaken & ~int(step.state)
        meter.tick(cost)


def check_best_line(
    rules: Rules, state: int, gain_of: GainOf, value_of: Callable[[int], int], meter: Meter
) -> None:
    """Try every move along a line of best play, and list the moves that follow each."""
    untaken = sum(1 << item for item in free_items(rules, state))
    while edges := rules.edges(state, require_moves(rules, state, untaken)):
        for edge in edges:
            require_claim(state, edge, untaken, gain_of)
            require_moves(rules, int(edge[1]), untaken & ~int(edge[1]))
        meter.tick(_MOVES_A_STATE * len(edges))
        state = int(rules.play(state, best_edge(edges, value_of)[1]).state)
        untaken &= ~state
