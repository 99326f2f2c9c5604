"""Value the listed states backwards: the twin of `_settle` in `solvers/retrograde.py`.

States are settled in rounds, each of one size of value and one count of steps. Most join the next
round straight from the last. A heap holds the rest, each as its size and then its steps and number.
Where only last moves gain, all the states can be taken as one component.
"""

from cgframe.compiler.front.registry import machine
from cgframe.compiler.library.raw_memory import load, prefetch, store
from cgframe.solvers.compiled.bridge import abi
from cgframe.solvers.compiled.bridge.abi import Job, Node
from cgframe.solvers.compiled.bridge.rule_calls import halt
from cgframe.solvers.compiled.retrograde.kernel import components, state_index
from cgframe.solvers.compiled.retrograde.kernel.abi import GAINS, KEEPS_TURN, SETTLED, Atlas
from cgframe.solvers.compiled.retrograde.kernel.state_index import (
    half,
    need,
    open_in,
    record_of,
    set_half,
    set_open,
    steps_in,
)

_AHEAD = 6  # states
_NUMBER = (1 << 32) - 1


@machine
def settle_all(job: Job, atlas: Atlas) -> None:
    count = atlas.count - atlas.first
    need(job, atlas.queue, 4 * count)
    need(job, atlas.heap, 16 * count)
    if atlas.gain_count == atlas.first_gain:
        atlas.component = 0
        _settle(job, atlas, atlas.first, atlas.count)
        return
    stop = components.divide(job, atlas)
    for at in range(atlas.first_gain, atlas.gain_count):
        atlas.bad_gain = gain = atlas.gains.address + 24 * at
        if half(atlas.components, load(gain, 0)) == half(atlas.components, load(gain, 1)):
            halt(job, abi.SCORING_CYCLE, Node(0))
    while (start := stop) and half(atlas.order, stop - 1) >= atlas.first:  # older ones are first
        atlas.component = half(atlas.components, half(atlas.order, stop - 1))
        while start and half(atlas.components, half(atlas.order, start - 1)) == atlas.component:
            start -= 1
        _settle(job, atlas, start, stop)
        stop = start


@machine
def _member(atlas: Atlas, at: int) -> int:
    return half(atlas.order, at) if atlas.component else at


@machine
def _settle(job: Job, atlas: Atlas, start: int, stop: int) -> None:
    atlas.queue_end = head = size = steps = 0
    for at in range(start, stop):
        if _is_decided(record := record_of(job, atlas, _member(atlas, at))):
            _push(atlas, abs(load(record, 0)), steps_in(record) << 32 | _member(atlas, at))
    heap = atlas.heap.address
    while head < atlas.queue_end or atlas.heap_size:
        if head == atlas.queue_end:
            size, steps = load(heap, 0), load(heap, 1) >> 32
        while atlas.heap_size and load(heap, 0) == size and load(heap, 1) >> 32 == steps:
            number = load(heap, 1) & _NUMBER
            _pop(atlas)
            if open_in(record := record_of(job, atlas, number)) != SETTLED:
                _enqueue(atlas, number, record)
        end, steps = atlas.queue_end, steps + 1
        for at in range(head, end):
            _fetch_ahead(job, atlas, at)
            _tell_parents(job, atlas, half(atlas.queue, at))
        head = end
    _draw_the_rest(job, atlas, start, stop)


@machine
def _draw_the_rest(job: Job, atlas: Atlas, start: int, stop: int) -> None:
    atlas.queue_end = 0
    for at in range(start, stop):
        if open_in(record := record_of(job, atlas, _member(atlas, at))) != SETTLED:
            state_index.set_verdict(record, 0, int(bool(steps_in(record) or open_in(record))))
            _enqueue(atlas, _member(atlas, at), record)
    for at in range(atlas.queue_end if atlas.component else 0):
        _tell_parents(job, atlas, half(atlas.queue, at))


@machine
def _is_decided(record: int) -> bool:
    return bool(load(record, 0) > 0 or (load(record, 0) and not open_in(record)))


@machine
def _enqueue(atlas: Atlas, number: int, record: int) -> None:
    set_open(record, SETTLED)
    set_half(atlas.queue, atlas.queue_end, number)
    atlas.queue_end += 1


@machine
def _fetch_ahead(job: Job, atlas: Atlas, at: int) -> None:
    """Each step of the way from a state to its parents' records is asked for some states early."""
    queue, starts = atlas.queue, atlas.starts
    if at + 3 * _AHEAD < atlas.queue_end:
        prefetch(starts.address + 4 * half(queue, at + 3 * _AHEAD))
        prefetch(record_of(job, atlas, half(queue, at + _AHEAD)))
        prefetch(atlas.backward.address + 4 * half(starts, half(queue, at + 2 * _AHEAD)))
        prefetch(atlas.backward.address + 4 * half(starts, half(queue, at + 2 * _AHEAD) + 1) - 4)
        soon = half(queue, at + _AHEAD)
        for place in range(half(starts, soon), half(starts, soon + 1)):
            prefetch(record_of(job, atlas, half(atlas.backward, place) >> 2) + 12)


@machine
def _tell_parents(job: Job, atlas: Atlas, number: int) -> None:
    state_index.mind_python(job, atlas)
    value, steps = load(record_of(job, atlas, number), 0), steps_in(record_of(job, atlas, number))
    for place in range(half(atlas.starts, number), half(atlas.starts, number + 1)):
        parent = components.origin_of(atlas, move := half(atlas.backward, place))
        if (left := open_in(record := record_of(job, atlas, parent))) == SETTLED:
            continue
        set_open(record, left - 1)
        gain = load(atlas.gains.address, 3 * (move >> 2) + 2) if move & GAINS else 0
        state_index.offer(job, record, gain, move & KEEPS_TURN, value, steps)
        if atlas.component and half(atlas.components, parent) != atlas.component:
            continue
        best = load(record, 0)
        if abs(best) == abs(value) and steps_in(record) == steps + 1 and _is_decided(record):
            _enqueue(atlas, parent, record)
        elif best < 0 and left == 1:
            _push(atlas, -best, steps_in(record) << 32 | parent)


@machine
def _comes_before(size: int, rest: int, address: int) -> bool:
    other = load(address, 0)
    return bool(size > other or (size == other and rest >> 32 < load(address, 1) >> 32))


@machine
def _push(atlas: Atlas, size: int, rest: int) -> None:
    heap, at = atlas.heap.address, atlas.heap_size
    atlas.heap_size += 1
    while at and _comes_before(size, rest, above := heap + 16 * (at - 1 >> 1)):
        _put(heap + 16 * at, load(above, 0), load(above, 1))
        at = at - 1 >> 1
    _put(heap + 16 * at, size, rest)


@machine
def _pop(atlas: Atlas) -> None:
    atlas.heap_size -= 1
    heap, last, at = atlas.heap.address, atlas.heap.address + 16 * atlas.heap_size, 0
    while (below := heap + 16 * (2 * at + 1)) < last:
        if _comes_before(load(below, 2), load(below, 3), below):
            below += 16
        if not _comes_before(load(below, 0), load(below, 1), last):
            break
        _put(heap + 16 * at, load(below, 0), load(below, 1))
        at = below - heap >> 4
    _put(heap + 16 * at, load(last, 0), load(last, 1))


@machine
def _put(address: int, size: int, rest: int) -> None:
    store(address, 0, size)
    store(address, 1, rest)
