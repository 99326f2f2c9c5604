"""The description in a table's `zarr.json`, as far as it is the same in both formats."""

import hashlib
import json
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self

import attrs

from cgframe.errors import InputError, brief
from cgframe.game.model import Game
from cgframe.loading import options
from cgframe.loading.registry import installed_name
from cgframe.runtime.files import write_atomically

NEWEST_FORMAT = 2


class Stamp(NamedTuple):
    """Digests of the code that built a table and, once it is complete, of its checksums."""

    code: str | None = None
    seals: str | None = None  # the format's name


@attrs.frozen
class Description:
    """Which game a table is of. Each format adds its own fields."""

    FORMAT: ClassVar[int]

    game: str
    installed: bool
    options: dict[str, Any] = attrs.field(hash=False)

    @classmethod
    def read(cls, folder: Path) -> Self:
        record = record_in(folder)
        try:
            found = cls(**{name: record[name] for name in attrs.fields_dict(cls)})
            if found.to_json() == record and isinstance(found.options, dict) and found.is_sane():
                return found
        except (KeyError, TypeError):
            pass
        raise InputError(f"{folder}: the table's description in zarr.json is damaged")

    def is_sane(self) -> bool:
        return True

    def to_json(self) -> dict[str, Any]:
        return {"format": self.FORMAT, **attrs.asdict(self), "id": self.identity()}

    def identity(self) -> str:
        text = json.dumps(attrs.asdict(self), sort_keys=True, separators=(",", ":"))
        return hashlib.sha256(text.encode()).hexdigest()

    def write(self, folder: Path, stamp: Stamp) -> None:
        attributes = {"cgframe_table": self.to_json(), "cgframe_stamp": stamp._asdict()}
        group = {"attributes": attributes, "zarr_format": 3, "node_type": "group"}
        write_atomically(folder / "zarr.json", json.dumps(group, indent=2).encode())

    def require_options(self, game: Game, folder: Path) -> None:
        """Refuse another game's table. A loose class may be renamed, and options may be added."""
        name, is_installed, given = described(game)
        if self.installed and is_installed and self.game != name:
            raise InputError(f"{folder} holds a table of {self.game}, not of {name}")
        for option, stored in self.options.items():
            if given.get(option, stored) != stored:
                raise InputError(
                    f"{folder} holds a table of {self.game} with {option}={brief(stored)}, "
                    f"but this game has {option}={brief(given[option])}"
                )


def described(game: Game) -> tuple[str, bool, dict[str, Any]]:
    """Return the fields of a game's `Description`."""
    name, given = installed_name(type(game)), options.options_of(game)
    recorded = json.dumps({key: value for key, value in given.items() if _is_json(value)})
    return name or type(game).__name__, name is not None, json.loads(recorded)


def record_in(folder: Path) -> dict[str, Any]:
    """Return a table's description as it is stored, unless its format is too new."""
    if not folder.is_dir():
        raise InputError(f"{folder}: there is no such table")
    try:
        record = {**json_in(folder / "zarr.json")["attributes"]["cgframe_table"]}
    except (KeyError, TypeError):
        raise InputError(f"{folder} is not a cgframe table, or its zarr.json is damaged") from None
    if isinstance(version := record.get("format"), int) and version > NEWEST_FORMAT:
        raise InputError(
            f"{folder}: the table has format {version}, and this cgframe reads up to "
            f"{NEWEST_FORMAT}; upgrade cgframe"
        )
    return record


def is_of_a_claim_game(folder: Path) -> bool:
    return bool(record_in(folder).get("format") == 1)


def stamp_in(folder: Path) -> Stamp:
    try:
        return Stamp(**json_in(folder / "zarr.json")["attributes"]["cgframe_stamp"])
    except (KeyError, TypeError):
        return Stamp()


def json_in(file: Path) -> Any:
    try:
        with file.open("rb") as stream:
            return json.loads(stream.read(64 << 20))
    except (FileNotFoundError, NotADirectoryError, ValueError, RecursionError):
        return None


def _is_json(value: object) -> bool:
    try:
        json.dumps(value, allow_nan=False)
    except (TypeError, ValueError):
        return False
    return True
