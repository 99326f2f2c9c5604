"""The search: fail-soft alpha-beta on an explicit stack, for any compiled rules.

It is the twin of `solvers/alpha_beta.py`, with two additions. All children are looked up before
any is searched. And threads search the same tree, each putting off the moves that another is
busy with.
"""

from cgframe.compiler.front.registry import machine
from cgframe.compiler.library.words import call_entry, load, load_acquire, store, store_release
from cgframe.solvers.alpha_beta import MOST_SEARCHES
from cgframe.solvers.compiled import layout, table
from cgframe.solvers.compiled.layout import INFINITY, LARGEST, UNKEYED, Frame, Job, Record

_GO_ON = -1
_PUT_OFF, _CLAIMED = -INFINITY, -INFINITY - 1  # ranks that mark a child once it is queued
_LOOK_AROUND_EVERY = 256  # positions
_WORTH_SHARING = 16  # positions below a frame, before its other children are claimed
_FRAMES_LOOKED_AT = 64


@machine
def search(job_address: int, status_address: int) -> None:
    """Test the root against the target."""
    job = Job(job_address)
    frame, record = Frame(0), job.root
    alpha, beta = job.target - 1, job.target
    status = _take_in(job, record)
    record.tag = job.root_tag
    table.probe(job, record)
    while status == _GO_ON:
        if record:
            frame = _push(job, frame, record, alpha, beta)
            status = _open(job, frame)
            if status != _GO_ON:
                break
            if job.claims and job.positions % _LOOK_AROUND_EVERY == 0:
                frame = _drop_settled(job, frame)
        if record := _next_child(job, frame):
            alpha, beta = _window(record, max(frame.alpha, frame.best), frame.beta)
        else:
            status = _close(job, frame)
            frame = _leave(job, frame)
    store(status_address, 0, status)


@machine
def _window(child: Record, alpha: int, beta: int) -> tuple[int, int]:
    """A parent's window as its child sees it."""
    low = min(max(alpha - child.gain, -INFINITY), INFINITY - 1)
    high = min(max(beta - child.gain, 1 - INFINITY), INFINITY)
    return (low, high) if child.extra_turn else (-high, -low)


@machine
def _take_in(job: Job, record: Record) -> int:
    """Check the numbers that the rules wrote in a record, and hash its key."""
    low, high = record.low, record.high
    if low >= LARGEST or high <= -LARGEST or not -LARGEST < record.gain < LARGEST:
        return layout.OVERFLOW
    record.low = low if low > -LARGEST else -INFINITY
    record.high = high if high < LARGEST else INFINITY
    record.tag = record.searches = 0
    if low == high:
        record.hash = UNKEYED
    elif record.hash != UNKEYED:
        record.hash = table.digest_of(int(record) + Record.SIZE, job.key_words)
    else:
        job.misfits += 1
    return _GO_ON


@machine
def _push(job: Job, parent: Frame, record: Record, alpha: int, beta: int) -> Frame:
    """There is always room for a frame past the end of the stack."""
    frame = Frame(parent.queue_end if parent else record.end)
    if parent and record.searches >= MOST_SEARCHES:
        alpha, beta = -INFINITY, INFINITY
    frame.parent, frame.record, frame.alpha, frame.beta = parent, record, alpha, beta
    frame.best, frame.best_record, frame.positions_before = -INFINITY, Record(0), job.positions
    job.positions += 1
    job.last_frame = frame
    return frame


@machine
def _open(job: Job, frame: Frame) -> int:
    """Make a frame's children, settle those that need no search, and queue the rest."""
    record, first = frame.record, int(frame) + Frame.SIZE
    if load_acquire(job.stop):
        return layout.STOPPED
    if _enter_path(job, frame):
        return layout.CYCLE
    if record.hash == UNKEYED and frame.parent and job.misfits > 1000 + (job.positions >> 6):
        return layout.WIDEN_KEYS
    job.children = first
    job.rules_status = call_entry(job.rules, job.workspace, int(job), int(record))
    if job.rules_status:
        return layout.RULES_STOPPED
    if (job.has_news or job.positions >= job.next_sample) and not _log(job, record):
        return layout.LOG_FULL
    frame.queue = frame.queue_end = end = job.children
    child, count = Record(first), 0
    while int(child) < end:
        if _take_in(job, child) != _GO_ON:
            return layout.OVERFLOW
        child, count = Record(child.end), count + 1
    if end + 8 * count > job.stack_end:
        return layout.STACK_FULL
    table.fetch(job, first, end)
    child = Record(first)
    while int(child) < end and frame.best < frame.beta:
        if not _settles(job, frame, child):
            _enqueue(job, frame, child)
        child = Record(child.end)
    return _GO_ON


@machine
def _log(job: Job, record: Record) -> bool:
    """Hand a state to Python to audit, if there is room."""
    size, end = record.end - record.state, job.log_end
    if end + 16 + size > job.log_limit:
        return False
    store(end, 0, size)
    for at in range(size >> 3):
        store(end, 1 + at, load(record.state, at))
    store_release(int(job) + _LOG_END, end + 8 + size)
    if job.positions >= job.next_sample:
        job.next_sample = 4 * job.positions
    return True


_LOG_END = Job.offset_of("log_end")


@machine
def _settles(job: Job, frame: Frame, child: Record) -> bool:
    """Whether what is known of a child makes searching it needless. If so, count it."""
    if child.low < child.high:
        table.probe(job, child)
    alpha, beta = _window(child, max(frame.alpha, frame.best), frame.beta)
    if child.low >= beta or child.low >= child.high:
        _count(frame, child, child.low)
    elif child.high <= alpha:
        _count(frame, child, child.high)
    else:
        return False
    return True


@machine
def _count(frame: Frame, child: Record, value: int) -> None:
    worth = child.gain + (value if child.extra_turn else -value)
    if worth > frame.best:
        frame.best, frame.best_record = worth, child


@machine
def _tag(record: Record) -> int:
    return record.hash >> 8 & 0xFF


@machine
def _enqueue(job: Job, frame: Frame, child: Record) -> None:
    rank = child.gain + (LARGEST if child.extra_turn else 0) if job.orders_by_gain else 0
    if _tag(child) == frame.record.tag != 0:
        rank = INFINITY
    child.rank, place = rank, frame.queue_end
    frame.queue_end += 8
    while place > frame.queue and Record(load(place, -1)).rank < rank:
        store(place, 0, load(place, -1))
        place -= 8
    store(place, 0, int(child))


@machine
def _next_child(job: Job, frame: Frame) -> Record:
    """The next record to search, or none if the frame is done."""
    while frame.best < frame.beta and frame.queue < frame.queue_end:
        queue, waiting = frame.queue, frame.queue_end - frame.queue >> 3
        child, work = Record(load(queue, 0)), job.positions - frame.positions_before
        # Threads share the first child, since it will probably settle the frame.
        if work > 1 and _settles(job, frame, child):
            frame.queue += 8
        elif job.claims and work > _WORTH_SHARING and waiting > 1 and _put_off(job, child):
            for place in range(1, waiting):
                store(queue, place - 1, load(queue, place))
            store(queue, waiting - 1, int(child))
        else:
            frame.queue += 8
            return child
    return Record(0)


@machine
def _put_off(job: Job, child: Record) -> bool:
    """Whether to leave a child to the thread that has claimed it. If none has, claim it."""
    if child.rank == _PUT_OFF:
        return False
    is_claimed: bool = load_acquire(_claim_slot(job, child)) == child.hash
    child.rank = _PUT_OFF if is_claimed else _CLAIMED
    if not is_claimed:
        store_release(_claim_slot(job, child), child.hash)
    return is_claimed


@machine
def _close(job: Job, frame: Frame) -> int:
    """Store a finished frame's result, and hand it to the parent."""
    best, record = frame.best, frame.record
    if not -LARGEST < best < LARGEST:
        return layout.OVERFLOW
    low = best if best > frame.alpha else -INFINITY
    high = best if best < frame.beta else INFINITY
    tag = _tag(frame.best_record) if best > frame.alpha else 0
    work = (job.positions - frame.positions_before).bit_length()
    if not table.remember(job, record, low, high, tag, work):
        return layout.WIDEN_VALUES
    if not frame.parent:
        job.result, job.result_record, job.root_tag = best, frame.best_record, tag or job.root_tag
        return layout.DONE
    _count(frame.parent, record, best)
    return _GO_ON


@machine
def _enter_path(job: Job, frame: Frame) -> bool:
    """Add a frame to the hash set of the current path. Returns whether its state was in it."""
    record = frame.record
    count = record.end - record.state >> 3
    digest = (record.hash if job.state_is_key else 0) or table.digest_of(record.state, count)
    frame.path_slot = slot = digest >> 1 & layout.PATH_SLOTS - 1
    frame.path_link = earlier = Frame(load(job.path, slot))
    store(job.path, slot, int(frame))
    while earlier:
        other, same = earlier.record, 0
        if other.end - other.state >> 3 == count:
            while same < count and load(other.state, same) == load(record.state, same):
                same += 1
            if same == count:
                return True
        earlier = earlier.path_link
    return False


@machine
def _leave(job: Job, frame: Frame) -> Frame:
    store(job.path, frame.path_slot, int(frame.path_link))
    if frame.record.rank == _CLAIMED:
        store_release(_claim_slot(job, frame.record), 0)
    return frame.parent


@machine
def _claim_slot(job: Job, record: Record) -> int:
    return job.claims + 8 * (record.hash >> 16 & layout.CLAIM_SLOTS - 1)


@machine
def _drop_settled(job: Job, top: Frame) -> Frame:
    """Leave the frames that other threads have settled meanwhile, and return the new top."""
    frame = resume = top
    for _ in range(_FRAMES_LOOKED_AT):
        if not frame.parent:
            break
        if _settles(job, frame.parent, frame.record):
            resume = frame.parent
        frame = frame.parent
    while top is not resume:
        top = _leave(job, top)
    return top
