"""Turn the page's address into a line of play."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import attrs

from cgframe.analysis.analyst import replay
from cgframe.display.notation import format_move, printable
from cgframe.errors import InputError, brief
from cgframe.game.cases import Case
from cgframe.game.moves import find_move
from cgframe.game.rules import Rules
from cgframe.loading import options
from cgframe.web.overrides import overridden
from cgframe.web.requests import Request
from cgframe.web.settings import read_changes

_GAMES_KEPT = 8


@attrs.frozen
class Line:
    """A line of play, and the position in it that is shown."""

    cases: list[Case]  # the position before each move, and the one after the last
    names: list[str]  # of the moves
    at: int  # the index in `cases` of the one shown
    chosen: Mapping[str, Any]  # the options that the game was built with

    @property
    def case(self) -> Case:
        return self.cases[self.at]


def named_moves(case: Case, legal: Sequence[object] | None = None) -> dict[str, Any]:
    """Return the legal moves by name. A number tells apart moves that the game writes alike."""
    named: dict[str, Any] = {}
    seen = Counter[str]()
    for move in Rules(case.game).moves(case.state) if legal is None else legal:
        name = written = printable(format_move(case.game, case.state, move))
        while name in named:
            seen[written] += 1
            name = f"{written} #{seen[written] + 1}"
        named[name] = move
    return named


def name_of(case: Case, move: object) -> str | None:
    named = named_moves(case)
    at = find_move(Rules(case.game), case.state, move, [*named.values()])
    return None if at is None else [*named][at]


class Positions:
    """Finds the positions that play reaches from a file's cases, or else from an opening."""

    def __init__(self, cls: type, given: Mapping[str, Any], cases: Sequence[Case]) -> None:
        self.cls, self._given, self.has_cases = cls, given, bool(cases)
        self.cases = cases or [Case.opening(options.build(cls, given))]
        # The same address must give the same game object, since its values are kept with it.
        self._start = lru_cache(_GAMES_KEPT)(self._find_start)

    def line(self, request: Request) -> Line:
        start = self._start(request.case, request.opening, tuple(request.settings))
        cases, names = start.cases[:1], start.names if request.moves is None else request.moves
        for number, name in enumerate(names, 1):
            if (move := named_moves(cases[-1]).get(name)) is None:
                raise InputError(f"move {number}, {brief(name)}, is not legal")
            cases.append(cases[-1].after(move))
        at = len(names) if request.at is None else min(max(request.at, 0), len(names))
        return Line(cases, names, at, start.chosen)

    def _find_start(self, number: int, is_opening: bool, settings: tuple[str, ...]) -> Line:
        if not 1 <= number <= len(self.cases):
            raise InputError(f"there is no case {number}: they run from 1 to {len(self.cases)}")
        case = self.cases[number - 1]
        own = options.options_of(case.game) if self.has_cases else {}
        if settings or (is_opening and self.has_cases):
            # An option that only holds the case's position would keep a new game on that case.
            positional = overridden(self.cls, own).values()
            chosen = {name: value for name, value in own.items() if name not in positional}
            chosen |= {**self._given, **read_changes(self.cls, settings)}
            return Line([Case.opening(options.build(self.cls, chosen))], [], 0, chosen)
        chosen = {**own, **self._given}
        history = replay(case) if case.moves else []
        if not history or attrs.evolve(history[-1], moves=case.moves) != case:
            return Line([case], [], 0, chosen)
        return Line(history[:1], [*map(str, map(name_of, history, case.moves))], 0, chosen)
