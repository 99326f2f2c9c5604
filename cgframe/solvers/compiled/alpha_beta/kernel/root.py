"""The kernel's entry: take the tasks in turn, and narrow each one's bounds until they meet.

It is the twin of `solvers/narrowing.py`. A thread that finds no task left helps with the first
unfinished one, and a result counts from whichever thread has it first.
"""

from cgframe.compiler.front.registry import machine, shared
from cgframe.compiler.library.raw_memory import load_acquire, store_release, swap_if
from cgframe.solvers.compiled.alpha_beta.kernel import negamax, transposition_table
from cgframe.solvers.compiled.bridge import abi
from cgframe.solvers.compiled.bridge.abi import INFINITY, LARGEST, Job, Node, Task
from cgframe.solvers.compiled.bridge.rule_calls import ask, child_of, halt, judge, log, plan_of
from cgframe.solvers.support.null_window import GENTLE_TESTS, target_between

_LOCK, _TARGET, _IS_DONE = map(Task.offset_of, ("lock", "target", "is_done"))
machine(target_between)  # so that it needs no workspace


@machine
def solve(job_address: int, _: int) -> None:
    """Go on from where the job was paused, if it was."""
    job = Job(job_address)
    while job.node or _has_task(job):
        if (job.node or _start_test(job, job.task)) and (root := negamax.finish(job)):
            _report(job, job.task, root)
        job.node = Node(0)
    job.status = abi.DONE


@machine
def _has_task(job: Job) -> bool:
    if not job.task or load_acquire(int(job.task) + _IS_DONE):
        job.task, job.positions_told, job.leaves_told = _next_task(job), job.positions, job.leaves
    return bool(job.task)


@machine
def _start_test(job: Job, task: Task) -> bool:
    """Says whether one is still needed."""
    root = Node(job.stack)
    root.parent, root.gain, root.extra_turn = Node(0), 0, 0
    job.source, job.limit = task.state, job.stack_end
    ask(job, plan_of(job).copy_state, root, Node(0))
    judge(job, root)
    transposition_table.make_key(job, root)
    transposition_table.probe(job, root)
    _lock(task)
    if not task.tests:
        task.floor, task.low, task.high = root.low, root.low - 1, root.high
        _aim(task)
    target = task.target
    store_release(int(task) + _LOCK, 0)
    if target != INFINITY:
        negamax.start(job, root, target)
    return target != INFINITY


@machine
def _next_task(job: Job) -> Task:
    while (address := load_acquire(job.next_task)) <= job.last_task:
        is_mine = swap_if(job.next_task, address, address + Task.SIZE)
        if is_mine and not load_acquire(address + _IS_DONE):
            return Task(address)
    while job.first_task <= job.last_task and load_acquire(job.first_task + _IS_DONE):
        job.first_task += Task.SIZE
    return Task(job.first_task if job.first_task <= job.last_task else 0)


@machine
def _lock(task: Task) -> None:
    while not swap_if(int(task) + _LOCK, 0, 1):
        pass


@machine
def _report(job: Job, task: Task, root: Node) -> None:
    bound, best = root.best, Node(0)
    if bound >= job.target:
        job.top = root.top
        best = log(job, child_of(job, root, root.best_index), job.best_children)
    _lock(task)
    task.positions += job.positions - job.positions_told
    task.leaves += job.leaves - job.leaves_told
    job.positions_told, job.leaves_told = job.positions, job.leaves
    if not best:
        task.high = min(task.high, bound)
    elif bound > task.low:
        task.low, task.best = bound, best
    is_sound = task.high >= max(task.low, task.floor)
    if is_sound and task.low == task.high:
        store_release(int(task) + _TARGET, INFINITY)
        store_release(int(task) + _IS_DONE, 1)
    elif is_sound and not task.low < task.target <= task.high:
        _aim(task)
    store_release(int(task) + _LOCK, 0)
    if not is_sound:
        halt(job, abi.BAD_HINTS, root)


@machine
@shared
def _aim(task: Task) -> None:
    low, high, growth = task.low, task.high, max(0, task.tests - GENTLE_TESTS)
    stride = 1 << min(growth * growth, 60)
    if low > -INFINITY and high < INFINITY:
        target = target_between(low, high, task.tests, task.positions)
    elif low > -INFINITY:
        target = min(low + stride, LARGEST)
    else:
        target = max(high + 1 - stride, -LARGEST) if high < INFINITY else 0
    task.tests += 1
    store_release(int(task) + _TARGET, target)
