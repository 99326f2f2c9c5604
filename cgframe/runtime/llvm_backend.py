"""All that calls LLVM, which is slow to import: compiling its text, and loading the result."""

from contextlib import suppress
from functools import cache
from typing import Any

from llvmlite import binding as llvm

from cgframe.runtime.forks import fork_safe

_LEVELS = {"none": 0, "quick": 1, "full": 3}

with suppress(AttributeError):  # llvmlite takes this lock for every call, but does not publish it
    fork_safe(llvm.ffi.lib._lock._lock)


def compiled(text: str, *linked: str, effort: str = "full") -> bytes:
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


def check_executable_memory() -> None:
    llvm.check_jit_execution()


class Image:
    """An object file in memory, for as long as this object lives."""

    def __init__(self, object_file: bytes) -> None:
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target_machine(0))
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(object_file))
        self._engine.finalize_object()

    def address(self, symbol: str) -> int:
        return int(self._engine.get_function_address(symbol))


@cache
def processor() -> tuple[str, ...]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:
        features = ""
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), features


def _target_machine(effort: int) -> Any:
    triple, cpu, features = processor()
    return llvm.Target.from_triple(triple).create_target_machine(
        cpu=cpu, features=features, opt=effort, codemodel="jitdefault", jit=True
    )
