"""What the adapters share: positions, moves, and a trial of the rules on random games."""

import io
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator
from contextlib import redirect_stdout, suppress
from random import Random
from typing import Any

import attrs

from cgframe.adapters.contents import contents
from cgframe.errors import GameError, brief
from cgframe.game.faults import call
from cgframe.game.model import Step

_TRIAL_GAMES, _TRIAL_MOVES = 4, 150
_MOVES_TO_FIND_A_CYCLE = 400


@attrs.frozen(repr=False, cache_hash=True)
class Position:
    """Another library's state, which is never changed, and which compares by its key.

    Attributes:
        own_moves: The legal moves, as the library gave them; none once the game is over.
    """

    key: Hashable
    is_first_to_move: bool
    state: Any = attrs.field(eq=False)
    own_moves: list[Any] = attrs.field(eq=False)
    is_over: bool = attrs.field(eq=False)
    describe: Callable[[Any], str] = attrs.field(eq=False, default=repr)

    def __repr__(self) -> str:
        return self.describe(self.state)


class Adapter(ABC):
    """The base of a game whose rules are another library's object."""

    may_compile = False
    positions_may_repeat = False
    _opening: Position

    @abstractmethod
    def _after(self, position: Position, own_move: Any) -> Position: ...

    def initial_state(self) -> Position:
        return self._opening

    def legal_moves(self, position: Position) -> list[Any]:
        if not (position.own_moves or position.is_over):
            raise GameError(f"there is no move in {brief(position)}, and yet the game is not over")
        return [_as_move(own) for own in position.own_moves]

    def play(self, position: Position, move: Any) -> Step[Position]:
        after = self._after(position, _own_move(position, move))
        return Step(after, 0, after.is_first_to_move == position.is_first_to_move)

    def _random_game(self, seed: int) -> Iterator[Position]:
        position, choose = self._opening, chooser(seed)
        yield position
        while (index := choose(len(position.own_moves))) is not None:
            position = call("play", self._after, position, position.own_moves[index])
            yield position

    def _try_rules(self, game: object) -> list[list[Position]]:
        """Play some random games, to see that the rules are repeatable and whether they cycle."""
        lines = [[*self._random_game(seed)] for seed in range(_TRIAL_GAMES)]
        for seed, line in enumerate(lines):
            if line != [*self._random_game(seed)]:
                raise GameError(
                    f"{type(game).__name__} gave two results for the same moves. Its rules must "
                    "have no chance, and must keep the whole position in plain attributes: not in "
                    "an iterator, or in a class or global variable"
                )
        if (repeats := getattr(game, "positions_may_repeat", None)) is None:
            repeats = any(len(set(line)) < len(line) for line in lines) or self._finds_cycle()
        self.positions_may_repeat = repeats
        return lines

    def _finds_cycle(self) -> bool:
        """Search depth first, for a little while, for a move back to a position on the path."""
        path, seen = {self._opening: [*self._opening.own_moves]}, {self._opening}
        for _ in range(_MOVES_TO_FIND_A_CYCLE):
            while path and not path[position := next(reversed(path))]:
                path.popitem()
            if not path:
                break
            child = call("play", self._after, position, path[position].pop(0))
            if child in path:
                return True
            if child not in seen:
                seen.add(child)
                path[child] = [*child.own_moves]
        return False


def chooser(seed: int) -> Callable[[int], int | None]:
    """Return a function that picks the index of each move of a trial game, and then `None`."""
    random, moves_left = Random(seed), iter(range(_TRIAL_MOVES, 0, -1))
    return lambda count: random.randrange(count) if count and next(moves_left, 0) else None


def _as_move(own: Any) -> Any:
    """Return a move that solvers can handle, as `None` and NumPy's arrays are not."""
    return "None" if own is None else own.tolist() if hasattr(own, "tolist") else own


def _own_move(position: Position, move: Any) -> Any:
    """Return this position's own object for a move, which may be one from an equal position."""
    for own in position.own_moves:
        if own is move:
            return own
    wanted = contents(move)
    for own in position.own_moves:
        if contents(_as_move(own)) == wanted:
            return own
    raise GameError(f"{brief(move)} is not a legal move in {brief(position)}")


def whole(score: Any, what: str) -> int:
    with suppress(TypeError, ValueError, OverflowError):
        if int(score) == score:
            return int(score)
    raise GameError(f"{what} is {brief(score)}, not a whole number")


def printed_by(show: Callable[[], object]) -> str:
    """Return what a method prints, or else the text that it returns."""
    with redirect_stdout(io.StringIO()) as stream:
        returned = show()
    return (stream.getvalue() or (returned if isinstance(returned, str) else "")).strip("\n")
