"""Claim games, whose state is the set of items taken, as the bits of an integer."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from cgframe.errors import FalseHintError, HintError, UnsupportedGameError, brief
from cgframe.game.faults import call
from cgframe.game.optional import HasSubsetPoints, has_subset_points
from cgframe.game.rules import Edge, Rules
from cgframe.game.variants import foreign_origin

if TYPE_CHECKING:
    from random import Random

    from numpy.typing import NDArray

GainOf = Callable[[int, int], int]
"""What `subset_points` says that a move gains, given the states before and after it."""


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
        why = "it has no subset_points method"
        if getattr(game, "subset_points", None):
            why = f"its subset_points is {foreign_origin(game, 'subset_points')}"
        raise UnsupportedGameError(f"{type(game).__name__} is not a claim game: {why}")
    return game


def not_a_claim_game(state: object, reason: str) -> FalseHintError:
    return FalseHintError(f"this is not a claim game: {reason}", "subset_points", state)


def free_items(rules: Rules, state: Any) -> list[int]:
    """The item that each legal move takes, in rising order."""
    items = []
    for move, child, _, _ in rules.edges(state):
        try:
            added = operator.index(child) - operator.index(state)
        except TypeError:
            added = 0
        if added <= 0 or state < 0 or added.bit_count() != 1 or added & state:
            raise not_a_claim_game(
                state,
                "a move must set one bit of an integer, but "
                f"play({brief(state)}, {brief(move)}) leads to {brief(child)}",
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
    raise HintError(f"subset_points({taken}, {brief(tuple(items))}) {problem}", "subset_points")


def points_of(rules: Rules, taken: int) -> int:
    return int(subset_points(rules, taken, ())[0])


def require_moves(rules: Rules, state: int, untaken: int) -> Sequence[Any]:
    """The legal moves, which must be the items that are the bits of `untaken`."""
    legal = rules.moves(state)
    if len(legal) != untaken.bit_count() and free_items(rules, state) != [*bits_of(untaken)]:
        problem = "the moves are not the untaken items" if legal else "play ends with items left"
        raise not_a_claim_game(state, f"{problem} at the state {state}")
    if not legal and (gain := rules.final_gain(state)):
        raise not_a_claim_game(state, f"final_gain({state}) is {gain}, not 0")
    return legal


def require_claim(state: int, edge: Edge, untaken: int, gain_of: GainOf) -> None:
    """Raise an error unless a move takes one untaken item, and scores as the array says."""
    move, child, gain, extra_turn = edge
    added = int(child) - state if hasattr(child, "__index__") else 0
    if added <= 0 or added.bit_count() != 1 or not added & untaken:
        raise not_a_claim_game(state, f"play({state}, {brief(move)}) leads to {brief(child)}")
    expected, is_last = gain_of(state, int(child)), added == untaken
    if gain != expected or not (is_last or bool(extra_turn) == (expected != 0)):
        raise not_a_claim_game(
            state,
            f"subset_points disagrees with play({state}, {brief(move)}): play gives gain={gain}, "
            f"extra_turn={extra_turn}, and the array gives gain={expected}, "
            f"extra_turn={expected != 0}",
        )


def compare_forms(rules: Rules, state: int, random: Random) -> None:
    """Raise `HintError` if the array form and the scalar rules differ near a state."""
    free = free_items(rules, state)
    items = sorted(random.sample(free, min(4, len(free))))
    sets = subset_sums([1 << item for item in items], int(state)).tolist()
    points = dict(zip(sets, map(int, subset_points(rules, state, items).tolist()), strict=True))
    for before in sets:
        untaken = sum(1 << item for item in free) & ~before
        for edge in rules.edges(before, require_moves(rules, before, untaken)):
            if edge[1] in points:
                require_claim(before, edge, untaken, lambda old, new: points[new] - points[old])
