"""Name the moves, and read a case from each line: the columns played, and perhaps a score."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

from cgframe import Case, ExtraTurnGame, InputError, Source
from cgframe_connect_four.grid import Grid, Stones

_Game = ExtraTurnGame[Stones, int]

NO_MOVES = "-"
_NUMBERS, _LETTERS = "0123456789abc", "abcdefghijkl"
_SCORE = re.compile(r"[-+]?\d{1,3}|\N{MINUS SIGN}\d{1,3}")
_BRACKET = re.compile(r"[\[({<]")
# Two digits alone may be two moves, or a move and its score. The file's other lines can tell.
_COLUMN_AND_SCORE = re.compile(r"\s*\d\s+\d\s*")
_TWO_CELLS = re.compile(r"\W*+\d[^\w.+-]++\d\W*")
_LINE_WITH_A_SCORE = re.compile(r"^[^\w\n]*+\w\w++[^\w\n.]++\d++[^\w\n]*$", re.MULTILINE)
_LINE_OF_COLUMNS_APART = re.compile(r"^[^\w\n]*+(?:\w[^\w\n]++){2}\w", re.MULTILINE)


class _Columns(NamedTuple):
    """The columns of one line, before it is known whether the file counts from 0 or from 1."""

    names: str
    is_list: bool  # as a program prints one, and programs often count from 0
    last_zero: str  # a 0 at the end, which may be a column or a score


def column_names(grid: Grid, first_column: int) -> str:
    return _NUMBERS[first_column : first_column + grid.cols]


def legal_move(game: _Game, grid: Grid, first_column: int, state: Stones, text: str) -> int:
    """Return the move that a column or a square names, or raise an `InputError`."""
    names, legal = column_names(grid, first_column), list(game.legal_moves(state))
    squares = [
        f"{_LETTERS[col]}{((state[0] | state[1]) & grid.columns[col]).bit_count() + 1}"
        for col in legal
    ]
    name = text.strip().lower()
    for col, square in zip(legal, squares, strict=True):
        if name in (names[col], square):
            return col
    if not legal:
        raise InputError(f"{name[:20]!r} comes after the end of the game")
    raise InputError(
        f"{name[:20]!r} is not a legal move here. The legal moves are: "
        f"{' '.join(names[col] for col in legal)}, or as squares {' '.join(squares)}"
    )


def read(
    source: Source, game: _Game, grid: Grid, options: Mapping[str, Any], *, has_usual_moves: bool
) -> Iterator[Case[Stones, int]]:
    source = source.as_typed(remarks="%")
    entries = list(_entries(source, grid))
    first_column = options.get("first_column", usual := getattr(game, "first_column", 1))
    if "first_column" not in options and usual == 1:
        lines = [(number, entry) for number, entry in entries if isinstance(entry, _Columns)]
        if (first_column := _first_column(source, lines, grid)) == 0:
            game = type(game)(**{**options, "first_column": 0})
    names = column_names(grid, first_column)
    for source.line, entry in entries:
        try:
            if isinstance(entry, _Columns):
                entry = _moves(entry.names + entry.last_zero * (first_column == 0), names, grid)
            if not has_usual_moves:  # a variant's moves go through its own, slower rules
                case = _replayed(entry, game, names)
            elif isinstance(entry, list):
                case = Case(game, _state_after(entry, grid, names), 0, len(entry) % 2 == 0, entry)
            else:
                case = Case(game, entry, 0, sum(entry).bit_count() % 2 == 0)
        except InputError as error:
            raise source.error(str(error)) from None
        yield case


def _entries(source: Source, grid: Grid) -> Iterator[tuple[int, _Columns | list[int] | Stones]]:
    """Yield each case's line, with its columns as written, its moves or its board."""
    has = cache(lambda kind_of_line: kind_of_line.search(source.text) is not None)
    lines: Iterable[str | list[int] | Stones]
    if _may_hold_other_forms(source.text, grid):
        from cgframe_connect_four import forms

        lines = forms.read(source, grid)
    else:
        lines = (line.text for line in source.lines())
    for text in lines:
        if not isinstance(text, str):
            yield source.line, text
            continue
        words = source.moves_in(text)
        if len(words) == 2 and len(words[0] + words[1]) == 2 and _TWO_CELLS.fullmatch(text):
            if has(_LINE_WITH_A_SCORE) and not has(_LINE_OF_COLUMNS_APART) and "[" not in text:
                words.pop()
            elif ("[" not in text and has(_LINE_WITH_A_SCORE)) or _COLUMN_AND_SCORE.fullmatch(text):
                _refuse_column_and_score(source, words, grid)
        try:
            columns = _columns(words, text, grid)
        except InputError as error:
            raise source.error(str(error)) from None
        yield source.line, columns


def _may_hold_other_forms(text: str, grid: Grid) -> bool:
    """Return whether there is more than numbers, or a row of cells, or an unusual list."""
    return bool(
        re.search(r'[^-+\d\s,;|.:()\[\]"]', text.replace("\N{MINUS SIGN}", "-"))
        or re.search(rf"(?m)^[^3-9\n]{{{grid.cols},}}+$", text)
        or re.search(r"\[(?:[^\[\]\n]*+\n|\s*+[\[\]])|[\])][ ,]*+[\[(]", text)
    )


def _refuse_column_and_score(source: Source, words: list[str], grid: Grid) -> None:
    if max(map(int, words)) <= grid.cols:  # otherwise neither reading is worth offering
        raise source.error(
            f"this could be two moves, or the column {words[0]} and a score. "
            f"For two moves, write {''.join(words)}. For a score, write {' +'.join(words)}"
        )


def _columns(words: list[str], text: str, grid: Grid) -> _Columns:
    """Return the columns, whether they were joined or apart, without the score."""
    if words and (len(words[0]) > 1 or words[0] == NO_MOVES):
        played, *rest = words
        if not rest or (len(rest) == 1 and _is_score(rest[0], grid)):
            return _Columns("" if played == NO_MOVES else played.lower(), False, "")
    else:
        is_list, last_zero = bool(_BRACKET.search(text)), ""
        if words[1:] and len(words[-1]) > 1 and _is_score(words[-1], grid):
            if words[-1][0] not in _NUMBERS[1:]:
                words = words[:-1]
        elif _ends_apart(words, text):
            if words[-1] != "0":
                raise InputError(
                    f"the last {words[-1]} could be a column or a score. Give a score its sign"
                )
            words = words[:-1]
        elif words[1:] and words[-1] == "0" and not is_list:
            *words, last_zero = words
        if not (rest := [word for word in words if len(word) > 1]):
            return _Columns("".join(words).lower(), is_list, last_zero)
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
    if _BRACKET.match(text) and re.search(r"[\])}>][\s,;]*+\w\s*+$", text):
        return True
    gaps = [gap.strip() for gap in re.findall(r"\w(\W+)(?=\w)", text)]
    return len(gaps) == len(words) - 1 > 1 and len(set(gaps[:-1])) == 1 and gaps[-1] != gaps[0]


def _first_column(source: Source, lines: list[tuple[int, _Columns]], grid: Grid) -> int:
    """Return whether a file counts its columns from 0 or from 1, or refuse it if either may be."""
    last = _NUMBERS[grid.cols]
    with_zero = next((number for number, line in lines if "0" in line.names), None)
    with_last = next((number for number, line in lines if last in line.names), None)
    if with_zero and with_last:
        raise source.error(
            f"this has a column 0, but line {with_last} has a column {last}. The columns must be "
            f"0 to {_NUMBERS[grid.cols - 1]} or 1 to {last}. For a wider board, set cols",
            with_zero,
        )
    if with_zero:
        _refuse_cells(source, lines, grid)
        return 0
    choice = "Use --set first_column=0 or --set first_column=1"
    for number, line in () if with_last else lines:
        if line.is_list and line.names and line.names[0] in _NUMBERS[1 : grid.cols]:
            raise source.error(
                f"the columns of this list may count from 0 or from 1, since the file has no "
                f"column 0 and no column {last}. Its first move is in column {line.names[0]} or "
                f"{_NUMBERS[_NUMBERS.index(line.names[0]) + 1]} from the left. {choice}",
                number,
            )
        if line.last_zero:
            raise source.error(
                "the last 0 could be a move, if the columns count from 0, or a score, if they "
                f"count from 1. {choice}",
                number,
            )
    return 1


def _refuse_cells(source: Source, lines: list[tuple[int, _Columns]], grid: Grid) -> None:
    """Refuse digits that seem to be the cells of a board of another size."""
    played = [line.names + line.last_zero for _, line in lines]
    width = len(played[0])
    if grid.cols < 4 or width < 4 or any(len(p) != width or p.strip("012") for p in played):
        return
    if len(played) > 2 or width > 2 * grid.rows:
        raise source.error(
            f"this could be {width:,} cells of a board, or moves in columns that count from 0. "
            f"A board has {grid.rows} rows of {grid.cols} cells, or {grid.size} in all; for "
            "another size, set rows and cols. For moves, use --set first_column=0",
            lines[0][0],
        )


def _moves(played: str, names: str, grid: Grid) -> list[int]:
    if len(played) > grid.size:
        raise InputError(f"there are {len(played):,} moves, but only {grid.size} cells")
    moves = [*map(names.find, played)]
    if -1 in moves:
        raise InputError(
            f"move {moves.index(-1) + 1} is {played[moves.index(-1)]!r}, "
            f"but the columns are {names[0]} to {names[-1]}"
        )
    return moves


def _replayed(moves: list[int] | Stones, game: _Game, names: str) -> Case[Stones, int]:
    if not isinstance(moves, list):
        raise InputError("this is a board, but the game has rules of its own. Give the moves")
    case = Case.opening(game)
    for number, col in enumerate(moves, 1):
        if col not in game.legal_moves(case.state):
            raise InputError(f"move {number}, in column {names[col]}, is not legal")
        case = case.after(col)
    return case


def _state_after(moves: list[int], grid: Grid, names: str) -> Stones:
    mine = theirs = 0
    bottom, columns = grid.bottom, grid.columns
    for number, col in enumerate(moves, 1):
        if not (cell := (mine | theirs) + bottom & columns[col]):
            _state_after(moves[: number - 1], grid, names)  # an earlier fault comes first
            raise InputError(f"move {number} is in column {names[col]}, which is full")
        mine, theirs = theirs, mine | cell
    if grid.has_four(mine) or (grid.has_four(theirs) and _was_over(moves, grid, names)):
        _state_after(moves[:-1], grid, names)
        raise InputError(f"move {len(moves)} comes after the game is won")
    return mine, theirs


def _was_over(moves: list[int], grid: Grid, names: str) -> bool:
    return grid.has_four(_state_after(moves[:-1], grid, names)[1])
