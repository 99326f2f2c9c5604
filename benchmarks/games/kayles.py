"""Kayles: knock down one pin, or two side by side. A sum of rows, which needs Grundy values."""

import attrs

from cgframe import Step

Rows = tuple[int, ...]
Move = tuple[int, int, int]  # a row, and the pins left standing on each side


@attrs.frozen
class Kayles:
    rows: Rows = (1000, 1012)

    def initial_state(self) -> Rows:
        return self.rows

    def legal_moves(self, rows: Rows) -> list[Move]:
        return [
            (at, left, row - pins - left)
            for at, row in enumerate(rows)
            for pins in (1, 2)
            for left in range(row - pins + 1)
        ]

    def play(self, rows: Rows, move: Move) -> Step[Rows]:
        at, left, right = move
        return Step((*rows[:at], left, right, *rows[at + 1 :]))

    def final_gain(self, rows: Rows) -> int:
        return -1

    def independent_parts(self, rows: Rows) -> list[Rows]:
        return [(row,) for row in rows if row]
