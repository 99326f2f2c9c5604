"""How the kernel calls the rules, and what it hands to Python."""

from cgframe.compiler.front.registry import machine, shared
from cgframe.compiler.ir.workspace import NEWS
from cgframe.compiler.library.raw_memory import call_entry, fixed, load, store, store_release
from cgframe.solvers.compiled.bridge import abi
from cgframe.solvers.compiled.bridge.abi import INFINITY, LARGEST, Job, Log, Node, Plan

_END = Log.offset_of("end")
_COST_OF_A_CHILD = 4


@machine
def plan_of(job: Job) -> Plan:
    return Plan(fixed(job.plan))


@machine
def halt(job: Job, status: int, culprit: Node) -> None:
    """Leave the kernel, from any depth of calls."""
    job.status, job.culprit = status, culprit
    raise NotImplementedError("the job's status says why")


@machine
def ask(job: Job, entry: int, node: Node, subject: Node) -> None:
    """Call an entry for a node. It works on the subject's state, which is audited if need be."""
    if status := call_entry(entry, job.workspace, int(job), int(node)):
        job.rules_status = status
        halt(job, abi.RULES_STOPPED, subject)
    if load(job.workspace, NEWS):
        store(job.workspace, NEWS, 0)
        job.news_index = node.index
        log(job, subject, job.to_audit)


@machine
@shared
def log(job: Job, node: Node, book: Log) -> Node:
    """Copy a node to where it outlasts the search."""
    copy, top, limit = Node(book.end), job.top, job.limit
    job.source, job.limit = int(node) + Node.SIZE, book.limit
    if call_entry(plan_of(job).copy_state, job.workspace, int(job), int(copy)):
        halt(job, abi.LOG_FULL, node)
    copy.gain, copy.extra_turn, copy.top = node.gain, node.extra_turn, job.top
    copy.index = job.news_index
    store_release(int(book) + _END, job.top)
    job.top, job.limit = top, limit
    return copy


@machine
def judge(job: Job, node: Node) -> None:
    """Give a new node its bounds."""
    ask(job, plan_of(job).judge, node, node)
    low, high = node.low, node.high
    if low >= LARGEST or high <= -LARGEST or not -LARGEST < node.gain < LARGEST:
        halt(job, abi.OVERFLOW, node)
    node.low = low if low > -LARGEST else -INFINITY
    node.high = high if high < LARGEST else INFINITY
    node.hash = node.facts = node.claim = node.moves = 0


@machine
@shared
def child_of(job: Job, parent: Node, index: int) -> Node:
    """Play a move. There is always room for a node past the end of the stack."""
    child = Node(job.top)
    child.parent, child.index = parent, index
    ask(job, plan_of(job).play, child, parent)
    judge(job, child)
    job.cost += not plan_of(job).is_hinted and _COST_OF_A_CHILD
    return child


@machine
def list_moves(job: Job, node: Node) -> None:
    if not node.moves:
        _list_moves(job, node)


@machine
@shared
def _list_moves(job: Job, node: Node) -> None:
    ask(job, plan_of(job).list_moves, node, node)
    job.cost += not plan_of(job).is_hinted and _COST_OF_A_CHILD + node.count >> 1
