"""Seeded inputs for the benchmarks."""

from random import Random
from typing import Any

from cgframe import load_game
from cgframe_triangle_war import TriangleWar


def gems_fight(cases: int = 20, bags: int = 21) -> str:
    """By default the contest's largest input, with every S from 1 to 19."""
    random, lines = Random(0), []
    for case in range(cases):
        lines.append(f"8 {bags} {case % 19 + 1}")
        for _ in range(bags):
            gems = random.choices(range(1, 9), k=random.randint(1, 10))
            lines.append(" ".join(map(str, [len(gems), *gems])))
    return "\n".join([*lines, "0 0 0\n"])


def triangle_war(games: int) -> str:
    random, lines = Random(0), [str(games)]
    for _ in range(games):
        moves = random.sample(TriangleWar().board.lines, random.randint(6, 12))
        lines += [str(len(moves)), *map(" ".join, moves)]
    return "\n".join([*lines, ""])


def triangle_shapes(rows: int) -> str:
    """The number of lines, the number of shapes, and each shape's mask of lines."""
    board = TriangleWar(rows).board
    return " ".join(map(str, [len(board.lines), len(board.shapes), *board.shapes])) + "\n"


def played(name: str, count: int, length: int, separator: str) -> str:
    """Unfinished games, each move chosen between the first two that the hints give."""
    game: Any = load_game(name)
    random, lines = Random(0), list[str]()
    while len(lines) < count:
        state, names = game.initial_state(), list[str]()
        while len(names) < length and game.legal_moves(state):
            move = random.choice(game.candidate_moves(state)[:2])
            names.append(game.format_move(state, move))
            state = game.play(state, move).state
        lines += [separator.join(names)] * bool(game.legal_moves(state))
    return "\n".join([*lines, ""])


def small_kalah(count: int) -> str:
    random = Random(0)
    sides = (" ".join(map(str, random.choices(range(4), k=3))) for _ in range(2 * count))
    return "".join(f"{mover} 0 {other} 0\n" for mover, other in zip(sides, sides, strict=True))
