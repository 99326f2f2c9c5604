"""A table's manifest, which records its format, its game and its layout."""

import hashlib
import json
from typing import Any, Self

import attrs

from cgframe.errors import GameError, InputError, UnsupportedGameError, brief
from cgframe.game.claims import free_items, require_claim_game
from cgframe.game.rules import Rules
from cgframe.loading import options
from cgframe.loading.registry import installed_name

FORMAT = 1
MOST_ITEMS = 48
STORED_TYPES = ("int8", "int16", "int32", "int64")
_SAMPLED_GAMES = 16


@attrs.frozen
class Manifest:
    """The description of a table that is stored in its `zarr.json`."""

    game: str
    installed: bool
    options: dict[str, Any] = attrs.field(hash=False)
    rules_digest: str
    items: int
    block_bits: int
    dtype: str

    @classmethod
    def of(cls, rules: Rules, block_bits: int = 0, dtype: str = "int8") -> Self:
        items, name = item_count(rules), installed_name(type(rules.game))
        recorded = {
            key: value for key, value in options.options_of(rules.game).items() if _is_json(value)
        }
        return cls(
            name or type(rules.game).__name__,
            name is not None,
            json.loads(json.dumps(recorded)),
            rules_digest(rules, items),
            items,
            min(block_bits, items),
            dtype,
        )

    @classmethod
    def from_json(cls, record: Any, folder: str) -> Self:
        version = record.get("format") if isinstance(record, dict) else None
        if isinstance(version, int) and version > FORMAT:
            raise InputError(
                f"{folder}: the table has format {version}, and this cgframe reads up to "
                f"{FORMAT}; upgrade cgframe"
            )
        try:
            manifest = cls(**{name: record[name] for name in attrs.fields_dict(cls)})
        except (KeyError, TypeError):
            manifest = None
        if not manifest or manifest.to_json() != record or not manifest._is_sane():
            raise InputError(f"{folder}: the table's description in zarr.json is damaged")
        return manifest

    def to_json(self) -> dict[str, Any]:
        return {"format": FORMAT, **attrs.asdict(self), "id": self.identity()}

    def identity(self) -> str:
        text = json.dumps(attrs.asdict(self), sort_keys=True, separators=(",", ":"))
        return hashlib.sha256(text.encode()).hexdigest()

    @property
    def blocks(self) -> int:
        return 1 << self.items - self.block_bits

    def require_game(self, rules: Rules, folder: str) -> None:
        """Refuse another game's table. A loose class may be renamed, and options may be added."""
        try:
            other = Manifest.of(rules)
        except UnsupportedGameError as error:
            raise InputError(f"{folder} holds a table of {self.game}, but {error}") from None
        if self.installed and other.installed and self.game != other.game:
            raise InputError(f"{folder} holds a table of {self.game}, not of {other.game}")
        for name, stored in self.options.items():
            if (given := other.options.get(name, stored)) != stored:
                raise InputError(
                    f"{folder} holds a table of {self.game} with {name}={brief(stored)}, "
                    f"but this game has {name}={brief(given)}"
                )
        if (self.items, self.rules_digest) != (other.items, other.rules_digest):
            raise InputError(
                f"{folder} holds a table of {self.game} that was built from other rules than "
                f"{other.game}'s: their moves give different results"
            )

    def _is_sane(self) -> bool:
        sizes = type(self.items) is type(self.block_bits) is int
        fits = sizes and 0 <= self.block_bits <= min(self.items, 26) and self.items <= MOST_ITEMS
        return fits and self.dtype in STORED_TYPES and isinstance(self.options, dict)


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


def _is_json(value: object) -> bool:
    try:
        json.dumps(value, allow_nan=False)
    except (TypeError, ValueError):
        return False
    return True
