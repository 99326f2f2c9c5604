"""Draw the board as text and as a picture. Each stone shows its player's letter."""

from cgframe import Case, Picture
from cgframe_connect_four.grid import Grid
from cgframe_connect_four.notation import column_names

_PITCH = 0.6
_COLOURS = {"A": Picture.FIRST, "B": Picture.SECOND, ".": "white"}


def as_text(grid: Grid, first_column: int, case: Case) -> str:
    rows = ["| " + " ".join(row) + " |" for row in _rows(grid, case)]
    names = column_names(grid, first_column)
    return "\n".join([*rows, f"+{'-' * (2 * len(names) + 1)}+", "  " + " ".join(names)])


def as_picture(grid: Grid, first_column: int, case: Case) -> Picture:
    picture, rows = Picture(), _rows(grid, case)
    edge = -0.6 * _PITCH
    right, bottom = ((count - 0.4) * _PITCH for count in (len(grid.columns), len(rows)))
    picture.polygon([(edge, edge), (right, edge), (right, bottom), (edge, bottom)], "#57606a")
    in_a_line = grid.in_fours(case.state[1])
    for down, row in enumerate(rows):
        for col, letter in enumerate(row):
            centre = col * _PITCH, down * _PITCH
            if in_a_line >> col * grid.stride + len(rows) - 1 - down & 1:
                picture.circle(centre, 0.3, "#ffd33d")
            picture.circle(centre, 0.24, _COLOURS[letter], Picture.INK)
            if letter != ".":
                picture.text(centre, letter, size=0.24)
    for col, name in enumerate(column_names(grid, first_column)):
        picture.text((col * _PITCH, bottom + 0.16), name, size=0.16, colour="grey")
        x0, x1, top = (col - 0.5) * _PITCH, (col + 0.5) * _PITCH, edge - 0.5
        column = (x0, top), (x1, top), (x1, bottom), (x0, bottom)
        picture.spot(col, (col * _PITCH, edge - 0.25), column)
    return picture


def _rows(grid: Grid, case: Case) -> list[str]:
    """Return the rows of letters, from the top down."""
    first, second = case.state if case.first_to_move else case.state[::-1]
    return [
        "".join(
            "A" if first >> bit & 1 else "B" if second >> bit & 1 else "."
            for bit in range(row, grid.stride * len(grid.columns), grid.stride)
        )
        for row in reversed(range(grid.stride - 1))
    ]
