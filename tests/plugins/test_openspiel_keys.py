"""The evidence for each game that is keyed by less than its history."""

import random

import pytest

from cgframe_openspiel import keys
from cgframe_openspiel.loading import load

pyspiel = pytest.importorskip("pyspiel")

# Every line of play is followed in these.
WHOLE = [
    "breakthrough(rows=3,columns=2)",
    "breakthrough(rows=4,columns=2)",
    "clobber(rows=2,columns=4)",
    "connect_four(rows=3,columns=3,x_in_row=3)",
    "dots_and_boxes(num_rows=1,num_cols=2)",
    "dots_and_boxes(num_rows=2,num_cols=1,utility_margin=true)",
    "gomoku(size=6,connect=3,dims=1)",
    "havannah(board_size=2)",
    "havannah(board_size=2,swap=true)",
    "hex(num_rows=2,num_cols=3)",
    "hex(num_rows=3,num_cols=2,string_rep=explicit)",
    "hex(board_size=2,swap=true)",
    "misere(game=mnk(m=2,n=3,k=3))",
    "mnk(m=3,n=2,k=2)",
    "nim(pile_sizes=1;2;4)",
    "nim(pile_sizes=1;11,is_misere=false)",
    "y(board_size=3)",
]
# These are too large, so every line is followed from the last positions of random games.
ENDINGS = [
    "amazons(board_size=6)",
    "breakthrough(rows=4,columns=3)",
    "dots_and_boxes(utility_margin=true)",
    "gomoku(size=3,connect=3,anti=true)",
    "gomoku(size=3,connect=3,wrap=true)",
    "havannah(board_size=3)",
    "hex(board_size=3,swap=true)",
    "mancala",
    "misere(game=amazons(board_size=6))",
    "othello",
    "pentago",
    "quoridor(board_size=3,wall_count=1)",
    "tic_tac_toe",
    "ultimate_tic_tac_toe",
    "y(board_size=4)",
]


class TooLargeError(Exception):
    pass


class Subgames:
    """Numbers whole game trees, with no table to cut them short, and compares them by key."""

    def __init__(self, key, states):
        self.key, self.states_left = key, states
        self.numbers, self.by_key, self.transpositions = {}, {}, 0

    def number(self, state):
        self.states_left -= 1
        if self.states_left < 0:
            raise TooLargeError
        moves = [(action, self.number(state.child(action))) for action in state.legal_actions()]
        tree = state.current_player(), *state.returns(), *moves
        number = self.numbers.setdefault(tree, len(self.numbers))
        known, history = self.by_key.setdefault(self.key(state), (number, state.history()))
        assert number == known, f"{history} and {state.history()} share a key"
        self.transpositions += bool(moves) and history != state.history()
        return number


def compare_endings(game, key, games=20, states=1500):
    subgames, chooser = Subgames(key, 0), random.Random(0)
    for _ in range(games):
        line = [game.new_initial_state()]
        while actions := line[-1].legal_actions():
            line.append(line[-1].child(chooser.choice(actions)))
        subgames.states_left = states
        with pytest.raises(TooLargeError):
            for state in reversed(line):
                subgames.number(state)
    return subgames


@pytest.mark.parametrize("name", [*WHOLE, pytest.param("tic_tac_toe", marks=pytest.mark.slow)])
def test_equal_keys_have_equal_subgames(name):
    game = load(name)
    subgames = Subgames(keys.key_for(game), 1_000_000)
    subgames.number(game.new_initial_state())
    assert subgames.transpositions


@pytest.mark.slow
@pytest.mark.parametrize("name", ENDINGS)
def test_equal_keys_have_equal_endings(name):
    game = load(name)
    assert compare_endings(game, keys.key_for(game)).transpositions


def test_every_listed_game_is_tested():
    assert {name.partition("(")[0] for name in WHOLE + ENDINGS} == {*keys.KEYS, "misere"}


@pytest.mark.parametrize(
    "name", ["amazons(board_size=6)", "go(board_size=2)", "oware", "quoridor(board_size=3)"]
)
def test_the_board_is_not_enough_in_some_games(name):
    assert keys.key_for(load(name)) is not keys.board
    with pytest.raises(AssertionError, match="share a key"):
        compare_endings(load(name), keys.board)
