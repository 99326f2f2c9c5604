"""Games with correct rules and `independent_parts` that do not add up to the state."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import attrs

from cgframe import Step, replace_item


@dataclass(frozen=True)
class BudgetNim:
    """Nim where large takes use up a shared stock of tokens, which each part gets in full."""

    heaps: tuple = (7, 9, 10, 11)
    tokens: int = 2

    TRUTH = [
        ({"heaps": (8, 11, 7, 9), "tokens": 2}, 1),
        ({"heaps": (9, 7, 10, 11), "tokens": 2}, 1),
        ({"heaps": (9, 12, 8, 11), "tokens": 2}, 1),
        ({"heaps": (10, 10, 10, 12), "tokens": 5}, 1),
    ]

    def initial_state(self):
        return self.heaps, self.tokens

    def legal_moves(self, state):
        heaps, tokens = state
        most = 3 if tokens else 2
        return [(i, n) for i, size in enumerate(heaps) for n in range(1, min(size, most) + 1)]

    def play(self, state, move):
        (heaps, tokens), (i, take) = state, move
        return Step((replace_item(heaps, i, heaps[i] - take), tokens - 1 if take == 3 else tokens))

    def final_gain(self, state):
        return -1

    def independent_parts(self, state):
        heaps, tokens = state
        return [((size,), tokens) for size in heaps if size]


@attrs.frozen
class TwinHeaps:
    """A take-away game, whose parts forget that equal neighbours may both lose a counter."""

    heaps: tuple = (9, 11, 13, 14)
    most: int = 3

    TRUTH = [
        ({"heaps": (10, 13, 15, 15)}, -1),
        ({"heaps": (12, 15, 12, 12)}, 1),
        ({"heaps": (14, 12, 15, 10)}, 1),
        ({"heaps": (15, 9, 14, 12)}, 1),
    ]

    def initial_state(self):
        return self.heaps

    def legal_moves(self, heaps):
        for i, size in enumerate(heaps):
            for take in range(1, min(size, self.most) + 1):
                yield (i,), take
            if i and size and heaps[i - 1] == size:
                yield (i - 1, i), 1

    def play(self, heaps, move):
        chosen, take = move
        return Step(tuple(size - take if i in chosen else size for i, size in enumerate(heaps)))

    def final_gain(self, heaps):
        return -1

    def independent_parts(self, heaps):
        return [(size,) for size in heaps]


@dataclass(frozen=True)
class SplitKayles:
    """Kayles where a ball may also fell two pins across one gap, yet parts end at every gap."""

    pins: str = "IIII.IIIIII.IIIII"

    TRUTH = [
        ({"pins": "II..II..IIIIIIIIIII"}, -1),
        ({"pins": "III.IIIII.IIIIIII"}, 1),
        ({"pins": "IIII..IIIII..IIIIII"}, -1),
        ({"pins": "IIIII.IIIII.IIIII"}, 1),
    ]

    def initial_state(self):
        return self.pins

    def legal_moves(self, row):
        shots = ("I", "II", "I.I")
        return [(at, len(s)) for at in range(len(row)) for s in shots if row[at : at + len(s)] == s]

    def play(self, row, shot):
        at, width = shot
        return Step(row[:at] + "." * width + row[at + width :])

    def final_gain(self, row):
        return -1

    def independent_parts(self, row):
        return [run for run in row.split(".") if run]


@attrs.frozen
class PeriodicHeaps:
    """A subtraction game, whose parts assume a period of the least plus the greatest take."""

    heaps: tuple = (28, 31, 35)
    takes: tuple = (2, 4, 7)

    TRUTH = [
        ({"heaps": (27, 33, 26), "takes": (1, 4, 5)}, -1),
        ({"heaps": (28, 35, 38), "takes": (2, 4, 7)}, 1),
        ({"heaps": (30, 27, 33), "takes": (1, 4, 5)}, 1),
        ({"heaps": (33, 36, 32), "takes": (1, 3, 4)}, -1),
    ]

    def initial_state(self):
        return self.heaps

    def legal_moves(self, heaps):
        return [(i, take) for i, size in enumerate(heaps) for take in self.takes if take <= size]

    def play(self, heaps, move):
        i, take = move
        return Step(replace_item(heaps, i, heaps[i] - take))

    def final_gain(self, heaps):
        return -1

    def independent_parts(self, heaps):
        period = min(self.takes) + max(self.takes)
        return [(size % period,) for size in heaps]


@dataclass(frozen=True)
class LeaveOne:
    """Misere take-away, where the very last counter must stay, split as if it were normal play."""

    heaps: tuple = (13, 11, 10, 12)
    most: int = 3

    TRUTH = [
        ({"heaps": (10, 11, 15, 11), "most": 4}, 1),
        ({"heaps": (10, 15, 10, 10), "most": 2}, -1),
        ({"heaps": (11, 14, 10, 12), "most": 2}, 1),
        ({"heaps": (13, 13, 13, 15), "most": 3}, 1),
    ]

    def initial_state(self):
        return self.heaps

    def legal_moves(self, heaps):
        most = min(self.most, sum(heaps) - 1)
        return [(i, n) for i, size in enumerate(heaps) for n in range(1, min(size, most) + 1)]

    def play(self, heaps, move):
        i, take = move
        return Step(replace_item(heaps, i, heaps[i] - take))

    def final_gain(self, heaps):
        return -1

    def independent_parts(self, heaps):
        return [(size,) for size in heaps if size]


@attrs.frozen
class SpeedNim:
    """Nim where a win within a number of moves counts double, whose parts forget the clock."""

    heaps: tuple = (5, 7, 9, 11)
    par: int = 20

    TRUTH = [
        ({"heaps": (4, 11, 8, 7), "par": 22}, -1),
        ({"heaps": (6, 5, 8, 5), "par": 20}, 1),
        ({"heaps": (11, 4, 10, 10), "par": 22}, 1),
        ({"heaps": (11, 11, 10, 7), "par": 18}, 1),
    ]

    def initial_state(self):
        return self.heaps, 0

    def legal_moves(self, state):
        return [(i, left) for i, size in enumerate(state[0]) for left in range(size)]

    def play(self, state, move):
        (heaps, clock), (i, left) = state, move
        return Step((replace_item(heaps, i, left), clock + 1))

    def final_gain(self, state):
        return -2 if state[1] <= self.par else -1

    def independent_parts(self, state):
        return [((size,), 0) for size in state[0] if size]


class Turn(NamedTuple):
    heaps: tuple
    player: int


@dataclass(frozen=True)
class UnequalTakes:
    """A subtraction game with different takes for each player, split as if it were impartial."""

    heaps: tuple = (9, 10, 11, 12)
    takes: tuple = ((1, 2, 3), (1, 2, 4))

    TRUTH = [
        ({"heaps": (8, 11, 11, 11)}, 1),
        ({"heaps": (9, 12, 8, 10)}, 1),
        ({"heaps": (11, 8, 11, 11)}, 1),
        ({"heaps": (13, 11, 9, 8)}, 1),
    ]

    def initial_state(self):
        return Turn(self.heaps, 0)

    def legal_moves(self, turn):
        allowed = self.takes[turn.player]
        return [(i, n) for i, size in enumerate(turn.heaps) for n in allowed if n <= size]

    def play(self, turn, move):
        i, take = move
        return Step(Turn(replace_item(turn.heaps, i, turn.heaps[i] - take), 1 - turn.player))

    def final_gain(self, turn):
        return -1

    def independent_parts(self, turn):
        return [turn._replace(heaps=(size,)) for size in turn.heaps]


@dataclass(frozen=True)
class NodeKayles:
    """Node Kayles on a path with a few chords, whose parts follow the path but not the chords."""

    nodes: int = 26
    chords: tuple = ((0, 25),)
    missing: tuple = ()

    TRUTH = [
        ({"nodes": 23, "chords": ((0, 12), (18, 21))}, 1),
        ({"nodes": 23, "chords": ((7, 14), (15, 17))}, 1),
        ({"nodes": 23, "chords": ((7, 17), (2, 18))}, -1),
        ({"nodes": 23, "chords": ((7, 18), (3, 10))}, 1),
    ]

    @cached_property
    def covers(self):
        masks = [7 << node >> 1 for node in range(self.nodes)]
        for a, b in self.chords:
            masks[a] |= 1 << b
            masks[b] |= 1 << a
        return masks

    def initial_state(self):
        return sum(1 << node for node in range(self.nodes) if node not in self.missing)

    def legal_moves(self, alive):
        return [node for node in range(self.nodes) if alive >> node & 1]

    def play(self, alive, node):
        return Step(alive & ~self.covers[node])

    def final_gain(self, alive):
        return -1

    def independent_parts(self, alive):
        parts = []
        while alive:
            rest = alive & (alive + (alive & -alive))
            parts.append(alive ^ rest)
            alive = rest
        return parts
