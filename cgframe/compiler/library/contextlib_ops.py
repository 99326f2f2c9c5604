"""Implement `contextlib.suppress` and `nullcontext`."""

import contextlib
from typing import Any

from cgframe.compiler.front.registry import method, stands_for
from cgframe.compiler.library.intrinsics import get_at, make


class _Manager:
    """This holds what `with` gives its target, and the exceptions that it swallows."""


stands_for(contextlib.suppress)(lambda *classes: make(_Manager, None, classes))
stands_for(contextlib.nullcontext)(lambda enter_result=None: make(_Manager, enter_result, ()))
method("__enter__", _Manager)(lambda manager: get_at(manager, 0))


@method("__exit__", _Manager)
def swallows(manager: Any, cls: Any, *_: Any) -> bool:
    return cls is not None and issubclass(cls, get_at(manager, 1))
