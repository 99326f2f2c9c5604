"""Draw the board as text and as a picture. X is black, and O is white."""

from string import ascii_lowercase

from cgframe import Case, Picture
from cgframe_othello.board import Board

_PITCH = 0.56
_FELT, _RULE = "#a5d6b0", "#4f8a5d"


def as_text(board: Board, case: Case) -> str:
    marks, margin = _marks(board, case), len(str(board.rows))
    rows = (
        f"{row + 1:{margin}} " + " ".join(marks[row * board.cols :][: board.cols])
        for row in range(board.rows)
    )
    heading = " " * (margin + 1) + " ".join(ascii_lowercase[: board.cols])
    return "\n".join([heading, *rows, "", _key(case, marks, "X", "O")])


def as_picture(board: Board, case: Case) -> Picture:
    picture, marks = Picture(), _marks(board, case)
    right, bottom = board.cols * _PITCH, board.rows * _PITCH
    picture.polygon([(0, 0), (right, 0), (right, bottom), (0, bottom)], _FELT)
    for row in range(board.rows + 1):
        picture.line((0, row * _PITCH), (right, row * _PITCH), _RULE, 0.015)
    for col in range(board.cols + 1):
        picture.line((col * _PITCH, 0), (col * _PITCH, bottom), _RULE, 0.015)
    for square, mark in enumerate(marks):
        row, col = divmod(square, board.cols)
        x, y = (col + 0.5) * _PITCH, (row + 0.5) * _PITCH
        if mark == "-":
            corners = (col, row), (col + 1, row), (col + 1, row + 1), (col, row + 1)
            picture.spot(square, (x, y), [(a * _PITCH, b * _PITCH) for a, b in corners])
        else:
            picture.circle((x, y), 0.23, Picture.INK if mark == "X" else "white", Picture.INK)
        if not row:
            picture.text((x, -0.16), ascii_lowercase[col], size=0.16, colour="grey")
        if not col:
            picture.text((-0.18, y), str(row + 1), size=0.16, colour="grey")
    picture.text((right / 2, bottom + 0.24), _key(case, marks, "black", "white"), size=0.16)
    is_won = marks.count("X") != marks.count("O") and not case.game.legal_moves(case.state)
    if is_won and (empty := marks.count("-")):
        words = f"The winner adds the empty squares: {empty}."
        picture.text((right / 2, bottom + 0.48), words, size=0.16)
    return picture


def _is_first_black(case: Case) -> bool:
    return bool(case.label != "O")


def _marks(board: Board, case: Case) -> str:
    black, white = case.state if case.first_to_move == _is_first_black(case) else case.state[::-1]
    return "".join(
        "X" if black >> square & 1 else "O" if white >> square & 1 else "-"
        for square in range(board.size)
    )


def _key(case: Case, marks: str, black: str, white: str) -> str:
    sides = [f"{black}, with {marks.count('X')}", f"{white}, with {marks.count('O')}"]
    first, second = sides if _is_first_black(case) else sides[::-1]
    return f"A is {first}; B is {second}."
