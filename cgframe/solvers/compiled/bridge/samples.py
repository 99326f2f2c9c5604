"""States and keys that show the compiler what a game's values look like."""

from itertools import islice
from random import Random
from typing import Any

from cgframe.compiler.objects.instances import classes_made
from cgframe.game.optional import has_table_key
from cgframe.game.rules import Rules
from cgframe.game.snapshots import unboxed
from cgframe.runtime.limits import Meter
from cgframe.solvers.support.playouts import playout

OTHER_FORM = "a state has another form than the samples had"
_PLAYOUTS, _PLAYOUT_STEPS, _KEPT = 3, 100, 48
_MOVES_REPLAYED = 3


class Samples:
    """The sampled states, and their keys if the kernel takes the game's `table_key`."""

    def __init__(self, rules: Rules, hinted: bool) -> None:
        self.rules, self.is_hinted = rules, hinted
        self.has_keys = hinted and has_table_key(rules.game)
        self.rounds = 0  # of random games
        self.states: list[Any] = []
        self.keys: list[Any] = []
        self._made: set[type] | None = None

    def add_games_from(self, state: Any, meter: Meter) -> None:
        """Add a state, and some of those met in random games from it."""
        random, self.rounds = Random(0), self.rounds + 1
        found: list[Any] = []
        for _ in range(_PLAYOUTS):
            found += islice(playout(self.rules, state, random, meter), _PLAYOUT_STEPS)
        for sample in (state, found[-1], *random.sample(found, min(len(found), _KEPT))):
            self.add(sample)

    def add(self, state: Any) -> None:
        self.states.append(plain(state))
        self._made = None
        if self.has_keys and self.rules.moves(state):
            self.keys.append(plain(self.rules.key(state)))

    def is_made(self, cls: type) -> bool:
        """Return whether the rules make objects of a class: a move played twice gives two."""
        if self._made is None:
            rules, self._made = self.rules, set()
            for state in self.states:
                for move in rules.moves(state)[:_MOVES_REPLAYED]:
                    one, other = (unboxed(rules.play(state, move).state) for _ in range(2))
                    self._made |= classes_made(one, other)
        return cls in self._made


def plain(state: Any) -> Any:
    """Return a state out of its `Snapshot`, and with Python's integers in place of NumPy's."""
    if type(state := unboxed(state)) is tuple:
        return tuple([item if type(item) is int else plain(item) for item in state])
    return int(state) if type(state).__name__ == "int64" else state
