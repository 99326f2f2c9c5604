"""Settle a block with vector instructions: the fast twin of `numpy_kernel.settle`."""

import threading
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from cgframe.runtime import native
from cgframe.solvers.sweep.numpy_kernel import Block

_loading = threading.Lock()


def settle(block: Block, above: Sequence[Block]) -> None:
    """The arrays must be contiguous, of one signed type, and of 32 sets or more."""
    addresses = np.array(
        [array.ctypes.data for pair in (block, *above) for array in pair], np.int64
    )
    with _loading:
        function = kernel(block.values.itemsize)
    function(addresses.ctypes.data, len(above), len(block.values))


@cache
def kernel(item_bytes: int) -> Callable[..., int]:
    source = Path(__file__).with_name("vector_ir.py").read_text(encoding="utf-8")
    name = native.code_name(source, str(item_bytes))
    if (code := native.read_cached(name)) is None:
        from cgframe.solvers.sweep.vector_ir import build

        code = native.compiled(build(item_bytes))
        native.write_cached(name, code)
    return native.Code(code).function("settle", 3)
