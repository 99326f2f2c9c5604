"""Tell from the start of a search whether valuing every state would be quicker."""

from itertools import islice

from cgframe.errors import GameError
from cgframe.game.optional import has_table_key
from cgframe.solvers.alpha_beta import AlphaBeta

_STATES, _MOVES = 60, 20  # that are sampled
_SHARE_SEARCHED = 0.78
_MANY_BOUNDS = 10


def has_many_values(search: AlphaBeta) -> bool:
    """With few it seldom searches a state again, and so loses little where it prunes little."""
    return len({b for key in _sample(search) for b in search.table[key][:2]}) >= _MANY_BOUNDS


def _sample(search: AlphaBeta) -> list[object]:
    return list(islice(search.table, 0, None, len(search.table) // _STATES + 1))


def prunes_little(search: AlphaBeta) -> bool:
    """It does if the moves that it skips lead to states that it searches in any case."""
    rules, table, sample = search.rules, search.table, _sample(search)
    if has_table_key(rules.game):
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
