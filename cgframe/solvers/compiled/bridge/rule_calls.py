"""How a kernel calls the rules, and logs states for Python."""

from cgframe.compiler.front.registry import machine, shared
from cgframe.compiler.ir.workspace import NEW_COVERAGE
from cgframe.compiler.library.raw_memory import call_entry, fixed, load, store, store_release
from cgframe.solvers.compiled.bridge import abi
from cgframe.solvers.compiled.bridge.abi import INFINITY, LARGEST, Context, Log, Node, Plan

_END = Log.offset_of("end")
_COST_OF_A_CHILD = 4


@machine
def plan_of(ctx: Context) -> Plan:
    return Plan(fixed(ctx.plan))


@machine
def halt(ctx: Context, status: int, culprit: Node) -> None:
    """Leave the kernel, from any depth of calls."""
    ctx.status, ctx.culprit = status, culprit
    raise NotImplementedError("the context's status says why")


@machine
def call_rule(ctx: Context, entry: int, node: Node, subject: Node) -> None:
    """Call an entry point for a node. If it takes a new branch, log the subject for the audit."""
    if status := call_entry(entry, ctx.workspace, int(ctx), int(node)):
        ctx.rules_status = status
        halt(ctx, abi.RULES_STOPPED, subject)
    if load(ctx.workspace, NEW_COVERAGE):
        store(ctx.workspace, NEW_COVERAGE, 0)
        ctx.branch_index = node.index
        log(ctx, subject, ctx.audit_log)


@machine
@shared
def log(ctx: Context, node: Node, into: Log) -> Node:
    """Copy a node to where it outlasts the search."""
    copy, top, limit = Node(into.end), ctx.top, ctx.limit
    ctx.source, ctx.limit = int(node) + Node.SIZE, into.limit
    if call_entry(plan_of(ctx).copy_state, ctx.workspace, int(ctx), int(copy)):
        halt(ctx, abi.LOG_FULL, node)
    copy.gain, copy.extra_turn, copy.top = node.gain, node.extra_turn, ctx.top
    copy.index = ctx.branch_index
    store_release(int(into) + _END, ctx.top)
    ctx.top, ctx.limit = top, limit
    return copy


@machine
def evaluate(ctx: Context, node: Node, alpha: int = INFINITY, beta: int = -INFINITY) -> None:
    """Give a new node its bounds, and a count of 0 if its game is over.

    If the bounds do not settle a search with this window, it may get its moves too.
    """
    node.hash = node.meta = node.claim = node.moves = 0
    ctx.wants_bounds, ctx.alpha, ctx.beta = True, alpha, beta
    call_rule(ctx, plan_of(ctx).evaluate, node, node)
    low, high = ctx.low, ctx.high
    if low >= LARGEST or high <= -LARGEST or not -LARGEST < node.gain < LARGEST:
        halt(ctx, abi.OVERFLOW, node)
    node.low = low if low > -LARGEST else -INFINITY
    node.high = high if high < LARGEST else INFINITY


@machine
def root_node(ctx: Context, state: int) -> Node:
    """Return a node with a copy of a state, at the top of the stack."""
    node = Node(ctx.top)
    node.parent, node.gain, node.extra_turn, ctx.source = Node(0), 0, 0, state
    call_rule(ctx, plan_of(ctx).copy_state, node, Node(0))
    return node


@machine
def played(ctx: Context, parent: Node, index: int) -> Node:
    """Return a child that is yet to be evaluated. A node always has room past the stack's end."""
    child = Node(ctx.top)
    child.parent, child.index = parent, index
    call_rule(ctx, plan_of(ctx).play, child, parent)
    ctx.cost += not plan_of(ctx).is_hinted and _COST_OF_A_CHILD
    return child


@machine
@shared
def child_of(ctx: Context, parent: Node, index: int) -> Node:
    evaluate(ctx, child := played(ctx, parent, index))
    return child


@machine
def list_moves(ctx: Context, node: Node) -> None:
    if not node.moves:
        _list_moves(ctx, node)


@machine
@shared
def _list_moves(ctx: Context, node: Node) -> None:
    plan, ctx.wants_bounds = plan_of(ctx), False
    call_rule(ctx, plan.evaluate if plan.is_hinted else plan.list_moves, node, node)
    ctx.cost += not plan.is_hinted and _COST_OF_A_CHILD + node.count >> 1
