"""A tree as a picture for a slide: each position on a card, with its children in a row below."""

import textwrap
from itertools import pairwise

from cgframe.analysis.explanation import board_picture
from cgframe.display.notation import counted
from cgframe.display.picture import Picture, Point
from cgframe.game.optional import find_optional
from cgframe.trees.nodes import SearchTrace, TreeNode
from cgframe.trees.text_and_dot import board_lines
from cgframe.trees.wording import Wording, label_of, move_of

_MOST_COLUMNS, _MOST_ROWS, _MOST_PASSES = 24, 8, 3
_WIDTH, _COLUMN, _GAP = 1.3, 1.42, 0.95  # a card's width, its column's, and the space above it
_FACTS, _LINE = 0.62, 0.21  # the height of a card's lower part, and of each further line
_BEST, _GREY, _PALE = "#1a7f37", "#57606a", "#8c959f"


class _Card:
    """A card in the picture. It shows one node, or a run of skipped moves."""

    def __init__(self, node: TreeNode, depth: int, others: list[TreeNode]) -> None:
        self.node, self.depth, self.others = node, depth, others
        self.children: list[_Card] = []
        self.x = 0.0

    def below(self) -> list["_Card"]:
        cards: list[_Card] = []
        for child in self.node.children:
            if cards and child.is_skipped and cards[-1].node.kind == child.kind:
                cards[-1].others.append(child)
            else:
                cards.append(_Card(child, self.depth + 1, []))
        return cards


def as_picture(trace: SearchTrace) -> Picture:
    passes, wording = len(trace.passes), Wording(trace.max_min, has_symbols=True)
    latest = sorted(enumerate(trace.passes, 1), key=lambda pair: (pair[1].is_best, pair[0]))
    shown = sorted(latest[-_MOST_PASSES:], key=lambda pair: pair[0])
    roots = [_Card(root, 0, []) for _, root in shown]
    is_whole = _open_what_fits(roots)
    columns = 0.0
    for root in roots:
        columns = _place(root, columns) + 0.4
    picture, height = Picture(), _board_height(trace.passes[0]) + _facts_height(trace.passes[0])
    for root, (number, _) in zip(roots, shown, strict=True):
        if passes > 1:
            picture.text((root.x, -0.25), wording.pass_title(trace, number), size=0.19)
        _draw(picture, root, height, wording)
    left, top, right, bottom = picture.frame()
    middle, size = (left + right) / 2, max(0.2, (right - left) / 85)
    picture.text((middle, top - 3.1 * size), trace.solver, size=1.2 * size)
    picture.text((middle, top - 1.5 * size), wording.summary(trace), size=size)
    legend = (
        f"{wording.legend(trace)} A thick line and a star mark best play. A dashed line leads to "
        "moves that were skipped."
    )
    cuts = [
        *trace.notes,
        "The picture is cut to fit; the text and the DOT file hold the rest." * (not is_whole),
        f"It shows {len(shown)} of the {passes} passes." * (len(shown) < passes),
    ]
    letters = max(int((right - left) / (0.52 * size)), 70)
    lines = [*textwrap.wrap(legend, letters), *textwrap.wrap(" ".join(cuts).strip(), letters)]
    for at, line in enumerate(lines, 1):
        picture.text((middle, bottom + (0.4 + 1.4 * at) * size), line, size=size, colour=_GREY)
    return picture


def _open_what_fits(roots: list[_Card]) -> bool:
    """Open the roots, the best line, and then level by level. Returns whether all fitted."""
    waiting, room, is_whole = list(roots), _MOST_COLUMNS - len(roots), True
    while waiting:
        card = min(waiting, key=lambda c: (c.depth > 0, not c.node.is_best, c.depth))
        waiting.remove(card)
        below = card.below()
        if not card.depth and len(below) > (share := _MOST_COLUMNS // len(roots)):
            kept = sorted(below, key=lambda each: not each.node.is_best)[:share]
            below, is_whole = [each for each in below if each in kept], False
        if below and (len(below) - 1 > room or card.depth + 1 >= _MOST_ROWS):
            is_whole = False
        elif below:
            card.children, room = below, room - len(below) + 1
            waiting += below
    return is_whole


def _place(card: _Card, column: float) -> float:
    """Set a card above its children, from a column on. Returns the next free column."""
    if not card.children:
        card.x = column * _COLUMN
        return column + 1
    for child in card.children:
        column = _place(child, column)
    card.x = (card.children[0].x + card.children[-1].x) / 2
    return column


def _draw(picture: Picture, card: _Card, height: float, wording: Wording) -> None:
    top = card.depth * (height + _GAP)
    for child in sorted(card.children, key=lambda each: each.node.is_best):
        fork, end = top + height + 0.22, top + height + _GAP
        path = [(card.x, top + height), (card.x, fork), (child.x, fork), (child.x, fork + 0.14)]
        colour, width = (_BEST, 0.06) if child.node.is_best else (_PALE, 0.02)
        for start, stop in pairwise(path):
            picture.line(start, stop, colour, width)
        name, *effects = move_of(child.node)
        if child.node.is_skipped:
            name = " ".join(each.move_name for each in (child.node, *child.others))
            _dashed(picture, (child.x, end - 0.2), (child.x, end + 0.1))
        else:
            _label(picture, (child.x, end - 0.16), ", ".join(effects), 0.15, _GREY)
            if not effects:
                picture.line((child.x, end - 0.24), (child.x, end), colour, width)
        _label(picture, (child.x, end - 0.4), name, 0.19, Picture.INK)
        _draw(picture, child, height, wording)
    if (node := card.node).is_skipped:
        why = label_of(node.parent) if node.kind == "cut" and node.parent else ""
        _label(picture, (card.x, top + 0.3), counted(1 + len(card.others), "move"), 0.18, _GREY)
        _label(picture, (card.x, top + 0.52), why or label_of(node), 0.18, _GREY)
    else:
        _draw_card(picture, card, top, height, wording)


def _draw_card(picture: Picture, card: _Card, top: float, height: float, wording: Wording) -> None:
    node, x, bottom = card.node, card.x, top + height
    left, right, facts = x - _WIDTH / 2, x + _WIDTH / 2, bottom - _facts_height(node)
    fill = Picture.FIRST if node.case.first_to_move else Picture.SECOND
    picture.polygon([(left, facts), (right, facts), (right, bottom), (left, bottom)], fill)
    picture.inset(_board(node), (x, (top + facts) / 2), _WIDTH - 0.12, facts - top - 0.1)
    corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
    for at, corner in enumerate(corners):
        picture.line(corners[at - 1], corner, *((_BEST, 0.05) if node.is_best else (_PALE, 0.015)))
    result = "★ " * node.is_best + (wording.result(node) or wording.mover(node))
    details = [wording.window(node)] if node.window else []
    if node.numbers:
        details = [wording.aim(node), wording.numbers(node, "pn {}, dn {}")]
    size = min(0.22, 1.8 / len(result))  # its letters are wider than most
    _label(picture, (x, facts + (0.2 if details else _FACTS / 2)), result, size, Picture.INK)
    for at, detail in enumerate(details):
        _label(picture, (x, facts + 0.45 + _LINE * at), detail, 0.17, _GREY)
    colour = Picture.INK if node.kind == "table" else _GREY
    for at, remark in enumerate([] if card.children else _remarks(node)):
        _label(picture, (x, bottom + 0.16 + _LINE * at), remark, 0.17, colour)


def _facts_height(node: TreeNode) -> float:
    return _FACTS + _LINE * bool(node.numbers)


def _remarks(node: TreeNode) -> list[str]:
    """What to write under a card that is drawn without children."""
    remarks = (
        "by its bounds" if node.kind == "hint" else label_of(node),
        f"{node.positions_below:,} below" * bool(node.positions_below),
        f"with {counted(node.cut_offs_below, 'cut-off')}" * bool(node.cut_offs_below),
    )
    return [*filter(None, remarks)]


def _board(node: TreeNode) -> Picture:
    if find_optional(node.case.game, "draw_picture"):
        return board_picture(node.case)
    picture, lines = Picture(), board_lines(node)
    if len(lines) == 1:
        lines = textwrap.wrap(lines[0], max(16, int(1.6 * len(lines[0]) ** 0.5))) or lines
    width = max(map(len, lines))
    for row, line in enumerate(lines):
        picture.text((0, 0.24 * row), line.ljust(width), size=0.2, monospace=True)
    return picture


def _board_height(root: TreeNode) -> float:
    left, top, right, bottom = _board(root).frame()
    return min(max((bottom - top) * min(_WIDTH / (right - left or 1), 1) + 0.12, 0.5), _WIDTH)


def _label(picture: Picture, centre: Point, text: str, size: float, colour: str) -> None:
    """Write a text, in smaller letters if it is long, and cut short if it is very long."""
    if text:
        text = text if len(text) <= 20 else text[:19] + "…"
        picture.text(centre, text, min(size, _WIDTH / (0.56 * len(text))), colour)


def _dashed(picture: Picture, start: Point, end: Point) -> None:
    (x, top), step = start, (end[1] - start[1]) / 5
    for at in (0, 2, 4):
        picture.line((x, top + at * step), (x, top + (at + 0.8) * step), _PALE, 0.025)
