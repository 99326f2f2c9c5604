"""The checks of the hints: against the explored graph, and then by the solvers' own tests."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from cgframe.display.notation import counted
from cgframe.errors import HintError, LimitError, brief
from cgframe.game.claims import compare_forms
from cgframe.game.variants import foreign_origin
from cgframe.runtime.limits import Limits, Meter
from cgframe.solvers.grundy import Grundy
from cgframe.solvers.hint_checks import claims, contracts
from cgframe.solvers.hint_checks.endings import Endings
from cgframe.solvers.hint_checks.failures import how_to_keep
from cgframe.testing.findings import HINTS, CheckFailedError, SkipError
from cgframe.testing.graph import StateGraph
from cgframe.testing.nodes import StateNode
from cgframe.testing.optional_checks import as_sentence, failing_as, in_time, require, sample_of

_SECONDS = 2  # for a part of a check, should the rules be very slow
_MOVES = 10_000  # for the solvers' own tests


def value_bounds(graph: StateGraph) -> str:
    def judge(node: StateNode) -> None:
        graph.rules.bounds(node.state)
        if node.value is not None:
            contracts.require_bounds(graph.rules, node.state, node.value)

    return _search_hint(graph, "value-bounds", judge)


def table_key(graph: StateGraph) -> str:
    holders: contracts.Holders = {}

    def judge(node: StateNode) -> None:
        graph.rules.key(node.state)
        if node.value is not None:
            contracts.require_key(graph.rules, node.state, node.value, holders)

    return f"{_search_hint(graph, 'table-key', judge)}, in {counted(len(holders), 'key')}"


def candidate_moves(graph: StateGraph) -> str:
    def judge(node: StateNode) -> None:
        worths = [] if node.value is None else [*map(node.worth, range(len(node.moves)))]
        contracts.require_candidates(graph.rules, node.state, graph.rules.edges(node.state), worths)

    return _search_hint(graph, "candidate-moves", judge)


def independent_parts(graph: StateGraph) -> str:
    _require_hint(graph, check := "independent-parts")
    solver, count = Grundy(graph.rules.game, Limits(_SECONDS).started()), 0
    with suppress(LimitError):
        for node in sorted(graph.nodes.values(), key=lambda node: node.value is None):
            with failing_as(check, node):
                solver.meter.tick(0)
                solver.require_sum(node.state)
            count += 1
        with _beyond_the_graph(graph, check):
            solver.checked_grundy_value(graph.root.state)
            solver.value_of(graph.root.state)
    if not count:
        raise SkipError("no state could be solved to judge it by")
    return f"the parts agree with the moves at {counted(count, 'state')}"


def claim_game(graph: StateGraph) -> str:
    _require_hint(graph, check := "claim-game")
    rules, count = graph.rules, 0
    for node in in_time(sample_of(graph, 60)):
        with failing_as(check, node):
            compare_forms(rules, node.state, graph.random)
        count += 1
    with _beyond_the_graph(graph, check) as meter:
        claims.check_random_games(rules, graph.root.state, claims.by_points(rules), _MOVES, meter)
    return f"the array agrees with play around {counted(count, 'state')}"


def _search_hint(graph: StateGraph, check: str, judge: Callable[[StateNode], None]) -> str:
    """Check a hint of the search. Solved states go first, so that a failure has a short path."""
    _require_hint(graph, check)
    unfinished, solved = [node for node in graph.nodes.values() if node.moves], 0
    for node in in_time(sorted(unfinished, key=lambda node: node.value is None)):
        with failing_as(check, node):
            judge(node)
        solved += node.value is not None
    if not graph.root.is_closed:
        with _beyond_the_graph(graph, check) as meter:
            endings = Endings(graph.rules.game, [HINTS[check]], meter)
            endings.sample(graph.root.state, _MOVES, seed=graph.random.getrandbits(32))
    if not solved:
        raise SkipError("no unfinished state could be solved to judge it by")
    return f"against {counted(solved, 'exact value')}"


def _require_hint(graph: StateGraph, check: str) -> None:
    game, hint = graph.rules.game, HINTS[check]
    if getattr(game, hint, None) is not None and (origin := foreign_origin(game, hint)):
        raise SkipError(f"not used: it is {origin}. {how_to_keep(hint)}")
    require(graph, hint)


@contextmanager
def _beyond_the_graph(graph: StateGraph, check: str) -> Iterator[Meter]:
    """Run a block whose failure may be at a state that was not explored, and so has no path."""
    with suppress(LimitError), failing_as(check):
        try:
            yield Meter(Limits(_SECONDS).started())
        except HintError as error:
            node = graph.nodes.get(error.state)
            where = "" if node or error.state is None else f"\nState: {brief(error.state)}"
            raise CheckFailedError(check, as_sentence(error) + where, node) from None
