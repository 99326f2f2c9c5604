"""The manifest of a table of format 2."""

from typing import Any, TypedDict

import attrs
from typing_extensions import override

from cgframe.game.model import Game
from cgframe.loading.code_digest import code_digest
from cgframe.solving.keys import layouts
from cgframe.solving.keys.codecs import KeyFormat
from cgframe.tables.arrays import Array
from cgframe.tables.description import Description

_METHODS = "initial_state", "legal_moves", "play", "final_gain", "format_move"
_NUMBERS = "value", "steps", "hurried", "delayed"
_LEVEL = 3  # of compression


class Contents(TypedDict):
    """What a finished table holds. The manual describes each key."""

    keys: dict[str, Any]
    root: str
    positions: int
    block_bits: int
    dtypes: dict[str, str]
    moves_digest: str
    index_digest: str


@attrs.frozen
class Manifest(Description):
    """The description of a table of format 2, which has no `contents` until it is finished."""

    FORMAT = 2

    contents: Contents | None = attrs.field(hash=False)

    @override
    def is_sane(self) -> bool:
        if (contents := self.contents) is None:
            return True
        layouts.from_json((form := KeyFormat(**contents["keys"])).layout)
        numbers = contents["positions"], contents["block_bits"], form.bits, form.rest_bits
        return (
            contents.keys() == Contents.__required_keys__
            and all(type(number) is int and number >= 0 for number in numbers)
            and contents["block_bits"] <= 24
            and contents["dtypes"].keys() in ({*_NUMBERS}, {*_NUMBERS[:2]})
            and {*contents["dtypes"].values()} <= {"int8", "int16", "int32", "int64"}
        )


def columns_for(contents: Contents) -> list[Array]:
    """Return the arrays that have a row for each state, in the order of their seals."""
    form, count, size = KeyFormat(**contents["keys"]), contents["positions"], block_size(contents)
    lengths = {"key": form.bits} | ({"rest": form.rest_bits} if form.rest_bits else {})
    dtypes = {name: contents["dtypes"][name] for name in _NUMBERS if name in contents["dtypes"]}
    return [
        *(Array(name, (_bytes(n), count), size, "uint8", _LEVEL) for name, n in lengths.items()),
        *(Array(name, (count,), size, dtype, _LEVEL) for name, dtype in dtypes.items()),
    ]


def index_for(contents: Contents) -> list[Array]:
    """Return the arrays that have a row for each block."""
    columns, blocks = columns_for(contents), -(-contents["positions"] // block_size(contents))
    return [
        Array("first_key", (columns[0].shape[0], blocks), blocks, "uint8"),
        Array("seals", (len(columns), blocks), blocks, "uint32"),
    ]


def block_size(contents: Contents) -> int:
    return 1 << contents["block_bits"]


def code_of(game: Game) -> str | None:
    """Return the code digest. The opening may name a state's class, and names order a numbering."""
    return code_digest(game, methods=_METHODS)


def _bytes(bits: int) -> int:
    return max(-(-bits // 8), 1)
