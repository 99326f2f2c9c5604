"""Read records of games in PGN, and in the Generic Game Format (GGF) of the GGS server."""

import re
from collections.abc import Iterator

import attrs

from cgframe import Source

_MOST_MOVES = 400  # more than the largest board allows, with all its passes
_PGN = re.compile(
    r"""
      (?P<gap> \s++ | \{[^}]*+\} | [%\#].*+ | \$\d++ | [!?,]++ )
    | (?P<remark> ;.*+ )
    | \[ \s*+ (?P<tag>\w++) \s*+ "(?P<value>.*?)" \s*+ \]
    | (?P<result> \* | 1/2-1/2 | [\d½]++[-:][\d½]++ )
    | (?P<number> \d++ ) \s*+ \.++ | \.++
    | (?P<pass> pass | pa | ps | -- | @@++ | z0 )
    | (?P<square> [a-z]\d\d?+ )
    | (?P<open> \( ) | (?P<close> \) )
    | (?P<other> \S{1,20} )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_GGF = re.compile(
    r"""
      (?P<gap> [\s\d|]++ | [%\#].*+ )
    | (?P<open> \(; ) | (?P<close> ;\) )
    | (?P<name> [A-Z]++ ) \s*+ \[ (?P<value> (?>(?:[^\]\\]++|\\[\s\S])*) ) \]
    | (?P<other> \S{1,20} )
    """,
    re.VERBOSE,
)
_OTHELLO = "othello", "reversi", "flipello", "standard", "normal", "from position", "xot"
_GOES_ON = ". Lines numbered from 2 onwards are read as more of the game above them"


@attrs.define
class Record:
    """One game of a file.

    Attributes:
        line: The line of its start board.
        board: That board and its mover, unless it starts from the opening.
        moves: Each move's line, its player's mark if the file gives one, and its name.
        note: What to add to the message about an illegal move.
    """

    line: int = 0
    board: str = ""
    moves: list[tuple[int, str, str]] = attrs.Factory(list)
    note: str = ""

    def add_move(self, source: Source, mark: str, name: str) -> None:
        if len(self.moves) == _MOST_MOVES:
            raise source.error(f"the game is over the limit of {_MOST_MOVES} moves")
        self.moves.append((source.line, mark, name.lower()))


def read(source: Source) -> Iterator[Record]:
    is_ggf = re.search(r"(?m)^[ \t\d|]*+\(;", source.text)
    return _ggf(source) if is_ggf else _pgn(source)


def _tokens(source: Source, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
    """Yield all but the gaps, with `source.line` at each one's line."""
    line = 1
    for token in pattern.finditer(source.text):
        source.check_limits()
        if not token["gap"]:
            source.line = line
            yield token
        line += token[0].count("\n")


def _pgn(source: Source) -> Iterator[Record]:
    record, has_tags, depth = Record(), False, 0  # the depth is that of variations, in parentheses
    for token in _tokens(source, _PGN):
        if token["other"] or (token["close"] and not depth):
            raise source.error(
                "this comment has no closing }"
                if token[0][0] == "{"
                else f"this file is read as PGN, where {token[0]!r} is no tag, move or result. "
                "Give moves such as 1. f5 d6, and put comments in braces"
            )
        if token["remark"] and not has_tags and re.match(r"(?i);\s*+[a-z]\d", token[0]):
            raise source.error(
                "this ; could start a remark, or stand between two moves. "
                "Start a remark with %, and put only spaces between moves"
            )
        depth += bool(token["open"]) - bool(token["close"])
        if depth and token["tag"]:
            break
        if depth:
            continue
        starts_again = token["tag"] or (token["number"] == "1" and "..." not in token[0])
        if (record.moves and starts_again) or (token["result"] and (record.moves or has_tags)):
            yield record
            record, has_tags = Record(), False
        if token["tag"]:
            has_tags = True
            _note_tag(source, record, token["tag"].lower(), token["value"])
        elif token["square"] or token["pass"]:
            record.add_move(source, "", token["square"] or "pass")
        elif token["number"] and token["number"] != "1" and not has_tags:
            record.note = _GOES_ON
    if depth:
        raise source.error("a variation that starts with ( has no closing )")
    if record.moves or has_tags:
        yield record


def _note_tag(source: Source, record: Record, name: str, value: str) -> None:
    if name in ("fen", "board", "position"):
        record.line, record.board = source.line, value
    elif name in ("variant", "game") and value.lower() not in _OTHELLO and not value.isdecimal():
        raise source.error(f"this is a game of {value[:40]!r}. Give a game of standard Othello")


def _ggf(source: Source) -> Iterator[Record]:
    record = None
    for token in _tokens(source, _GGF):
        if token["open"] and record is None:
            record, start = Record(), source.line
        elif token["close"] and record:
            yield record
            record = None
        elif token["name"] and record:
            _note_property(source, record, token["name"], token["value"].strip())
        else:
            raise source.error(
                f"this file is read as GGF, where {token[0][:20]!r} is out of place. "
                "Give each game as (;GM[Othello] ... B[f5]W[d6];)"
            )
    if record:
        raise source.error("the game that starts here has no closing ;)", start)


def _note_property(source: Source, record: Record, name: str, value: str) -> None:
    if name in ("B", "W"):
        move = "".join(value.partition("/")[0].split())  # then come an evaluation and a time
        record.add_move(source, "X" if name == "B" else "O", move)
    elif name == "BO":
        record.line, record.board = source.line, f"[{value}]"
    elif name in ("FF", "SZ") or (name == "GM" and value.isdecimal()):
        raise source.error(
            "this looks like a game in SGF, which is not read. "
            "Give it in GGF or PGN, or give the moves played, as in f5d6c3"
        )
    elif name == "GM" and value.lower() not in _OTHELLO:
        raise source.error(f"this is a game of {value[:40]!r}. Give a game of standard Othello")
    elif name == "TY" and "a" in value.lower():
        raise source.error(
            f"TY[{value[:20]}] is an anti game, in which the fewer discs win. "
            "Give a game of standard Othello"
        )
