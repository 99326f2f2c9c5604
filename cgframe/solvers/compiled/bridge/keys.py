"""How both kernels pack and hash a node's key."""

from cgframe.compiler.front.registry import machine
from cgframe.compiler.library.raw_memory import load, store, unsigned_shift
from cgframe.solvers.compiled.bridge.abi import Context, Node
from cgframe.solvers.compiled.bridge.rule_calls import call_rule, plan_of

_MIXERS = 0x9E3779B97F4A7C15 - (1 << 64), 0xD6E8FEB86659FD93 - (1 << 64)


@machine
def pack_key(ctx: Context, node: Node) -> bool:
    """Put a node's key on the stack, padded to the plan's width. Return whether it fits that."""
    call_rule(ctx, plan_of(ctx).write_key, node, node)
    end = node.key + 8 * plan_of(ctx).key_words
    if not node.hash or ctx.top > end:
        return False
    while ctx.top < end:
        store(ctx.top, 0, 0)
        ctx.top += 8
    return True


@machine
def hash_of(address: int, count: int) -> int:
    """Hash some words. The lowest two bits of the result are set."""
    digest = 1
    for at in range(count):
        digest ^= load(address, at)
        digest = (digest ^ unsigned_shift(digest, 32)) * _MIXERS[0]
    digest ^= unsigned_shift(digest, 29)
    return int(digest * _MIXERS[1]) | 3
