"""The compiling process: it takes one request, and replies with an object file."""

import gc
from functools import partial
from importlib import import_module
from typing import NamedTuple

from cgframe.runtime import children, disk_cache, native


class Kernel(NamedTuple):
    """A description of a kernel, whose source only the compiling process has to import."""

    module: str  # which defines the entry points
    entries: tuple[str, ...]
    uses_hints: bool


class Request(NamedTuple):
    """What to compile: the rules alone, a kernel alone, or both in one, specialized to a plan."""

    rules: str  # as LLVM's text
    kernel: Kernel | None
    plan: str  # the text that tells the kernel where its `Plan` is
    effort: native.Effort
    source_digest: str  # of the sources that the code will be cached under


def kernel_text(kernel: Kernel) -> str:
    """Return a kernel as LLVM's text, which is translated once for all games."""
    name = native.code_name("the text of", repr(kernel))
    if not (body := disk_cache.read(name)):
        from cgframe.compiler.translation import translate

        source = import_module(kernel.module)
        module = translate({entry: partial(getattr(source, entry)) for entry in kernel.entries})
        disk_cache.write(name, body := module.body.encode())
    return body.decode()


def main(parent: children.Parent) -> None:
    gc.disable()  # the process is soon over
    rules, kernel, plan, effort, source_digest = parent.receive()
    if source_digest != native.source_digest():
        raise RuntimeError("cgframe's own files have changed since this program started")
    texts = filter(None, (rules, kernel and kernel_text(kernel) + plan))
    parent.send(native.compiled(*texts, effort=effort))
