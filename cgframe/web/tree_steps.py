"""A solver's tree as rows to show, and the steps by which the solver walked through them."""

from collections.abc import Iterator
from itertools import count

from cgframe.analysis.explanation import board_picture
from cgframe.display.notation import counted, printable
from cgframe.errors import InputError, Proved, brief
from cgframe.game.cases import Case, margin_bounds
from cgframe.game.optional import find_optional, may_repeat
from cgframe.trees import nodes
from cgframe.trees.nodes import KIND_WORDS, TreeNode
from cgframe.trees.text_and_dot import board_lines
from cgframe.trees.tree import Tree
from cgframe.trees.tree_builder import record_tree
from cgframe.web.job_runner import Desk
from cgframe.web.requests import Record, Request

# The page chooses from these alone, since a solver's name can also be the path of a file to run.
_SOLVERS = {
    "memo:table=false": "Minimax",
    "memo": "Minimax with a table",
    "alpha-beta:table=false,ordering=false,hints=false,null_window=false": "Alpha-beta, bare",
    "alpha-beta:ordering=false,hints=false,null_window=false": "Alpha-beta with a table",
    "alpha-beta:hints=false,null_window=false": "Alpha-beta with a table and ordering",
    "alpha-beta:null_window=false": "Alpha-beta with a table, ordering and hints",
    "alpha-beta": "Alpha-beta with null windows too",
    "bottom-up": "Bottom-up",
    "retrograde": "Retrograde",
}
_DEEPEST = 12


def solvers_for(case: Case) -> dict[str, str]:
    return {"retrograde": _SOLVERS["retrograde"]} if may_repeat(case.game) else _SOLVERS


def walk(desk: Desk, case: Case, request: Request) -> Iterator[Record]:
    if request.solver not in solvers_for(case):
        raise InputError(f"there is no tree to show for {brief(request.solver)}")
    if not 1 <= request.depth <= _DEEPEST:
        raise InputError(f"the depth must be 1 to {_DEEPEST}")

    def describe(positions: int, proved: Proved) -> Record:
        bounds = margin_bounds(case, proved)
        return {"subject": "this position", "positions": positions, "bounds": bounds}

    with desk.reporting(describe):
        tree = record_tree(case, request.solver, request.depth, desk.limits)
    steps = _Steps(tree)
    yield {
        "summary": nodes.summary(tree),
        "notes": tree.notes,
        "positions": tree.solution.stats.positions,
        "steps": steps.told,
        "roots": [
            {
                **_row(root, steps),
                "move": nodes.pass_title(tree, number) if len(tree.passes) > 1 else "Start",
            }
            for number, root in enumerate(tree.passes, 1)
        ],
        "svg": tree.svg(),
    }


class _Steps:
    """What the solver does at each step, and at which steps it enters and leaves each node."""

    def __init__(self, tree: Tree) -> None:
        self.told: list[Record] = []
        self.entering: dict[TreeNode, int] = {}
        self.leaving: dict[TreeNode, int] = {}
        self.numbers = dict(zip((n for root in tree.passes for n in root.walk()), count()))
        if tree.solver == "bottom-up":
            self._level_by_level(tree.passes[0], tree.solution.stats.positions)
        else:
            for root in tree.passes:
                self._depth_first(root)

    def _depth_first(self, node: TreeNode) -> None:
        self.entering[node] = len(self.told)
        if node.children:
            window = f" with the window {nodes.window_of(node, '∞')}" if node.window else ""
            self._add(node, min(node.entered + 1, node.left), f"Enter {_name(node)}{window}.")
        for child in node.children:
            self._depth_first(child)
        self.leaving[node] = len(self.told)
        facts = ", ".join(filter(None, (_result(node), _remark(node))))
        verb = "Leave" if node.children else "Skip" if node.value is None else "Take"
        self._add(node, node.left, f"{verb} {_name(node)}: {facts}.")

    def _level_by_level(self, root: TreeNode, positions: int) -> None:
        listed = [root]
        for node in listed:
            self.entering[node] = len(self.told)
            known = ": it is there already" * (node.kind == "table")
            self._add(node, node.left, f"List {_name(node)}{known}.")
            listed += node.children
        self.leaving = dict.fromkeys(listed, len(self.told))
        self._add(root, positions, "List the rest, then value them all from the end back.")

    def _add(self, node: TreeNode, positions: int, words: str) -> None:
        self.told.append({"row": self.numbers[node], "positions": positions, "words": words})


def _row(node: TreeNode, steps: _Steps) -> Record:
    has_picture = find_optional(node.case.game, "draw_picture") is not None
    return {
        "move": printable(", ".join(nodes.move_of(node))),
        "player": nodes.mover_of(node),
        "result": _result(node),
        "window": nodes.window_of(node, "∞"),
        "remark": _remark(node),
        "kind": node.kind,
        "is_best": node.is_best,
        "svg": board_picture(node.case).svg() if has_picture else None,
        "text": None if has_picture else printable("\n".join(board_lines(node))),
        "entering": steps.entering[node],
        "leaving": steps.leaving[node],
        "children": [_row(child, steps) for child in node.children],
    }


def _name(node: TreeNode) -> str:
    return printable(node.move_name) or "the start"


def _result(node: TreeNode) -> str:
    result = nodes.result_of(node, ("≥", "≤"))
    return result and f"{nodes.mover_of(node)} {result}"


def _remark(node: TreeNode) -> str:
    below = 0 if node.children else nodes.hidden_below(node)
    return KIND_WORDS[node.kind] or f"{counted(below, 'position')} below" * bool(below)
