"""Write one key a few bits at a time, read many at once, and hold keys in arrays that sort."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Keys: TypeAlias = NDArray[Any]
"""Keys of one word as `uint64`, or longer ones as big-endian strings of bytes."""
Numbers: TypeAlias = NDArray[np.int64]


def word_count(bits: int) -> int:
    return max(-(-bits // 64), 1)


def keys_from_words(words: NDArray[Any]) -> Keys:
    """Return the keys in a matrix with a row for each, whose highest word is first."""
    if (count := words.shape[1]) == 1:
        return words.view(np.uint64)[:, 0]
    return words.astype(">u8", order="C").view(f"S{8 * count}")[:, 0]


def words_of(keys: Keys) -> NDArray[np.uint64]:
    if keys.dtype.kind == "u":
        return keys[:, None]
    words = np.ascontiguousarray(keys).view(">u8").reshape(-1, keys.itemsize // 8)
    return words.astype(np.uint64)


def as_keys(numbers: Sequence[int], words: int) -> Keys:
    if words == 1:
        return np.array(numbers, np.uint64)
    return np.array([number.to_bytes(8 * words) for number in numbers], f"S{8 * words}")


def as_number(keys: Keys, at: int) -> int:
    return int(keys[at]) if keys.dtype.kind == "u" else int.from_bytes(keys[[at]].tobytes())


class BitWriter:
    """Builds a number from its highest bits down.

    Attributes:
        rest: The writer for the attributes that equality ignores; or `None`, to leave them out.
    """

    __slots__ = ("bits", "number", "rest")

    def __init__(self, rest: "BitWriter | None" = None) -> None:
        self.number = self.bits = 0
        self.rest = rest

    @classmethod
    def pair(cls) -> "tuple[BitWriter, BitWriter]":
        """Return writers for a key and its rest."""
        rest = cls()
        rest.rest = rest
        return cls(rest), rest

    def put(self, number: int, bits: int) -> None:
        self.number, self.bits = self.number << bits | number, self.bits + bits


class BitReader:
    """Reads many keys side by side, each from its own place."""

    def __init__(self, keys: Keys, bits: int, rest: "BitReader | None" = None) -> None:
        words = words_of(keys)
        self._words, self.rest = np.append(words.ravel(), np.zeros(2, np.uint64)), rest or self
        self._at = (np.arange(1, len(keys) + 1) * 64 * words.shape[1] - bits).astype(np.uint64)

    def take(self, bits: int, rows: Numbers) -> Numbers:
        """Return the next bits, at most 63 of them, from each of some rows."""
        at = self._at[rows]
        self._at[rows] = at + np.uint64(bits)
        word, used = (at >> np.uint64(6)).view(np.int64), at & np.uint64(63)
        joined = self._words[word] << used | self._words[word + 1] >> np.uint64(64) - used
        return np.asarray(joined >> np.uint64(64 - bits)).view(np.int64)
