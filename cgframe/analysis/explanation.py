"""Put an analysis into words, and draw it as a picture."""

import textwrap
from collections.abc import Sequence
from itertools import groupby
from math import inf

from cgframe.analysis.move_records import MoveMargin, PlayedMove
from cgframe.display.notation import counted, draw_text, format_move, printable, signed
from cgframe.display.picture import Picture
from cgframe.errors import GameError, brief
from cgframe.game.cases import Case, player, standing
from cgframe.game.faults import call
from cgframe.game.moves import place_of
from cgframe.game.optional import find_optional
from cgframe.game.rules import Rules

_WIDTH = 88
_BEST = "#1a7f37"
_MOVES_IN_A_ROW = 4
_NO_BREAK = "\N{NO-BREAK SPACE}"


def outcome(margin: int) -> str:
    return f"{player(margin > 0)} wins by {abs(margin)}" if margin else "it is a draw"


def ranking(case: Case, moves: Sequence[MoveMargin]) -> list[str]:
    """List the moves by their margin, best first, and then by how long the win or loss takes."""

    def rank(move: MoveMargin) -> tuple[int, float]:
        own, length = move.margin * (1 if case.first_to_move else -1), move.distance or inf
        return -own, length if own > 0 else -length

    width = max(len(signed(move.margin)) for move in moves)
    lines = ["Margin (A's final lead) after each move:"]
    common = common_distance(moves)
    for _, alike in groupby(sorted(moves, key=rank), key=rank):
        first, *_ = group = list(alike)
        names = [_unbroken(move.name) for move in group]
        if first.distance and not common:
            told = f"({player(first.margin > 0)} wins in {counted(first.distance, 'move')})"
            names.append(_unbroken(told))
        head = f"  {'best' if first.is_best else '':4} {signed(first.margin):>{width}}  "
        lines += _wrapped(head, "  ".join(names))
    if common:
        lines.append(f"Any win or loss takes {counted(common, 'move')}.")
    return lines


def common_distance(moves: Sequence[MoveMargin]) -> int | None:
    """Return the distance that all decisive moves share, as in a game of a fixed length."""
    distances = [move.distance for move in moves if move.margin]
    is_common = len(set(distances)) == 1 and len({move.margin for move in moves if move.margin}) > 1
    return distances[0] if is_common else None


def named_line(case: Case, moves: Sequence[object]) -> list[tuple[bool, str]]:
    """Return, for each move of a line, whether the first player makes it, and its name."""
    rules, state, first, named = Rules(case.game), case.state, case.first_to_move, []
    for move in moves:
        named.append((first, format_move(case.game, state, move)))
        state, _, extra_turn = rules.play(state, move)
        first = first if extra_turn else not first
    return named


def as_text(
    case: Case,
    margin: int,
    moves: Sequence[MoveMargin],
    line: Sequence[object],
    line_repeats: bool,
) -> str:
    lines = [draw_text(case), "", standing(case), verdict(margin, is_over=not moves)]
    if moves:
        turns = groupby(named_line(case, line), key=lambda named: named[0])
        played = ", ".join(
            player(first) + _NO_BREAK + " ".join(_unbroken(name) for _, name in turn)
            for first, turn in turns
        )
        lines += ["", *ranking(case, moves), "", "A line of best play:", *_wrapped("  ", played)]
        if line_repeats:
            lines.append("  The position then repeats, and play never ends.")
    return printable("\n".join(lines))


def as_picture(case: Case, margin: int, moves: Sequence[MoveMargin]) -> Picture:
    picture = board_picture(case)
    left, _, right, bottom = picture.frame()
    middle, unplaced = (left + right) / 2, []
    legal = [move.move for move in moves]
    for at, move in enumerate(moves):
        if spot := place_of(at, legal, picture.spots):
            _badge(picture, spot, move)
        else:
            unplaced.append(move)
    step = 0.75 + max((0.1 * len(move.name + signed(move.margin)) for move in unplaced), default=0)
    bottom = picture.frame()[3]
    for start in range(0, len(unplaced), _MOVES_IN_A_ROW):
        row, bottom = unplaced[start : start + _MOVES_IN_A_ROW], bottom + 0.45
        for place, move in enumerate(row):
            x = middle + (place - (len(row) - 1) / 2) * step
            picture.text((x - 0.22 - 0.05 * len(move.name), bottom), move.name, size=0.16)
            _badge(picture, (x + 0.04 * len(signed(move.margin)), bottom), move)
    bottom = picture.frame()[3]
    picture.text((middle, bottom + 0.32), standing(case), size=0.16)
    picture.text((middle, bottom + 0.56), verdict(margin, is_over=not moves), size=0.16)
    if moves:
        legend = "Each move shows A's final lead; the best are green."
        picture.text((middle, bottom + 0.8), legend, size=0.13, colour="#57606a")
    return picture


def board_picture(case: Case) -> Picture:
    """Return the game's own picture, or else its text."""
    if (draw := find_optional(case.game, "draw_picture")) is None:
        picture, lines = Picture(), draw_text(case).expandtabs().splitlines()
        for row, line in enumerate(lines):
            padded = line.ljust(max(map(len, lines)))
            picture.text((0, 0.22 * row), padded, size=0.18, monospace=True)
        return picture
    drawn = call("draw_picture", draw, case)
    if not isinstance(drawn, Picture):
        raise GameError(f"draw_picture returned {brief(drawn)}, not a Picture")
    return drawn


def _badge(picture: Picture, centre: tuple[float, float], move: MoveMargin) -> None:
    text, (x, y) = signed(move.margin), centre
    reach = 0.045 * max(len(text) - 2, 0)
    fill, ink = (_BEST, "white") if move.is_best else ("#eaeef2", Picture.INK)
    picture.line((x - reach, y), (x + reach, y), fill, width=0.3)
    picture.text(centre, text, size=0.16, colour=ink)


def verdict(margin: int, *, is_over: bool = False) -> str:
    opening = "In the end" if is_over else "With best play"
    return f"{opening} {outcome(margin)} (margin {signed(margin)})."


def review_text(played: int, review: Sequence[PlayedMove]) -> str:
    reviewed = len(review)
    lines = [f"Review of the {counted(played, 'move')} played:"]
    if reviewed < played:
        skipped = counted(played - reviewed, "move")
        lines.append(f"  The first {skipped} could not be solved within the limits.")
    lines += [
        f"  {move.number}. {player(move.by_first)} {move.name} gave away "
        f"{counted(move.loss, 'point')}; {move.better} was better."
        for move in review
        if move.loss
    ]
    if reviewed and not any(move.loss for move in review):
        lines.append(f"  No {'later ' * (reviewed < played)}move gave anything away.")
    return printable("\n".join(lines))


def _unbroken(text: str) -> str:
    return text.replace(" ", _NO_BREAK)


def _wrapped(head: str, text: str) -> list[str]:
    lines = textwrap.wrap(
        text or "''",
        _WIDTH,
        initial_indent=head,
        subsequent_indent=" " * len(head),
        break_on_hyphens=False,
        break_long_words=False,
    )
    return [line.replace(_NO_BREAK, " ") for line in lines]
