"""Sort the forward moves by the state that they lead to, by counting."""

from cgframe.compiler.front.registry import machine
from cgframe.compiler.library.raw_memory import load, load_half, prefetch, store_half
from cgframe.solvers.compiled.bridge import abi
from cgframe.solvers.compiled.bridge.abi import Job, Node
from cgframe.solvers.compiled.bridge.rule_calls import halt
from cgframe.solvers.compiled.retrograde.kernel import state_index
from cgframe.solvers.compiled.retrograde.kernel.abi import GAINS, KEEPS_TURN, MOST_MOVES, Atlas
from cgframe.solvers.compiled.retrograde.kernel.state_index import (
    half,
    need,
    open_in,
    record_of,
    set_half,
)

_AHEAD = 32  # moves
_AT_A_TIME = 1 << 22  # moves, after which Python takes back the memory of the forward ones


@machine
def count(job: Job, atlas: Atlas) -> None:
    """Leave in the start after each state's own where its backward moves are to begin."""
    forward, starts, moves = atlas.forward, atlas.starts, atlas.forward_count
    if atlas.backward_count + moves > MOST_MOVES:
        halt(job, abi.TOO_MANY, Node(0))
    need(job, forward, 4 * (moves + 2 * _AHEAD))
    need(job, starts, 4 * (atlas.count + 1))
    need(job, atlas.backward, 4 * (atlas.backward_count + moves))
    for at in range(moves):
        prefetch(starts.address + (half(forward, at + _AHEAD) & ~3) + 4)
        after = (half(forward, at) >> 2) + 1
        set_half(starts, after, half(starts, after) + 1)
        if not at % _AT_A_TIME:
            state_index.mind_python(job, atlas)
    for after in range(atlas.first + 1, atlas.count + 1):
        arrivals = half(starts, after)
        set_half(starts, after, atlas.backward_count)
        atlas.backward_count += arrivals
    atlas.scattered_rounds, atlas.scattered, atlas.next_gain = 0, 0, atlas.first_gain


@machine
def scatter(job: Job, atlas: Atlas) -> None:
    """Each of those starts moves on with its state's moves, and so ends as the next state's."""
    at = atlas.scattered
    for number in range(atlas.scattered_rounds, atlas.round_count):
        if at - atlas.scattered > _AT_A_TIME:
            atlas.scattered_rounds, atlas.scattered = number, at
            halt(job, abi.PAUSED, Node(0))
        word = load(atlas.rounds.address, number)
        for parent in range(word >> 32, (word >> 32) + (word & MOST_MOVES)):
            at = _scatter_from(atlas, parent, at, at + open_in(record_of(job, atlas, parent)))


@machine
def _scatter_from(atlas: Atlas, parent: int, first: int, stop: int) -> int:
    forward, afters, backward = (
        atlas.forward.address,
        atlas.starts.address + 4,
        atlas.backward.address,
    )
    for at in range(forward + 4 * first, forward + 4 * stop, 4):
        prefetch(afters + (load_half(at + 8 * _AHEAD) & ~3))
        prefetch(backward + 4 * load_half(afters + (load_half(at + 4 * _AHEAD) & ~3)))
        move, origin = load_half(at), parent
        if move & GAINS:
            origin, atlas.next_gain = atlas.next_gain, atlas.next_gain + 1
        place = load_half(afters + (move & ~3))
        store_half(backward + 4 * place, origin << 2 | move & (GAINS | KEEPS_TURN))
        store_half(afters + (move & ~3), place + 1)
    return stop
