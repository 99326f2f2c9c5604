"""Draw a board of lines and shapes, as text and as a picture."""

from cgframe.display.picture import Picture, Point
from cgframe.game.cases import Case
from cgframe.lines.board import Board

_COLUMNS_PER_UNIT = 8


def as_text(board: Board, case: Case[int, int]) -> str:
    """Draw the dots by name, the drawn lines, and A or B in each shape that a player closed."""
    left = min(x for x, _ in board.dots.values())
    heights = sorted({round(y, 6) for _, y in board.dots.values()})
    slanted = any(
        all(abs(a - b) > 1e-6 for a, b in zip(*map(board.dots.__getitem__, line), strict=True))
        for line in board.lines
    )
    cell = {
        dot: (
            round((x - left) * _COLUMNS_PER_UNIT),
            heights.index(round(y, 6)) * (4 if slanted else 2),
        )
        for dot, (x, y) in board.dots.items()
    }
    canvas: dict[tuple[int, int], str] = {}
    for line, ends in enumerate(board.lines):
        if case.state >> line & 1:
            (x1, y1), (x2, y2) = map(cell.__getitem__, ends)
            across, down = x2 - x1, y2 - y1
            stroke = "-" if not down else "|" if not across else "\\" if across * down > 0 else "/"
            steps = abs(down or across)
            for step in range(1, steps):
                canvas[x1 + round(across * step / steps), y1 + down * step // steps] = stroke
    owners = _owners(board, case)
    for corners, owner in owners:
        xs, ys = zip(*map(cell.__getitem__, corners), strict=True)
        canvas[round(sum(xs) / len(xs)), round(sum(ys) / len(ys))] = owner
    for dot, (x, y) in cell.items():
        for offset, letter in enumerate(f" {dot} ", -1):
            canvas[x + offset, y] = letter
    width, height = (max(sizes) + 1 for sizes in zip(*canvas, strict=True))
    rows = ("".join(canvas.get((x, y), " ") for x in range(width)) for y in range(height))
    drawing = "\n".join(row.rstrip() for row in rows)
    # Nothing else would tell how the shapes of unknown owners are shared.
    is_shared = any(owner == "*" for _, owner in owners) and len(owners) % 2 == 0 and not case.lead
    return drawing + "\n\nNeither player has banked more points." * is_shared


def as_picture(board: Board, case: Case[int, int]) -> Picture:
    picture = Picture()
    for corners, owner in _owners(board, case):
        fill = {"A": Picture.FIRST, "B": Picture.SECOND}.get(owner, Picture.FAINT)
        picture.polygon(map(board.dots.__getitem__, corners), fill)
        picture.text(board.middle(corners), owner, size=0.26)
    for line, ends in enumerate(board.lines):
        start, end = map(board.dots.__getitem__, ends)
        if case.state >> line & 1:
            picture.line(start, end)
        else:
            picture.line(start, end, Picture.FAINT, width=0.02)
            picture.spot(line, board.middle(ends), _diamond(start, end))
    for dot, point in board.dots.items():
        picture.circle(point, 0.135)
        picture.text(point, dot, size=0.135, colour="white")
    return picture


def _diamond(start: Point, end: Point) -> list[Point]:
    """Return a line's area for clicks, which is narrow enough not to meet its neighbours'."""
    (x1, y1), (x2, y2) = start, end
    x, y, across, down = (x1 + x2) / 2, (y1 + y2) / 2, (y2 - y1) / 4, (x1 - x2) / 4
    return [start, (x + across, y + down), end, (x - across, y - down)]


def _owners(board: Board, case: Case[int, int]) -> list[tuple[tuple[str, ...], str]]:
    """Return each closed shape's corners and owner: A, B, or * if the moves do not tell."""
    owner: dict[int, str] = {}
    earlier = Case.opening(case.game)
    for move in case.moves:
        owner |= dict.fromkeys(board.shapes_at[move], "A" if earlier.first_to_move else "B")
        earlier = earlier.after(move)
    if earlier.state != case.state:
        owner = {}
    return [
        (corners, owner.get(shape, "*"))
        for shape, corners in zip(board.shapes, board.corners, strict=True)
        if case.state & shape == shape
    ]
