"""Players take a coin from either end of a row in turn. Little of it can be pruned."""

from random import Random

import attrs

from cgframe import Step


@attrs.frozen
class Coins:
    length: int = 3000
    _coins: tuple[int, ...] = attrs.field(init=False, repr=False)

    @_coins.default
    def _drawn(self) -> tuple[int, ...]:
        random = Random(0)
        return tuple(random.randint(1, 10**9) for _ in range(self.length))

    def initial_state(self) -> tuple[int, int]:
        return 0, self.length

    def legal_moves(self, state: tuple[int, int]) -> list[str]:
        start, stop = state
        return ["left", "right"][: stop - start]

    def play(self, state: tuple[int, int], move: str) -> Step[tuple[int, int]]:
        start, stop = state
        if move == "left":
            return Step((start + 1, stop), self._coins[start])
        return Step((start, stop - 1), self._coins[stop - 1])
