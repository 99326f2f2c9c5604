"""Random games in varied styles, which reach states that uniform play would almost never meet."""

from collections.abc import Iterator, Sequence
from itertools import count
from random import Random

from cgframe.game.model import Move, State
from cgframe.game.rules import Rules
from cgframe.game.snapshots import hashable
from cgframe.runtime.budget import Budget
from cgframe.runtime.limits import Meter

# Uniform play soon spends every pass and joker, and seldom makes a long game or keeps choices open.
_STYLES = ("uniform", "first", "most replies", "last", "uniform", "one place")
_LISTED_A_MOVE = 16  # moves that are listed in the time that it takes to play one
_LONGEST = 10  # times the moves allowed, since a game is of no use until it ends
_MOST_STALE = 30  # games in a row that find no new state


def random_lines(
    rules: Rules[State, Move], start: State, moves: int, meter: Meter, seed: int = 0
) -> Iterator[tuple[list[State], Budget]]:
    """Games from a state, each with a budget for testing it, until so many moves are spent.

    The first budgets are large, to reach far from the end. The later ones reach more places.
    """
    random, end, stale = Random(seed), meter.positions + moves, 0
    seen: set[State] = set()
    for number in count():
        style = _STYLES[number % len(_STYLES)]
        line = random_line(rules, start, random, meter, _LONGEST * moves, style)
        yield line, Budget(positions=moves // (3 * number + 10) + 50, meter=meter)
        stale = stale + 1 if seen.issuperset(line) else 0
        seen.update(line)
        if meter.positions >= end or stale == _MOST_STALE:
            return


def random_line(
    rules: Rules[State, Move],
    state: State,
    random: Random,
    meter: Meter,
    most: float,
    style: str = "uniform",
) -> list[State]:
    """The states of one game. It stops short after so many moves, or where it would repeat."""
    place = {"first": 0, "last": 1}.get(style, random.random())
    lapses = 1 if style == "uniform" else random.choice((0, 0.02, 0.2))

    def after(legal: Sequence[Move]) -> State:
        if random.random() < lapses:
            return rules.play(state, random.choice(legal)).state
        if style != "most replies":
            return rules.play(state, legal[round(place * (len(legal) - 1))]).state
        edges = rules.edges(state, random.sample(legal, min(len(legal), 6)))
        meter.tick(len(edges) * (2 + len(legal) // _LISTED_A_MOVE))
        return max((edge[1] for edge in edges), key=lambda child: len(rules.moves(child)))

    line, end = {hashable(state): None}, meter.positions + most
    while (legal := rules.moves(state)) and meter.positions < end:
        meter.tick(2 + len(legal) // _LISTED_A_MOVE)
        if (state := after(legal)) in line:
            break
        line[state] = None
    meter.tick()
    return list(line)
