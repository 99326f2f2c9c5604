"""Remember the copy of each object, so that what was one object stays one in a copy.

A memo is the address of a few chains. A link is an identity, the copy's address, and the next link.
"""

from cgframe.compiler.front.registry import machine, shared
from cgframe.compiler.library.raw_memory import load, new_words, store, unsigned_shift
from cgframe.compiler.objects.marshalling import MULTIPLIER

_CHAIN_BITS = 4


@machine
def new_memo() -> int:
    memo: int = new_words(1 << _CHAIN_BITS)
    for chain in range(1 << _CHAIN_BITS):
        store(memo, chain, 0)
    return memo


@machine
def _chain(identity: int) -> int:
    return int(unsigned_shift(identity * MULTIPLIER, 64 - _CHAIN_BITS))


@machine
@shared
def recall(memo: int, identity: int) -> int:
    """Return the address of an object's copy, or 0."""
    link = load(memo, _chain(identity))
    while link:
        if load(link, 0) == identity:
            return int(load(link, 1))
        link = load(link, 2)
    return 0


@machine
@shared
def remember(memo: int, identity: int, address: int) -> None:
    link = new_words(3)
    store(link, 0, identity)
    store(link, 1, address)
    store(link, 2, load(memo, _chain(identity)))
    store(memo, _chain(identity), link)
