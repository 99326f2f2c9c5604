"""What machine code needs from the system that loads it."""

import pytest

from cgframe.compiler.form.llvm_text import Text
from cgframe.runtime import native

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


@pytest.mark.parametrize("optimize", [False, True])
def test_a_large_frame_and_the_c_library(optimize):
    code = native.Code(native.compiled(LARGE_FRAME + Text([], [], 0).text, optimize=optimize))
    assert code.function("copied", 1)(40_000) == 0x0101010101010101
