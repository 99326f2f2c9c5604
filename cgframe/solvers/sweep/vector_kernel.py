"""Settle a block with vector instructions: the fast twin of `numpy_kernel.settle`."""

import threading
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from cgframe.errors import UnsupportedGameError
from cgframe.runtime import disk_cache, native
from cgframe.runtime.forks import fork_safe
from cgframe.solvers.sweep import numpy_kernel
from cgframe.solvers.sweep.numpy_kernel import Block

_loading = fork_safe(threading.RLock())


def settle(block: Block, above: Sequence[Block]) -> None:
    """Fill in a block. Its arrays must be contiguous, of one signed type, and 32 or longer."""
    with _loading:
        function = kernel(block.values.itemsize)
    if function is None:
        numpy_kernel.settle(block, above)
        return
    addresses = np.array(
        [array.ctypes.data for pair in (block, *above) for array in pair], np.int64
    )
    function(addresses.ctypes.data, len(above), len(block.values))


@cache
def kernel(item_bytes: int) -> Callable[..., int] | None:
    """Return the kernel for integers of this size, or `None` where machine code may not run."""
    try:
        native.require_executable_memory()
    except UnsupportedGameError:
        return None
    name = native.code_name(__name__, str(item_bytes))
    if (code := disk_cache.read(name)) is None:
        from cgframe.solvers.sweep.vector_ir import build

        code = native.compiled(build(item_bytes))
        disk_cache.write(name, code)
    return native.Code(code).function("settle", 3)
