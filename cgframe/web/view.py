"""Gather all that the page shows of a position before anything is solved."""

import inspect
import re
from contextlib import suppress
from itertools import pairwise

from cgframe.analysis import explanation
from cgframe.comparison.ablation import USUAL_PAIR, tree_solvers
from cgframe.display.notation import draw_text, printable, signed
from cgframe.display.picture import PIXELS_PER_UNIT, Picture
from cgframe.errors import GameError, brief
from cgframe.game.cases import Case, player, standing
from cgframe.game.moves import place_of
from cgframe.game.rules import Rules
from cgframe.game.snapshots import hashable
from cgframe.web.positions import Line, named_moves
from cgframe.web.requests import Record, Request
from cgframe.web.served_game import ServedGame
from cgframe.web.settings import fields


def view(game: ServedGame, request: Request) -> Record:
    edition, positions = game.latest(request)
    line = positions.line(request)
    case, rules = line.case, Rules(line.case.game)
    picture, moves = explanation.board_picture(case), _steadily_named(case)
    return {
        "game": positions.cls.__name__,
        "identity": game.identity,
        "edition": edition,
        "summary": _summary(positions.cls),
        "cases": len(positions.cases) * positions.has_cases,
        "options": fields(case.game, line.chosen),
        "solvers": [*tree_solvers(case).items()],
        "usual_solvers": USUAL_PAIR,
        "line": _played(line),
        "at": line.at,
        "repeats": _last_time_here(line),
        "player": player(case.first_to_move),
        "standing": standing(case),
        "must_pass": _must_pass(case),
        "had_to_pass": line.at > 0 and _must_pass(line.cases[line.at - 1]),
        "result": None if moves else explanation.outcome(case.margin(rules.final_gain(case.state))),
        "reckoning": None if moves else _reckoning(case),
        "svg": picture.svg(),
        "text": None if rules.has("draw_picture") else printable(draw_text(case)),
        "scale": PIXELS_PER_UNIT,
        "spots": [point for _, point in picture.spots],
        "moves": _placed_on(picture, moves),
    }


def _steadily_named(case: Case) -> dict[str, object]:
    """Return the moves by name. The page knows a move only by its name, so that must not vary."""
    moves = named_moves(case)
    if fleeting := sorted(moves.keys() - named_moves(case).keys()):
        raise GameError(
            f"the move {brief(fleeting[0])} has another name each time that it is listed; "
            "write a format_move that depends only on the move's value"
        )
    return moves


def _must_pass(case: Case) -> bool:
    """Return whether the only move is called a pass, or does nothing but give up the turn."""
    if len(moves := named_moves(case)) != 1:
        return False
    ((name, move),) = moves.items()
    if re.search(r"\bpass\W*$", name, re.IGNORECASE):
        return True
    with suppress(GameError):  # the position can still be shown
        return Rules(case.game).play(case.state, move) == (hashable(case.state), 0, False)
    return False


def _reckoning(case: Case) -> str | None:
    """Say how a finished game's margin is made up, if it is not only the banked points."""
    at_end = case.margin(Rules(case.game).final_gain(case.state)) - case.lead
    if not (case.lead and at_end):
        return None
    return (
        f"{player(case.lead > 0)} led by {abs(case.lead)} in points banked, "
        f"and the final position counts {abs(at_end)} for {player(at_end > 0)}."
    )


def _summary(cls: type) -> str:
    return printable(inspect.cleandoc(cls.__doc__ or "").partition("\n\n")[0])


def _placed_on(picture: Picture, named: dict[str, object]) -> list[Record]:
    moves, spots, areas = [*named.values()], picture.spots, picture.areas
    return [
        {"name": name, "spot": place_of(at, moves, spots), "area": place_of(at, moves, areas)}
        for at, name in enumerate(named)
    ]


def _played(line: Line) -> list[Record]:
    return [
        {"name": name, "player": player(before.first_to_move), **_effect(before, after)}
        for name, (before, after) in zip(line.names, pairwise(line.cases), strict=True)
    ]


def _effect(before: Case, after: Case) -> Record:
    gain = (after.lead - before.lead) * (1 if before.first_to_move else -1)
    return {
        "gain": signed(gain) if gain else None,
        "extra_turn": before.first_to_move == after.first_to_move,
    }


def _last_time_here(line: Line) -> int | None:
    *earlier, now = [
        (hashable(case.state), case.first_to_move) for case in line.cases[: line.at + 1]
    ]
    return max((at for at, then in enumerate(earlier) if then == now), default=None)
