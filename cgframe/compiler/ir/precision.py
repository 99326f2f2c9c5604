"""List the widths that compiled integers may have."""

from typing import NamedTuple


class Precision(NamedTuple):
    """A precision says how wide integers grow. Unless `everywhere`, only `<<` and `**` widen."""

    bits: int
    everywhere: bool


PRECISIONS = Precision(64, True), Precision(128, False), Precision(128, True), Precision(256, True)


def at_least(precision: Precision, bits: int) -> Precision:
    return next(wider for wider in (precision, *PRECISIONS) if wider.bits >= bits)
