"""`from_easyai`, on the real library's games and on others in its style."""

import pickle
import random
from typing import ClassVar

import numpy as np
import pytest
from easyAI import AI_Player, Human_Player, Negamax, TwoPlayerGame, games
from easyAI.games.Chopsticks import Chopsticks
from easyAI.games.Hexapawn import Hexapawn
from easyAI.games.Reversi import Reversi

from cgframe import Case, GameError, all_values, solve
from cgframe.adapters import from_easyai
from cgframe.display.notation import draw_text
from cgframe.testing import assert_sound


def players():
    return [Human_Player(), AI_Player(Negamax(2))]


def negamax(game, scoring):
    """The value by easyAI's own methods, with no table."""
    if game.is_over():
        return scoring(game)
    values = []
    for move in game.possible_moves():
        (child := game.copy()).play_move(move)
        value = negamax(child, scoring)
        values.append(value if child.current_player == game.current_player else -value)
    return max(values)


def near_the_end(game, moves_left):
    line, chooser = [game], random.Random(1)
    while not line[-1].is_over():
        line.append(line[-1].copy())
        line[-1].play_move(chooser.choice(line[-1].possible_moves()))
    return line[-1 - moves_left]


class Pile(TwoPlayerGame):
    """Take one or two, and lose with none left."""

    def __init__(self, left=7):
        self.players, self.left, self.current_player = players(), left, 1

    def possible_moves(self):
        return [take for take in (1, 2) if take <= self.left]

    def make_move(self, take):
        self.left -= take

    def is_over(self):
        return self.left == 0

    def lose(self):
        return self.is_over()


def variant(**members):
    return type("Variant", (Pile,), members)()


@pytest.mark.parametrize(
    "build",
    [
        lambda: near_the_end(games.TicTacToe(players()), 3),
        lambda: games.Nim(piles=(1, 2, 2)),
        lambda: games.Cram(players(), (2, 4)),
        lambda: games.Knights(players(), (3, 4)),
        lambda: near_the_end(games.GameOfBones(), 4),
        lambda: near_the_end(games.ThreeMusketeers(players()), 2),
        lambda: near_the_end(Reversi(players()), 4),
    ],
)
def test_its_own_games(build):
    for position, value in all_values(from_easyai(build())).items():
        assert value == negamax(position.state.copy(), lambda end: end.scoring())


def test_a_game_that_keeps_its_pieces_on_its_players():
    game = Hexapawn(players(), (3, 3))
    assert solve(from_easyai(game)).value == -1
    assert solve(from_easyai(game, scoring=lambda end: -7.0)).value == -7
    assert game.players[0].pawns == [(0, 0), (0, 1), (0, 2)] and game.players[1].AI_algo


def test_transpositions_are_found_whatever_ttentry_says():
    values = all_values(from_easyai(variant(ttentry=lambda _: 0)))
    assert len(values) == 14
    assert all((value < 0) == (at.state.left % 3 == 0) for at, value in values.items())


def test_a_cycle_is_a_draw_if_it_is_seen_or_declared():
    stalling = {"possible_moves": lambda game: [*Pile.possible_moves(game), 0]}
    assert {*all_values(from_easyai(variant(**stalling))).values()} == {-1, 0, 1}
    assert not from_easyai(Pile()).positions_may_repeat
    assert from_easyai(variant(positions_may_repeat=True)).positions_may_repeat


@pytest.mark.slow
def test_chopsticks_cycles():
    assert solve(from_easyai(Chopsticks(players()))).stats.solver == "retrograde"


def test_an_extra_turn():
    def make_move(game, take):
        game.left -= take
        if take == 2:
            game.switch_player()

    game = variant(make_move=make_move)
    for game.left in range(1, 8):
        assert solve(from_easyai(game)).value == negamax(game, lambda _: -1)


def test_player_2_may_open():
    (game := Pile(4)).current_player = 2
    assert Case.opening(from_easyai(game)).after(1, 1, 2).first_to_move is False
    assert solve(from_easyai(game)).value == 1


def test_an_older_game_with_no_base_class():
    class Old:
        nplayer, left = 1, 4
        possible_moves, make_move, is_over = Pile.possible_moves, Pile.make_move, Pile.is_over
        win = Pile.lose

    assert solve(from_easyai(Old())).value == -1


def test_moves_are_counted_as_in_a_real_game():
    game = variant(is_over=lambda game: game.nmove > 3, scoring=lambda game: -game.nmove)
    assert solve(from_easyai(game)).value == 4


@pytest.mark.parametrize(
    ("moves", "taken"),
    [([None, 2], lambda move: move or 1), ([np.array([1, 0]), np.array([1, 1])], sum)],
)
def test_moves_that_are_none_or_arrays(moves, taken):
    game = variant(
        possible_moves=lambda game: moves[: game.left],
        make_move=lambda game, move: Pile.make_move(game, int(taken(move))),
    )
    assert solve(from_easyai(game), solver="alpha-beta").value == 1


def test_a_move_may_be_a_part_of_its_game():
    class Coin:
        def __init__(self, number):
            self.number = number

    game = variant(
        possible_moves=lambda game: game.left,
        make_move=lambda game, coin: game.left.remove(coin),
        is_over=lambda game: not game.left,
    )
    game.left = [*map(Coin, range(3))]
    adapted = from_easyai(game)
    assert len(all_values(adapted)) == 8
    one, other = (Case.opening(adapted).after(game.left[0]).state for _ in range(2))
    step = adapted.play(one, adapted.legal_moves(other)[1])
    assert [coin.number for coin in step.state.state.left] == [1]


class SharedBoard(Pile):
    taken: ClassVar = []

    def make_move(self, take):
        self.taken.append(take)
        self.left = max(7 - sum(self.taken), 0)


class Marked(Pile):
    MARK, last = object(), None

    def make_move(self, take):
        self.left -= take * (self.last is not self.MARK) or self.left
        self.last = self.MARK


class Unmarked(Pile):
    EMPTY = object()

    def __init__(self):
        super().__init__()
        self.cell = self.EMPTY

    def is_over(self):
        return self.cell is not self.EMPTY or not self.left


@pytest.mark.parametrize(
    ("game", "message"),
    [
        (Pile, "is not an object with possible_moves"),
        (variant(lose=None), "does not say who wins"),
        (variant(scoring=lambda _: -0.5), "is -0.5, not a whole number"),
        (variant(scoring=lambda _: -float("inf")), "not a whole number"),
        (variant(scoring=lambda _: 100), "Both must be for the player to move"),
        (variant(is_over=lambda _: False), "and yet the game is not over"),
        (variant(make_move=lambda _, take: 1 / 0), "ZeroDivisionError"),
        (variant(make_move=lambda g, _: setattr(g, "left", random.random())), "two results"),
        (SharedBoard(), "two results for the same moves"),
        (Marked(), "compared by identity"),
        (Unmarked(), "compared by identity"),
    ],
)
def test_refusals(game, message):
    with pytest.raises(GameError, match=message):
        solve(from_easyai(game))


def test_the_board_is_what_show_prints_and_survives_pickling():
    case = Case.opening(from_easyai(games.TicTacToe(players()))).after(5)
    copy = pickle.loads(pickle.dumps(case))
    assert copy.state == case.state and draw_text(copy) == ". . .\n. O .\n. . ."
    assert draw_text(Case.opening(from_easyai(Pile()))) == "Pile(left=7, current_player=1)"


def test_passes_the_kit():
    assert_sound(from_easyai(games.Knights(players(), (3, 3))))
