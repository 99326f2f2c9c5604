"""`from_aima`, on games in the styles of that library."""

import copy
import pickle
from collections import defaultdict, namedtuple

import pytest

from cgframe import Case, CgframeError, all_values, solve
from cgframe.adapters import from_aima
from cgframe.display.notation import draw_text
from cgframe.testing import assert_sound

GameState = namedtuple("GameState", "to_move utility board moves")
OTHER = {"X": "O", "O": "X"}


class Pairs:
    """Mark cells in a row. The first to have two side by side wins."""

    def __init__(self, cells=4):
        self.initial = GameState("X", 0, {}, [*range(cells)])

    def actions(self, state):
        return state.moves

    def result(self, state, cell):
        mover, board = state.to_move, {**state.board, cell: state.to_move}
        has_won = mover in (board.get(cell - 1), board.get(cell + 1))
        utility = has_won * (1 if mover == "X" else -1)
        return GameState(OTHER[mover], utility, board, [m for m in state.moves if m != cell])

    def utility(self, state, player):
        return state.utility if player == "X" else -state.utility

    def terminal_test(self, state):
        return bool(state.utility or not state.moves)

    def to_move(self, state):
        return state.to_move

    def display(self, state):
        print(*(state.board.get(cell, ".") for cell in self.initial.moves))


def variant(**members):
    return type("Variant", (Pairs,), members)()


class Board(defaultdict):
    """A state whose `==` sees neither the mover nor the score."""

    def __init__(self, left, to_move, lead):
        self["left"], self.to_move, self.lead = left, to_move, lead

    def __hash__(self):
        return self["left"]


class Plain:
    """A state that is hashed by identity."""

    __init__ = Board.__init__

    def __getitem__(self, _):
        return self.left

    def __setitem__(self, _, left):
        self.left = left


class Counters:
    """Each counter scores, and taking two earns a turn. This has the fourth edition's names."""

    def __init__(self, kind, left):
        self.initial = kind(left, "X", 0)

    def actions(self, state):
        return {take for take in (1, 2, 3) if take <= state["left"]}

    def result(self, state, take):
        mover = state.to_move
        lead = state.lead + (take if mover == "X" else -take) * (take != 2)
        return type(state)(state["left"] - take, mover if take == 2 else OTHER[mover], lead)

    def is_terminal(self, state):
        return not state["left"]

    def utility(self, state, player):
        return state.lead if player == "X" else -state.lead


def minimax(game, state):
    if game.is_terminal(state):
        return game.utility(state, "X")
    values = [minimax(game, game.result(state, move)) for move in game.actions(state)]
    return max(values) if state.to_move == "X" else min(values)


def test_a_state_that_holds_a_dict_and_a_list():
    assert [solve(from_aima(Pairs(cells))).value for cells in (2, 3, 4)] == [0, 1, 1]
    opening = Case.opening(from_aima(Pairs(5)))
    assert opening.after(0, 1, 2).state == opening.after(2, 1, 0).state
    assert draw_text(pickle.loads(pickle.dumps(opening.after(0, 1)))) == "X O . . ."


@pytest.mark.parametrize("kind", [Board, Plain])
def test_states_are_compared_by_all_that_they_hold(kind):
    game = Counters(kind, 9)
    values = all_values(from_aima(game))
    for position, value in values.items():
        assert value == minimax(game, position.state) * (1 if position.is_first_to_move else -1)
    assert len(values) < 100


def test_the_games_own_objects_keep_their_identity():
    class Node:
        def __init__(self, to_move, *children):
            self.to_move, self.children = to_move, children

    class Tree:
        def __init__(self):
            self.scores = {Node("X"): score for score in (1, 2, 3, 4)}
            a, b, c, d = self.scores
            self.initial = Node("X", Node("O", a, d), Node("O", c, b))

        def actions(self, node):
            return range(len(node.children))

        def result(self, node, move):
            return node.children[move]

        def utility(self, node, player):
            return self.scores[node] * (1 if player == "X" else -1)

    assert solve(from_aima(Tree()), solver="memo").value == 2


def test_a_constant_sum_game_is_worth_the_difference():
    game = variant(utility=lambda self, state, player: (Pairs.utility(self, state, player) + 1) / 2)
    assert {*all_values(from_aima(game)).values()} == {-1, 0, 1}


def test_a_pass_makes_a_cycle():
    def result(game, state, cell):
        passed = state._replace(to_move=OTHER[state.to_move])
        return passed if cell is None else Pairs.result(game, state, cell)

    game = from_aima(variant(actions=lambda _, state: [*state.moves, None], result=result))
    assert game.positions_may_repeat and solve(game).value == 1


def changing(game, state, cell):
    child = Pairs.result(game, copy.deepcopy(state), cell)
    state.board[cell] = "?"
    return child


def turning(order):
    def result(game, state, cell):
        return Pairs.result(game, state._replace(to_move="X"), cell)._replace(
            to_move=order[state.to_move]
        )

    return variant(result=result, terminal_test=lambda _, state: not state.moves)


@pytest.mark.parametrize(
    ("game", "message"),
    [
        (Pairs, "is not an object with actions"),
        (variant(__init__=lambda _: None), "must set initial"),
        (variant(chances=lambda _, state: [1, 2]), "since it has chance"),
        (variant(result=changing), "result changed the state that it was given"),
        (variant(utility=lambda _, state, player: state.utility), "zero-sum or constant-sum"),
        (variant(utility=lambda *given: Pairs.utility(*given) / 2), "not a whole number"),
        (turning({"X": "X"}), "never gave a second player"),
        (turning({"X": "O", "O": "Z", "Z": "X"}), "a third player, 'Z'"),
    ],
)
def test_refusals(game, message):
    with pytest.raises(CgframeError, match=message):
        solve(from_aima(game), solver="memo")


@pytest.mark.parametrize("game", [Pairs(), Counters(Plain, 6)])
def test_passes_the_kit(game):
    assert_sound(from_aima(game))
