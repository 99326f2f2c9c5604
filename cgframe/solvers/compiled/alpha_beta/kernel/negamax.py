"""The search: fail-soft alpha-beta on an explicit stack, for any compiled rules.

It is the twin of `solvers/alpha_beta.py`. What it spends on a node depends on the node's likely
size, which `effort` judges. The smallest use no table, and play each move only in its turn. Larger
ones do that for the first move, and then survey the rest: look them all up before searching any.
The largest survey all at once, as does every node of a game that does not order its own moves.
"""

from cgframe.compiler.front.registry import machine
from cgframe.compiler.library.raw_memory import load_acquire
from cgframe.solvers.compiled.alpha_beta.kernel import (
    abdada,
    history,
    move_picker,
    order_tuning,
    subtree_sizes,
    transposition_table,
)
from cgframe.solvers.compiled.alpha_beta.kernel.windows import (
    count,
    settles,
    settles_at_sight,
    window,
)
from cgframe.solvers.compiled.bridge import abi
from cgframe.solvers.compiled.bridge.abi import INFINITY, LARGEST, SHALLOW, Job, Node
from cgframe.solvers.compiled.bridge.rule_calls import child_of, halt, list_moves, log, plan_of
from cgframe.solvers.support.transposition_table import MOST_SEARCHES

_LOOK_AROUND_EVERY = 256  # positions


@machine
def start(job: Job, root: Node, target: int) -> None:
    """Make ready to test whether the root's value reaches the target."""
    root.alpha, root.beta, root.depth, root.side, root.anchor = target - 1, target, 0, 0, 0
    job.node, job.target = root, target
    job.pass_number += 1
    _open(job, root)


@machine
def finish(job: Job) -> Node:
    """Search on from the job's node. Gives the root, or none if its test is no longer wanted."""
    node = job.node
    while True:
        if child := _next_child(job, node):
            _descend(job, node, child)
            node = child
        else:
            _close(job, node)
            if not node.parent:
                return node
            if not _is_searched_again(job, node):
                count(node.parent, node)
                node = node.parent
                continue
        _open(job, node)
        if job.positions >= job.next_look or load_acquire(job.stop):
            job.node = node
            if not (node := _look_around(job, node)):
                return node


@machine
def _is_searched_again(job: Job, node: Node) -> bool:
    """For a trial of the orders of moves."""
    if plan_of(job).is_hinted:
        return False
    is_tried = node is job.trial.node if job.trial.node else order_tuning.is_due(job, node)
    if is_tried:
        job.top, node.moves = node.top, 0
    return is_tried and order_tuning.goes_on(job, node)


@machine
def _descend(job: Job, node: Node, child: Node) -> None:
    child.alpha, child.beta = window(node, child)
    if transposition_table.searches_in(job, child.facts) >= MOST_SEARCHES:
        child.alpha, child.beta = -INFINITY, INFINITY
    child.depth, child.side = node.depth + 1, node.side ^ child.extra_turn ^ 1
    child.anchor = node.anchor


@machine
def _open(job: Job, node: Node) -> None:
    list_moves(job, node)
    node.best, node.best_index, node.top, node.size = -INFINITY, 0, job.top, 1
    node.made = node.queue = node.queue_end = node.put_off = node.put_off_start = 0
    node.positions_before = job.positions
    job.positions += 1
    if node.depth >= SHALLOW:  # Brent's method: a cycle comes back to a depth that is a power of 2
        if node.hash == node.anchor and node.depth >= job.cycle_depth:
            job.node = node
            halt(job, abi.MAY_CYCLE, node)
        if not node.depth & node.depth - 1:
            node.anchor = node.hash


@machine
def _next_child(job: Job, node: Node) -> Node:
    """The next child to search, or none if the node is done."""
    while node.best < node.beta:
        job.top = node.top
        if node.queue < node.queue_end:
            child = move_picker.take(job, node)
            if node.size > 1:  # the search of its siblings may have settled it
                transposition_table.probe(job, child)
                if settles(node, child) or abdada.puts_off(job, node, child):
                    continue
            return child
        if node.made == node.count:
            if not abdada.takes_back(node):
                break
        elif _surveys(job, node):
            move_picker.survey(job, node)
        elif not settles_at_sight(
            job, node, child := child_of(job, node, move_picker.next_index(node))
        ):
            if not subtree_sizes.is_worth_a_key(job, node.depth + 1):
                return child
            transposition_table.make_key(job, child)
            if subtree_sizes.is_mostly_missed(job):
                transposition_table.fetch(job, child)
                list_moves(job, child)  # while its bucket comes
            transposition_table.probe(job, child)
            is_settled = settles(node, child)
            subtree_sizes.note_probe(job, node.depth + 1, is_settled)
            if not is_settled:
                return child
    return Node(0)


@machine
def _surveys(job: Job, node: Node) -> bool:
    """Whether to make all the remaining children now."""
    if node.count - node.made == 1:
        return False
    if not (plan_of(job).is_hinted and node.parent):
        return True
    if node.made:
        return subtree_sizes.is_worth_a_key(job, node.depth + 1)
    return subtree_sizes.is_worth_a_survey(job, node.depth + 1)


@machine
def _close(job: Job, node: Node) -> None:
    best = node.best
    if not -LARGEST < best < LARGEST:
        halt(job, abi.OVERFLOW, node)
    subtree_sizes.note_size(job, node)
    if node.hash & 1:
        low, high = best if best > node.alpha else -INFINITY, best if best < node.beta else INFINITY
        transposition_table.remember(job, node, low, high)
    if not (plan_of(job).is_hinted or job.trial.node):
        history.learn_from(job, node)
    abdada.release(node)


@machine
def _look_around(job: Job, node: Node) -> Node:
    """The node to go on with, now that other threads may have done some of the work."""
    view = job.shared_table
    if load_acquire(job.stop) or (view.filled > view.most_filled and view.lost > view.most_lost):
        halt(job, abi.PAUSED, node)
    if job.positions >= job.next_sample:
        job.next_sample = 4 * job.positions
        log(job, node, job.to_audit)
    job.next_look = min(job.positions + _LOOK_AROUND_EVERY, job.next_sample)
    if job.trial.node:
        return order_tuning.cut_short(job, node)
    return abdada.drop_settled(job, node) if view.claims else node
