"""Tell from the start of a search whether valuing every state would be quicker."""

from itertools import islice

from cgframe.errors import GameError
from cgframe.game.optional import has_table_key
from cgframe.solvers.alpha_beta import AlphaBeta

_STATES, _MOVES = 60, 20  # that are sampled
_SHARE_SEARCHED = 0.78
_MANY_BOUNDS = 10


def prunes_little(search: AlphaBeta) -> bool:
    """It does if the moves that it skips lead to states that it searches in any case.

    With few different values that costs it little, since it seldom searches a state again.
    """
    rules, table = search.rules, search.table
    if has_table_key(rules.game):
        return False
    sample = list(islice(table, 0, None, len(table) // _STATES + 1))
    if len({bound for state in sample for bound in table[state][:2]}) < _MANY_BOUNDS:
        return False
    try:
        listed = [(state, rules.moves(state)) for state in sample]
        edges = [
            e for s, moves in listed for e in rules.edges(s, moves[:: len(moves) // _MOVES + 1])
        ]
        searched = [child in table for _, child, _, _ in edges if rules.moves(child)]
    except (GameError, TypeError):  # which the search may never meet
        return False
    return sum(searched) > _SHARE_SEARCHED * len(searched)
