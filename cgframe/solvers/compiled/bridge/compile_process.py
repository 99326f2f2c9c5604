"""The compiling process: it takes one request, and replies with an object file."""

from functools import partial
from importlib import import_module
from typing import NamedTuple

from cgframe.runtime import children, native


class Kernel(NamedTuple):
    """A description of a kernel, whose source only the compiling process has to import."""

    module: str  # which defines the entry points
    entries: tuple[str, ...]
    uses_hints: bool


class Request(NamedTuple):
    """What to compile: the rules alone, a kernel alone, or both in one, specialized to a plan."""

    rules: str  # as LLVM's text
    kernel: Kernel | None
    plan: list[int | str]  # the words of a `Plan`
    source_digest: str  # of the sources that the code will be cached under


def kernel_text(kernel: Kernel, plan: list[int | str]) -> str:
    """Translate a kernel to LLVM's text, with the plan written into it if there is one."""
    from cgframe.compiler.translation import Module

    source = import_module(kernel.module)
    module = Module({name: partial(getattr(source, name)) for name in kernel.entries})
    return module.specialized_text(plan) if plan else module.text


def main(parent: children.Parent) -> None:
    rules, kernel, plan, source_digest = parent.receive()
    if source_digest != native.source_digest():
        raise RuntimeError("cgframe's own files have changed since this program started")
    parent.send(native.compiled(*filter(None, (rules, kernel and kernel_text(kernel, plan)))))
