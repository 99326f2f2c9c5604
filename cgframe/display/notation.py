"""Write moves, answers and boards as text, in the game's own forms or else the defaults."""

import re
from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from types import FunctionType
from typing import Any

from cgframe.errors import GameError, InputError, brief
from cgframe.game.cases import Case, Result
from cgframe.game.faults import blame, call
from cgframe.game.model import ExtraTurnGame, Move, State
from cgframe.game.moves import find_move
from cgframe.game.optional import find_optional
from cgframe.game.rules import Rules
from cgframe.game.snapshots import fields_of, unboxed

# Control characters, text-direction overrides, and what XML or UTF-8 cannot hold.
_UNPRINTABLE = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"


def printable(text: str) -> str:
    """Escape the characters that a terminal or a picture would obey rather than show."""
    if text.isprintable():
        return text
    return re.sub(_UNPRINTABLE, lambda match: ascii(match[0])[1:-1], text)


def signed(number: int) -> str:
    return f"{number:+}" if number else "0"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def duration(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:.1f} h"


def format_move(game: ExtraTurnGame[State, Move], state: State, move: Move) -> str:
    name = _own_text(game, "format_move", unboxed(state), move)
    return _stable_name(move, str(move)) if name is None else name


def named_moves(rules: Rules[State, Move], state: State) -> dict[str, Move]:
    """Return the legal moves by their names. Moves may share a name only if they do the same."""
    named: dict[str, Move] = {}
    for move in rules.moves(state):
        first = named.setdefault(name := format_move(rules.game, state, move), move)
        if first is not move and rules.play(state, first) != rules.play(state, move):
            raise GameError(
                f"two moves at {brief(state)} are both called {brief(name)}; "
                "write a format_move that tells them apart"
            )
    return named


def parse_move(game: ExtraTurnGame[State, Move], state: State, text: str) -> Move:
    """Return the legal move that `text` names, or raise an `InputError` that says why not."""
    legal = (rules := Rules(game)).moves(state)
    names = [format_move(game, state, move) for move in legal]
    if (parse := find_optional(game, "parse_move")) is not None:
        move: Move = call("parse_move", parse, unboxed(state), text)
        if (at := find_move(rules, state, move, legal)) is not None:
            return legal[at]
    else:
        tries: list[tuple[list[str], Callable[[str], object]]] = [
            (names, str),
            (names, _simplified),
        ]
        if find_optional(game, "format_move") is None:
            tries.append(([" ".join(_parts_of(move)) for move in legal], _simplified))
        for forms, simplify in tries:
            wanted = simplify(text)
            matches = [at for at, form in enumerate(forms) if simplify(form) == wanted]
            if len(matches) == 1:
                return legal[matches[0]]
        if names.count(text) > 1:
            raise InputError(
                f"{brief(text)} names {names.count(text)} moves here; the game needs a "
                "format_move that tells them apart"
            )
    shown = "  ".join(names[:30]) + ("  ..." if len(names) > 30 else "")
    raise InputError(f"{brief(text)} is not a legal move here. The legal moves are: {shown}")


def _simplified(name: str) -> list[str]:
    """Return a name without its letter case, spacing, commas, brackets and quotes."""
    return re.findall(r"""-?\w+|[^\w\s(),[\]'"]""", name.casefold())


def _parts_of(move: object, depth: int = 3) -> list[str]:
    """Return the bare values in a move, so that `0 2` may stand for `Take(bowl=0, count=2)`."""
    if isinstance(move, Enum):
        return [move.name]
    parts = move if isinstance(move, tuple | list) else fields_of(move).values()
    return [text for part in parts if depth for text in _parts_of(part, depth - 1)] or [str(move)]


def answer_lines(answers: Iterable[tuple[Case, Result]], game: object) -> Iterator[str]:
    """Yield what `solve` prints for a file of this game's cases, as they are solved."""
    if (write := find_optional(game, "format_answers")) is None:
        yield from (format_answer(case, result).removesuffix("\n") for case, result in answers)
        return
    failures: list[Exception] = []  # of the solving, which the game must not hide

    def watched() -> Iterator[tuple[Case, Result]]:
        try:
            yield from answers
        except Exception as error:
            failures.append(error)
            raise

    try:
        lines = write(watched())
        for line in [lines] if isinstance(lines, str) else lines:
            if failures:
                break
            if not isinstance(line, str):
                raise GameError(f"format_answers gave {brief(line)}, not a string")
            yield line.removesuffix("\n")
    except (Exception, SystemExit) as error:
        if not failures:
            raise blame(error, "format_answers")  # noqa: B904 (blame sets the cause)
    if failures:
        raise failures[0]


def format_answer(case: Case, result: Result) -> str:
    answer = _own_text(case.game, "format_answer", case, result)
    return str(result.margin) if answer is None else answer


def draw_text(case: Case) -> str:
    board = _own_text(case.game, "draw_text", case)
    if board is None and isinstance(type(case.state).__str__, FunctionType):
        return call("__str__", str, case.state)
    return f"State: {_stable_name(case.state, brief(case.state))}" if board is None else board


def written_state(state: object) -> str:
    """Return a state's whole `repr`, with the attributes of any object that has none."""
    text = repr(state := unboxed(state))
    return _stable_name(state, text, depth=6) if " at 0x" in text else text


def result_record(case: Case, result: Result) -> dict[str, Any]:
    """Return a result as `--json` prints it."""
    move, stats = result.solution.best_move, result.solution.stats
    name = None if move is None else format_move(case.game, case.state, move)
    return {
        **answer_record(result.number, case, result, name),
        "distance": result.solution.distance,
        "solver": stats.solver,
        "positions": stats.positions,
        "seconds": round(stats.seconds, 6),
    }


def answer_record(
    number: int, case: Case, result: Result | None, move: str | None
) -> dict[str, Any]:
    return {
        "case": number,
        "margin": result and result.margin,
        "winner": result and result.winner,
        "to_move": case.to_move,
        "value": result and result.solution.value,
        "best_move": move,
    }


def _stable_name(value: object, text: str, depth: int = 3) -> str:
    """Spell out what Python names by its address, or in an order that differs from run to run."""
    has_set = isinstance(value, tuple | list | set | frozenset) and re.search("{.*['<]", text)
    if " at 0x" not in text and not has_set:
        return text

    def spelled(part: object) -> str:
        return _stable_name(part, repr(part), depth - 1) if depth else "..."

    if isinstance(value, FunctionType):
        return value.__name__
    if isinstance(value, set | frozenset):
        parts = sorted(map(spelled, value))
    elif isinstance(value, tuple | list):
        parts = [*map(spelled, value)]
    elif isinstance(value, dict):
        parts = [f"{spelled(key)}: {spelled(part)}" for key, part in value.items()]
    elif isinstance(value, str):
        return text
    else:
        parts = [f"{name}={spelled(part)}" for name, part in fields_of(value).items()]
    return f"{'' if type(value) is tuple else type(value).__name__}({', '.join(parts)})"


def _own_text(game: object, name: str, *arguments: object) -> str | None:
    """Return what an optional method returns, or `None` if the game does not have it."""
    if (method := find_optional(game, name)) is None:
        return None
    text = call(name, method, *arguments)
    if not isinstance(text, str):
        raise GameError(f"{name} returned {brief(text)}, not a string")
    return text
