"""Load an OpenSpiel game from its game string, or say why it cannot be solved."""

from __future__ import annotations

import difflib
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

from cgframe import PluginError

if TYPE_CHECKING:
    import pyspiel

_LARGEST = 10_000  # of an integer parameter
_FAILED_CHECK = re.compile(r"\S+\.(cc|h):\d+ (CHECK_TRUE)?")


@lru_cache(maxsize=64)
def load(name: str) -> pyspiel.Game:
    """Return the game for a string such as `hex(board_size=3)`, or raise a `ValueError`."""
    try:
        import pyspiel
    except ImportError:
        raise PluginError(
            "the game 'openspiel' needs the 'openspiel' extra. "
            'In the cgframe checkout, run: pip install ".[openspiel]"'
        ) from None
    try:
        with _without_standard_error():
            if "python_" in name:
                import_module("open_spiel.python.games")  # which registers them
            game = _built(_checked(pyspiel.game_parameters_from_string(re.sub(", +", ",", name))))
            obstacles = _obstacles(game) or _obstacles_at(game.new_initial_state())
    except (RuntimeError, LookupError, ValueError, MemoryError) as error:
        reason = _FAILED_CHECK.sub("it fails OpenSpiel's check ", str(error).partition("\n")[0])
        raise ValueError(f"cannot load {name!r}: {reason}") from None
    if obstacles:
        raise ValueError(f"{name!r} cannot be solved, since {', and '.join(obstacles)}")
    return game


def opens_no_file(name: str) -> bool:
    """Return whether a game string holds only games, numbers and truth values, and no path."""
    values = re.findall(r"=([^,)=]*)", name)
    return (
        re.fullmatch(r"[\w(),=; -]*", name) is not None
        and not re.search(r"(file|filename|root|path)\s*=", name)
        and all(re.fullmatch(r"[\d; -]*|[Tt]rue|[Ff]alse|\w+\(\w*", value) for value in values)
    )


def _built(parameters: dict[str, Any]) -> pyspiel.Game:
    import pyspiel

    rest = dict(parameters)
    return pyspiel.load_game(rest.pop("name"), rest)


def _checked(parameters: dict[str, Any]) -> dict[str, Any]:
    """Return a game's name and parameters, unless they are of a kind that crashes OpenSpiel."""
    import pyspiel

    name, known = parameters.get("name", ""), {t.short_name: t for t in pyspiel.registered_games()}
    if name not in known:
        close = difflib.get_close_matches(str(name).lower(), known, n=1)
        advice = f"Did you mean {close[0]!r}?" if close else "Try 'hex(board_size=3)'."
        raise ValueError(f"OpenSpiel has no such game. {advice}")
    defaults = known[name].parameter_specification
    for key, value in parameters.items():
        if isinstance(value, dict):
            parameters[key] = _checked(value)
        elif type(value) is type(defaults.get(key)) is int and not key.endswith("seed"):
            least, most = min(defaults[key], 1), max(defaults[key], _LARGEST)
            if not least <= value <= most:
                raise ValueError(f"{key} must be from {least} to {most:,}")
    if name == "start_at" and isinstance(parameters.get("game"), dict):
        state = _built(parameters["game"]).new_initial_state()
        for action in filter(None, str(parameters.get("history", "")).split(";")):
            if int(action) not in state.legal_actions():
                raise ValueError(f"the action {action} is not legal after {state.history()}")
            state.apply_action(int(action))
    if name == "hex" and parameters.get("swap"):
        side = parameters.get("board_size", defaults["board_size"])
        if parameters.get("num_rows", side) != parameters.get("num_cols", side):
            raise ValueError("the swap rule needs a square board")
    if "ansi_color_output" in defaults:  # cgframe prints no escape codes from a game
        parameters["ansi_color_output"] = False
    return parameters


def _obstacles(game: pyspiel.Game) -> list[str]:
    """Return the ways in which a game says that it falls outside cgframe's model."""
    kind, players = game.get_type(), game.num_players()
    found = {
        f"it has {players} player{'s' * (players != 1)}": players != 2,
        "its players move simultaneously": kind.dynamics.name == "SIMULTANEOUS",
        "it is a mean-field game": kind.dynamics.name == "MEAN_FIELD",
        "it has chance": kind.chance_mode.name != "DETERMINISTIC",
        "it has hidden information": kind.information.name == "IMPERFECT_INFORMATION",
        "it is neither zero-sum nor constant-sum": players == 2
        and kind.utility.name not in ("ZERO_SUM", "CONSTANT_SUM"),
    }
    return [obstacle for obstacle, applies in found.items() if applies]


def _obstacles_at(opening: pyspiel.State) -> list[str]:
    if opening.is_chance_node():  # as in Chess960, which does not declare it
        return ["it has chance"]
    return [] if opening.legal_actions() else ["it is over before the first move"]


@contextmanager
def _without_standard_error() -> Iterator[None]:
    """Discard what C++ prints there, since OpenSpiel prints each error as well as raising it."""
    with open(os.devnull, "wb") as nowhere:
        saved = os.dup(2)
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(saved, 2)
            os.close(saved)
