"""Claim games, whose state is the set of items taken, as the bits of an integer."""

from __future__ import annotations

import operator
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from cgframe.errors import GameError, UnsupportedGameError, brief
from cgframe.game.faults import call
from cgframe.game.optional import (
    HasSubsetPoints,
    has_subset_points,
)
from cgframe.game.rules import Rules

if TYPE_CHECKING:
    from random import Random

    from numpy.typing import NDArray


def subset_sums(weights: Sequence[int], start: int = 0) -> NDArray[Any]:
    """An array whose entry k is `start` plus `weights[j]` for each bit j of k.

    Its type is int64, or Python's own integers if a sum might not fit.
    """
    import numpy as np

    fits = abs(start) + sum(map(abs, weights)) < 1 << 62
    sums = np.full(1 << len(weights), start, np.int64 if fits else object)
    for bit, weight in enumerate(weights):
        np.add(sums[: 1 << bit], weight, out=sums[1 << bit : 2 << bit])
    return sums


def bits_of(mask: int) -> Iterator[int]:
    """The positions of the set bits, lowest first."""
    while mask:
        yield (mask & -mask).bit_length() - 1
        mask &= mask - 1


def require_claim_game(rules: Rules) -> HasSubsetPoints:
    if not has_subset_points(game := rules.game):
        name = type(game).__name__
        raise UnsupportedGameError(f"{name} is not a claim game: it has no subset_points method")
    return game


def free_items(rules: Rules, state: Any) -> list[int]:
    """The item that each legal move takes, in rising order."""
    items = []
    for move, child, _, _ in rules.edges(state):
        try:
            added = operator.index(child) - operator.index(state)
        except TypeError:
            added = 0
        if added <= 0 or state < 0 or added.bit_count() != 1 or added & state:
            raise GameError(
                "in a claim game a state is an integer and a move sets one bit of it, but "
                f"play({brief(state)}, {brief(move)}) leads to {brief(child)}"
            )
        items.append(added.bit_length() - 1)
    return sorted(set(items))


def subset_points(rules: Rules, taken: int, items: Sequence[int]) -> NDArray[Any]:
    """The game's array of points, checked for its shape and type."""
    import numpy as np

    method = require_claim_game(rules).subset_points
    points = call("subset_points", lambda *given: np.asarray(method(*given)), taken, tuple(items))
    if points.shape != (1 << len(items),):
        problem = f"has the shape {points.shape}, not ({1 << len(items)},)"
    elif points.dtype.kind in "iub":
        return points
    elif points.dtype == object and all(hasattr(entry, "__index__") for entry in points):
        return np.array([int(entry) for entry in points], object)
    else:
        problem = f"holds {points.dtype}, not integers"
    raise GameError(f"subset_points({taken}, {brief(tuple(items))}) {problem}")


def points_of(rules: Rules, taken: int) -> int:
    return int(subset_points(rules, taken, ())[0])


def compare_forms(rules: Rules, state: int, random: Random) -> None:
    """Raise `GameError` if the array form and the scalar rules differ near a state."""
    free = free_items(rules, state)
    if not free and (gain := rules.final_gain(state)):
        raise GameError(f"a claim game has no final gain, but final_gain({state}) is {gain}")
    items = sorted(random.sample(free, min(4, len(free))))
    points = subset_points(rules, state, items).tolist()
    sets = subset_sums([1 << item for item in items], int(state)).tolist()
    index_of = {taken: k for k, taken in enumerate(sets)}
    for before, k in index_of.items():
        if free_items(rules, before) != [item for item in free if not before >> item & 1]:
            raise GameError(f"in a claim game every untaken item is a move, but not at {before}")
        for move, after, gain, extra_turn in rules.edges(before):
            if after in index_of:
                expected = int(points[index_of[after]]) - int(points[k])
                if (gain, bool(extra_turn)) != (expected, expected != 0):
                    raise GameError(
                        f"subset_points disagrees with play({before}, {brief(move)}): play gives "
                        f"gain={gain}, extra_turn={extra_turn}, and the array gives "
                        f"gain={expected}, extra_turn={expected != 0}"
                    )
