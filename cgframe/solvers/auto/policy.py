"""Which solvers `auto` tries on a position, in what order, and for how many positions each.

The numbers are measured by `benchmarks/run.py auto`. Positions are counted as in Python.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from itertools import islice
from math import inf, sqrt
from random import Random
from typing import Any, Literal, NamedTuple, TypeAlias

from cgframe.game.faults import ignoring_faults
from cgframe.game.optional import hints_of, may_repeat
from cgframe.game.rules import Rules
from cgframe.runtime.limits import Meter
from cgframe.solvers.support.playouts import playout

Method: TypeAlias = Literal[
    "grundy", "retrograde", "sweep", "search", "memo", "value all", "layers"
]

_DEEP = 200  # moves in a random game
_NARROW = 16  # moves in a position; with more, pruning grows as the search goes on
_SAMPLED_STATES, _SAMPLED_MOVES = 60, 20
_NUMPY_BYTES = 20 << 20


class Traits:
    """What is known of a game and of the position at hand. The schedule keeps it up to date."""

    def __init__(self, rules: Rules, meter: Meter) -> None:
        self._rules, self._meter = rules, meter
        hints, self.repeats = hints_of(rules.game), may_repeat(rules.game)
        self.is_sum, self.is_claim_game = "independent_parts" in hints, "subset_points" in hints
        self.has_hints, self.has_keys = bool(hints), "table_key" in hints
        self.guides_search = self.has_keys or "candidate_moves" in hints
        self.state: Any = None
        self.searched = 0.0  # positions, over all the cases so far
        self.has_swept = self.prunes_little = self.is_deep = self.suits_valuing = False

    @property
    def moves(self) -> int:
        return len(self._rules.moves(self.state))

    @property
    def is_long_job(self) -> bool:
        return self.searched > 5000

    @cached_property
    def width(self) -> float:
        """The divisor of a budget, since a position with many moves costs more."""
        return sqrt(self.moves)

    def suits_sweep(self) -> bool:
        """Whether the table fits, and there are enough items to repay importing NumPy."""
        items, meter = self.moves, self._meter
        if items > 26 or (meter.limits.memory and not self.has_swept):
            return meter.fits((2 << items) + _NUMPY_BYTES * (not self.has_swept))
        return items > 6 or self.has_swept or self.is_long_job

    def is_searched(self, state: object) -> bool:
        """Whether the policy leaves a state to the search, in the end."""
        self.state = state
        return not (self.repeats or self.is_sum or (self.is_claim_game and self.suits_sweep()))

    def learn_from(self, table: dict[Any, Any]) -> None:
        """Tell from the start of a search whether valuing every state would be quicker.

        It is if the search meets many values, and most of the moves that it skips lead to states
        that it searches anyway. A very long game has to share its states too, to be solved at all.
        """
        rules, sample = self._rules, list(islice(table, 0, None, len(table) // _SAMPLED_STATES + 1))
        with ignoring_faults(), suppress(TypeError):
            line = playout(rules, self.state, Random(0), self._meter)
            self.is_deep = len([*islice(line, _DEEP)]) == _DEEP
            some = ((s, (m := rules.moves(s))[:: len(m) // _SAMPLED_MOVES + 1]) for s in sample)
            children = [edge[1] for state, moves in some for edge in rules.edges(state, moves)]
            searched = [child in table for child in children if rules.moves(child)]
            self.prunes_little = sum(searched) > 0.78 * len(searched)
        has_many_values = len({bound for state in sample for bound in table[state][:2]}) >= 10
        is_hard_to_prune = self.prunes_little and has_many_values and self.moves <= _NARROW
        self.suits_valuing = self.is_deep or is_hard_to_prune


class Stage(NamedTuple):
    """A row of the policy. One that declines, runs out of memory or spends its budget is passed.

    Attributes:
        role: A `trial` that spends its budget is given up for good. A `probe` is run only on the
            first case that reaches it, and stays in Python, so that the traits can learn from it.
    """

    method: Method
    applies: Callable[[Traits], bool]
    positions: Callable[[Traits], float] = lambda _: inf
    role: Literal["", "trial", "probe"] = ""


def _turns(edges: int) -> tuple[Stage, Stage]:
    """A turn for valuing every state, which was only a guess, and a shorter one for the search."""
    return (
        Stage("value all", lambda it: it.suits_valuing, lambda it: edges / it.moves),
        Stage("search", lambda it: it.suits_valuing, lambda it: edges / it.moves / 4),
    )


def _may_beat_sweep(it: Traits) -> bool:
    return it.is_claim_game and it.guides_search and it.moves > 26 and it.suits_sweep()


POLICY = (
    Stage("grundy", lambda it: it.is_sum),
    Stage("retrograde", lambda it: it.repeats),
    # A search with good hints gets half of the time that a large sweep would take.
    Stage("search", _may_beat_sweep, lambda it: 2**it.moves / 16_000, "trial"),
    Stage("sweep", lambda it: it.is_claim_game and it.suits_sweep()),
    # In a tiny game, pruning costs more than it spares.
    Stage(
        "memo", lambda it: not (it.has_hints or it.is_long_job), lambda it: 150 / it.width, "trial"
    ),
    Stage("search", lambda it: not it.guides_search, lambda it: 4000 / it.width, "probe"),
    *(stage for doublings in range(8) for stage in _turns(600_000 << doublings)),
    Stage("search", lambda it: not it.repeats),
    # Where a search ran out of memory, these may keep less.
    Stage("memo", lambda it: it.prunes_little),
    Stage("layers", lambda it: it.is_deep),
)
