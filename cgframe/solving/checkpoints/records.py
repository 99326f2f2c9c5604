"""Jobs, and the records of what they found. A state is named by the moves from its case."""

from collections.abc import Mapping
from typing import Literal, NamedTuple, NotRequired, TypeAlias, TypedDict

from cgframe.errors import GameError, brief
from cgframe.game.model import Item
from cgframe.solvers.support.splittable import Entries

Line: TypeAlias = tuple[str, ...]
Ends: TypeAlias = tuple[int | None, int | None]
"""The least and the most that a value may be, each `None` if it is unknown."""


class Job(NamedTuple):
    """A piece of work on a case.

    Attributes:
        kind: `whole` tries to solve the case at once. `test` asks whether the value after `moves`
            is at least `target`. `finish` makes the answer, of the value `target` and one move.
        case: The case's number, from 1.
        depth: How many moves further down a test may be split.
        without: The hints that have failed.
    """

    kind: Literal["whole", "test", "finish"]
    case: int
    moves: Line = ()
    target: int = 0
    seconds: float = 0
    depth: int = 0
    without: tuple[str, ...] = ()


class Answer(TypedDict):
    """A case's solution."""

    value: int
    move: str | None
    distance: int | None
    solver: str


class Record(TypedDict):
    """A line of the journal. Each is true by itself, whichever others are lost."""

    case: int
    positions: int
    seconds: float
    elapsed: NotRequired[float]
    answer: NotRequired[Answer]
    moves: NotRequired[Line]
    target: NotRequired[int]
    bounds: NotRequired[Ends]
    splits: NotRequired[list[tuple[str, dict[str, Ends]]]]


class Report(NamedTuple):
    """What a worker says of a job. One that was lost has nothing to say."""

    record: Record | None = None
    failed_hints: tuple[str, ...] = ()
    warnings: tuple[Warning, ...] = ()
    error: Exception | None = None
    remark: str = ""
    entries: Entries | None = None


def by_name(moves: Mapping[str, Item], name: str, state: object) -> Item:
    if name not in moves:
        raise GameError(
            f"no move at {brief(state)} is called {brief(name)}, as one was in another process. "
            "Write a format_move that always gives a move the same name"
        )
    return moves[name]
