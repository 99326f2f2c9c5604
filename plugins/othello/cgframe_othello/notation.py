"""Read a case from each line: a board and its mover, or the moves. A remark may follow a `;`."""

import re
from collections.abc import Iterator
from string import ascii_lowercase

from cgframe import Case, ExtraTurnGame, InputError, Source
from cgframe_othello.board import PASS, Board, Discs

_Game = ExtraTurnGame[Discs, int]

_PASSES = "pass", "pa", "ps", "--"
_MOVE = re.compile("|".join((*_PASSES, r"[a-z]\d{1,2}", r"\S")))
_STARTS_WITH_A_SQUARE = re.compile(r"\W*+(?:\d++\W++)?[a-z]\d")
_NEXT_MOVE = r"[a-z]\d++(?!\s*[:=+]|\s*-\d)|(?:pass|pa|ps)(?:\b|[a-z]\d)|--"  # with no score
_REMARK_AFTER_MOVES = re.compile(rf";(?![^\w;-]*+(?:;|(?:\d++[.):]\s*)?(?:{_NEXT_MOVE})))")
_MARKS = str.maketrans("*.\N{EN DASH}\N{MINUS SIGN}", "x---")


def name_of(move: int, board: Board) -> str:
    row, col = divmod(move, board.cols)
    return "pass" if move == PASS else f"{ascii_lowercase[col]}{row + 1}"


def legal_move(game: _Game, board: Board, state: Discs, text: str) -> int:
    """Return the move that is named, or raise an `InputError` that says why there is none."""
    name = text.strip().lower()
    names = {name_of(move, board): move for move in game.legal_moves(state)}
    if (move := names.get("pass" if name in _PASSES else name)) is not None:
        return move
    if not names:
        raise InputError(f"{name[:20]!r} comes after the end of the game")
    squares = [name_of(square, board) for square in range(board.size)]
    if name in _PASSES:
        why = "a player who has a move cannot pass"
    elif name not in squares:
        why = f"{name[:20]!r} is not a square from a1 to {squares[-1]}"
    elif sum(state) >> squares.index(name) & 1:
        why = f"{name} is taken"
    else:
        why = f"{name} flips no disc"
    raise InputError(f"{why}. The legal moves are: {' '.join(names)}")


def read(source: Source, game: _Game, board: Board) -> Iterator[Case[Discs, int]]:
    source = source.as_typed(remarks=";%")
    for line in source.lines():
        text = line.text.strip().lower()
        if text.startswith("%"):  # a remark, in the files of other solvers
            continue
        if is_moves := _STARTS_WITH_A_SQUARE.match(text):
            words = source.moves_in(_REMARK_AFTER_MOVES.split(text, maxsplit=1)[0])
        else:
            words = [_marks(source, text, board.size)]
        try:
            yield (_played if is_moves else _set_up)(" ".join(words), game, board)
        except InputError as error:
            raise source.error(str(error)) from None


def _marks(source: Source, text: str, size: int) -> str:
    """Return a line's marks. A `;` starts a remark, unless the board or mover is still to come."""
    marks = ""
    for number, part in enumerate(text.split(";", 2 * size)):
        more = "".join(source.words_in(part)).translate(_MARKS)
        if number and (len(marks) > size or more.strip("xo-")):
            break
        marks += more
    return marks


def _played(text: str, game: _Game, board: Board) -> Case[Discs, int]:
    case = Case.opening(game)
    for number, name in enumerate((found[0] for found in _MOVE.finditer(text)), 1):
        if name not in _PASSES and game.legal_moves(case.state) == [PASS]:
            case = case.after(PASS)
        try:
            case = case.after(legal_move(game, board, case.state, name))
        except InputError as error:
            raise InputError(f"move {number}: {error}") from None
    return case


def _set_up(marks: str, game: _Game, board: Board) -> Case[Discs, int]:
    """Return the case for a board. The mover is the first player, whose mark is the label."""
    size = board.size
    if stray := re.search("[^-xo]", marks):
        raise InputError(
            f"mark {stray.start() + 1} is {stray[0]!r}. A line holds a board of X, O and -, "
            "and then X or O for the mover; or else the moves played, as in f5d6c3"
        )
    if len(marks) == size:
        raise InputError("the board must be followed by who is to move: X or O")
    if len(marks) != size + 1:
        raise InputError(
            f"a board of {board.rows} by {board.cols} and its mover take {size + 1} marks, "
            f"but there are {len(marks):,}. For another size, set rows and cols"
        )
    if (mover := marks[-1]) == "-":
        raise InputError("the mover must be X or O")
    x, o = (sum(1 << at for at in range(size) if marks[at] == mark) for mark in "xo")
    return Case(game, (x, o) if mover == "x" else (o, x), label=mover.upper())
