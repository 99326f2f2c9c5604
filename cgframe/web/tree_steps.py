"""A solver's tree as rows to show, and the steps by which the solver walked through them."""

from collections.abc import Iterator

import attrs

from cgframe.analysis.explanation import board_picture
from cgframe.comparison.ablation import tree_solvers
from cgframe.display.notation import printable
from cgframe.errors import InputError, Proved, brief
from cgframe.game.cases import Case, margin_bounds, player
from cgframe.game.optional import find_optional
from cgframe.trees.nodes import TreeNode
from cgframe.trees.steps import Steps
from cgframe.trees.text_and_dot import board_lines
from cgframe.trees.tree import Tree
from cgframe.trees.tree_builder import record_tree
from cgframe.trees.wording import Wording, label_of, move_of, work_of
from cgframe.web.query_runner import QueryRunner
from cgframe.web.requests import Record, Request

_DEEPEST = 12


def tree_with_steps(runner: QueryRunner, case: Case, request: Request) -> Iterator[Record]:
    # Only these are allowed, since a solver's name can also be the path of a file to run.
    if request.solver not in (titles := tree_solvers(case)):
        raise InputError(f"there is no tree to show for {brief(request.solver)}")
    if not 1 <= request.depth <= _DEEPEST:
        raise InputError(f"the depth must be 1 to {_DEEPEST}")

    def describe(positions: int, proved: Proved) -> Record:
        bounds = margin_bounds(case, proved)
        return {"subject": "this position", "positions": positions, "bounds": bounds}

    with runner.reporting(describe):
        tree = record_tree(case, request.solver, request.depth, runner.limits)
    tree = attrs.evolve(tree, solver=titles[request.solver])
    nodes = [node for root in tree.passes for node in root.walk()]
    rows = {node: row for row, node in enumerate(nodes)}
    plain, max_min = (Steps(tree, Wording(each, has_symbols=True)) for each in (False, True))
    yield {
        "depth": tree.depth,
        "notes": tree.notes,
        "positions": tree.solution.stats.positions,
        "cut_offs": tree.cut_offs,
        "roots": [_row(root, plain) for root in tree.passes],
        "steps": [
            {
                "row": rows[step.node],
                "positions": step.positions,
                "cut_offs": step.cut_offs,
                "is_cut_off": step.is_cut_off,
            }
            for step in plain.steps
        ],
        # Both are sent, so that the switch needs no second search.
        "wordings": {"mover": _words(tree, nodes, plain), "max-min": _words(tree, nodes, max_min)},
    }


def _row(node: TreeNode, steps: Steps) -> Record:
    """The parts of a row that are the same from either side."""
    has_picture = find_optional(node.case.game, "draw_picture") is not None
    return {
        "player": player(node.case.first_to_move),
        "label": label_of(node),
        "work": work_of(node),
        "kind": "skipped " * node.is_skipped + node.kind,
        "is_best": node.is_best,
        "svg": board_picture(node.case).svg() if has_picture else None,
        "text": None if has_picture else printable("\n".join(board_lines(node))),
        "entering": steps.entering[node],
        "leaving": steps.leaving[node],
        "children": [_row(child, steps) for child in node.children],
    }


def _words(tree: Tree, nodes: list[TreeNode], steps: Steps) -> Record:
    """All that depends on whose side the values are seen from, with the rows parents first."""
    wording = steps.wording
    titles = {
        root: wording.pass_title(tree, number) if len(tree.passes) > 1 else "Start"
        for number, root in enumerate(tree.passes, 1)
    }
    return {
        "summary": f"{wording.summary(tree)} {wording.legend(tree)}",
        "steps": [printable(step.words) for step in steps.steps],
        "rows": [
            {
                "move": titles.get(node) or printable(", ".join(move_of(node))),
                "aim": wording.aim(node),
                "numbers": steps.numbers.get(node, []),
                "result": wording.result(node),
            }
            for node in nodes
        ],
        "svg": attrs.evolve(tree, max_min=wording.max_min).svg(),
    }
