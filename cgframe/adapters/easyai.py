"""easyAI's games, in which one object holds both the rules and the position."""

from collections.abc import Callable, Iterator
from copy import copy, deepcopy
from typing import Any, SupportsFloat

from typing_extensions import override

from cgframe.adapters.adapter import Adapter, Position, chooser, printed_by, whole
from cgframe.adapters.contents import contents
from cgframe.errors import GameError, brief
from cgframe.game.cases import Case
from cgframe.game.faults import call
from cgframe.game.model import Game
from cgframe.game.snapshots import fields_of
from cgframe.game.variants import names_used_by
from cgframe.runtime.signatures import signature_of

METHODS = "possible_moves", "make_move", "is_over"
_RESULTS = "scoring", "lose", "win"
_PLAYERS_OWN = "name", "AI_algo", "move"  # attributes that are easyAI's, not the game's


def from_easyai(game: Any, *, scoring: Callable[[Any], SupportsFloat] | None = None) -> Game:
    """An easyAI game as an `ExtraTurnGame`, which opens at the object's present position.

    The object is left unchanged. Its `ttentry` and `unmake_move` are not used.

    Args:
        game: An instance of a `TwoPlayerGame`.
        scoring: What a finished game is worth to its player to move, as for easyAI's `Negamax`.
            The default is the game's own `scoring`; or, if it has none, -1 for `lose`, 1 for `win`
            and otherwise 0.
    """
    return EasyAIGame(game, scoring)


class EasyAIGame(Adapter):
    """A game whose positions are copies of an easyAI object, compared by all that they hold."""

    def __init__(self, game: Any, scoring: Callable[[Any], SupportsFloat] | None = None) -> None:
        cls, self._scoring = type(game), scoring
        if isinstance(game, type) or not all(hasattr(game, name) for name in METHODS):
            raise GameError(f"{brief(game)} is not an object with {', '.join(METHODS)}")
        if not (scoring or any(callable(getattr(game, name, None)) for name in _RESULTS)):
            raise GameError(f"{cls.__name__} does not say who wins: give it scoring, lose or win")
        self._turn = "current_player" if hasattr(game, "current_player") else "nplayer"
        if (first := getattr(game, self._turn, None)) not in (1, 2):
            raise GameError(f"{cls.__name__} must set current_player to 1 or 2")
        self._first = first
        # Counting the moves would keep equal boards apart, so it is only for rules that ask.
        used = names_used_by(cls, (*METHODS, *_RESULTS))
        self._counts_moves = "nmove" in used or "nmove" in _names_in(scoring)
        self._opening = call("initial_state", lambda: self._position(self._first_copy(game)))
        call("play", lambda: self._try_copying(game, self._try_rules(game)))

    def final_gain(self, position: Position) -> int:
        game = deepcopy(position.state)  # its methods may change it
        if self._scoring:
            return whole(self._scoring(game), f"the scoring of {brief(position)}")
        if not callable(getattr(game, "scoring", None)):
            return -1 if _holds(game, "lose") else int(_holds(game, "win"))
        score = whole(game.scoring(), f"the scoring of {brief(position)}")
        if score >= 0 and _takes_nothing(getattr(game, "lose", None)) and game.lose():
            raise GameError(
                f"lose() is true in {brief(position)}, but scoring() is {score}. "
                "Both must be for the player to move"
            )
        return score

    def draw_text(self, case: Case[Position, Any]) -> str:
        show = getattr(deepcopy(case.state.state), "show", None)
        return (show and printed_by(show)) or repr(case.state)

    @override
    def _after(self, position: Position, own_move: Any) -> Position:
        game, move = deepcopy((position.state, own_move))  # a move may be a piece of its game
        self._make_move(game, move)
        return self._position(game)

    def _first_copy(self, game: Any) -> Any:
        """Copy a game without its players' search algorithms, whose tables are no part of it."""
        searches = [
            getattr(player, "AI_algo", None) for player in getattr(game, "players", None) or ()
        ]
        first = deepcopy(game, {id(search): None for search in searches})
        if self._counts_moves:
            first.nmove = getattr(game, "nmove", 0) or 1
        return first

    def _make_move(self, game: Any, move: Any) -> None:
        """Do as easyAI's `play` does. A `make_move` that also switches player earns a turn."""
        number = game.nmove if self._counts_moves else 0
        game.make_move(move)
        if hasattr(game, "switch_player"):
            game.switch_player()
        else:
            setattr(game, self._turn, 3 - getattr(game, self._turn))
        if self._counts_moves:
            game.nmove = number + 1

    def _position(self, game: Any) -> Position:
        is_over = game.is_over()
        moves = [] if is_over else [*game.possible_moves()]
        is_first = getattr(game, self._turn) == self._first
        return Position(contents(game), is_first, game, moves, is_over, _describe)

    def _try_copying(self, game: Any, lines: list[list[Position]]) -> None:
        """Check that copies play as one object would. They may not, if rules test identity."""
        opening = copy(game)
        if self._counts_moves:
            opening.nmove = self._opening.state.nmove
        if len(_moves(opening)) != len(self._opening.own_moves) or any(
            [*self._move_counts(game, seed)] != [len(position.own_moves) for position in line]
            for seed, line in enumerate(lines)
        ):
            raise GameError(
                f"a deep copy of {type(game).__name__} plays differently from the original, "
                "as it does if pieces are compared by identity"
            )

    def _move_counts(self, game: Any, seed: int) -> Iterator[int]:
        """Play a trial game on a single object, and yield the number of moves at each turn."""
        game, choose = self._first_copy(game), chooser(seed)
        while True:
            yield len(moves := _moves(game))
            if (index := choose(len(moves))) is None:
                return
            self._make_move(game, moves[index])


def _moves(game: Any) -> list[Any]:
    return [] if game.is_over() else [*game.possible_moves()]


def _holds(game: Any, name: str) -> bool:
    return callable(method := getattr(game, name, None)) and bool(method())


def _takes_nothing(method: Any) -> bool:
    return callable(method) and all(
        parameter.default is not parameter.empty
        for parameter in signature_of(method).parameters.values()
    )


def _names_in(function: object) -> tuple[str, ...]:
    return getattr(getattr(function, "__code__", None), "co_names", ())


def _describe(game: Any) -> str:
    """Write out a game's attributes, with any that it has given its players."""
    fields = fields_of(game)
    players = [
        {name: value for name, value in fields_of(each).items() if name not in _PLAYERS_OWN}
        for each in fields.pop("players", None) or ()
    ]
    shown = fields | ({"players": players} if any(players) else {})
    text = ", ".join(f"{name}={value!r}" for name, value in shown.items())
    return f"{type(game).__name__}({' '.join(text.split())})"
