"""Draw the board with the first player at the bottom, as text and as a picture."""

from typing import NamedTuple

from cgframe import Case, Picture


class _Side(NamedTuple):
    """One player's pits and store."""

    pits: tuple[int, ...]
    store: int


def as_text(case: Case) -> str:
    first, second = _sides(case)
    width = max(2, *(len(str(n)) for side in (first, second) for n in (*side.pits, side.store)))
    numbers = range(1, len(first.pits) + 1)

    def row(counts: tuple[int, ...] | range, ends: str = "()") -> str:
        cells = " ".join(f"{ends[0]}{count:{width}}{ends[1]}" for count in counts)
        return " " * (width + 3) + cells

    gap = " " * ((width + 3) * len(numbers) + 1)
    return "\n".join(
        [
            row(numbers[::-1], "  ") + "   <- B's pits",
            row(second.pits[::-1]),
            f"[{second.store:{width}}]{gap}[{first.store:{width}}]",
            row(first.pits),
            row(numbers, "  ") + "   -> A's pits",
        ]
    )


def as_picture(case: Case) -> Picture:
    picture, is_over = Picture(), not case.game.legal_moves(case.state)
    sides = zip(_sides(case), "AB", (Picture.FIRST, Picture.SECOND), (1, -1), strict=True)
    for side, name, colour, way in sides:
        middle = (len(side.pits) - 1) / 2
        for pit, seeds in enumerate(side.pits):
            x = way * (pit - middle) * 0.7
            picture.circle((x, way * 0.36), 0.3, colour, Picture.INK)
            picture.text((x, way * 0.36), str(seeds), size=0.26)
            picture.text((x, way * 0.8), str(pit + 1), size=0.14, colour="grey")
            if case.first_to_move == (way == 1):
                x0, x1, far = x - 0.35, x + 0.35, way * 1.3
                picture.spot(pit, (x, way * 1.1), [(x0, 0), (x1, 0), (x1, far), (x0, far)])
        x = way * (middle * 0.7 + 0.85)
        picture.circle((x, 0), 0.45, colour, Picture.INK)
        picture.text((x, 0), str(side.store), size=0.34)
        picture.text((x, way * 0.62), f"{name}'s store", size=0.14, colour="grey")
        if is_over and (left := sum(side.pits)):
            words = f"{name} adds the seeds left in these pits: {side.store} + {left}"
            picture.text((0, way * 1.1), f"{words} = {side.store + left}", size=0.16)
    return picture


def _sides(case: Case) -> tuple[_Side, _Side]:
    half = len(case.state) // 2
    mover, waiter = case.state[:half], case.state[half:]
    all_seeds = sum(case.game.initial_state()) if case.label is None else case.label
    stored = max(all_seeds - sum(case.state), abs(case.lead))
    first, second = (mover, waiter) if case.first_to_move else (waiter, mover)
    return _Side(first, (stored + case.lead) // 2), _Side(second, (stored - case.lead) // 2)
