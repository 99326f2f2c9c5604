"""The contests' format, in both its forms: one list of games, or a count of such lists."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from cgframe import Case, InputError, Result, Source, Words
from cgframe.lines import LineGame

# The official sample of POJ 1085.
SAMPLE_INPUT = """4
6  2 4  4 5  5 9  3 6  2 5  3 5
7  2 4  4 5  5 9  3 6  2 5  3 5  7 8
6  1 2  2 3  1 3  2 4  2 5  4 5
10  1 2  2 5  3 6  5 8  4 7  6 10  2 4  4 5  4 8  7 8
"""
SAMPLE_OUTPUT = "Game 1: B wins.\nGame 2: A wins.\nGame 3: A wins.\nGame 4: B wins.\n"

MOST_GAMES = 1_000_000

_LOOSE_DASH = re.compile(r"(?<!\d)-|-(?!\d)")


class Label(NamedTuple):
    """A game's number in its block, and the blank lines that go before its answer."""

    number: int
    blank_lines_before: int


Games = list[tuple[Label, list[int]]]


class _ParseAttempt:
    """One attempt to read the whole file."""

    def __init__(self, words: Words, game: LineGame, *, in_blocks: bool) -> None:
        self.words, self.game = words, game
        self.line_of = {
            (int(a), int(b)): line
            for line, ends in enumerate(game.board.lines)
            for a, b in (ends, ends[::-1])
        }
        self.games: Games = []
        self.error: InputError | None = None
        self.moves_fill_lines = True
        self.has_empty_block = False
        try:
            self._read_blocks(
                words.integer("the number of blocks", 1, MOST_GAMES) if in_blocks else 1
            )
            words.expect_end("the last game")
        except InputError as error:
            self.error = error

    def _read_blocks(self, blocks: int) -> None:
        blank_lines = 0
        for _ in range(blocks):
            games = self.words.integer("the number of games", 0, MOST_GAMES - len(self.games))
            self.has_empty_block |= games == 0
            for number in range(1, games + 1):
                self.games.append((Label(number, blank_lines), self._read_moves(number)))
                blank_lines = 0
            blank_lines += 1

    def _read_moves(self, number: int) -> list[int]:
        words, game, drawn, moves = self.words, self.game, 0, []
        what = f"a dot of game {number}"
        for _ in range(
            words.integer(f"the number of moves in game {number}", 0, len(game.board.lines))
        ):
            dots = words.integer(what), words.integer(what)
            self.moves_fill_lines &= words.filled_line(2)
            line = self.line_of.get(dots)
            if line is None or drawn >> line & 1:
                try:  # the game says what is wrong
                    line = game.undrawn_line(drawn, *map(str, dots))
                except InputError as error:
                    raise words.error(f"in game {number}, {error}") from None
            moves.append(line)
            drawn |= 1 << line
        return moves


def read(source: Source, game: LineGame, *, has_usual_rules: bool) -> Iterator[Case]:
    source = source.as_typed()
    if "-" in source.text and not _LOOSE_DASH.search(source.text):  # moves written as in 2-5
        source.text = source.text.replace("-", " ")
    games = _read_at_once(source, game) or _read_word_by_word(source, game)
    if has_usual_rules and not game.initial_state():
        return _replayed(games, game)
    return (_by_own_rules(source, game, label, moves) for label, moves in games)


def _by_own_rules(source: Source, game: LineGame, label: Label, moves: list[int]) -> Case:
    """Replay the moves by a variant's rules, which may have their own opening or forbid a line."""
    case = Case.opening(game, label=label)
    for move in moves:
        if move not in game.legal_moves(case.state):
            name = game.format_move(case.state, move)
            raise InputError(f"{source.name}: in game {label.number}, the move {name} is not legal")
        case = case.after(move)
    return case


def _replayed(games: Games, game: LineGame) -> Iterator[Case]:
    """Yield the cases that `Case.after` would give, in a third of its time."""
    shapes_at = game.board.shapes_at
    for label, moves in games:
        drawn, lead, sign = 0, 0, 1
        for line in moves:
            drawn, before = drawn | 1 << line, lead
            for shape in shapes_at[line]:
                if drawn & shape == shape:
                    lead += sign
            if lead == before:
                sign = -sign
        yield Case(game, drawn, lead, sign > 0, moves, label=label)


def _read_at_once(source: Source, game: LineGame) -> Games:
    """Return the games of a file that is faultless and has just one reading; or else none."""
    line_of = {
        dots: line for line, ends in enumerate(game.board.lines) for dots in (ends, ends[::-1])
    }
    count_of = {str(count): count for count in range(len(game.board.lines) + 1)}

    def in_blocks(rest: Iterator[str], blocks: int) -> Games:
        games: Games = []
        pairs = zip(rest, rest, strict=True)
        for block in range(blocks):
            for number in range(1, _positive(next(rest)) + 1):
                moves = [*map(line_of.__getitem__, islice(pairs, count := count_of[next(rest)]))]
                if len(set(moves)) != count:
                    return []
                games.append((Label(number, int(block > 0 and number == 1)), moves))
        return games if next(rest, None) is None and len(games) <= MOST_GAMES else []

    found = []
    for has_blocks in (False, True):
        with suppress(KeyError, ValueError, StopIteration):
            rest = source.split()
            found.append(in_blocks(rest, _positive(next(rest)) if has_blocks else 1))
    return max(found, key=len) if sum(map(bool, found)) == 1 else []


def _positive(word: str) -> int:
    if not (word.isascii() and word.isdecimal() and word[0] != "0"):
        raise ValueError(word)
    return int(word[:20])


def _read_word_by_word(source: Source, game: LineGame) -> Games:
    readings = [_ParseAttempt(source.words(), game, in_blocks=flag) for flag in (False, True)]
    furthest = max(readings, key=lambda reading: (not reading.error, reading.words.count))
    if furthest.error:
        raise furthest.error
    fitting = [reading for reading in readings if not reading.error]
    # "1 0" is one game with no moves, rather than one block with no games.
    fitting = [reading for reading in fitting if not reading.has_empty_block] or fitting
    if fitting[0].games != fitting[-1].games:
        fitting = [reading for reading in fitting if reading.moves_fill_lines]
        if len(fitting) != 1:
            raise source.error(
                "the file is ambiguous: its first number can count games or blocks of games. "
                "Put each move on a line of its own",
                line=next(source.numbered_lines())[0],
            )
    return fitting[0].games


def answer(case: Case, result: Result) -> str:
    number, blank_lines = case.label or (result.number, 0)
    outcome = {"first": "A wins.", "second": "B wins.", "draw": "Draw."}[result.winner]
    return "\n" * blank_lines + f"Game {number}: {outcome}"
