"""Choose a move to play where nothing has been proved."""

from cgframe.game.cases import Case
from cgframe.game.model import Move, State
from cgframe.game.moves import find_move
from cgframe.game.optional import has_candidate_moves
from cgframe.game.rules import Edge, Rules, move_value


def likely_move(case: Case[State, Move]) -> Move:
    """Prefer a win at once, avoid a loss at once, then follow the game's order or the points."""
    rules = Rules(case.game)
    order = rules.candidates(case.state) if has_candidate_moves(case.game) else []

    def promise(edge: Edge[Move, State]) -> tuple[int, ...]:
        move, child, gain, extra_turn = edge
        margin = 0
        if not rules.moves(child):
            margin = case.margin(move_value(gain, extra_turn, rules.final_gain(child)))
        if (place := find_move(rules, case.state, move, order)) is None:
            place = len(order)
        return margin if case.first_to_move else -margin, -place, extra_turn, gain

    return max(rules.edges(case.state), key=promise)[0]
