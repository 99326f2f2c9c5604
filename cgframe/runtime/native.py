"""Make machine code from LLVM IR, name it after its sources, and load it without its compiler."""

import ctypes
import hashlib
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, Literal, TypeAlias

import llvmlite
from llvmlite import binding as llvm

from cgframe.errors import UnsupportedGameError
from cgframe.runtime.forks import fork_safe

Effort: TypeAlias = Literal["none", "quick", "full"]
_LEVELS = {"none": 0, "quick": 1, "full": 3}

with suppress(AttributeError):  # llvmlite takes this lock for every call, but does not publish it
    fork_safe(llvm.ffi.lib._lock._lock)


def code_name(*sources: str) -> str:
    """Return a name that changes with these sources, cgframe's, the compiler and the processor."""
    parts = (source_digest(), sys.version_info[:2], llvmlite.__version__, *_processor())
    text = "".join([repr((parts, [*map(len, sources)])), *sources])
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:40]


@cache
def source_digest() -> str:
    """Return a digest of every module of cgframe, since any of them may go into machine code."""
    digest = hashlib.sha256()
    for folder, folders, names in os.walk(sys.modules["cgframe"].__path__[0]):
        folders[:] = sorted({*folders} - {"__pycache__"})
        for name in sorted(name for name in names if name.endswith(".py") and name[0] != "."):
            with open(os.path.join(folder, name), "rb", buffering=0) as file:
                digest.update(b"%b\0%b\0" % (name.encode(), file.read()))
    return digest.hexdigest()


def require_executable_memory() -> None:
    """Raise `UnsupportedGameError` where calling machine code would crash the process."""
    try:
        llvm.check_jit_execution()
    except OSError:
        raise UnsupportedGameError(
            "this system does not let memory be made executable, so compiled code cannot run"
        ) from None


def compiled(text: str, *linked: str, effort: Effort = "full") -> bytes:
    """Compile LLVM texts to an object file that needs only the C library's `memcpy` and kin."""
    machine, module = _target_machine(_LEVELS[effort]), llvm.parse_assembly(text)
    for other in linked:
        module.link_in(llvm.parse_assembly(other))
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    if effort != "none":
        tuning = llvm.create_pipeline_tuning_options(speed_level=_LEVELS[effort])
        # Rules work on a few words that they have just written, which wide reads would stall on.
        tuning.loop_vectorization = tuning.slp_vectorization = False
        builder = llvm.create_pass_builder(machine, tuning)
        passes = builder.getModulePassManager() if effort == "full" else _quick_passes()
        passes.run(module, builder)
    return bytes(machine.emit_object(module))


def _quick_passes() -> Any:
    """Return passes that do little but keep variables in registers, which gains the most."""
    passes = llvm.create_new_module_pass_manager()
    passes.add_always_inliner_pass()
    passes.add_sroa_pass()
    passes.add_sccp_pass()
    passes.add_simplify_cfg_pass()
    return passes


class Code:
    """An object file in memory, for as long as this object or any of its functions lives."""

    def __init__(self, object_file: bytes) -> None:
        require_executable_memory()
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target_machine(0))
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(object_file))
        self._engine.finalize_object()

    def address(self, symbol: str) -> int:
        return int(self._engine.get_function_address(symbol))

    def function(self, symbol: str, arguments: int) -> Callable[..., int]:
        """Return a function of 64-bit integers. Calling it releases the GIL."""
        signature = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * arguments)
        function = signature(self.address(symbol))
        vars(function)["code"] = self
        return function


@cache
def _processor() -> tuple[str, str, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:
        features = ""
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), features


def _target_machine(effort: int) -> Any:
    triple, cpu, features = _processor()
    return llvm.Target.from_triple(triple).create_target_machine(
        cpu=cpu, features=features, opt=effort, codemodel="jitdefault", jit=True
    )
