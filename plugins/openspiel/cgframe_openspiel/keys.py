"""When two OpenSpiel states are the same position.

A state's text may leave out part of it, such as a ko or the positions that must not recur. So a
state is known by its whole history, unless its game is listed here. For each listed game, the
tests show that states with equal keys have equal subgames.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    import pyspiel

Key: TypeAlias = Callable[["pyspiel.State"], Hashable]


def history(state: pyspiel.State) -> Hashable:
    return tuple(state.history())


def board(state: pyspiel.State) -> Hashable:
    return state.current_player(), str(state)


def board_without_last_move(state: pyspiel.State) -> Hashable:
    """The key for a board whose text puts the last move in brackets."""
    return state.current_player(), str(state).replace("]\n", "\n").replace("[", " ").replace(
        "]", " "
    )


def board_and_move_number(state: pyspiel.State) -> Hashable:
    """The key for a game that is drawn after a fixed number of moves."""
    return state.current_player(), str(state), state.move_number()


def board_and_turn_so_far(state: pyspiel.State) -> Hashable:
    """The key for Amazons, in which a turn is three moves."""
    moves = state.history()
    return state.current_player(), str(state), *moves[len(moves) // 3 * 3 :]


KEYS: dict[str, Key] = {
    "amazons": board_and_turn_so_far,
    "breakthrough": board,
    "clobber": board,
    "connect_four": board,
    "dots_and_boxes": board,
    "gomoku": board,
    "havannah": board_without_last_move,
    "hex": board,
    "mancala": board,
    "mnk": board,
    "nim": board,
    "othello": board,
    "pentago": board,
    "quoridor": board_and_move_number,
    "tic_tac_toe": board,
    "ultimate_tic_tac_toe": board,
    "y": board_without_last_move,
}


def key_for(game: pyspiel.Game) -> Key:
    name, parameters = game.get_type().short_name, game.get_parameters()
    if name == "misere":  # which only negates another game's returns
        name = parameters["game"]["name"]
    return KEYS.get(name, history)
