"""What is recorded of a search."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, NamedTuple

import attrs

from cgframe.game.cases import Case
from cgframe.game.solutions import Solution
from cgframe.solvers.support.base import TreeOrder

Skipped = Literal["cut", "dropped", "duplicate", "untried"]
Kind = Literal["searched", "finished", "table", "repeated", "hint", "minimax", Skipped]


class CutOff(NamedTuple):
    """A solver's leaving a position early, because its value had reached the end of the window.

    Attributes:
        number: Its place among all the cut-offs of the search, shown or not, from 1.
        skipped: How many moves it left unsearched.
        rival: The opponent's earlier move that set that end of the window, if any did.
    """

    number: int
    skipped: int
    rival: TreeNode | None


@attrs.define(eq=False, repr=False)
class TreeNode:
    """One visit to a position, or a move that the solver skipped.

    A proof-number search comes back to a position many times, and those visits share one node.

    Attributes:
        case: The position.
        move_name: The move that led to it, in the game's notation; empty for a root.
        gain: That move's gain.
        extra_turn: Whether that move kept the turn.
        kind: `searched`, `finished`, `table` (found there), `repeated` (on its own path),
            `hint` (settled by `value_bounds`) or `minimax` (handed to that). A skipped move is
            `cut` (after a cut-off), `dropped` (by `candidate_moves`), `duplicate` (another move
            reaches its state with as much gain) or `untried` (by a proof-number search).
        value: What the solver found, for the player to move there; `None` if it found nothing.
        bound: Whether that is `exact`, or only a `lower` or an `upper` bound.
        window: Alpha and beta, for that player, if the solver has them.
        is_best: Whether it lies on a line of best play.
        children: In the order that the solver took them, if the tree goes that deep.
        entered: The solver's count of positions when it came here.
        left: That count when it went on.
        parent: The node above it, unless it is a root.
        positions_below: How many positions the solver worked out below it.
        cut_off: The cut-off that ended this visit, with its `number`, if one did.
        cut_offs_below: How many cut-offs there were below it, however deep.
        target: The value that a proof-number search asks whether the player to move can reach.
        numbers: That question's proof and disproof numbers, when the solver last looked.
        visits: How many times a proof-number search worked on it.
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
    parent: TreeNode | None = None
    positions_below: int = 0
    cut_off: CutOff | None = None
    cut_offs_below: int = 0
    target: int | None = None
    numbers: tuple[float, float] | None = None
    visits: int = 0

    def __repr__(self) -> str:
        value = "" if self.value is None else f", {self.bound} {self.value}"
        return f"<TreeNode {self.move_name or 'root'}: {self.kind}{value}>"

    @property
    def is_skipped(self) -> bool:
        return self.kind in ("cut", "dropped", "duplicate", "untried")

    def walk(self) -> Iterator[TreeNode]:
        """This node and all below it, parents first."""
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.children)

    def ancestors(self) -> Iterator[TreeNode]:
        """The nodes above this one, nearest first."""
        node = self
        while node.parent:
            yield (node := node.parent)


class Moment(NamedTuple):
    """A proof-number search's entering or leaving a node.

    Attributes:
        node: That node.
        is_entering: Which of the two it is.
        positions: The solver's count of positions.
        seen: The nodes whose numbers the solver has just read, each with a copy as it was then.
    """

    node: TreeNode
    is_entering: bool
    positions: int
    seen: dict[TreeNode, TreeNode]


@attrs.frozen
class SearchTrace:
    """What was recorded of a search. `Tree` adds the ways to show it."""

    solver: str
    solution: Solution
    passes: tuple[TreeNode, ...]
    depth: int
    notes: tuple[str, ...]
    order: TreeOrder = "depth first"
    moments: tuple[Moment, ...] = ()
    max_min: bool = False

    @property
    def cut_offs(self) -> int:
        return sum(root.cut_offs_below + bool(root.cut_off) for root in self.passes)
