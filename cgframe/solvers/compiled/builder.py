"""The compiling process: it takes one order, and replies with an object file.

The order is the rules as LLVM's text, a kernel's name, and the words of a `Plan`. With all three,
the rules are written into the kernel. Otherwise either the rules or the kernel is compiled alone.
"""

from functools import partial
from typing import TYPE_CHECKING, Literal, TypeAlias

from cgframe.runtime import native

if TYPE_CHECKING:
    from cgframe.runtime.children import Parent

Kernel: TypeAlias = Literal["search", "valuing"]
KERNEL_ENTRIES = {"search": ("solve", "split"), "valuing": ("work", "assist", "find", "move_index")}


def kernel_text(kernel: Kernel, plan: list[int | str]) -> str:
    from cgframe.compiler.translation import Module
    from cgframe.solvers.compiled import table, tasks
    from cgframe.solvers.compiled.valuing import tasks as valuing

    entries = {"solve": tasks.solve, "split": table.split} if kernel == "search" else vars(valuing)
    module = Module({name: partial(entries[name]) for name in KERNEL_ENTRIES[kernel]})
    return module.text_for(plan) if plan else module.text


def main(parent: "Parent") -> None:
    rules, kernel, plan = parent.receive()
    parent.send(native.compiled(*filter(None, (rules, kernel and kernel_text(kernel, plan)))))
