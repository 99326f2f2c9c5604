"""Run a plain solver, and keep the top of the tree that it walks."""

from cgframe.errors import InputError, UnsupportedGameError, brief
from cgframe.game.cases import Case
from cgframe.game.model import ExtraTurnGame, Move, State
from cgframe.game.moves import find_move
from cgframe.game.optional import may_repeat
from cgframe.game.rules import Rules
from cgframe.game.snapshots import hashable
from cgframe.game.solutions import Solution
from cgframe.loading.registry import SolverSpec, load_solver, solver_label
from cgframe.runtime.limits import Limits
from cgframe.solvers.support.base import Solver, tree_walked_by
from cgframe.solving.checked_solver import CheckedSolver
from cgframe.solving.solve import Default, state_or_initial
from cgframe.trees.nodes import TreeNode
from cgframe.trees.tracer import MOST_NODES, Tracer, add_child
from cgframe.trees.tree import Tree

DEFAULT_DEPTH = 2
_TEXTBOOK = "alpha-beta:null_window=false"


def search_tree(
    game: ExtraTurnGame[State, Move] | Case[State, Move],
    state: State | Default = Default.INITIAL_STATE,
    *,
    solver: SolverSpec | None = None,
    depth: int = DEFAULT_DEPTH,
    time_limit: float | None = None,
    memory_limit: int | str | None = None,
) -> Tree:
    """Solve a case, or a state of a game, and give the tree that the solver walked.

    Args:
        game: The rules, or a case.
        state: The position; by default the opening one.
        solver: `memo`, `bottom-up`, `alpha-beta` or `retrograde`, with any options. By default it
            is `alpha-beta:null_window=false`, or `retrograde` where positions may repeat. A
            plugin's solver is drawn too, if it calls its own `search` or `recurse`.
        depth: How many moves down to record. The solver goes on to the end of the game.
        time_limit: Seconds before a `LimitError`.
        memory_limit: Bytes, or a size such as `"4G"`, that the process may grow by.
    """
    case = game if isinstance(game, Case) else Case(game, state_or_initial(game, state))
    return record_tree(case, solver, depth, Limits(time_limit, memory_limit).started())


def record_tree(case: Case, solver: SolverSpec | None, depth: int, limits: Limits) -> Tree:
    if type(depth) is not int or depth < 0:
        raise InputError(f"the depth must be 0 or more, not {brief(depth)}")
    solver = solver or ("retrograde" if may_repeat(case.game) else _TEXTBOOK)
    build = load_solver(solver)
    if isinstance(cls := getattr(build, "func", build), type) and not tree_walked_by(cls):
        raise _not_plain(solver)
    checked, notes = CheckedSolver(solver, case.game, limits), []
    if tree_walked_by(checked.solver) == "breadth first":
        solution = checked.solve(case.state)
        root, kept = _breadth_first(case, depth)
        roots, left_out = [root], 0
    else:
        solution, tracer = _depth_first(checked, case, depth)
        roots, kept, left_out = tracer.roots, tracer.depth, tracer.left_out
    if kept < depth:
        notes.append(f"The tree is cut at depth {kept}, to keep it within {MOST_NODES:,} nodes.")
    if left_out:
        notes.append(f"The tree is cut after {MOST_NODES:,} nodes; {left_out:,} more are left out.")
    for node in (node for root in roots for node in root.walk()):
        if node.value is None and node.kind not in ("cut", "dropped"):
            node.value = checked.value_of(node.case.state)  # it is in the table
    _mark_best_line(roots, solution, checked)
    return Tree(checked.label, solution, tuple(roots), kept, tuple(notes))


def _depth_first(checked: CheckedSolver, case: Case, depth: int) -> tuple[Solution, Tracer]:
    solver = checked.solver
    if not (isinstance(solver, Solver) and tree_walked_by(solver)):
        raise _not_plain(checked.label)
    rules, solver.rules = solver.rules, (tracer := Tracer(solver, case, depth))
    vars(solver)["search"] = tracer.around(solver.search)
    solution = checked.solve(case.state)
    del vars(solver)["search"]
    solver.rules = rules
    if not tracer.roots:  # the game is over
        tracer.enter(case.state)
        tracer.leave(solution.value)
    elif not tracer.has_recursed:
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
        "choose memo, bottom-up, alpha-beta or retrograde, or a solver that calls its own "
        "`search` or `recurse`"
    )
