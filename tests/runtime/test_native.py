"""What machine code needs from the system that loads it."""

import ctypes
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cgframe.compiler.ir.llvm_text import ModuleText
from cgframe.compiler.objects.marshalling import Pointer
from cgframe.compiler.specialization import specialize
from cgframe.runtime import elf, llvm_backend, native
from helpers import ROOT, finish

# A frame of many pages, which is filled, moved within and copied within by the C library.
LARGE_FRAME = """
    define i64 @copied(i64 %bytes) #0 {
        %start = alloca [100000 x i8]
        %next = getelementptr i8, ptr %start, i64 1
        %far = getelementptr i8, ptr %start, i64 50000
        call void @llvm.memset.p0.i64(ptr %start, i8 1, i64 %bytes, i1 1)
        call void @llvm.memmove.p0.p0.i64(ptr %next, ptr %start, i64 %bytes, i1 1)
        call void @llvm.memcpy.p0.p0.i64(ptr %far, ptr %start, i64 %bytes, i1 1)
        %word = load volatile i64, ptr %far
        ret i64 %word
    }
"""


@pytest.mark.parametrize("effort", ["none", "quick", "full"])
def test_a_large_frame_and_the_c_library(effort):
    code = native.Code(native.compiled(LARGE_FRAME + ModuleText([], [], 0).text, effort=effort))
    assert code.function("copied", 1)(40_000) == 0x0101010101010101


# It reads a word through a table of addresses, which must be relocated too.
THROUGH_A_POINTER = """
    define i64 @word(i64 %row, i64 %at) {
        %rows = call ptr @fixed(ptr null)
        %place = getelementptr ptr, ptr %rows, i64 %row
        %words = load ptr, ptr %place
        %address = getelementptr i64, ptr %words, i64 %at
        %word = load i64, ptr %address
        ret i64 %word
    }
"""
needs_elf = pytest.mark.skipif(not elf.is_supported(), reason="LLVM loads all code here")


@needs_elf
@settings(max_examples=15)
@given(
    rows=st.lists(st.lists(st.integers(-(2**63), 2**63 - 1), min_size=1), min_size=1, max_size=5),
    effort=st.sampled_from(["none", "quick", "full"]),
)
def test_our_loader_is_the_twin_of_llvms(rows, effort):
    pointers = [Pointer(8 * number) for number in range(1, len(rows) + 1)]
    for pointer, row in zip(pointers, rows, strict=True):
        pointer.words = row
    object_file = native.compiled(THROUGH_A_POINTER + specialize(pointers), effort=effort)
    for image in (elf.Image(object_file), llvm_backend.Image(object_file)):
        word = ctypes.CFUNCTYPE(*[ctypes.c_int64] * 3)(image.address("word"))
        assert [[word(n, at) for at in range(len(row))] for n, row in enumerate(rows)] == rows


@needs_elf
def test_llvm_loads_what_our_loader_cannot():
    object_file = native.compiled("""
        @count = global i64 5
        define i64 @next() {
            %old = atomicrmw add ptr @count, i64 1 monotonic
            ret i64 %old
        }
    """)
    with pytest.raises(NotImplementedError):
        elf.Image(object_file)
    counter = native.Code(object_file).function("next", 0)
    assert [counter(), counter()] == [5, 6]


@needs_elf
def test_a_compiled_run_does_not_import_llvm(spawn):
    solve = "solve", "kalah", "--start", "--set", "seeds=1", "--solver", "compiled"
    for_imports = {**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}
    assert finish(spawn(*solve)).status == 0
    imports = finish(spawn(*solve, env=for_imports)).err
    assert "cgframe.runtime.elf" in imports and "llvmlite.binding" not in imports


@pytest.fixture
def restricted(spawn):
    """Run a command as under systemd's MemoryDenyWriteExecute."""
    if sys.platform != "linux":
        pytest.skip("only Linux can be asked to forbid executable memory")
    prctl, set_mdwe = ctypes.CDLL(None).prctl, 65

    def forbid():
        if prctl(set_mdwe, 1, 0, 0, 0):
            raise OSError

    def run(command):
        try:
            return finish(spawn(*command.split(), preexec_fn=forbid))
        except subprocess.SubprocessError:
            pytest.skip("this kernel cannot forbid executable memory")

    return run


@pytest.mark.parametrize("solver", ["compiled", "compiled-retrograde"])
def test_a_compiled_solver_declines_without_executable_memory(restricted, solver):
    ran = restricted(f"solve kalah --start --set seeds=1 --solver {solver}")
    assert ran.status == 2 and "does not let memory be made executable" in ran.err


def test_auto_goes_on_in_python_without_executable_memory(restricted, write):
    rules = """
        from cgframe.runtime import limits
        from cgframe.solvers.support import tiers
        from cgframe_kalah import Kalah
        tiers.COMPILE_AFTER = limits._CHECK_EVERY = 0
        class Eager(Kalah): pass
    """
    write("eager.py", rules)
    ran = restricted("solve eager.py --start --set pits=2 --set seeds=2 --memory-limit 400M")
    assert ran[:2] == restricted("solve kalah --start --set pits=2 --set seeds=2")[:2]
    assert ran.status == 0


@pytest.mark.slow
def test_sweeps_and_tables_go_on_in_numpy_without_executable_memory(restricted, cli):
    board = "--set rows=1 --set cols=7"  # 2^22 sets, which is enough for the vector kernel
    solve = f"solve dots-and-boxes --start {board}"
    expected = cli(*solve.split(), "--solver", "sweep")
    assert restricted(f"{solve} --solver sweep") == expected
    assert restricted(f"table build dots-and-boxes stored {board}").status == 0
    assert cli(*solve.split(), "--table", "stored") == expected


def test_the_name_of_code_changes_with_every_module_wherever_it_is(tmp_path, monkeypatch):
    root = shutil.copytree(ROOT / "cgframe", tmp_path / "copy", ignore=lambda *_: ["__pycache__"])
    monkeypatch.setattr(sys.modules["cgframe"], "__path__", [str(root)])
    monkeypatch.setattr(native, "source_digest", native.source_digest.__wrapped__)
    (root / "new" / "deep").mkdir(parents=True)
    one_a_folder = {file.parent: file for file in Path(root).rglob("*.py")}
    names = [native.code_name("rules")]
    for file in (*one_a_folder.values(), root / "new" / "deep" / "moved.py"):
        with file.open("a") as source:
            source.write("EDITED = 1\n")
        names.append(native.code_name("rules"))
    assert len(set(names)) == len(names) and names[-1] == native.code_name("rules")
