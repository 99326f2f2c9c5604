"""How much to spend on a node, going by how large those at its depth have lately been.

A node's size counts the positions that the table spared it, or else a table that works well would
make itself look needless.
"""

from cgframe.compiler.front.registry import machine
from cgframe.compiler.library.raw_memory import load, store
from cgframe.solvers.compiled.bridge.abi import SHALLOW, Job, Node

_POSITION = 16  # the unit of a mean size
_ALWAYS = 1 << 16  # the unit of a share
_LARGEST_SIZE = 1 << 14
_WORTH_A_SURVEY = _POSITION * 64
_ALWAYS_KEYED = _POSITION * 32
_COST_OF_A_PROBE = _POSITION * _ALWAYS * 2 // 5  # of a position


@machine
def _mean_size(job: Job, depth: int) -> int:
    """It is stored less an offset, so that a depth not yet seen counts as large."""
    return _WORTH_A_SURVEY + int(load(job.sizes, depth)) if depth < SHALLOW else _ALWAYS_KEYED


@machine
def note_size(job: Job, node: Node) -> None:
    node.size = min(node.size, _LARGEST_SIZE)
    if node.depth < SHALLOW:
        mean = _mean_size(job, node.depth)
        store(job.sizes, node.depth, mean + (_POSITION * node.size - mean >> 3) - _WORTH_A_SURVEY)


@machine
def note_probe(job: Job, depth: int, is_hit: bool) -> None:
    if _mean_size(job, depth) < _WORTH_A_SURVEY:
        job.misses += (not is_hit) * _ALWAYS - job.misses >> 10


@machine
def is_worth_a_key(job: Job, depth: int) -> bool:
    """Whether the positions that a look in the table may spare outweigh its cost."""
    size = _mean_size(job, depth)
    return size >= _ALWAYS_KEYED or size * (_ALWAYS - job.misses) >= _COST_OF_A_PROBE


@machine
def is_worth_a_survey(job: Job, depth: int) -> bool:
    return _mean_size(job, depth) >= _WORTH_A_SURVEY


@machine
def is_mostly_missed(job: Job) -> bool:
    """Whether to list a node's moves before the table has said that they are needed."""
    return job.misses > _ALWAYS * 7 // 10
