"""What is recorded of a search, and the words for it."""

from __future__ import annotations

from collections.abc import Iterator
from math import inf
from typing import Literal

import attrs

from cgframe.display.notation import counted, signed
from cgframe.game.cases import Case, player
from cgframe.game.solutions import Solution

Kind = Literal["searched", "finished", "table", "repeated", "hint", "cut", "dropped"]
KIND_WORDS: dict[Kind, str] = {
    "searched": "",
    "finished": "game over",
    "table": "table hit",
    "repeated": "repeats",
    "hint": "settled by value_bounds",
    "cut": "cut off",
    "dropped": "not a candidate",
}


@attrs.define(eq=False, repr=False)
class TreeNode:
    """One visit to a position, or a move that the solver skipped.

    Attributes:
        case: The position.
        move_name: The move that led to it, in the game's notation; empty for a root.
        gain: That move's gain.
        extra_turn: Whether that move kept the turn.
        kind: `searched`, `finished`, `table` (found there), `repeated` (on its own path),
            `hint` (settled by `value_bounds`), `cut` (skipped after a cut-off) or `dropped`
            (left out by `candidate_moves`).
        value: What the solver found, for the player to move there; `None` if it was skipped.
        bound: Whether that is `exact`, or only a `lower` or an `upper` bound.
        window: Alpha and beta, for that player, if the solver has them.
        is_best: Whether it lies on a line of best play.
        children: In the order that the solver took them, if the tree goes that deep.
        entered: The solver's count of positions when it came here.
        left: That count when it went on.
    """

    case: Case
    move_name: str = ""
    gain: int = 0
    extra_turn: bool = False
    kind: Kind = "searched"
    value: int | None = None
    bound: Literal["exact", "lower", "upper"] = "exact"
    window: tuple[float, float] | None = None
    is_best: bool = False
    children: list[TreeNode] = attrs.field(factory=list)
    entered: int = 0
    left: int = 0

    def __repr__(self) -> str:
        return f"<TreeNode {self.move_name or 'root'}: {self.kind}, {result_of(self)}>"

    def walk(self) -> Iterator[TreeNode]:
        """This node and all below it, parents first."""
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.children)


@attrs.frozen
class SearchTrace:
    """What was recorded of a search. `Tree` adds the ways to show it."""

    solver: str
    solution: Solution
    passes: tuple[TreeNode, ...]
    depth: int
    notes: tuple[str, ...]


def summary(trace: SearchTrace) -> str:
    value, mover = signed(trace.solution.value), mover_of(trace.passes[0])
    passes = f" in {len(trace.passes)} passes" * (len(trace.passes) > 1)
    positions = counted(trace.solution.stats.positions, "position")
    case = trace.passes[0].case
    margin = f" With the points so far, the margin is {signed(case.margin(trace.solution.value))}."
    return f"The value for {mover} is {value}, from {positions}{passes}." + margin * bool(case.lead)


def pass_title(trace: SearchTrace, number: int) -> str:
    root = trace.passes[number - 1]
    assert root.window
    answer = "Yes" if root.bound == "lower" else "No"
    return f"Pass {number}: is the value at least {_number(root.window[1])}? {answer}."


def mover_of(node: TreeNode) -> str:
    return player(node.case.first_to_move)


def move_of(node: TreeNode) -> list[str]:
    """The name of the move that led to a node, and what it does."""
    effects = f"gains {node.gain}" * bool(node.gain), "again" * node.extra_turn
    return [node.move_name, *filter(None, effects)]


def result_of(node: TreeNode, signs: tuple[str, str] = (">=", "<=")) -> str:
    if node.value is None:
        return ""
    sign = {"exact": "=", "lower": signs[0], "upper": signs[1]}[node.bound]
    return f"{sign} {signed(node.value)}"


def window_of(node: TreeNode, infinity: str = "inf") -> str:
    if node.window is None:
        return ""
    return "({}, {})".format(*(_number(end).replace("inf", infinity) for end in node.window))


def hidden_below(node: TreeNode) -> int:
    """The positions that the solver worked out below a node that is shown without children."""
    return max(node.left - node.entered - 1, 0)


def _number(number: float) -> str:
    return f"{number:+}" if number in (inf, -inf) else signed(int(number))
