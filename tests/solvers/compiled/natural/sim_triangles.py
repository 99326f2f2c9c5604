"""Sim: colour the edges of a complete graph in turn, and lose if you must close a triangle of your own."""

from functools import partial
from itertools import chain, combinations, filterfalse

from cgframe import Step

pairs = partial(combinations, r=2)


def closes(owned, edge):
    a, b = edge
    return any(
        {(min(a, v), max(a, v)), (min(b, v), max(b, v))} <= owned
        for v in set(chain.from_iterable(owned))
    )


class Sim:
    def __init__(self, points=5):
        self.edges = tuple(pairs(range(points)))

    def initial_state(self):
        return frozenset(), frozenset()

    def legal_moves(self, state):
        free = filterfalse(frozenset.union(*state).__contains__, self.edges)
        return filterfalse(partial(closes, state[0]), free)

    def play(self, state, edge):
        mine, theirs = state
        return Step((theirs, mine.union([edge])))

    def final_gain(self, state):
        return -int(sum(map(len, state)) < len(self.edges))


TRUTH = [({}, 0, "memo")]
LARGE = {"points": 6}
