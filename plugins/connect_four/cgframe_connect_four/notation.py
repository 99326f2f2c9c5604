"""Read a case from each line: the columns played, and perhaps a score, which is ignored."""

import re
from collections.abc import Iterator
from functools import cache

from cgframe import Case, ExtraTurnGame, InputError, Source
from cgframe_connect_four.grid import Grid, Stones

COLUMNS = "123456789abc"
NO_MOVES = "-"
_SCORE = re.compile(r"[-+\N{MINUS SIGN}]?\d{1,3}")
# Two digits alone may be two moves, or a move and its score. The file's other lines can tell.
_COLUMN_AND_SCORE = re.compile(r"\s*\d\s+[1-9]\s*")
_TWO_CELLS = re.compile(r"\W*+\d[^\w.]++[1-9]\W*")
_LINE_WITH_A_SCORE = re.compile(r"^[^\w\n]*+\w\w++[^\w\n.]++\d++[^\w\n]*$", re.MULTILINE)
_LINE_OF_COLUMNS_APART = re.compile(r"^[^\w\n]*+(?:\w[^\w\n]++){2}\w", re.MULTILINE)


def read(
    source: Source, game: ExtraTurnGame[Stones, int], grid: Grid, *, has_usual_moves: bool
) -> Iterator[Case[Stones, int]]:
    source = source.as_typed()
    has = cache(lambda kind_of_line: kind_of_line.search(source.text) is not None)
    for line in source.lines():
        words, is_ambiguous = source.moves_in(line.text), False
        if len(words) == 2 and len(words[1]) == 1 and _TWO_CELLS.fullmatch(line.text):
            if not has(_LINE_WITH_A_SCORE):
                is_ambiguous = bool(_COLUMN_AND_SCORE.fullmatch(line.text))
            elif not (is_ambiguous := has(_LINE_OF_COLUMNS_APART)):
                words.pop()
        try:
            played = _played(words, line.text, grid)
            moves = _columns("" if played == NO_MOVES else played, grid)
            if has_usual_moves:  # a variant's moves go through its own, slower rules
                case = Case(game, _state_after(moves, grid), 0, len(moves) % 2 == 0, moves)
            else:
                case = _replayed(moves, game)
        except InputError as error:
            raise source.error(str(error)) from None
        if is_ambiguous:
            raise source.error(
                f"this could be two moves, or the column {words[0]} and a score. "
                f"For two moves, write {played}. For a score, write {' +'.join(words)}"
            )
        yield case


def _replayed(moves: list[int], game: ExtraTurnGame[Stones, int]) -> Case[Stones, int]:
    case = Case.opening(game)
    for number, col in enumerate(moves, 1):
        if col not in game.legal_moves(case.state):
            raise InputError(f"move {number}, in column {COLUMNS[col]}, is not legal")
        case = case.after(col)
    return case


def _played(words: list[str], text: str, grid: Grid) -> str:
    """Return the columns, whether they were joined or apart, without the score."""
    if words and (len(words[0]) > 1 or words[0] == NO_MOVES):
        played, *rest = words
        if not rest or (len(rest) == 1 and _is_score(rest[0], grid)):
            return played
    else:
        if words[1:] and _is_score(words[-1], grid) and words[-1][0] not in COLUMNS:
            words = words[:-1]
        elif _ends_apart(words, text):
            raise InputError(
                f"the last {words[-1]} could be a column or a score. Give a score its sign"
            )
        if not (rest := [word for word in words if len(word) > 1]):
            return "".join(words)
    raise InputError(
        "a line holds the columns played, all joined or all apart, and perhaps a score: "
        f"as in 4453 -2 or 4,4,5,3. This has {' '.join(rest)[:40]!r} after the columns"
    )


def _is_score(word: str, grid: Grid) -> bool:
    return bool(_SCORE.fullmatch(word)) and not (
        word.isdecimal() and int(word) > grid.size // 2 + 1
    )


def _ends_apart(words: list[str], text: str) -> bool:
    """Return whether the last word has a separator of its own, as in `4,4,5 3`."""
    gaps = [gap.strip() for gap in re.findall(r"\w(\W+)(?=\w)", text)]
    return len(gaps) == len(words) - 1 > 1 and len(set(gaps[:-1])) == 1 and gaps[-1] != gaps[0]


def _columns(played: str, grid: Grid) -> list[int]:
    if len(played) > grid.size:
        raise InputError(f"there are {len(played):,} moves, but only {grid.size} cells")
    names = COLUMNS[: len(grid.columns)]
    moves = [*map(names.find, played.lower())]
    if -1 in moves:
        raise InputError(
            f"move {moves.index(-1) + 1} is {played[moves.index(-1)]!r}, "
            f"but the columns are 1 to {names[-1]}"
        )
    return moves


def _state_after(moves: list[int], grid: Grid) -> Stones:
    mine = theirs = 0
    bottom, columns = grid.bottom, grid.columns
    for number, col in enumerate(moves, 1):
        if not (cell := (mine | theirs) + bottom & columns[col]):
            _state_after(moves[: number - 1], grid)  # an earlier fault comes first
            raise InputError(f"move {number} is in column {COLUMNS[col]}, which is full")
        mine, theirs = theirs, mine | cell
    if grid.has_four(mine) or (grid.has_four(theirs) and _was_over(moves, grid)):
        _state_after(moves[:-1], grid)
        raise InputError(f"move {len(moves)} comes after the game is won")
    return mine, theirs


def _was_over(moves: list[int], grid: Grid) -> bool:
    return grid.has_four(_state_after(moves[:-1], grid)[1])
