"""The queries that the page puts to a solver. Each answer comes in parts, as they are proved."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from cgframe.analysis import explanation
from cgframe.analysis.analyst import REVIEW_SECONDS
from cgframe.analysis.unproved_move import likely_move
from cgframe.display.notation import counted, signed
from cgframe.errors import LimitError, Proved
from cgframe.game.cases import Case, margin_bounds, player
from cgframe.runtime.budget import Budget
from cgframe.web.positions import Line, name_of, named_moves
from cgframe.web.query_runner import QueryRunner
from cgframe.web.requests import Record


def margins(runner: QueryRunner, line: Line) -> Iterator[Record]:
    """Yield the margin of the position, then of each move, and last how long the wins take."""
    case, moves = line.case, named_moves(line.case)
    best = _margin(runner, case, "this position")
    yield {"verdict": explanation.verdict(best)}
    for name, move in moves.items():
        margin = _margin(runner, case.after(move), f"the move {name}")
        yield {"move": name, "margin": signed(margin), "is_best": margin == best}
    found = runner.analyst(case).moves(case)
    common = explanation.common_distance(found)
    yield {
        "common": common and f"Any win or loss takes {counted(common, 'move')}.",
        "svg": explanation.as_picture(case, best, found).svg(),
        "lengths": [
            (name, f"{player(move.margin > 0)} wins in {move.distance}")
            for name, move in zip(named_moves(case, [m.move for m in found]), found, strict=True)
            if move.distance and not common
        ],
    }


def reply(runner: QueryRunner, line: Line) -> Iterator[Record]:
    case = line.case
    _margin(runner, case, "this position", offers_move=True)
    yield {"reply": name_of(case, runner.analyst(case).reply(case))}


def review(runner: QueryRunner, line: Line) -> Iterator[Record]:
    """Yield what each move gave away, from the last one back, since later positions are easier."""
    analyst = runner.analyst(line.case)
    with suppress(LimitError), Budget(seconds=REVIEW_SECONDS):
        for at, loss, best in analyst.losses(line.cases):
            better = name_of(line.cases[at], best) if loss else None
            mistake = f"gave away {counted(loss, 'point')}; {better} was better"
            yield {"at": at, "mistake": mistake if loss else None}


def _margin(runner: QueryRunner, case: Case, subject: str, *, offers_move: bool = False) -> int:
    guess = cache(lambda: likely_move(case))

    def describe(positions: int, proved: Proved) -> Record:
        told = {"subject": subject, "positions": positions, "bounds": margin_bounds(case, proved)}
        if offers_move:
            told["guess"] = name_of(case, guess() if proved.best_move is None else proved.best_move)
        return told

    with runner.reporting(describe):
        return runner.analyst(case).margin(case)
