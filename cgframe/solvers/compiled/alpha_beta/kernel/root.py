"""The kernel's entry point: take the tasks in turn, and narrow each one's bounds until they meet.

It is the twin of `support/null_window.py`. A thread that finds no task left helps with the first
unfinished one, and a result counts from whichever thread has it first.
"""

from cgframe.compiler.front.registry import machine, shared
from cgframe.compiler.library.raw_memory import load_acquire, store_release, swap_if
from cgframe.solvers.compiled.alpha_beta.kernel import (
    abdada,
    exchange,
    negamax,
    transposition_table,
)
from cgframe.solvers.compiled.bridge import abi
from cgframe.solvers.compiled.bridge.abi import INFINITY, LARGEST, Context, Node, Task
from cgframe.solvers.compiled.bridge.rule_calls import child_of, evaluate, halt, log, root_node
from cgframe.solvers.support.null_window import GENTLE_TESTS, target_between

_TARGET, _IS_DONE = map(Task.offset_of, ("target", "is_done"))
split, take_in = transposition_table.split, exchange.take_in  # the other entry points
machine(target_between)  # so that it needs no workspace


@machine
def solve(ctx_address: int, _: int) -> None:
    """Solve the tasks, going on from where the thread was paused, if it was."""
    ctx = Context(ctx_address)
    while True:
        ctx.task = ctx.task if ctx.node else _task_for(ctx)
        if not ctx.task:
            break
        if (ctx.node or _start_test(ctx, ctx.task)) and (root := negamax.finish(ctx)):
            _report(ctx, ctx.task, root)
        ctx.node = Node(0)
    ctx.status = abi.DONE


@machine
def _task_for(ctx: Context) -> Task:
    """Keep the present task, or take one that no thread has, or help with the first unfinished."""
    if ctx.task and not load_acquire(int(ctx.task) + _IS_DONE):
        return ctx.task
    ctx.positions_reported, ctx.leaves_reported = ctx.positions, ctx.leaves
    while (address := load_acquire(ctx.next_task)) <= ctx.last_task:
        is_mine = swap_if(ctx.next_task, address, address + Task.SIZE)
        if is_mine and not load_acquire(address + _IS_DONE):
            return Task(address)
    while ctx.first_task <= ctx.last_task and load_acquire(ctx.first_task + _IS_DONE):
        ctx.first_task += Task.SIZE
    return Task(ctx.first_task if ctx.first_task <= ctx.last_task else 0)


@machine
def _start_test(ctx: Context, task: Task) -> bool:
    """Set up the task's next null-window search. Return whether one is still needed."""
    ctx.top, ctx.limit = ctx.stack, ctx.stack_end
    evaluate(ctx, root := root_node(ctx, task.state))
    transposition_table.make_key(ctx, root)
    transposition_table.probe(ctx, root)
    abdada.lock(task)
    if not task.tests:
        task.floor, task.low, task.high = root.low, root.low - 1, root.high
        _go_on(task)
    target = task.target
    abdada.unlock(task)
    if target != INFINITY:
        negamax.start(ctx, root, target)
    return target != INFINITY


@machine
def _report(ctx: Context, task: Task, root: Node) -> None:
    """Add a finished search's bound to its task, and either end the task or move its target."""
    bound, best = root.best, Node(0)
    if bound >= ctx.target:
        ctx.top = root.top
        best = log(ctx, child_of(ctx, root, root.best_index), ctx.best_log)
    abdada.report_positions(ctx)
    abdada.lock(task)
    if not best:
        task.high = min(task.high, bound)
    elif bound > task.low:
        task.low, task.best = bound, best
    is_sound = task.high >= max(task.low, task.floor)
    if is_sound and not task.low < task.target <= task.high:
        _go_on(task)
    abdada.unlock(task)
    if not is_sound:
        halt(ctx, abi.BAD_HINTS, root)


@machine
@shared
def _go_on(task: Task) -> None:
    """End a task, or choose the value that its next null-window search is to test."""
    low, high, growth = task.low, task.high, max(0, task.tests - GENTLE_TESTS)
    stride = 1 << min(growth * growth, 60)
    if task.goal != INFINITY:
        target = task.goal if max(low, task.floor) < task.goal <= high else INFINITY
    elif low == high:
        target = INFINITY
    elif low > -INFINITY and high < INFINITY:
        target = target_between(low, high, task.tests, task.positions)
    elif low > -INFINITY:
        target = min(low + stride, LARGEST)
    else:
        target = max(high + 1 - stride, -LARGEST) if high < INFINITY else 0
    task.tests += 1
    store_release(int(task) + _TARGET, target)
    store_release(int(task) + _IS_DONE, int(target == INFINITY))
