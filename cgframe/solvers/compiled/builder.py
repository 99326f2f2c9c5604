"""The compiling process: LLVM's text on standard input, and an object file on standard output.

Given no text, it compiles the search kernel.
"""

import sys
from functools import partial

from cgframe.runtime import native

CODE_FOLLOWS = b"\0code\0"  # since a `sitecustomize` may print before it


def kernel_text() -> str:
    from cgframe.compiler.translation import Module
    from cgframe.solvers.compiled import kernel, table

    return Module({"search": partial(kernel.search), "split": partial(table.split)}).text


def main() -> None:
    code = native.compiled(sys.stdin.buffer.read().decode() or kernel_text())
    sys.stdout.flush()
    sys.stdout.buffer.write(CODE_FOLLOWS + code)


if __name__ == "__main__":
    main()
