"""Count a table's states by their outcome and distance."""

from collections import Counter
from typing import Any, TypedDict, cast

import numpy as np

from cgframe.display.notation import format_move, written_state
from cgframe.game.cases import Case
from cgframe.game.model import Game
from cgframe.runtime.limits import Meter
from cgframe.solving.listings import NO_DISTANCE
from cgframe.solving.tie_breaking import TieBreaker
from cgframe.tables.lookup import TableSolver, solver_for

_MOST_MOVES_SHOWN = 1000


class AtDistance(TypedDict):
    """The unfinished states that are won or lost in so many moves, or with no end to the play."""

    distance: int | None
    won: int
    lost: int


class Example(TypedDict):
    """A state, and a line of best play from it."""

    state: str
    value: int
    moves: list[str]


class Statistics(TypedDict):
    """The counts of a table. Won, drawn and lost are for the mover, in the unfinished states."""

    positions: int
    finished: int
    won: int
    drawn: int
    lost: int
    longest: int | None
    example: Example | None
    by_distance: list[AtDistance]


def statistics(game: Game, folder: str, meter: Meter) -> Statistics:
    solver: TieBreaker = TieBreaker(solver_for(folder), game, meter.limits, "quickest")
    table = cast(TableSolver, solver.checked.solver).stored
    won, lost, finished, longest, place = Counter[int](), Counter[int](), 0, 0, 0
    for is_finished, values, distances in table._outcomes():
        wins = (values > 0) & ~is_finished
        for counter, chosen in ((won, wins), (lost, (values < 0) & ~is_finished)):
            counts = np.bincount(distances[chosen] - NO_DISTANCE).tolist()
            counter.update({at + NO_DISTANCE: count for at, count in enumerate(counts) if count})
        if (most := max(won, default=0)) > longest:
            longest, place = most, meter.positions + int(np.argmax(wins & (distances == most)))
        finished += int(is_finished.sum())
        meter.tick(len(values))
    order = sorted(won | lost, key=lambda distance: (distance == NO_DISTANCE, distance))
    return Statistics(
        positions=len(table),
        finished=finished,
        won=won.total(),
        drawn=len(table) - finished - won.total() - lost.total(),
        lost=lost.total(),
        longest=longest or None,
        example=_example(solver, next(table._listing().batches([place])).states[0])
        if longest
        else None,
        by_distance=[
            AtDistance(distance=None if at == NO_DISTANCE else at, won=won[at], lost=lost[at])
            for at in order
        ],
    )


def _example(solver: TieBreaker, state: Any) -> Example:
    case, moves = Case(solver.game, state), list[str]()
    while len(moves) < _MOST_MOVES_SHOWN and (move := solver.solve(case).best_move) is not None:
        moves.append(format_move(case.game, case.state, move))
        case = case.after(move)
    return Example(state=written_state(state), value=solver.checked.value_of(state), moves=moves)
