"""Small games for the tests, and the plainest possible judge of them."""

import attrs
from hypothesis import strategies as st

from cgframe import Solver, Step, subset_sums
from cgframe.solvers.memo import Memo

PLAIN = ("memo", "bottom-up", "alpha-beta", "proof-number")


def worth(game, state, move, value_of):
    child, gain, extra_turn = game.play(state, move)
    return gain + value_of(child) if extra_turn else gain - value_of(child)


def minimax(game, state):
    moves = list(game.legal_moves(state))
    if not moves:
        return game.final_gain(state) if hasattr(game, "final_gain") else 0
    return max(worth(game, state, move, lambda child: minimax(game, child)) for move in moves)


def assert_exact(game, state, solution):
    assert solution.value == minimax(game, state)
    if moves := list(game.legal_moves(state)):
        assert solution.best_move in moves
        assert worth(game, state, solution.best_move, lambda s: minimax(game, s)) == solution.value
    else:
        assert solution.best_move is None


@attrs.frozen
class Graph:
    """`edges[state]` lists `(next state, gain, extra turn)`."""

    edges: tuple
    endings: tuple

    def initial_state(self):
        return 0

    def legal_moves(self, state):
        return range(len(self.edges[state]))

    def play(self, state, move):
        child, gain, extra_turn = self.edges[state][move]
        return Step(child, gain, extra_turn)

    def final_gain(self, state):
        return self.endings[state]


@attrs.frozen
class HintedGraph(Graph):
    bounds: tuple
    keys: tuple
    candidates: tuple

    def value_bounds(self, state):
        assert self.edges[state]
        return self.bounds[state]

    def table_key(self, state):
        assert self.edges[state]
        return self.keys[state]

    def candidate_moves(self, state):
        assert self.edges[state]
        return self.candidates[state]


SMALL = st.integers(-4, 4)
WIDE = SMALL | st.integers(-(10**12), 10**12)
HUGE = WIDE | st.integers(-(10**400), 10**400)


@st.composite
def graphs(draw, gains):
    """Acyclic games with shared successors, half of them with true but loose hints."""
    size = draw(st.integers(2, 9))
    edges = []
    for state in range(size - 1):
        edge = st.tuples(st.integers(state + 1, size - 1), gains, st.booleans())
        edges.append(tuple(draw(st.lists(edge, min_size=state == 0, max_size=3))))
    game = Graph((*edges, ()), tuple(draw(gains) for _ in range(size)))
    if draw(st.booleans()):
        return game
    values = [minimax(game, state) for state in range(size)]
    slack = st.integers(0, 3)
    candidates = []
    for state, value in enumerate(values):
        moves = draw(st.permutations(game.legal_moves(state)))
        best = [move for move in moves if worth(game, state, move, values.__getitem__) == value]
        candidates.append(tuple(move for move in moves if move in best[-1:] or draw(st.booleans())))
    return HintedGraph(
        game.edges,
        game.endings,
        tuple((value - draw(slack), value + draw(slack)) for value in values),
        tuple(2 * values.index(value) + draw(st.booleans()) for value in values),
        tuple(candidates),
    )


@attrs.frozen
class Line:
    """One move at each state, `length` deep; with `loop`, the last leads back that far."""

    length: int
    loop: int = 0

    def initial_state(self):
        return 0

    def legal_moves(self, state):
        return [1] if state < self.length or self.loop else []

    def play(self, state, move):
        return Step(state + 1 if state < self.length else state + 1 - self.loop, 1, state % 3 == 0)


@attrs.frozen
class Endless:
    """Far too many states to finish."""

    depth: int = 58

    def initial_state(self):
        return 1

    def legal_moves(self, state):
        return range(2 if state.bit_length() < self.depth else 0)

    def play(self, state, move):
        return Step(2 * state + move, (state % 1009 * (31 + move)) % 101)


@attrs.frozen
class CoinRow:
    coins: tuple[int, ...] = (3, 9, 1, 2)

    def initial_state(self):
        return 0, len(self.coins)

    def legal_moves(self, state):
        start, stop = state
        return [i for i in range(start, stop) if i == start or i == stop - 1]

    def play(self, state, move):
        start, stop = state
        rest = (start + 1, stop) if move == start else (start, stop - 1)
        return Step(rest, gain=self.coins[move], extra_turn=self.coins[move] == 1)


ROWS = 0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124


@attrs.frozen
class Noughts:
    mine: int = 0
    theirs: int = 0

    def initial_state(self):
        return self.mine, self.theirs

    def legal_moves(self, state):
        free = [cell for cell in range(9) if not (state[0] | state[1]) >> cell & 1]
        return [] if self.final_gain(state) else free

    def play(self, state, cell):
        return Step((state[1], state[0] | 1 << cell))

    def final_gain(self, state):
        return -any(state[1] & row == row for row in ROWS)


@attrs.frozen
class Claims:
    """A claim game with any points at all: `points[state]`."""

    points: tuple[int, ...]

    def initial_state(self):
        return 0

    def legal_moves(self, state):
        return [i for i in range(len(self.points).bit_length() - 1) if not state >> i & 1]

    def play(self, state, move):
        gain = self.points[state | 1 << move] - self.points[state]
        return Step(state | 1 << move, gain, gain != 0)

    def subset_points(self, taken, items):
        import numpy as np

        points = [self.points[s] for s in subset_sums([1 << item for item in items], taken)]
        return np.array(points, object if max(map(abs, points)) >> 63 else np.int64)


class Alternating(Solver):
    """Wrong: it ignores extra turns."""

    name = "alternating"

    def search(self, state):
        self.meter.tick()
        worths = [
            (gain - self._value(child), move) for move, child, gain, _ in self.rules.edges(state)
        ]
        return max(worths)

    def _value(self, state):
        return self.search(state)[0] if self.rules.moves(state) else self.rules.final_gain(state)


class LastMove(Memo):
    """Right values, but any old move."""

    def search(self, state):
        return super().search(state)[0], self.rules.moves(state)[-1]
