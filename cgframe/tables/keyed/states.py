"""The states of a table of format 2, as they are found by their keys."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from typing_extensions import override

from cgframe.errors import InputError
from cgframe.game.rules import Rules
from cgframe.runtime.limits import Meter
from cgframe.solving.external.frames import Columns
from cgframe.solving.external.runs import grouped
from cgframe.solving.external.valued import ValuedStates
from cgframe.solving.keys.bits import Keys, word_count
from cgframe.solving.keys.codecs import KeyFormat, codec_for
from cgframe.tables.keyed.manifest import block_size
from cgframe.tables.keyed.store import Store


class StoredStates(ValuedStates):
    """Reads a store, and keeps recent blocks in up to some bytes of memory."""

    def __init__(self, store: Store, rules: Rules, meter: Meter, memory: int) -> None:
        self._store, self._meter, contents = store, meter, store.contents
        store.manifest.require_options(rules.game, store.folder)
        form, self._dtypes = KeyFormat(**contents["keys"]), contents["dtypes"]
        try:
            self.codec = codec_for(form, rules, meter)
        except KeyError as error:
            raise other_rules(store, f"no move is called {error}") from None
        self.count, self.block_size = contents["positions"], block_size(contents)
        row = 8 * word_count(form.bits) + sum(np.dtype(d).itemsize for d in self._dtypes.values())
        self.blocks_kept = max(memory // (row * self.block_size), 1)
        self._block = lru_cache(self.blocks_kept)(lambda block: store.read(block, ["rest"]))

    @override
    def read(self, block: int) -> Columns:
        return self._store.read(block)

    @override
    def look_up(self, keys: Keys) -> tuple[NDArray[np.bool_], Columns]:
        is_held = np.zeros(len(keys), np.bool_)
        found = {name: np.zeros(len(keys), np.int64) for name in self._dtypes}
        keys = keys[order := np.argsort(keys)]
        blocks = np.maximum(np.searchsorted(self._store.index[0], keys, "right") - 1, 0)
        for block, wanted in grouped(blocks, {"key": keys, "place": order}):
            self._meter.tick(0)
            rows, places = self._block(block), wanted["place"]
            at = np.minimum(np.searchsorted(rows["key"], wanted["key"]), len(rows["key"]) - 1)
            is_held[places] = rows["key"][at] == wanted["key"]
            for name, column in found.items():
                column[places] = rows[name][at]
        return is_held, found


def other_rules(store: Store, sign: str) -> InputError:
    return InputError(
        f"{store.folder} holds a table of {store.manifest.game} that was built from other rules: "
        f"{sign}. Build it again in a new folder"
    )
