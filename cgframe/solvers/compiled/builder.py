"""The compiling process: an order in JSON on standard input, and an object file on standard output.

The order is a pair: the rules as LLVM's text, and the words of a `Plan`. With both, they are
written into the kernel. Without the plan, the rules are compiled alone; without either, the kernel.
"""

import json
import sys
from functools import partial

from cgframe.runtime import native

CODE_FOLLOWS = b"\0code\0"  # since a `sitecustomize` may print before it


def kernel_text(plan: list[int | str] | None = None) -> str:
    from cgframe.compiler.translation import Module
    from cgframe.solvers.compiled import table, tasks

    module = Module({"solve": partial(tasks.solve), "split": partial(table.split)})
    return module.text_for(plan) if plan else module.text


def main() -> None:
    rules, plan = json.load(sys.stdin.buffer)
    kernel = kernel_text(plan) if plan or not rules else ""
    code = native.compiled(*filter(None, (rules, kernel)))
    sys.stdout.flush()
    sys.stdout.buffer.write(CODE_FOLLOWS + code)
