"""Pass the results of large searches to the table of another process, which runs the same code.

A record is the lower bound, the upper bound, the size, and then the key.
"""

from cgframe.compiler.front.registry import machine
from cgframe.compiler.library.raw_memory import load, store
from cgframe.solvers.compiled.alpha_beta.kernel import transposition_table
from cgframe.solvers.compiled.bridge.abi import Context, Log, Node
from cgframe.solvers.compiled.bridge.keys import hash_of
from cgframe.solvers.compiled.bridge.rule_calls import plan_of

_WORTH_SENDING = 512  # positions
_KEY = 3


@machine
def offer(ctx: Context, node: Node, low: int, high: int) -> None:
    """Record what a search has found, if it was large and the outbox has room."""
    box, words = ctx.outbox, plan_of(ctx).key_words
    end = box.end + 8 * (_KEY + words)
    is_large = ctx.positions - node.positions_before >= _WORTH_SENDING
    if end <= box.limit and is_large and not ctx.trial.node:  # a trial may be cut short
        store(box.end, 0, low)
        store(box.end, 1, high)
        store(box.end, 2, node.size)
        for at in range(words):
            store(box.end, _KEY + at, load(node.key, at))
        box.end = end


@machine
def take_in(ctx_address: int, records_address: int) -> None:
    """Save the records between the two addresses of a `Log`. No search may be running."""
    ctx, records = Context(ctx_address), Log(records_address)
    node, words = Node(ctx.stack), plan_of(ctx).key_words
    while (at := records.end) < records.limit:
        node.best, node.size, node.key = 0, load(at, 2), at + 8 * _KEY
        node.hash = hash_of(node.key, words)
        transposition_table.save(ctx, node, load(at, 0), load(at, 1))
        records.end += 8 * (_KEY + words)
