"""Tarjan's search for components, over the backward moves. So it finds them parents first.

While a state is on the search's stack, its mark is 1 more than the lowest place there that it is
known to reach. Then it becomes its component's mark, which is larger than any of those.
"""

from cgframe.compiler.front.registry import machine
from cgframe.compiler.library.raw_memory import load, prefetch, store
from cgframe.solvers.compiled.bridge.abi import Job
from cgframe.solvers.compiled.retrograde.kernel import state_index
from cgframe.solvers.compiled.retrograde.kernel.abi import GAINS, Atlas
from cgframe.solvers.compiled.retrograde.kernel.state_index import half, need, set_half

_FIRST_MARK = 1 << 31
_MOVE = (1 << 32) - 1


@machine
def origin_of(atlas: Atlas, move: int) -> int:
    """The parent's number, from a backward move."""
    return int(load(atlas.gains.address, 3 * (move >> 2))) if move & GAINS else move >> 2


@machine
def divide(job: Job, atlas: Atlas) -> int:
    """Mark the states that have no component, and list them in `order`. Gives their count."""
    count = atlas.count - atlas.divided
    marks, stack, path = atlas.components, atlas.queue, atlas.heap
    need(job, marks, 4 * atlas.count)
    need(job, stack, 4 * count)
    need(job, atlas.order, 4 * count)
    need(job, path, 8 * count)  # for each state on it, its place on the stack and its next move
    listed = 0
    for root in range(atlas.divided, atlas.count):
        state, depth, height = -1 if half(marks, root) else root, 0, 0
        while state >= 0 or depth:
            if state >= 0:
                state_index.mind_python(job, atlas)
                _enter(atlas, state, depth, height)
                depth, height = depth + 1, height + 1
            place = load(path.address, depth - 1) >> 32
            if (state := _next_unmarked(atlas, depth - 1)) >= 0:
                continue
            depth -= 1
            if half(marks, half(stack, place)) == place + 1:
                for at in range(place, height):
                    set_half(marks, half(stack, at), _FIRST_MARK + atlas.component_count)
                    set_half(atlas.order, listed + at - place, half(stack, at))
                listed, height = listed + height - place, place
                atlas.component_count += 1
    atlas.divided = atlas.count
    return listed


@machine
def _enter(atlas: Atlas, state: int, depth: int, place: int) -> None:
    set_half(atlas.queue, place, state)
    set_half(atlas.components, state, place + 1)
    store(atlas.heap.address, depth, place << 32 | half(atlas.starts, state))
    for at in range(half(atlas.starts, state), half(atlas.starts, state + 1)):
        prefetch(atlas.components.address + (half(atlas.backward, at) & ~3))
        prefetch(atlas.starts.address + (half(atlas.backward, at) & ~3))


@machine
def _next_unmarked(atlas: Atlas, depth: int) -> int:
    """Go on through the moves of the path's last state, lowering its mark. At their end, -1."""
    frame = load(atlas.heap.address, depth)
    marks, state = atlas.components, half(atlas.queue, frame >> 32)
    for at in range(frame & _MOVE, half(atlas.starts, state + 1)):
        if not (mark := half(marks, other := origin_of(atlas, half(atlas.backward, at)))):
            store(atlas.heap.address, depth, frame & ~_MOVE | at)
            return other
        set_half(marks, state, min(half(marks, state), mark))
    return -1
