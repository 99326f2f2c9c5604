"""Moves, answers and boards as text: the game's own forms, or else the defaults."""

import re
from typing import Any

from cgframe.errors import GameError, InputError, brief
from cgframe.game.cases import Case, Result
from cgframe.game.faults import call
from cgframe.game.model import Game
from cgframe.game.rules import Rules

# Control characters, text-direction overrides, and what XML or UTF-8 cannot hold.
_UNPRINTABLE = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"


def printable(text: str) -> str:
    """Text that a terminal or a picture will show and not obey."""
    if text.isprintable():
        return text
    return re.sub(_UNPRINTABLE, lambda match: ascii(match[0])[1:-1], text)


def signed(number: int) -> str:
    return f"{number:+}" if number else "0"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def format_move(game: Game, state: Any, move: Any) -> str:
    return _text(game, "format_move", state, move) if hasattr(game, "format_move") else str(move)


def parse_move(game: Game, state: Any, text: str) -> Any:
    """The legal move that `text` names, or else an `InputError` that says why not."""
    legal = Rules(game).moves(state)
    names = [format_move(game, state, move) for move in legal]
    if hasattr(game, "parse_move"):
        move = call(game, "parse_move", state, text)
        if move in legal:
            return move
    else:
        for simplify in (str, lambda name: re.findall(r"-?\w+|[^\w\s(),]", name.casefold())):
            matches = [i for i, name in enumerate(names) if simplify(name) == simplify(text)]
            if len(matches) == 1:
                return legal[matches[0]]
    shown = "  ".join(names[:30]) + ("  ..." if len(names) > 30 else "")
    raise InputError(f"{brief(text)} is not a legal move here. The legal moves are: {shown}")


def format_answer(case: Case, result: Result) -> str:
    if hasattr(case.game, "format_answer"):
        return _text(case.game, "format_answer", case, result)
    return str(result.margin)


def draw_text(case: Case) -> str:
    if hasattr(case.game, "draw_text"):
        return _text(case.game, "draw_text", case)
    return f"State: {brief(case.state)}"


def result_record(case: Case, result: Result) -> dict[str, Any]:
    """A result as `--json` prints it."""
    move, stats = result.solution.best_move, result.solution.stats
    name = None if move is None else format_move(case.game, case.state, move)
    return {
        **answer_record(result.number, case, result, name),
        "solver": stats.solver,
        "positions": stats.positions,
        "seconds": round(stats.seconds, 6),
    }


def answer_record(number: int, case: Case, result: Result | None, move: Any) -> dict[str, Any]:
    return {
        "case": number,
        "margin": result and result.margin,
        "winner": result and result.winner,
        "to_move": case.to_move,
        "value": result and result.solution.value,
        "best_move": move,
    }


def _text(game: Game, method: str, *arguments: Any) -> str:
    text = call(game, method, *arguments)
    if not isinstance(text, str):
        raise GameError(f"{method} returned {brief(text)}, not a string")
    return text
