"""Sort the forward moves by the state that they lead to, by counting."""

from cgframe.compiler.front.registry import machine
from cgframe.compiler.library.words import prefetch
from cgframe.solvers.compiled import layout
from cgframe.solvers.compiled.asking import halt
from cgframe.solvers.compiled.layout import Job, Node
from cgframe.solvers.compiled.valuing import records
from cgframe.solvers.compiled.valuing.layout import GAINS, KEEPS_TURN, MOST_MOVES, Atlas
from cgframe.solvers.compiled.valuing.records import half, need, open_in, record_of, set_half

_AHEAD = 32  # moves
_A_ROUND = 1 << 22  # moves, after which Python takes back the memory of the forward ones


@machine
def count(job: Job, atlas: Atlas) -> None:
    """Leave in the start after each state's own where its backward moves are to begin."""
    forward, starts, moves = atlas.forward, atlas.starts, atlas.forward_count
    if atlas.backward_count + moves > MOST_MOVES:
        halt(job, layout.TOO_MANY, Node(0))
    need(job, forward, 4 * (moves + 2 * _AHEAD))
    need(job, starts, 4 * (atlas.count + 1))
    need(job, atlas.backward, 4 * (atlas.backward_count + moves))
    for at in range(moves):
        prefetch(starts.address + (half(forward, at + _AHEAD) & ~3) + 4)
        after = (half(forward, at) >> 2) + 1
        set_half(starts, after, half(starts, after) + 1)
        if not at % _A_ROUND:
            records.mind_python(job, atlas)
    for after in range(atlas.first + 1, atlas.count + 1):
        arrivals = half(starts, after)
        set_half(starts, after, atlas.backward_count)
        atlas.backward_count += arrivals
    atlas.expanded, atlas.scattered, atlas.next_gain = atlas.first, 0, atlas.first_gain


@machine
def scatter(job: Job, atlas: Atlas) -> None:
    """Each of those starts moves on with its state's moves, and so ends as the next state's."""
    forward, starts, backward, at = atlas.forward, atlas.starts, atlas.backward, atlas.scattered
    for parent in range(atlas.expanded, atlas.count):
        if at - atlas.scattered > _A_ROUND:
            atlas.expanded, atlas.scattered = parent, at
            halt(job, layout.PAUSED, Node(0))
        for _ in range(open_in(record_of(job, atlas, parent))):
            if at + 2 * _AHEAD < atlas.forward_count:
                prefetch(starts.address + (half(forward, at + 2 * _AHEAD) & ~3) + 4)
                prefetch(backward.address + 4 * half(starts, (half(forward, at + _AHEAD) >> 2) + 1))
            move, origin = half(forward, at), parent
            if move & GAINS:
                origin, atlas.next_gain = atlas.next_gain, atlas.next_gain + 1
            place = half(starts, (move >> 2) + 1)
            set_half(backward, place, origin << 2 | move & (GAINS | KEEPS_TURN))
            set_half(starts, (move >> 2) + 1, place + 1)
            at += 1
