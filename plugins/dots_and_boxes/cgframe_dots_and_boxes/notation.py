"""Read each case: a size and the moves played, over any number of lines; or else a diagram."""

import re
from collections.abc import Callable, Iterator

from cgframe import Case, InputError, Source
from cgframe.lines import LineGame
from cgframe_dots_and_boxes import diagram
from cgframe_dots_and_boxes.diagram import DASH, Lines

GameOfSize = Callable[[int, int], LineGame]

_SIZE = re.compile(r"\W*+(\d{1,9})\s*[xX\N{MULTIPLICATION SIGN}]\s*(\d{1,9})\b(?![.-]\d):?")
_DOT = r"[A-Za-z]\d++"
_MOVE = re.compile(rf"{_DOT} ?{DASH}* ?{_DOT}(?! ?{DASH})|\S+")
_HEADING = re.compile(r"=== (Case \d+ of|Review of case) \d+ ===\s*")  # from `analyze`


def read(source: Source, game_of_size: GameOfSize) -> Iterator[Case[int, int]]:
    source = source.as_typed()
    for lines in _lines_of_each_case(source):
        first, text = lines[0]
        size = _SIZE.match(text)
        is_amid_moves = size is not None or len(lines) == 1
        if any(diagram.is_top(text, amid_moves=is_amid_moves) for _, text in lines):
            case = diagram.read(source, lines[1:] if size else lines, game_of_size)
            source.line = first
            if size and case.game != game_of_size(int(size[1]), int(size[2])):
                raise source.error(f"the diagram is not of the size {size[1]}x{size[2]}")
        elif size:
            source.line, lines[0] = first, (first, text[size.end() :])
            case = _played(source, lines, game_of_size(int(size[1]), int(size[2])))
            source.line = first
        else:
            raise source.error(
                "a case starts with a size such as 2x3, or is a diagram, "
                f"not {text.split()[0][:40]!r}",
                first,
            )
        yield case


def _lines_of_each_case(source: Source) -> Iterator[Lines]:
    lines: Lines = []
    for number, text in source.numbered_lines():
        if _HEADING.fullmatch(text) or not (lines or source.words_in(text)):
            continue
        if lines and (_SIZE.match(text) or _starts_another_diagram(number, text, lines)):
            yield lines
            lines = []
        lines.append((number, text))
    if not lines:
        raise source.error("the file holds no case")
    yield lines


def _starts_another_diagram(number: int, text: str, above: Lines) -> bool:
    """Return whether a line starts a new case. A diagram keeps a size or a caption above it."""
    first_number, first = above[0]
    size = _SIZE.match(first)
    if not diagram.is_top(text, amid_moves=size is not None):
        return False
    if size:
        return number > first_number + 1 or bool(first[size.end() :].strip())
    return any(diagram.is_top(text) for _, text in above)


def _played(source: Source, lines: Lines, game: LineGame) -> Case[int, int]:
    case = Case.opening(game)
    for source.line, text in lines:
        for move in _MOVE.findall(" ".join(source.moves_in(text, may_continue=True))):
            try:
                case = case.after(game.parse_move(case.state, move))
            except InputError as error:
                may_be_a_size = source.line > lines[0][0] and not re.match(_DOT, move)
                remark = ". A new case starts with a size such as 2x3" * may_be_a_size
                raise source.error(f"{error}{remark}") from None
    return case
