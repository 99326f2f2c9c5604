"""Gather all that the page shows of a position before anything is solved."""

import inspect
from itertools import pairwise

from cgframe.analysis import explanation
from cgframe.comparison.ablation import USUAL_PAIR, tree_solvers
from cgframe.display.notation import draw_text, printable, signed
from cgframe.display.picture import PIXELS_PER_UNIT, Picture
from cgframe.game.cases import Case, player, standing
from cgframe.game.moves import place_of
from cgframe.game.rules import Rules
from cgframe.game.snapshots import hashable
from cgframe.web.positions import Line, Positions, named_moves
from cgframe.web.requests import Record, Request
from cgframe.web.settings import fields


def view(positions: Positions, request: Request) -> Record:
    line = positions.line(request)
    case, rules = line.case, Rules(line.case.game)
    picture, moves = explanation.board_picture(case), named_moves(case)
    return {
        "game": positions.cls.__name__,
        "summary": _summary(positions.cls),
        "cases": len(positions.cases),
        "options": fields(case.game, line.chosen),
        "solvers": [*tree_solvers(case).items()],
        "usual_solvers": USUAL_PAIR,
        "line": _played(line),
        "at": line.at,
        "repeats": _last_time_here(line),
        "player": player(case.first_to_move),
        "standing": standing(case),
        "result": None if moves else explanation.outcome(case.margin(rules.final_gain(case.state))),
        "svg": picture.svg(),
        "text": None if rules.has("draw_picture") else printable(draw_text(case)),
        "scale": PIXELS_PER_UNIT,
        "spots": [point for _, point in picture.spots],
        "moves": _placed_on(picture, moves),
    }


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
