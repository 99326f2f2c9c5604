"""The compiling process: an order in JSON on standard input, and an object file on standard output.

The order is the rules as LLVM's text, a kernel's name, and the words of a `Plan`. With all three,
the rules are written into the kernel. Otherwise either the rules or the kernel is compiled alone.
"""

import json
import sys
from functools import partial
from typing import Literal, TypeAlias

from cgframe.runtime import native

CODE_FOLLOWS = b"\0code\0"  # since a `sitecustomize` may print before it
Kernel: TypeAlias = Literal["search", "valuing"]
KERNEL_ENTRIES = {"search": ("solve", "split"), "valuing": ("work", "assist", "find", "move_index")}


def kernel_text(kernel: Kernel, plan: list[int | str]) -> str:
    from cgframe.compiler.translation import Module
    from cgframe.solvers.compiled import table, tasks
    from cgframe.solvers.compiled.valuing import tasks as valuing

    entries = {"solve": tasks.solve, "split": table.split} if kernel == "search" else vars(valuing)
    module = Module({name: partial(entries[name]) for name in KERNEL_ENTRIES[kernel]})
    return module.text_for(plan) if plan else module.text


def main() -> None:
    rules, kernel, plan = json.load(sys.stdin.buffer)
    code = native.compiled(*filter(None, (rules, kernel and kernel_text(kernel, plan))))
    sys.stdout.flush()
    sys.stdout.buffer.write(CODE_FOLLOWS + code)
