"""Run the checks in order."""

from collections.abc import Callable
from functools import partial
from random import Random

from cgframe.display.notation import counted
from cgframe.errors import LimitError
from cgframe.game.model import Game
from cgframe.game.optional import may_repeat
from cgframe.game.rules import Rules
from cgframe.loading.registry import load_game
from cgframe.testing import hints, optional_checks, structure
from cgframe.testing.findings import ADVICE, HINTS, CheckFailedError, Outcome, Report, SkipError
from cgframe.testing.graph import StateGraph
from cgframe.testing.nodes import StateNode

_WHILE_EXPLORING = tuple(ADVICE)[2:10]


def check_game(game: Game | str, *, seed: int = 0) -> Report:
    """Run every check on a game, or on the installed game of that name, and report."""
    run = _CheckRunner(load_game(game) if isinstance(game, str) else game, seed)
    run.run_all()
    outcomes = (
        run.outcomes.get(check) or Outcome(check, "skipped", "not run: mend the failure first")
        for check in ADVICE
    )
    return Report(tuple(outcomes), tuple(run.notes))


def assert_sound(game: Game | str, *, seed: int = 0) -> None:
    """Raise `AssertionError` with the report if any check fails."""
    __tracebackhide__ = True
    if (report := check_game(game, seed=seed)).failures:
        raise AssertionError(f"\n{report}")


class _CheckRunner:
    """Runs every check on one game, and collects the outcomes."""

    def __init__(self, game: Game, seed: int) -> None:
        self.outcomes: dict[str, Outcome] = {}
        self.notes: list[str] = []
        self._game, self._seed = game, seed

    def run_all(self) -> None:
        has_methods = self._attempt("methods", partial(structure.methods, self._game))
        self._attempt("method-names", partial(structure.method_names, self._game))
        if not has_methods:
            return
        self._graph = graph = StateGraph(Rules(self._game), Random(self._seed))
        try:
            graph.explore()
        except CheckFailedError as failure:
            self._record(failure)
            return
        self.outcomes |= {check: Outcome(check, "passed") for check in _WHILE_EXPLORING}
        if may_repeat(self._game):
            self.outcomes["no-cycles"] = Outcome("no-cycles", "passed", "none that gains")
        self.notes.append(self._coverage())
        for check, function in {
            "value-bounds": hints.value_bounds,
            "table-key": hints.table_key,
            "candidate-moves": hints.candidate_moves,
            "independent-parts": hints.independent_parts,
            "claim-game": hints.claim_game,
            "notation": optional_checks.move_notation,
            "drawings": optional_checks.drawings,
        }.items():
            self._attempt(check, partial(function, graph))
            if self._has_failed("unchanged-input"):  # the graph's states are spoilt
                return
        if not any(map(self._has_failed, HINTS)):
            self._attempt("examples", partial(optional_checks.examples, graph))
            self._attempt("solvers", partial(optional_checks.solvers, graph, self.notes))

    def _has_failed(self, check: str) -> bool:
        return self.outcomes[check].status == "failed"

    def _attempt(self, check: str, function: Callable[[], str]) -> bool:
        try:
            self.outcomes[check] = Outcome(check, "passed", function())
        except (SkipError, LimitError) as reason:
            self.outcomes[check] = Outcome(check, "skipped", str(reason))
        except CheckFailedError as failure:
            self._record(failure)
            return False
        return True

    def _record(self, failure: CheckFailedError) -> None:
        moves = state = None
        if isinstance(node := failure.node, StateNode):
            moves = tuple(self._graph.move_name(*link) for link in self._graph.path_to(node))
            state = repr(node)
        check = failure.check
        self.outcomes[check] = Outcome(check, "failed", failure.detail, moves, state)

    def _coverage(self) -> str:
        nodes = self._graph.nodes.values()
        states = counted(len(nodes), "state")
        moves = counted(sum(len(node.edges) for node in nodes), "move")
        if self._graph.root.is_closed:
            return f"Covered the whole game: {states} and {moves}."
        solved = sum(node.value is not None for node in nodes)
        ended = sum(not line[-1].moves for line in self._graph.playouts)
        return (
            f"Covered a sample (seed {self._seed}): {states}, {moves} and "
            f"{counted(ended, 'whole random game')}; {solved:,} states were solved exactly."
        )
