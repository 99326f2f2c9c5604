"""Read the marks of a board and the name of its mover, in the ways that programs write them."""

import re

from cgframe import Source
from cgframe_othello.board import Board

BLACK, WHITE, EMPTY = "x*b●⚫", "ow○◯⚪", "-._·🟩\N{EN DASH}\N{MINUS SIGN}"
MARKS = BLACK + WHITE + EMPTY
FORMS = (
    "Give a board of X, O and -, and then X or O for the mover; or the moves played, as in "
    "f5d6c3. Start a remark with %"
)

_MOST_MARKS = 100_000  # that a message counts
_PLAIN = {ord(mark): kind[0] for kind in (BLACK, WHITE, EMPTY) for mark in kind}
_GAP = r"""[\s,;|/()\[\]{}<>"'\ufe0f]*+"""
_WHO = rf"(black|white|[{BLACK}{WHITE}])(?: \(.\))?"
_TO_MOVE = r"(?: is)? to (?:move|play)(?: and win)?|'s (?:turn|move)"
_ASKED = r"(?:next|turn|mover|(?:side |player )?to (?:move|play)) ?[:=] ?"
_MOVER = re.compile(rf"(?:{_ASKED})?{_WHO}(?:{_TO_MOVE})?[.:]?(?=$|\W|[a-z]\d|pa|ps)")
_MOVER_IN_A_REMARK = re.compile(rf"(?<!\S){_WHO}(?:{_TO_MOVE})")
_SIZE = re.compile(r"\s*+(?:bo)?\[?\s*+(\d++)\s++(?=[-*xo])")  # as the GGS server writes it
_AFTER_THE_MOVER = re.compile(  # nothing, a remark, a score or moves
    r"[^\w;*.·●○+-]*+(?:$|;|[-+]\d|(?:\d++[.):]\s*+)?(?:--\W*+)?(?:[a-z]\d|pa|ps))"
)
_FEN = re.compile(r"\s*+((?:[pP\d]{1,12}+/){1,11}[pP\d]{1,12}+) ++([bw])\b[-\d ]*")
_UNREAD = {
    r".*?://": "an address",
    r"\W*(?:0x[\da-f]+\W*)+": "a bitboard",
    r"""\s*\[?\s*\{\s*(?:["']|$)""": "JSON",
    r"\W*(?:-?[012]\W*+){8}": "a board of numbers, where either number could be black",
    r"\W*(?:\d\d\W*+)+$": "moves written as numbers",
    r"[^a-z]*+(?>(?:[a-z]{1,2}+[^a-z]++)*)(?![xobw]{3})[a-z]{3}": "a title or a header",
}


def split(source: Source, text: str, board: Board) -> tuple[str, str]:
    """Return the plain marks of the board that starts a line, and the rest of the line."""
    if fen := _FEN.match(text):
        rows = [re.sub(r"\d\d?", lambda n: "-" * int(n[0]), row) for row in fen[1].split("/")]
        if [*map(len, rows)] != [board.cols] * board.rows:
            raise source.error(f"this FEN is not of a board {_of_size(board)}")
        return "".join(rows[::-1]).replace("p", "x").replace("P", "o"), fen[2] + text[fen.end() :]
    if size := _SIZE.match(text := text.lower()):
        if not size[1] == str(board.rows) == str(board.cols):
            raise source.error(f"this board's size is {size[1][:9]}, not {_of_size(board)[3:]}")
        text = text[size.end() :]
    first, *others = text.partition(";")[0].split(maxsplit=board.size) or [""]
    if len(first) == 1 and [*map(len, others)] in ([board.size], [board.cols] * board.rows):
        raise source.error(
            f"the first {first.upper()} could be the mover, or the square a1. "
            "Put the mover after the board, with no space after the board's first mark"
        )
    marks, rest = _leading_marks(text, board.size)
    if len(marks) == board.size:
        more, after = _leading_marks(rest.partition(";")[0], _MOST_MARKS)
        if len(more) < 2 or mover_in(rest)[0]:
            return plain(source, marks), rest
        marks, rest = marks + more, after
    raise _not_a_board(source, text, len(marks), rest, board)


def is_whole(text: str, board: Board) -> bool:
    """Return whether a line holds all of a board, and its mover."""
    marks, rest = _leading_marks(text.lower(), board.size)
    return len(marks) == board.size and bool(mover_in(rest)[0])


def _leading_marks(text: str, most: int) -> tuple[str, str]:
    """Return the marks that start the text, without what separates them, and the rest of it."""
    found = re.match(rf"(?:{_GAP}(?!black|white)[{re.escape(MARKS)}]){{0,{most}}}", text)
    end = found.end() if found else 0
    return re.sub(_GAP, "", text[:end]), text[end:]


def plain(source: Source, marks: str) -> str:
    """Return marks as x, o and -. A second mark for one colour may mean something else."""
    for colour, name in (BLACK, "black"), (WHITE, "white"):
        if len(used := [mark.upper() for mark in colour if mark in marks]) > 1:
            raise source.error(
                f"the board has both {used[0]} and {used[1]}. Both could be {name} discs, or one "
                "could mark empty squares. Write X for black, O for white and - for empty"
            )
    return marks.translate(_PLAIN)


def mover_in(text: str) -> tuple[str, str]:
    """Return the mover that starts the text, as x or o, and the rest; or two empty strings."""
    text = re.sub(f"^{_GAP}", "", text.lower())
    if (found := _MOVER.match(text)) and _AFTER_THE_MOVER.match(text, found.end()):
        return found[1][0].translate(_PLAIN), text[found.end() :]
    return "", ""


def mover_beside(remark: str) -> str:
    """Return the mover that the text beside a diagram's row names, or nothing."""
    found = _MOVER_IN_A_REMARK.search(remark)
    return found[1][0].translate(_PLAIN) if found else ""


def whole(source: Source, text: str, board: Board) -> tuple[str, str]:
    """Return the marks and the mover of a text that must hold both."""
    marks, rest = split(source, text, board)
    if not (mover := mover_in(rest)[0]):
        raise source.error("the board must be followed by who is to move: X or O")
    return marks, mover


def _of_size(board: Board) -> str:
    return f"of {board.rows} by {board.cols}. For another size, set rows and cols"


def _not_a_board(source: Source, text: str, count: int, rest: str, board: Board) -> Exception:
    stray = re.sub(_GAP, "", rest.partition(";")[0][:100])
    if mover_in(rest)[0]:
        count, stray = count + 1, ""
    for pattern, kind in _UNREAD.items() if stray else ():
        if re.match(pattern, text[:1000]):
            return source.error(f"this looks like {kind}, which is not read. {FORMS}")
    if stray:
        return source.error(f"mark {count + 1} is {stray[0]!r}. {FORMS}")
    return source.error(
        f"a board of {board.rows} by {board.cols} and its mover take {board.size + 1} marks, "
        f"but there are {count:,}. For another size, set rows and cols"
    )
