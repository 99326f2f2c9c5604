"""Machine code: made from LLVM IR, cached on disk, and loaded without its compiler.

A cache file is the SHA-256 of its name and code, then the code. It is written whole or not at
all, and checked before it is loaded.
"""

import ctypes
import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
from llvmlite import binding as llvm


def cache_folder() -> Path:
    if chosen := os.environ.get("CGFRAME_CACHE_DIR"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_cache_path("cgframe", appauthor=False)


def code_name(*sources: str) -> str:
    """A name that changes with the sources, the compiler and the processor."""
    parts = (llvmlite.__version__, *_processor(), *sources)
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:40]


def read_cached(name: str) -> bytes | None:
    try:
        data = (cache_folder() / name).read_bytes()
    except OSError:
        return None
    return data[32:] if data[:32] == _seal(name, data[32:]) else None


def write_cached(name: str, code: bytes) -> None:
    """Store code if the folder allows it; without a cache it is only compiled more often."""
    draft = cache_folder() / f"{name}.{os.urandom(6).hex()}.partial"
    try:
        draft.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft.write_bytes(_seal(name, code) + code)
        draft.replace(draft.parent / name)
    except OSError:
        with suppress(OSError):
            draft.unlink()


def compiled(text: str, *linked: str, optimize: bool = True) -> bytes:
    """LLVM's texts as an object file, which needs nothing but the C library's `memcpy` and kin.

    What the linked texts call in the first is inlined.
    """
    machine, module = _target_machine(3 if optimize else 0), llvm.parse_assembly(text)
    for other in map(llvm.parse_assembly, linked):
        wanted = [f.name for f in other.functions if f.is_declaration and "." not in f.name]
        module.link_in(other)
        for name in wanted:
            module.get_function(name).add_function_attribute("alwaysinline")
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    if optimize:
        tuning = llvm.create_pipeline_tuning_options(speed_level=3)
        # Rules work on a few words that they have just written, which wide reads would stall on.
        tuning.loop_vectorization = tuning.slp_vectorization = False
        builder = llvm.create_pass_builder(machine, tuning)
        builder.getModulePassManager().run(module, builder)
    return bytes(machine.emit_object(module))


class Code:
    """An object file in memory, for as long as this object or any of its functions lives."""

    def __init__(self, object_file: bytes) -> None:
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target_machine(0))
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(object_file))
        self._engine.finalize_object()

    def address(self, symbol: str) -> int:
        return int(self._engine.get_function_address(symbol))

    def function(self, symbol: str, arguments: int) -> Callable[..., int]:
        """A function of 64-bit integers. Calling it releases the GIL."""
        signature = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * arguments)
        function = signature(self.address(symbol))
        vars(function)["code"] = self
        return function


def _seal(name: str, code: bytes) -> bytes:
    return hashlib.sha256(name.encode() + code).digest()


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
