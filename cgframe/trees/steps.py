"""A recorded search as steps, in the order that the solver took them, each with its words."""

from typing import NamedTuple

from cgframe.trees.nodes import SearchTrace, TreeNode
from cgframe.trees.wording import Wording, label_of, work_of


class SearchStep(NamedTuple):
    """One step of a search.

    Attributes:
        node: Where the solver is.
        positions: How many it has worked out by then.
        cut_offs: How many it has made by then.
        words: What it does.
        is_cut_off: Whether the words give the reason for a cut-off.
    """

    node: TreeNode
    positions: int
    cut_offs: int
    words: str
    is_cut_off: bool = False


class Steps:
    """The steps of a search, and what each node looks like as they go by.

    Attributes:
        wording: How they are told.
        steps: In order.
        entering: The step at which each node is reached.
        leaving: The step from which its result is known.
        numbers: A node's proof and disproof numbers, with the step at which each pair appears.
    """

    def __init__(self, trace: SearchTrace, wording: Wording) -> None:
        self.steps: list[SearchStep] = []
        self.entering: dict[TreeNode, int] = {}
        self.leaving: dict[TreeNode, int] = {}
        self.numbers: dict[TreeNode, list[tuple[int, str]]] = {}
        self.wording, self._cut_offs = wording, 0
        if trace.order == "breadth first":
            self._level_by_level(trace.passes[0], trace.solution.stats.positions)
        elif trace.moments:
            self._best_first(trace)
        else:
            for root in trace.passes:
                self._depth_first(root)

    def _depth_first(self, node: TreeNode) -> None:
        self.entering[node] = len(self.steps)
        if node.children:
            window = f" with the {self.wording.aim(node)}" if node.window else ""
            self._add(node, min(node.entered + 1, node.left), f"Enter {_name(node)}{window}.")
        else:
            self._cut_offs += node.cut_offs_below
        first_skipped = next((child for child in node.children if child.kind == "cut"), None)
        for child in node.children:
            if child is first_skipped and node.cut_off:
                self.entering[child] = self.leaving[child] = len(self.steps)
                self._cut_off(node, child, "")
            else:
                self._depth_first(child)
        self.leaving[node] = len(self.steps)
        if node.cut_off and not first_skipped:  # the moves that it skips lie below the depth
            self._cut_off(node, node, f", at {_name(node)}")
        else:
            verb = "Leave" if node.children else "Skip" if node.is_skipped else "Take"
            facts = self.wording.result(node), label_of(node), work_of(node)
            self._add(node, node.left, f"{verb} {_name(node)}: {', '.join(filter(None, facts))}.")

    def _cut_off(self, node: TreeNode, shown_at: TreeNode, place: str) -> None:
        assert node.cut_off
        self._cut_offs = node.cut_off.number
        words = f"Cut-off {self._cut_offs:,}{place}: {self.wording.reason(node)}"
        self.steps.append(SearchStep(shown_at, node.left, self._cut_offs, words, is_cut_off=True))

    def _level_by_level(self, root: TreeNode, positions: int) -> None:
        listed = [root]
        for node in listed:
            self.entering[node] = len(self.steps)
            known = ": it is there already" * (node.kind == "table")
            self._add(node, node.left, f"List {_name(node)}{known}.")
            listed += node.children
        self.leaving = dict.fromkeys(listed, len(self.steps))
        self._add(root, positions, "List the rest, then value them all from the end back.")

    def _best_first(self, trace: SearchTrace) -> None:
        wording = self.wording
        for node, is_entering, positions, seen in trace.moments:
            step, now = len(self.steps), seen[node]
            for each, copy in seen.items():
                self._show_numbers(each, copy)
            if not is_entering:
                facts = wording.numbers(now), wording.result(now) or "still open", label_of(now)
                words = f"Leave {_name(node)}: {', '.join(filter(None, facts))}."
            elif node.parent:
                words = f"Enter {_name(node)}, with {wording.numbers(now)}: {wording.choice(node)}."
            else:
                words = f"Enter the start with the {wording.aim(node)}."
            self._add(node, positions, words)
            if not is_entering and not node.parent:  # the pass is over, and the rest stays open
                for each in node.walk():
                    self.entering.setdefault(each, step)
                    self.leaving.setdefault(each, step)

    def _show_numbers(self, node: TreeNode, copy: TreeNode) -> None:
        step, numbers = len(self.steps), self.wording.numbers(copy)
        self.entering.setdefault(node, step)
        if copy.value is not None:
            self.leaving.setdefault(node, step)
        history = self.numbers.setdefault(node, [])
        if not history or history[-1][1] != numbers:
            history.append((step, numbers))

    def _add(self, node: TreeNode, positions: int, words: str) -> None:
        self.steps.append(SearchStep(node, positions, self._cut_offs, words))


def _name(node: TreeNode) -> str:
    return node.move_name if node.parent else "the start"
