"""The check of `independent_parts`, against Grundy values found without it."""

from contextlib import suppress
from functools import reduce
from operator import xor

from cgframe.display.notation import counted
from cgframe.errors import LimitError, brief
from cgframe.runtime.limits import Limits
from cgframe.solvers.grundy import Grundy
from cgframe.testing.extras import failing_as, require
from cgframe.testing.findings import FindingError, SkipError
from cgframe.testing.graph import Graph

_CHECK = "independent-parts"
_SECONDS = 2  # for each of its two halves


def independent_parts(graph: Graph) -> str:
    require(graph, "independent_parts")
    searched, followed = _against_plain_search(graph), _against_own_moves(graph)
    if not searched:
        raise SkipError("no state could be solved to judge it by")
    larger = f"; {counted(followed, 'larger state')} agree with their moves" * bool(followed)
    return f"against {counted(searched, 'Grundy value')}{larger}"


def _against_plain_search(graph: Graph) -> int:
    plain, count = Grundy(graph.rules.game, Limits(_SECONDS).started(), hints=False), 0
    with suppress(LimitError):
        for node in graph.nodes.values():
            if node.value is None:
                continue
            with failing_as(_CHECK, node):
                parts, whole = graph.rules.parts(node.state), plain.grundy_value(node.state)
                values = [plain.grundy_value(part) for part in parts]
            if whole != reduce(xor, values, 0):
                detail = (
                    f"The Grundy value is {whole}, but the parts {brief(list(parts))} have "
                    f"{brief(values)}, which add up to {reduce(xor, values, 0)}."
                )
                raise FindingError(_CHECK, detail, node)
            count += 1
    return count


def _against_own_moves(graph: Graph) -> int:
    """Beyond plain search, a state's value by the hint must still follow from its moves'."""
    hinted, count = Grundy(graph.rules.game, Limits(_SECONDS).started()), 0
    with suppress(LimitError):
        for node in (node for line in graph.playouts for node in line[::-1] if node.value is None):
            with failing_as(_CHECK, node):
                whole = hinted.checked_grundy_value(node.state)
                reached = {hinted.grundy_value(edge[1]) for edge in graph.rules.edges(node.state)}
                hinted.meter.tick(0)
            if whole != (least := min(set(range(len(reached) + 1)) - reached)):
                detail = f"The parts give the Grundy value {whole}, but the moves give {least}."
                raise FindingError(_CHECK, detail, node)
            count += 1
    return count
