"""Hypothesis strategies for a game's reachable positions."""

from __future__ import annotations

from typing import TYPE_CHECKING

from cgframe.game.cases import Case
from cgframe.game.model import ExtraTurnGame, Move, State
from cgframe.game.rules import Rules

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy


def reachable_cases(
    game: ExtraTurnGame[State, Move], *, min_moves: int = 0, max_moves: int = 100
) -> SearchStrategy[Case[State, Move]]:
    """Return a Hypothesis strategy for cases from legal play, which may end before `min_moves`.

    It shrinks towards fewer and earlier moves.
    """
    from hypothesis import strategies

    rules = Rules(game)

    @strategies.composite
    def cases(draw: strategies.DrawFn) -> Case[State, Move]:
        case = Case.opening(game)
        for _ in range(draw(strategies.integers(min_moves, max(min_moves, max_moves)))):
            if not (moves := rules.moves(case.state)):
                break
            case = case.after(moves[draw(strategies.integers(0, len(moves) - 1))])
        return case

    return cases()


def reachable_states(
    game: ExtraTurnGame[State, Move], *, min_moves: int = 0, max_moves: int = 100
) -> SearchStrategy[State]:
    """Return the states of `reachable_cases`."""
    cases = reachable_cases(game, min_moves=min_moves, max_moves=max_moves)
    return cases.map(lambda case: case.state)
