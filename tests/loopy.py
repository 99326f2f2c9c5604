"""Games whose positions repeat, and judges of them that share nothing with the solvers."""

from math import inf

import attrs
from hypothesis import strategies as st

from cgframe import Step
from games import SMALL, Graph, worth


@attrs.frozen
class LoopyGraph(Graph):
    positions_may_repeat = True


def below(edges, state):
    found = [state]
    for each in found:
        found += {child for child, _, _ in edges[each]} - set(found)
    return set(found)


@st.composite
def loopy_graphs(draw, gains=SMALL):
    """Moves mostly lead forward, so that there are several components. None on a cycle gains."""
    size, gains = draw(st.integers(2, 12)), draw(st.sampled_from([gains, gains, st.just(0)]))
    edges = []
    for state in range(size - 1):
        child = st.integers(max(state - 2, 0), size - 1)
        edge = st.tuples(child, gains, st.sampled_from([False, False, True]))
        edges.append(draw(st.lists(edge, min_size=state == 0, max_size=3)))
    edges.append([])
    kept = tuple(
        tuple(
            (child, gain * (state not in below(edges, child)), extra) for child, gain, extra in out
        )
        for state, out in enumerate(edges)
    )
    return LoopyGraph(kept, tuple(draw(SMALL) for _ in range(size)))


def iterated_values(game):
    """Within each component, children first, play to ever further horizons from values of 0."""
    reach = [below(game.edges, state) for state in range(len(game.edges))]
    values = [0] * len(reach)
    for same in sorted(map(frozenset, {tuple(sorted(each)) for each in reach}), key=len):
        members = [state for state, each in enumerate(reach) if each == same]
        for _ in range(2 * len(members) + 2):
            before = values.copy()
            for state in members:
                worths = (
                    worth(game, state, m, before.__getitem__) for m in game.legal_moves(state)
                )
                values[state] = max(worths, default=game.final_gain(state))
    return values


def best_moves(game, values, state):
    moves = game.legal_moves(state)
    return [move for move in moves if worth(game, state, move, values.__getitem__) == values[state]]


def iterated_distances(game, values):
    """For each state and whether its mover hurries, by lowering them from infinity."""
    left = {(state, hurries): inf for state in range(len(values)) for hurries in (False, True)}
    for _ in left:
        for state, hurries in left:
            steps = (game.play(state, move) for move in best_moves(game, values, state))
            lengths = [1 + left[step.state, hurries == step.extra_turn] for step in steps]
            left[state, hurries] = (min if hurries else max)(lengths, default=0)
    return left


@attrs.frozen
class Tug:
    """A marker steps up or down, and whoever brings it to 4 wins."""

    start: int = 3
    positions_may_repeat = True

    def initial_state(self):
        return self.start

    def legal_moves(self, at):
        return [] if at == 4 else [step for step in (-1, 1) if at + step >= 0]

    def play(self, at, step):
        return Step(at + step)

    def final_gain(self, at):
        return -1


@attrs.frozen
class MuTorere:
    """Eight points round a centre, the last. A man enters the centre only from beside an enemy."""

    positions_may_repeat = True

    def initial_state(self):
        return "xxxxoooo.", "x"

    def legal_moves(self, state):
        board, mover = state
        gap, enemy = board.index("."), "o" if mover == "x" else "x"
        if gap < 8:
            return [at for at in ((gap - 1) % 8, (gap + 1) % 8, 8) if board[at] == mover]
        own = [at for at in range(8) if board[at] == mover]
        return [at for at in own if enemy in (board[(at - 1) % 8], board[(at + 1) % 8])]

    def play(self, state, at):
        board, mover = state
        board = board.replace(".", mover)
        return Step((board[:at] + "." + board[at + 1 :], "o" if mover == "x" else "x"))

    def final_gain(self, state):
        return -1


@attrs.frozen
class Rings:
    """Many large components in a row, with gains between them, and states of any width."""

    rings: int = 6
    size: int = 5000
    stake: int = 3
    positions_may_repeat = True

    def initial_state(self):
        return 0, 0

    def legal_moves(self, state):
        return range(0 if state[0] == self.rings or state[1] % 97 == 5 else 1 + state[1] % 3)

    def play(self, state, move):
        ring, at = state
        mixed = (at * 7919 + move * 104729 + ring) % 1000003
        if mixed % 11:
            return Step((ring, (at + 1 if move == 0 else mixed) % self.size), 0, mixed % 5 == 0)
        return Step((ring + 1, mixed % self.size), (mixed % 7 - 3) * self.stake, mixed % 2 == 0)

    def final_gain(self, state):
        return state[1] % 9 - 4
