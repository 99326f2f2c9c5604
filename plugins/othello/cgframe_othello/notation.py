"""Name the moves, and read a case from each line: a board and its mover, the moves, or both."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from string import ascii_lowercase

from cgframe import Case, ExtraTurnGame, InputError, Source
from cgframe_othello.board import PASS, Board, Discs

_Game = ExtraTurnGame[Discs, int]
_Case = Case[Discs, int]
_Move = tuple[int, str, str]  # its line, its player's mark if the file gives one, and its name

_PASSES = "pass", "pa", "ps", "--"
_MOVE = re.compile("|".join((*_PASSES, r"[a-z]\d{1,2}", r"\S")))
_STARTS_WITH_A_SQUARE = re.compile(r"\W*+(?:\d++[^\w/]++)?[a-z]\d++(?!\w*/)")
_NEXT_MOVE = r"[a-z]\d++(?!\s*[:=+]|\s*-\d)|(?:pass|pa|ps)(?:\b|[a-z]\d)|--"  # with no score
_REMARK_AFTER_MOVES = re.compile(rf";(?![^\w;-]*+(?:;|(?:\d++[.):]\s*)?(?:{_NEXT_MOVE})))")
# A `;` may also start a spreadsheet's row, whose first cell is empty.
_IS_REMARK = re.compile(r"(?i)\s*+(?:$|;(?!\W*+[a-z]\d)(?=[^;]*?[ac-np-vyz]))")
_RESULT = re.compile(r"\d\d?-\d\d?|[-+]\d\d?")
# A tag of PGN, the start of GGF, or numbered moves that go on over several lines or have notes.
_RECORD = r'(?m)^[ \t\d|]*+(?:\[\w++[ \t]++"|\(;)'
_MOVE_TEXT = r"(?m)^[ \t]*+(?:(?:[2-9]|\d\d++)\.++ *+[a-zA-Z]\d|1\.[^\n;%#{]*\d[ !?]*+[{*])"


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


def read(source: Source, game: _Game, board: Board) -> Iterator[_Case]:
    whole = source.as_typed(remarks=";%#[{", comments=False)
    if re.search(_RECORD, whole.text) or re.search(_MOVE_TEXT, whole.text):
        return _recorded_games(whole, game, board)
    return _lines(source.as_typed(remarks=";%"), game, board)


def _lines(source: Source, game: _Game, board: Board) -> Iterator[_Case]:
    source.lines()  # refuses a file that has too many lines, or no words
    parts = ((number, line.partition("%")[0]) for number, line in source.numbered_lines())
    lines = deque(part for part in parts if not _IS_REMARK.match(part[1]))
    if not lines:
        raise source.error("the file holds only remarks")
    plain_board = re.compile(rf"\s*+(?!. \S\S)((?:[-xo] ?){{{board.size}}}) *+([xo])\s*+(?:;|$)")
    while lines:
        source.line, text = lines[0][0], lines[0][1].lower()
        if _STARTS_WITH_A_SQUARE.match(text):
            lines.popleft()
            yield _played(source, board, Case.opening(game), _moves_in(source, text))
        elif found := plain_board.match(text):
            lines.popleft()
            yield _set_up(game, found[1].replace(" ", ""), found[2])
        elif source.words_in(text) or text.count("|") > board.cols:
            from cgframe_othello import diagrams

            marks, mover, rest = diagrams.read(source, lines, board)
            yield _played(source, board, _set_up(game, marks, mover), _moves_in(source, rest))
        else:
            lines.popleft()
            source.check_limits()


def _recorded_games(source: Source, game: _Game, board: Board) -> Iterator[_Case]:
    from cgframe_othello import positions, records

    for record in records.read(source):
        case = Case.opening(game)
        if record.board:
            source.line = record.line
            case = _set_up(game, *positions.whole(source, record.board, board))
        yield _played(source, board, case, record.moves, record.note)


def _moves_in(source: Source, text: str) -> Iterator[_Move]:
    words = source.moves_in(_REMARK_AFTER_MOVES.split(text, maxsplit=1)[0])
    if words and _RESULT.fullmatch(words[-1]):
        words.pop()
    return ((source.line, "", found[0]) for found in _MOVE.finditer(" ".join(words)))


def _played(
    source: Source, board: Board, start: _Case, moves: Iterable[_Move], note: str = ""
) -> _Case:
    """Return the case after some moves, which may leave out the passes."""
    case, game, spare_passes = start, start.game, 2
    for number, (line, mark, name) in enumerate(moves, 1):
        legal = game.legal_moves(case.state)
        if name in _PASSES and not legal and spare_passes:  # some programs end a game so
            spare_passes -= 1
            continue
        if name not in _PASSES and legal == [PASS]:
            case = case.after(PASS)
        try:
            if legal and mark not in ("", mover_of(case)):
                raise InputError(f"it is not {'black' if mark == 'X' else 'white'}'s turn")
            case = case.after(legal_move(game, board, case.state, name))
        except InputError as error:
            raise source.error(f"move {number}: {error}{note}", line) from None
    if start.label is None or not case.moves:
        return case
    if start.label == "X" and start.state == game.initial_state():
        return Case.opening(game).after(*case.moves)
    # These moves do not lead from the opening, so the case is just their last position.
    if mover_of(case) == "O" and not game.legal_moves(case.state):
        return Case(game, case.state[::-1], label="X")
    return Case(game, case.state, label=mover_of(case))


def mover_of(case: _Case) -> str:
    """Return the mark of the player to move: X for black, or O for white."""
    return "X" if case.first_to_move == (case.label != "O") else "O"


def _set_up(game: _Game, marks: str, mover: str) -> _Case:
    """Return the case for a board. The mover is the first player, whose mark is the label."""
    x, o = (sum(1 << at for at, mark in enumerate(marks) if mark == own) for own in "xo")
    return Case(game, (x, o) if mover == "x" else (o, x), label=mover.upper())
