"""The retrograde kernel's entry points. Each is given a context and a graph."""

from cgframe.compiler.front.registry import machine
from cgframe.solvers.compiled.bridge import abi
from cgframe.solvers.compiled.bridge.abi import Context
from cgframe.solvers.compiled.bridge.rule_calls import root_node
from cgframe.solvers.compiled.retrograde.kernel import abi as phases
from cgframe.solvers.compiled.retrograde.kernel import (
    backward_induction,
    components,
    depth_first,
    enumeration,
    predecessors,
    state_index,
)
from cgframe.solvers.compiled.retrograde.kernel.abi import Graph

move_index = state_index.move_index  # an entry point, like the functions below


@machine
def work(ctx_address: int, graph_address: int) -> None:
    """Value all that the root leads to. After a halt it goes on from the phase that it was in."""
    ctx, graph = Context(ctx_address), Graph(graph_address)
    if graph.phase == phases.STARTING:
        _start(ctx, graph)
    if graph.phase == phases.DESCENDING:
        depth_first.descend(ctx, graph)
    if graph.phase == phases.ENUMERATING:
        enumeration.enumerate_states(ctx, graph)
        graph.phase = phases.COUNTING
    if graph.phase == phases.COUNTING:
        predecessors.count(ctx, graph)
        graph.phase = phases.SCATTERING
    if graph.phase == phases.SCATTERING:
        predecessors.scatter(ctx, graph)
        graph.phase = phases.SETTLING
    if graph.phase == phases.SETTLING:
        backward_induction.settle_all(ctx, graph)
        graph.first, graph.first_gain = graph.count, graph.gain_count
        graph.forward_count = graph.round_count = 0
    if graph.phase == phases.COMPONENTS:
        components.find_all(ctx, graph)
    ctx.status = abi.DONE


@machine
def _start(ctx: Context, graph: Graph) -> None:
    """Add the root to the graph, and choose the first phase."""
    ctx.top, ctx.limit = ctx.stack, ctx.stack_end
    state_index.make_key(ctx, graph, root := root_node(ctx, graph.root))
    state_index.make_room(ctx, graph, 1, ctx.top - ctx.stack)
    if (number := state_index.find(ctx, graph, root)) < 0:
        number = state_index.add(ctx, graph, root)
    if not graph.repeats:
        graph.descent += 1
        depth_first.enter(ctx, graph, root, number)
    ctx.node, graph.phase = root, phases.ENUMERATING if graph.repeats else phases.DESCENDING


@machine
def assist(ctx_address: int, graph_address: int) -> None:
    """Help the first thread to enumerate the states."""
    enumeration.enumerate_states(ctx := Context(ctx_address), Graph(graph_address))
    ctx.status = abi.DONE


@machine
def find(ctx_address: int, graph_address: int) -> None:
    """Put the root's number, or -1, in `found`. This calls none of the game's own methods."""
    ctx, graph = Context(ctx_address), Graph(graph_address)
    ctx.top, ctx.limit = ctx.stack, ctx.stack_end
    state_index.make_key(ctx, graph, root := root_node(ctx, graph.root))
    graph.found = state_index.find(ctx, graph, root)
