"""The compiling process: it takes one order, and replies with an object file."""

from functools import partial
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

from cgframe.runtime import native

if TYPE_CHECKING:
    from cgframe.runtime.children import Parent

Kernel: TypeAlias = Literal["search", "valuing"]
KERNEL_ENTRIES = {"search": ("solve", "split"), "valuing": ("work", "assist", "find", "move_index")}


class Order(NamedTuple):
    """What to compile: the rules alone, a kernel alone, or with a plan the rules in the kernel.

    Attributes:
        rules: The rules as LLVM's text.
        kernel: A kernel's name.
        plan: The words of a `Plan`.
        source_digest: That of the sources which the code will be cached under.
    """

    rules: str
    kernel: Kernel | None
    plan: list[int | str]
    source_digest: str


def kernel_text(kernel: Kernel, plan: list[int | str]) -> str:
    from cgframe.compiler.translation import Module
    from cgframe.solvers.compiled.alpha_beta.kernel import root, transposition_table
    from cgframe.solvers.compiled.retrograde.kernel import phases as valuing

    entries = (
        {"solve": root.solve, "split": transposition_table.split}
        if kernel == "search"
        else vars(valuing)
    )
    module = Module({name: partial(entries[name]) for name in KERNEL_ENTRIES[kernel]})
    return module.text_for(plan) if plan else module.text


def main(parent: "Parent") -> None:
    rules, kernel, plan, source_digest = parent.receive()
    if source_digest != native.source_digest():
        raise RuntimeError("cgframe's own files have changed since this program started")
    parent.send(native.compiled(*filter(None, (rules, kernel and kernel_text(kernel, plan)))))
