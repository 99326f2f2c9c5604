"""Objects share a key only if all that they hold is alike."""

from collections import OrderedDict, deque
from copy import deepcopy
from itertools import combinations
from types import SimpleNamespace

import numpy as np

from cgframe.adapters.contents import contents


class Slotted:
    __slots__ = ("_hidden",)

    def __init__(self, hidden):
        self._hidden = hidden

    def __eq__(self, other):
        return True


class Row(list):
    def __init__(self, mover):
        self.mover = mover


def test_copies_are_alike_and_nothing_else_is():
    loop, row = [], [0]
    loop.append(loop)
    values = [
        *([0], (0,), {0}, deque([0]), {0: 0}, loop, [[]], [row, row], [[0], [0]]),
        *(
            Slotted(1),
            Slotted(2),
            Row("X"),
            Row("O"),
            len,
            max,
            Slotted(1).__eq__,
            Slotted(2).__eq__,
        ),
        *(SimpleNamespace(board=[1]), SimpleNamespace(board=[2]), bytearray(1), bytearray(2)),
        *(np.zeros((1, 2), int), np.zeros((2, 1), int), np.ones((2, 1), int)),
        *(OrderedDict(a=1, b=2), OrderedDict(b=2, a=1)),
    ]
    assert all(len({contents(value), contents(deepcopy(value))}) == 1 for value in values)
    assert all(contents(one) != contents(other) for one, other in combinations(values, 2))
    assert contents({1: "X", 2: "O"}) == contents({2: "O", 1: "X"})
