"""Sim: colour the edges of a complete graph, and lose by closing a triangle of your own."""

from collections import defaultdict
from copy import deepcopy
from itertools import combinations

from cgframe import Step


class Graph:
    def __init__(self):
        self.adj = defaultdict(set)

    def add_edge(self, u, v):
        self.adj[u].add(v)
        self.adj[v].add(u)

    def has_edge(self, u, v):
        return v in self.adj.get(u, ())

    def common_neighbours(self, u, v):
        return self.adj[u] & self.adj[v]

    def edges(self):
        return frozenset((u, v) for u, vs in self.adj.items() for v in vs if u < v)

    def __eq__(self, other):
        return self.edges() == other.edges()

    def __hash__(self):
        return hash(self.edges())


class Sim:
    def __init__(self, dots=4, missing=0):
        """The first `missing` edges are left out of the graph."""
        self.pairs = list(combinations(range(dots), 2))[missing:]

    def initial_state(self):
        # mover's edges, opponent's edges, has the opponent closed a triangle
        return Graph(), Graph(), False

    def legal_moves(self, state):
        mine, theirs, closed = state
        if closed:
            return []
        return [e for e in self.pairs if not (mine.has_edge(*e) or theirs.has_edge(*e))]

    def play(self, state, move):
        mine, theirs, _ = state
        mine = deepcopy(mine)
        mine.add_edge(*move)
        return Step((theirs, mine, len(mine.common_neighbours(*move)) > 0))

    def final_gain(self, state):
        return 1 if state[-1] else 0


TRUTH = [({}, 0), ({"dots": 5, "missing": 3}, 0)]
LARGE = {"dots": 6, "missing": 0}
