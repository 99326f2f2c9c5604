"""Run a plain solver, and keep the top of the tree that it walks."""

import attrs

from cgframe.errors import InputError, UnsupportedGameError, brief
from cgframe.game.cases import Case
from cgframe.game.model import ExtraTurnGame, Move, State
from cgframe.game.moves import find_move
from cgframe.game.optional import may_repeat
from cgframe.game.rules import Rules
from cgframe.game.snapshots import hashable
from cgframe.game.solutions import Solution
from cgframe.loading.registry import SolverSpec, load_solver, plain_solvers, solver_label
from cgframe.runtime.limits import Limits
from cgframe.solvers.support.base import Solver, titles_of, tree_walked_by
from cgframe.solving.checked_solver import CheckedSolver
from cgframe.solving.solve import Default, state_or_initial
from cgframe.trees.nodes import Moment, TreeNode
from cgframe.trees.proof_tracer import ProofTracer
from cgframe.trees.recorder import MOST_NODES, Recorder, add_child
from cgframe.trees.tracer import Tracer
from cgframe.trees.tree import Tree

DEFAULT_DEPTH = 2
_TEXTBOOK = "alpha-beta:null_window=false"


def search_tree(
    game: ExtraTurnGame[State, Move] | Case[State, Move],
    state: State | Default = Default.INITIAL_STATE,
    *,
    solver: SolverSpec | None = None,
    depth: int = DEFAULT_DEPTH,
    max_min: bool = False,
    time_limit: float | None = None,
    memory_limit: int | str | None = None,
) -> Tree:
    """Solve a case, or a state of a game, and give the tree that the solver walked.

    Args:
        game: The rules, or a case.
        state: The position; by default the opening one.
        solver: A solver that searches in Python, with any options. By default it is
            `alpha-beta:null_window=false`, or `retrograde` where positions may repeat. A plugin's
            solver is drawn too, if it calls its own `search` or `recurse`.
        depth: How many moves down to record. The solver goes on to the end of the game.
        max_min: Whether to show every value from the first player's side, as textbooks do.
        time_limit: Seconds before a `LimitError`.
        memory_limit: Bytes, or a size such as `"4G"`, that the process may grow by.
    """
    case = game if isinstance(game, Case) else Case(game, state_or_initial(game, state))
    tree = record_tree(case, solver, depth, Limits(time_limit, memory_limit).started())
    return attrs.evolve(tree, max_min=max_min)


def record_tree(case: Case, solver: SolverSpec | None, depth: int, limits: Limits) -> Tree:
    if type(depth) is not int or depth < 0:
        raise InputError(f"the depth must be 0 or more, not {brief(depth)}")
    solver = solver or ("retrograde" if may_repeat(case.game) else _TEXTBOOK)
    build = load_solver(solver)
    if isinstance(cls := getattr(build, "func", build), type) and not tree_walked_by(cls):
        raise _not_plain(solver)
    checked, notes = CheckedSolver(solver, case.game, limits), []
    if not (order := tree_walked_by(checked.solver)):
        raise _not_plain(checked.label)
    moments: list[Moment] = []
    if order == "breadth first":
        solution = checked.solve(case.state)
        root, kept = _breadth_first(case, depth)
        roots, left_out = [root], 0
    else:
        solution, tracer = _traced(checked, case, depth)
        roots, kept, left_out, moments = tracer.roots, tracer.depth, tracer.left_out, tracer.moments
    if kept < depth:
        notes.append(f"The tree is cut at depth {kept}, since a deeper one is too large.")
    if left_out:
        notes.append(f"The tree is cut after {MOST_NODES:,} nodes; {left_out:,} more are left out.")
    for node in (node for root in roots for node in root.walk()):
        if node.value is None and not node.is_skipped and not node.numbers:
            node.value = checked.value_of(node.case.state)  # it is in the table
    _mark_best_line(roots, solution, checked)
    return Tree(checked.label, solution, tuple(roots), kept, tuple(notes), order, tuple(moments))


def _traced(checked: CheckedSolver, case: Case, depth: int) -> tuple[Solution, Recorder]:
    """Solve a case with rules that record the search."""
    if not isinstance(solver := checked.solver, Solver):
        raise _not_plain(checked.label)
    is_best_first = tree_walked_by(solver) == "best first"
    tracer = (ProofTracer if is_best_first else Tracer)(solver, case, depth)
    rules, solver.rules = solver.rules, tracer
    if isinstance(tracer, Tracer):
        vars(solver)["search"] = tracer.around(solver.search)
    solution = checked.solve(case.state)
    vars(solver).pop("search", None)
    solver.rules = rules
    if not tracer.roots:
        tracer.roots.append(TreeNode(case, kind="finished", value=solution.value, left=1))
    elif isinstance(tracer, Tracer) and not tracer.has_recursed:
        raise _not_plain(checked.label)
    return solution, tracer


def _breadth_first(case: Case, depth: int) -> tuple[TreeNode, int]:
    """Build the tree level by level, with each state under the first that leads to it."""
    rules, root = Rules(case.game), TreeNode(case, left=1)
    level, numbers, size = [root], {hashable(case.state): 0}, 0
    for reached in range(depth + 1):
        edges = [(node, rules.edges(node.case.state)) for node in level]
        for node, own in edges:
            node.kind = "searched" if own else "finished"
        size += sum(len(own) for _, own in edges)
        if reached == depth or size > MOST_NODES or not level:
            break
        level = []
        for node, own in edges:
            for edge in own:
                child = add_child(node, edge, "table", len(numbers))
                if edge[1] not in numbers:
                    numbers[edge[1]] = len(numbers)
                    child.left += 1
                    level.append(child)
    return root, reached if level else depth


def _mark_best_line(roots: list[TreeNode], solution: Solution, checked: CheckedSolver) -> None:
    """Mark the best line in the pass that proved it. Values are asked, as bounds may mislead."""
    node = [root for root in roots if root.bound != "upper"][-1]
    value, node.is_best = solution.value, True
    choices = _reached_by(node, solution.best_move)
    while True:
        for child in choices:
            rest = value - child.gain if child.extra_turn else child.gain - value
            if child.value == rest == checked.value_of(child.case.state):
                break
        else:
            return
        child.is_best, value, choices = True, rest, child.children
        if may_repeat(checked.game):  # where the right value is not enough
            choices = _reached_by(child, checked.solve(child.case.state).best_move)


def _reached_by(node: TreeNode, move: object) -> list[TreeNode]:
    """Return a list of the child that a move leads to, if the tree has it."""
    moves = [child.case.moves[-1] for child in node.children]
    at = find_move(Rules(node.case.game), node.case.state, move, moves)
    return [] if at is None else [node.children[at]]


def _not_plain(solver: SolverSpec) -> UnsupportedGameError:
    return UnsupportedGameError(
        f"there is no tree to show for {solver_label(solver)}; "
        f"choose {', '.join(name for name, cls in plain_solvers().items() if titles_of(cls))}, "
        "or a solver that calls its own `search` or `recurse`"
    )
