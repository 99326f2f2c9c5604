"""The compiling process: LLVM's text on standard input, and an object file on standard output.

Given no text, it compiles the search kernel.
"""

import sys
from functools import partial

from cgframe.runtime import native


def kernel_text() -> str:
    from cgframe.compiler.translation import Module
    from cgframe.solvers.compiled import kernel, table

    return Module({"search": partial(kernel.search), "split": partial(table.split)}).text


def main() -> None:
    sys.stdout.buffer.write(native.compiled(sys.stdin.buffer.read().decode() or kernel_text()))


if __name__ == "__main__":
    main()
