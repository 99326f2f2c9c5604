"""Read the words beside a diagram: who leads, and who is to move."""

import re
from collections.abc import Iterable

from cgframe import Source

_PLAYER = r"(?:the )?(?:player )?(a|b|first|second)\b(?: player)?(?: \(the \w+ player\))?"
_MOVER = re.compile(
    rf"(?:it is |it's )?{_PLAYER}(?:(?: is)? to (?:move|play)|['\u2019]s (?:turn|move)| moves)"
    rf"(?: next)?|(?:to move|to play|mover|turn|next)(?: is| ?[:=])? ?{_PLAYER}"
)
_LEAD = re.compile(
    rf"{_PLAYER} (?:leads|has won) by (\d{{1,9}})(?: in points banked so far)?"
    r"|(?:the )?(?:score is level|game is drawn)|neither player has banked more points"
)
_ANALYSIS = re.compile(r"With best play |In the end |Any win or loss ")


def read_score_line(
    source: Source, lines: Iterable[tuple[int, str]], owners: list[str], *, is_over: bool
) -> tuple[int, bool]:
    """Return A's lead, and whether A is to move. `owners` has a, b or * for each closed box."""
    leads, movers = set(), set()
    for number, phrase in _phrases(lines):
        if mover := _MOVER.fullmatch(phrase):
            movers.add(_is_first(mover[1] or mover[2]))
        elif lead := _LEAD.fullmatch(phrase):
            leads.add(int(lead[2] or 0) * (1 if _is_first(lead[1]) else -1))
        elif not (is_over and phrase == "and no move is left"):
            raise source.error(
                "beside a diagram, write who is to move and perhaps who leads, as in "
                f"'B leads by 1; A to move', not {phrase[:40]!r}",
                number,
            )
        if len(leads) > 1 or len(movers) > 1:
            raise source.error("this contradicts what was said of the diagram before", number)
    if not (movers or is_over):
        raise source.error("who is to move? Write 'A to move' or 'B to move' below the diagram")

    marked, unmarked = owners.count("a") - owners.count("b"), owners.count("*")
    if unmarked and not leads:
        raise source.error("who leads? Put A or B in each closed box, or write 'A leads by 1'")
    stated = leads.pop() if leads else marked
    if stated not in range(marked - unmarked, marked + unmarked + 1, 2):
        raise source.error("the lead does not agree with the diagram's closed boxes")
    return stated, False not in movers


def _is_first(player: str | None) -> bool:
    return player in ("a", "first")


def _phrases(lines: Iterable[tuple[int, str]]) -> Iterable[tuple[int, str]]:
    """Yield the phrases, skipping the headings and indented lines of any copied analysis."""
    in_analysis = False
    for number, text in lines:
        if _ANALYSIS.match(text):
            in_analysis = True
        elif not (in_analysis and (text[0].isspace() or text.rstrip().endswith(":"))):
            for phrase in filter(str.strip, re.split("[;,.]", text.lower())):
                yield number, " ".join(phrase.split())
