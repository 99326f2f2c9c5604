"""The compiled solver: from a Python state to the kernel, and back."""

from functools import partial
from typing import Any

from cgframe.errors import GameError, brief
from cgframe.game.model import Game
from cgframe.runtime.limits import Limits
from cgframe.solvers.base import Solver
from cgframe.solvers.compiled import layout as at
from cgframe.solvers.compiled import shapes
from cgframe.solvers.compiled.program import Program
from cgframe.solvers.compiled.team import Team
from cgframe.solvers.narrowing import narrow


class Compiled(Solver):
    """Alpha-beta with the game's own methods compiled to machine code, on all cores."""

    name = "compiled"

    def __init__(self, game: Game, limits: Limits | None = None) -> None:
        super().__init__(game, limits)
        self._team: Team | None = None
        if self.rules.moves(opening := self.rules.initial_state()):
            self._team_for(opening)

    def search(self, state: Any) -> tuple[int, Any]:
        team = self._team_for(state)
        team.program.compare(state, children=0)
        value, record = narrow(partial(team.test, state), self.meter)
        best = team.program.decode(record), record[at.GAIN], bool(record[at.EXTRA_TURN])
        for move, child, gain, extra_turn in self.rules.edges(state):
            if (child, gain, bool(extra_turn)) == best:
                return value, move
        raise GameError(f"candidate_moves({brief(state)}) holds an illegal move")

    def forget(self) -> None:
        """Drop the table but keep the code, which takes far longer to set up."""
        if self._team:
            program, self._team = self._team.program, None  # frees the old table
            self._team = Team(program, self.meter)

    def table_size(self) -> int:
        return self._team.table.filled if self._team else 0

    def _team_for(self, state: Any) -> Team:
        try:
            if self._team and shapes.shape_of(state) == self._team.program.state_shape:
                return self._team
        except shapes.MisfitError:
            pass
        program = Program(self.rules, state)
        program.load(self.meter)
        self._team = None  # frees the old table
        self._team = Team(program, self.meter)
        return self._team
