"""The compiling process: source on standard input (none for the kernel), and a JSON reply.

The reply holds `code` in hexadecimal; or a `reason` and the `line` of the source at fault.
"""

import json
import linecache
import re
import sys
from typing import Any

from llvmlite import binding as llvm
from numba import types

from cgframe.runtime import native
from cgframe.solvers.compiled.layout import FAULT
from cgframe.solvers.compiled.numba_side import (
    integers,
    kernel,
    operations,
    records,
    sequences,
    storage,
)

_FILE = "<compiled rules>"
_SIGNATURE = (types.int64,) * 4
_WRAPPER = """
declare i32 @"{name}"(ptr, ptr, i64, i64, i64, i64)
define i64 @entry(i64 %a, i64 %b, i64 %c, i64 %d) {{
  %result = alloca i64
  %exception = alloca ptr
  %status = call i32 @"{name}"(ptr %result, ptr %exception, i64 %a, i64 %b, i64 %c, i64 %d)
  %fine = icmp eq i32 %status, 0
  %value = load i64, ptr %result
  %answer = select i1 %fine, i64 %value, i64 {fault}
  ret i64 %answer
}}
"""
_FROM_THE_C_LIBRARY = ("llvm.", "memcpy", "memmove", "memset")


def machine_code(function: Any) -> bytes:
    """A Numba function of four integers as an object file that needs nothing of Numba's."""
    function.compile(_SIGNATURE)
    name = function.overloads[_SIGNATURE].fndesc.mangled_name
    text = function.inspect_llvm(_SIGNATURE)
    for callee, declaration in records.ARENA_DECLARATIONS.items():
        text = re.sub(rf"^declare .*@{callee}\(.*$", declaration, text, flags=re.MULTILINE)
    module = llvm.parse_assembly(text)
    for addition in (_WRAPPER.format(name=name, fault=FAULT), records.ARENA_DEFINITIONS):
        module.link_in(llvm.parse_assembly(addition))
        for part in (*module.functions, *module.global_variables):
            if not part.is_declaration and part.name != "entry":
                part.linkage = "internal"
                if part.is_function:
                    part.add_function_attribute("alwaysinline")
        native.optimized(module)
    for part in (*module.functions, *module.global_variables):
        if part.is_declaration and not part.name.startswith(_FROM_THE_C_LIBRARY):
            raise ValueError(f"<<the code needs {part.name}, which only Python has>>")
    return native.object_code(module)


def rules_entry(source: str) -> Any:
    for symbol in ("arena_allocate", "arena_top", "arena_reset"):
        llvm.add_symbol(symbol, 1)  # Numba links its own copy of the code, which is never run
    names: dict[str, Any] = {}
    for module in (integers, storage, records, operations, sequences):
        names |= vars(module)
    linecache.cache[_FILE] = len(source), None, source.splitlines(keepends=True), _FILE
    exec(compile(source, _FILE, "exec"), names)
    return names["entry"]


def diagnosis(report: str) -> dict[str, Any]:
    """The gist of Numba's report, whose first mention of the source is the innermost."""
    line = re.search(rf'{_FILE}(?:", line | \()(\d+)', report)
    if ours := re.search("<<(.*?)>>", report):
        reason = ours[1]
    elif "unify return type" in report:
        reason = "this function returns values of different types"
    elif "Cannot unify" in report:
        reason = "a variable or expression here takes values of different types"
    elif "Cannot infer the type" in report:
        reason = "a list here starts empty and is never appended to, so its type is unknown"
    else:
        gist = (text for text in report.splitlines() if text and not text.startswith("Failed in"))
        reason = f"Numba says: {next(gist, 'nothing')}"
    return {"reason": reason, "line": line and int(line[1])}


def main() -> None:
    source = sys.stdin.buffer.read().decode()
    try:
        reply = {"code": machine_code(rules_entry(source) if source else kernel.entry).hex()}
    except Exception as error:
        reply = diagnosis(f"{error}" or repr(error))
    print(json.dumps(reply))


if __name__ == "__main__":
    main()
