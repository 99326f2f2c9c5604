"""aima-python's games, in the style of either its third or its fourth edition."""

from collections.abc import Hashable
from typing import Any

from typing_extensions import override

from cgframe.adapters.adapter import Adapter, Position, printed_by, whole
from cgframe.adapters.contents import contents
from cgframe.errors import GameError, MutationError, UnsupportedGameError, brief
from cgframe.game.cases import Case
from cgframe.game.faults import call
from cgframe.game.model import Game
from cgframe.game.snapshots import fields_of

METHODS = "actions", "result", "utility"


def from_aima(game: Any) -> Game:
    """An aima-python game as an `ExtraTurnGame`, which opens at `game.initial`.

    A finished game is worth a player's `utility`. If the two utilities add up to a constant other
    than 0, it is worth their difference.

    Args:
        game: An instance of a `Game` with two players and no chance.
    """
    return AimaGame(game)


class AimaGame(Adapter):
    """A game whose positions are an aima-python game's states, compared by all that they hold."""

    def __init__(self, game: Any) -> None:
        name, self._game = type(game).__name__, game
        if isinstance(game, type) or not all(hasattr(game, method) for method in METHODS):
            raise GameError(f"{brief(game)} is not an object with {', '.join(METHODS)}")
        if hasattr(game, "chances"):
            raise UnsupportedGameError(f"{name} cannot be solved, since it has chance")
        if not hasattr(game, "initial"):
            raise GameError(f"{name} must set initial to its opening state")
        opening = game.initial
        self._constants = call("initial_state", lambda: _objects_of(game, opening))
        self._players = [call("to_move", self._to_move, opening)]
        self._opening = call("initial_state", lambda: self._position(opening, None))
        met = [position for line in self._try_rules(game) for position in line]
        ends = [position.state for position in met if position.is_over]
        # A finished state's player may be anything, so those come last.
        states = [position.state for position in met if not position.is_over] + ends
        movers = (call("to_move", self._to_move, state) for state in states)
        self._players += [next((each for each in movers if each not in self._players), None)]
        if self._players[1] is None:
            raise GameError(f"to_move never gave a second player in some random games of {name}")
        self._total = sum(call("utility", self._utilities, ends[0])) if ends else 0

    def final_gain(self, position: Position) -> int:
        first, second = self._utilities(position.state)
        if first + second != self._total:
            raise GameError(
                f"the utilities of {brief(position)} are {first} and {second}, which do not add up "
                f"to {self._total}. The game must be zero-sum or constant-sum"
            )
        lead = whole(first - second if self._total else first, f"the utility of {brief(position)}")
        return lead if position.is_first_to_move else -lead

    def draw_text(self, case: Case[Position, Any]) -> str:
        display, state = getattr(self._game, "display", None), case.state.state
        return (display and printed_by(lambda: display(state))) or str(state).strip("\n")

    @override
    def _after(self, position: Position, own_move: Any) -> Position:
        state = self._game.result(position.state, own_move)
        if self._key(position.state) != position.key:
            raise MutationError(
                f"result changed the state that it was given, to {brief(position)}, with the move "
                f"{brief(own_move)}; build a new state instead"
            )
        return self._position(state, position)

    def _position(self, state: Any, before: Position | None) -> Position:
        game = self._game
        test = getattr(game, "terminal_test", None) or getattr(game, "is_terminal", None)
        is_over = bool(test(state)) if test else not [*game.actions(state)]
        moves = [] if is_over else [*game.actions(state)]
        if is_over:
            is_first = before is None or not before.is_first_to_move
        elif (mover := self._to_move(state)) in self._players or len(self._players) < 2:
            is_first = mover == self._players[0]
        else:
            raise UnsupportedGameError(f"the game has a third player, {brief(mover)}")
        return Position(self._key(state), bool(is_first), state, moves, is_over)

    def _key(self, state: Any) -> Hashable:
        # The rules may tell the game's own objects, and bare markers, apart by identity.
        return contents(state, lambda part: part in self._constants or not fields_of(part))

    def _to_move(self, state: Any) -> Any:
        return self._game.to_move(state) if hasattr(self._game, "to_move") else state.to_move

    def _utilities(self, state: Any) -> list[Any]:
        return [self._game.utility(state, player) for player in self._players]


def _objects_of(game: object, opening: object) -> set[object]:
    """Return the objects, hashed by identity, that a game holds before any move is played."""
    found: set[object] = set()

    def note(part: object) -> bool:
        found.add(part)
        return False

    members = (member for cls in type(game).__mro__ for member in vars(cls).items())
    contents([game, opening, *(value for name, value in members if name[:2] != "__")], note)
    return found
