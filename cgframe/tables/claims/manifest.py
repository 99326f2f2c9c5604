"""A claim game's manifest, which records its game and its layout."""

import hashlib
from pathlib import Path
from typing import Self

import attrs
from typing_extensions import override

from cgframe.errors import GameError, InputError, UnsupportedGameError
from cgframe.game.claims import free_items, require_claim_game
from cgframe.game.rules import Rules
from cgframe.tables.arrays import Array
from cgframe.tables.description import Description, described

MOST_ITEMS = 48
STORED_TYPES = ("int8", "int16", "int32", "int64")
_SAMPLED_GAMES = 16


@attrs.frozen
class Manifest(Description):
    """The description of a table of format 1."""

    FORMAT = 1

    rules_digest: str
    items: int
    block_bits: int
    dtype: str

    @classmethod
    def of(cls, rules: Rules, block_bits: int = 0, dtype: str = "int8") -> Self:
        items = item_count(rules)
        digest = rules_digest(rules, items)
        return cls(*described(rules.game), digest, items, min(block_bits, items), dtype)

    @property
    def blocks(self) -> int:
        return 1 << self.items - self.block_bits

    @property
    def arrays(self) -> tuple[Array, Array]:
        values = Array("values", (1 << self.items,), 1 << self.block_bits, self.dtype)
        return values, Array("seals", (self.blocks,), 1, "uint64", level=0)

    def require_game(self, rules: Rules, folder: Path) -> None:
        try:
            other = Manifest.of(rules)
        except UnsupportedGameError as error:
            raise InputError(f"{folder} holds a table of {self.game}, but {error}") from None
        self.require_options(rules.game, folder)
        if (self.items, self.rules_digest) != (other.items, other.rules_digest):
            raise InputError(
                f"{folder} holds a table of {self.game} that was built from other rules than "
                f"{other.game}'s: their moves give different results"
            )

    @override
    def is_sane(self) -> bool:
        sizes = type(self.items) is type(self.block_bits) is int
        fits = sizes and 0 <= self.block_bits <= min(self.items, 26) and self.items <= MOST_ITEMS
        return fits and self.dtype in STORED_TYPES


def item_count(rules: Rules) -> int:
    try:  # a table is proved by the rules alone, so it opens for a variant without the hint too
        items = free_items(rules, 0)
    except GameError:
        require_claim_game(rules)
        raise
    if items != list(range(len(items))):
        raise UnsupportedGameError("a table needs items numbered from 0, with no gaps")
    if len(items) > MOST_ITEMS:
        raise UnsupportedGameError(f"a table holds up to 2^{MOST_ITEMS} sets, not 2^{len(items)}")
    return len(items)


def rules_digest(rules: Rules, items: int) -> str:
    """Return a digest of every move's result along some fixed games. It is part of the format."""
    digest = hashlib.sha256()
    for game in range(_SAMPLED_GAMES):
        state = 0
        for item in sorted(
            range(items), key=lambda i: hashlib.sha256(f"{game}:{i}".encode()).digest()
        ):
            results = sorted(
                (int(child), gain, bool(extra)) for _, child, gain, extra in rules.edges(state)
            )
            digest.update("".join(f"{state},{c},{g},{int(e)};" for c, g, e in results).encode())
            state |= 1 << item
    return digest.hexdigest()
