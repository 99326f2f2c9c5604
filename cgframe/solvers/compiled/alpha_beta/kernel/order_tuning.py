"""Find out which order of moves pays, by searching the same small subtree once in each.

A trial starts when a node of the right size has just been searched. Each order then searches it
again, from an empty table of its own. The first thread holds the trials, and the rest follow it.
"""

from cgframe.compiler.front.registry import machine, shared
from cgframe.compiler.library.raw_memory import load, store
from cgframe.solvers.compiled.alpha_beta.kernel.history import logarithm
from cgframe.solvers.compiled.bridge.abi import ORDERS, Job, Node
from cgframe.solvers.compiled.bridge.rule_calls import plan_of

_LEAST_SIZE, _MOST_SIZE = 300, 6000
_MOST_COST = 100_000  # for one order
_PAUSE = 12  # between trials, as a multiple of what the last one cost; it grows by one each time
_CLEAR_LEAD = 96  # in sixty-fourths of a doubling, summed over the trials


@machine
def is_due(job: Job, node: Node) -> bool:
    """Whether to try the orders on a node that has just been searched."""
    return job.cost >= job.trial.due and _LEAST_SIZE <= node.size <= _MOST_SIZE


@machine
@shared
def goes_on(job: Job, node: Node) -> bool:
    """Count the search of the node that has just ended. Says whether it is to be searched again."""
    trial = job.trial
    if not trial.node:
        trial.node, trial.best, trial.size = node, node.best, node.size
        trial.first_cost, job.table, job.order = job.cost, trial.table, -1
    else:
        # An order's gain in positions grows with the search, and its cost for each does not.
        score = logarithm(job.cost - trial.cost) + logarithm(job.positions - trial.positions)
        store(trial.scores, job.order, load(trial.scores, job.order) + score)
    job.order += 1
    if job.order < ORDERS:
        for at in range(trial.table.buckets * plan_of(job).bucket_bytes >> 3):
            store(trial.table.address, at, 0)
        trial.cost, trial.positions, node.facts = job.cost, job.positions, 0
        return True
    _conclude(job, node)
    return False


@machine
def cut_short(job: Job, node: Node) -> Node:
    """The node to go on with. If this order is too slow, that is the one on trial, made to end."""
    if job.cost - job.trial.cost <= _MOST_COST:
        return node
    node = job.trial.node
    node.best, node.made, node.queue = 0, node.count, node.queue_end
    return node


@machine
def _conclude(job: Job, node: Node) -> None:
    trial = job.trial
    node.best, node.size, job.table = trial.best, trial.size, job.shared_table
    trial.node, trial.count = Node(0), trial.count + 1
    trial.due = job.cost + (_PAUSE + trial.count) * (job.cost - trial.first_cost)
    for order in range(ORDERS):
        if load(trial.scores, order) + _CLEAR_LEAD < load(trial.scores, trial.winner):
            trial.winner = order
    job.order = trial.winner
