"""Quarto, scaled down: you place the piece that your opponent hands you."""

import copy
import itertools
from dataclasses import dataclass
from typing import List, Optional, Tuple

from cgframe import Step


@dataclass(frozen=True)
class Piece:
    traits: Tuple[bool, ...]


@dataclass
class Table:
    squares: List[Optional[Piece]]
    pool: List[Piece]
    in_hand: Optional[Piece] = None
    won: bool = False


def share_a_trait(pieces: List[Optional[Piece]]) -> bool:
    if None in pieces:
        return False
    return any(len(set(values)) == 1 for values in zip(*(p.traits for p in pieces)))


class Quarto:
    def __init__(self, size: int = 3, traits: int = 3, pieces: int = 4):
        self.size = size
        self.pieces = [Piece(t) for t in itertools.product([False, True], repeat=traits)][:pieces]
        cells = list(range(size * size))
        self.lines = [cells[i * size : (i + 1) * size] for i in range(size)]
        self.lines += [cells[i::size] for i in range(size)]
        self.lines += [cells[:: size + 1], cells[size - 1 : -1 : size - 1]]

    def initial_state(self) -> Table:
        first, *rest = self.pieces
        return Table([None] * self.size**2, rest, in_hand=first)

    def legal_moves(self, state: Table):
        if state.won or None not in state.squares:
            return []
        if state.in_hand is not None:
            return [("place", i) for i, piece in enumerate(state.squares) if piece is None]
        return [("give", i) for i in range(len(state.pool))]

    def play(self, state: Table, move) -> Step:
        table = copy.copy(state)
        match move:
            case ("place", square):
                table.squares = list(state.squares)
                table.squares[square], table.in_hand = table.in_hand, None
                table.won = any(
                    share_a_trait([table.squares[i] for i in line])
                    for line in self.lines
                    if square in line
                )
                return Step(table, extra_turn=True)
            case ("give", index):
                table.pool = list(state.pool)
                table.in_hand = table.pool.pop(index)
                return Step(table)
            case _:
                raise ValueError(f"Unrecognised move {move}")

    def final_gain(self, state: Table) -> int:
        return int(state.won)


TRUTH = [({}, 1), ({"size": 2, "traits": 2}, 1), ({"size": 2, "traits": 1}, 0)]
LARGE = {"size": 3, "traits": 4, "pieces": 9}
