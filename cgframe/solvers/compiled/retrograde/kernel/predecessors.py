"""Sort the forward moves by the state that they lead to, by counting."""

from cgframe.compiler.front.registry import machine
from cgframe.compiler.library.raw_memory import load, load_half, prefetch, store_half
from cgframe.solvers.compiled.bridge import abi
from cgframe.solvers.compiled.bridge.abi import Context, Node
from cgframe.solvers.compiled.bridge.rule_calls import halt
from cgframe.solvers.compiled.retrograde.kernel import state_index
from cgframe.solvers.compiled.retrograde.kernel.abi import GAINS, KEEPS_TURN, MOST_MOVES, Graph
from cgframe.solvers.compiled.retrograde.kernel.state_index import half, reserve, set_half

_AHEAD = 32  # moves
_AT_A_TIME = 1 << 22  # moves, after which Python takes back the memory of the forward ones


@machine
def count(ctx: Context, graph: Graph) -> None:
    """Leave in the start after each state's own where its backward moves are to begin."""
    forward, starts, moves = graph.forward, graph.starts, graph.forward_count
    if graph.backward_count + moves > MOST_MOVES:
        halt(ctx, abi.TOO_MANY, Node(0))
    reserve(ctx, forward, 4 * (moves + 2 * _AHEAD))
    reserve(ctx, starts, 4 * (graph.count + 1))
    reserve(ctx, graph.backward, 4 * (graph.backward_count + moves))
    for at in range(moves):
        prefetch(starts.address + (half(forward, at + _AHEAD) & ~3) + 4)
        after = (half(forward, at) >> 2) + 1
        set_half(starts, after, half(starts, after) + 1)
        if not at % _AT_A_TIME:
            state_index.stop_if_abandoned(ctx)
    for after in range(graph.first + 1, graph.count + 1):
        arrivals = half(starts, after)
        set_half(starts, after, graph.backward_count)
        graph.backward_count += arrivals
    graph.scattered_rounds, graph.scattered, graph.next_gain = 0, 0, graph.first_gain


@machine
def scatter(ctx: Context, graph: Graph) -> None:
    """Write the backward moves. Each start moves on with them, and ends as the next state's."""
    at = graph.scattered
    for number in range(graph.scattered_rounds, graph.round_count):
        if at - graph.scattered > _AT_A_TIME:
            graph.scattered_rounds, graph.scattered = number, at
            halt(ctx, abi.PAUSED, Node(0))
        word = load(graph.rounds.address, number)
        for parent in range(word >> 32, (word >> 32) + (word & MOST_MOVES)):
            at = _scatter_from(
                graph,
                parent,
                at,
                at + state_index.open_in(state_index.record_of(ctx, graph, parent)),
            )


@machine
def _scatter_from(graph: Graph, parent: int, first: int, stop: int) -> int:
    """Write one parent's moves among those of its children, and return where they end."""
    forward, backward = graph.forward.address, graph.backward.address
    afters = graph.starts.address + 4
    for at in range(forward + 4 * first, forward + 4 * stop, 4):
        prefetch(afters + (load_half(at + 8 * _AHEAD) & ~3))
        prefetch(backward + 4 * load_half(afters + (load_half(at + 4 * _AHEAD) & ~3)))
        move, origin = load_half(at), parent
        if move & GAINS:
            origin, graph.next_gain = graph.next_gain, graph.next_gain + 1
        place = load_half(afters + (move & ~3))
        store_half(backward + 4 * place, origin << 2 | move & (GAINS | KEEPS_TURN))
        store_half(afters + (move & ~3), place + 1)
    return stop
