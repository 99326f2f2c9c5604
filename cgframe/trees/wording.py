"""The words for a recorded search, which its text, its pictures and the page all share."""

from math import inf

import attrs

from cgframe.display.notation import counted, signed
from cgframe.game.cases import player
from cgframe.game.rules import move_value
from cgframe.trees.nodes import Kind, SearchTrace, TreeNode

_KIND_WORDS: dict[Kind, str] = {
    "searched": "",
    "finished": "game over",
    "table": "table hit",
    "repeated": "repeats",
    "hint": "settled by value_bounds",
    "minimax": "valued by minimax",
    "cut": "cut off",
    "dropped": "not a candidate",
    "duplicate": "duplicate",
    "untried": "not tried",
}
_MOST_MOVES_NAMED = 6


@attrs.frozen
class Wording:
    """The words for values, which depend on whose side they are seen from.

    Attributes:
        max_min: Whether a value is the first player's final lead, and not the mover's own gain.
        has_symbols: Whether signs such as ≥ and ∞ may be used.
    """

    max_min: bool
    has_symbols: bool = False

    def summary(self, trace: SearchTrace) -> str:
        root, value = trace.passes[0], trace.solution.value
        margin = signed(root.case.margin(value))
        work = counted(trace.solution.stats.positions, "position")
        work += f" in {len(trace.passes)} passes" * (len(trace.passes) > 1)
        work += f", with {counted(trace.cut_offs, 'cut-off')}" * bool(trace.cut_offs)
        if self.max_min:
            return f"The value for MAX is {margin}, from {work}."
        so_far = f" With the points so far, the margin is {margin}." * bool(root.case.lead)
        return f"The value for {self.mover(root)} is {signed(value)}, from {work}.{so_far}"

    def legend(self, trace: SearchTrace) -> str:
        if trace.order == "best first":
            facts, whose = "value and target", "MAX" if self.max_min else "the player"
            more = (
                f" The proof number (pn) estimates the work left to show that {whose} reaches the "
                "target, and the disproof number (dn) the work to show the opposite."
            )
        else:
            facts, more = "value and window", ""
        if self.max_min:
            return f"MAX is the first player, A. Each {facts} is for MAX's final lead.{more}"
        return f"Each {facts} is for the player to move there.{more}"

    def pass_title(self, trace: SearchTrace, number: int) -> str:
        root = self._seen(trace.passes[number - 1])
        target = root.window[1] if root.window else root.target
        assert target is not None
        answer = "Yes" if root.bound == "lower" else "No"
        return f"Pass {number}: is the value at least {self._number(target)}? {answer}."

    def mover(self, node: TreeNode) -> str:
        is_first = node.case.first_to_move
        return ("MAX" if is_first else "MIN") if self.max_min else player(is_first)

    def result(self, node: TreeNode) -> str:
        """The mover, and the value or bound; or nothing if none was found."""
        if (seen := self._seen(node)).value is None:
            return ""
        lower, upper = ("≥", "≤") if self.has_symbols else (">=", "<=")
        sign = {"exact": "=", "lower": lower, "upper": upper}[seen.bound]
        return f"{self.mover(node)} {sign} {signed(seen.value)}"

    def window(self, node: TreeNode) -> str:
        window = self._seen(node).window
        return "({}, {})".format(*map(self._number, window)) if window else ""

    def aim(self, node: TreeNode) -> str:
        """What the solver wanted to know there: its window, or its target."""
        if (target := self._seen(node).target) is not None:
            return f"target {signed(target)}"
        return f"window {self.window(node)}" if node.window else ""

    def numbers(self, node: TreeNode, form: str = "proof {}, disproof {}") -> str:
        if not (numbers := self._seen(node).numbers):
            return ""
        return form.format(*(self._infinity if each == inf else each for each in numbers))

    def choice(self, node: TreeNode) -> str:
        """Why a proof-number search chooses the move that leads to a node."""
        assert node.parent
        is_proving = node.parent.case.first_to_move if self.max_min else node.extra_turn
        least = "proof" if is_proving else "disproof"
        return f"by its {least} number, it looks the easiest for {self.mover(node.parent)}"

    def reason(self, node: TreeNode) -> str:
        """Why a node was cut off: whose value, against whose bound."""
        seen, is_flipped = self._seen(node), self._is_flipped(node)
        assert node.cut_off and seen.window and seen.value is not None
        reaches, beyond = ("at most", "above") if is_flipped else ("at least", "below")
        bound = self._number(seen.window[0 if is_flipped else 1])
        value = f"{self.mover(node)}'s value"
        if rival := node.cut_off.rival:
            assert rival.parent and rival.value is not None
            worth = self._value(rival.parent, move_value(rival.gain, rival.extra_turn, rival.value))
            against = (
                f"{self.mover(rival.parent)} already has {self._number(worth)} by playing "
                f"{rival.move_name} {place_of(rival.parent)}, and would come here only if {value} "
                f"were {beyond} {bound}"
            )
        else:
            against = f"The search asks only whether it is {reaches} {bound}"
        return (
            f"{value} here is {reaches} {signed(seen.value)}. {against}. "
            f"So the search skips {counted(node.cut_off.skipped, 'move')}."
        )

    def _is_flipped(self, node: TreeNode) -> bool:
        return self.max_min and not node.case.first_to_move

    def _value(self, node: TreeNode, value: float) -> float:
        if isinstance(value, float) and value in (inf, -inf):  # a lead may not fit in a float
            return -value if self._is_flipped(node) else value
        return node.case.margin(int(value)) if self.max_min else value

    def _seen(self, node: TreeNode) -> TreeNode:
        """A node with its figures as they are shown. This alone turns them to MAX's side."""
        if not self.max_min:
            return node
        seen, margin = attrs.evolve(node), node.case.margin
        if node.value is not None:
            seen.value = margin(node.value)
        if node.window:
            alpha, beta = sorted(self._value(node, end) for end in node.window)
            seen.window = alpha, beta
        if node.target is not None:  # MIN reaches its target just when MAX misses the next value
            seen.target = margin(node.target) + self._is_flipped(node)
        if self._is_flipped(node):
            seen.numbers = node.numbers and (node.numbers[1], node.numbers[0])
            if node.bound != "exact":
                seen.bound = "lower" if node.bound == "upper" else "upper"
        return seen

    @property
    def _infinity(self) -> str:
        return "∞" if self.has_symbols else "inf"

    def _number(self, number: float) -> str:
        if number in (inf, -inf):
            return ("+" if number > 0 else "-") + self._infinity
        return signed(int(number))


def move_of(node: TreeNode) -> list[str]:
    """The name of the move that led to a node, and what it does."""
    effects = f"gains {node.gain}" * bool(node.gain), "again" * node.extra_turn
    return [node.move_name, *filter(None, effects)]


def place_of(node: TreeNode) -> str:
    """Where a node is, by the moves from the root."""
    names = [each.move_name for each in (node, *node.ancestors()) if each.parent][::-1]
    if len(names) > _MOST_MOVES_NAMED:
        names = ["...", *names[-_MOST_MOVES_NAMED:]]
    return f"after {', '.join(names)}" if names else "at the start"


def label_of(node: TreeNode) -> str:
    """How a visit ended, unless all its moves were searched."""
    return f"cut-off {node.cut_off.number:,}" if node.cut_off else _KIND_WORDS[node.kind]


def work_of(node: TreeNode) -> str:
    """The work that a node stands for: its visits, its hidden positions, and all its cut-offs."""
    hidden = 0 if node.children else node.positions_below
    counts = (hidden, "position"), (node.cut_offs_below, "cut-off")
    below = " and ".join(counted(count, noun) for count, noun in counts if count)
    visits = counted(node.visits, "visit") * (node.visits > 1)
    return ", ".join(filter(None, (visits, below and f"{below} below")))
