"""Draw the cooker and the unused bags, as text and as a picture."""

from collections import Counter
from collections.abc import Sequence

from cgframe import Picture

_COLOURS = ("#f4a6a6", "#9fd0f5", "#b5e3a1", "#f9dc7c", "#d3b5f0", "#f8bf8b", "#9be3d8", "#f5b8de")
_MOST_SHOWN = 24

Bags = Sequence[Sequence[int]]


def as_text(bags: Bags, gems_per_stone: int, used: int) -> str:
    lines = [f"{gems_per_stone} gems of a colour make a stone."]
    for _, title, gems in _rows(bags, gems_per_stone, used):
        shown = " ".join(map(str, gems[:_MOST_SHOWN])) or "(empty)"
        lines.append(f"{title + ':':8}{shown} {_rest(gems)}".rstrip())
    return "\n".join(lines)


def as_picture(bags: Bags, gems_per_stone: int, used: int) -> Picture:
    picture = Picture()
    picture.text((0.9, -0.45), f"{gems_per_stone} gems of a colour make a stone", size=0.16)
    for row, (bag, title, gems) in enumerate(_rows(bags, gems_per_stone, used)):
        y = row * 0.45 + (0 if bag is None else 0.15)
        picture.text((0, y), title, size=0.17)
        if bag is not None:
            end, top, low = 0.55 + 0.34 * min(len(gems), _MOST_SHOWN), y - 0.22, y + 0.22
            picture.spot(bag, (-0.6, y), [(-0.85, top), (end, top), (end, low), (-0.85, low)])
        for place, colour in enumerate(gems[:_MOST_SHOWN]):
            x = 0.6 + place * 0.34
            picture.circle((x, y), 0.15, _COLOURS[(colour - 1) % len(_COLOURS)], Picture.INK)
            picture.text((x, y), str(colour), size=0.16)
        if not gems:
            picture.text((0.7, y), "empty", size=0.15, colour="grey")
        if rest := _rest(gems):
            picture.text((1.2 + _MOST_SHOWN * 0.34, y), rest, size=0.15)
    return picture


def _rows(bags: Bags, gems_per_stone: int, used: int) -> list[tuple[int | None, str, list[int]]]:
    poured = Counter(gem for index, bag in enumerate(bags) if used >> index & 1 for gem in bag)
    left = Counter({colour: count % gems_per_stone for colour, count in poured.items()})
    unused = [(i, f"Bag {i + 1}", sorted(bag)) for i, bag in enumerate(bags) if not used >> i & 1]
    return [(None, "Cooker", sorted(left.elements())), *unused]


def _rest(gems: Sequence[int]) -> str:
    return f"and {len(gems) - _MOST_SHOWN} more" if len(gems) > _MOST_SHOWN else ""
