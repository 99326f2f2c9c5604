"""Declare each primitive: its result, how it fails, its value on constants, and its LLVM text.

In a text, `{r}` is the result, `{t}` the operands' type, `{0}` and so on the operands, and `{d}`
the detail. One that can fail sets `{r}.bad`.
"""

import operator
from collections.abc import Callable
from typing import NamedTuple

from cgframe.compiler.ir.stops import OVERFLOW
from cgframe.compiler.ir.types import POINTER, WORD

SAME = -1  # the result is as wide as the operands


class Primitive(NamedTuple):
    """A primitive is one kind of operation. `result` is its width, and `fails` a stop's reason."""

    text: str
    result: int | None = SAME
    fails: str | None = None
    fold: Callable[..., int] | None = None
    has_effect: bool = False


def _plain(instruction: str, fold: Callable[..., int] | None = None) -> Primitive:
    return Primitive(f"{{r}} = {instruction} {{t}} {{0}}, {{1}}", fold=fold)


def _comparison(condition: str, fold: Callable[..., int] | None = None) -> Primitive:
    return Primitive(f"{{r}} = icmp {condition} {{t}} {{0}}, {{1}}", 1, fold=fold)


def _checked(name: str, fold: Callable[..., int]) -> Primitive:
    text = f"""{{r}}.both = call {{{{{{t}}, i1}}}} @llvm.{name}.with.overflow.{{t}}({{t}} {{0}}, {{t}} {{1}})
        {{r}} = extractvalue {{{{{{t}}, i1}}}} {{r}}.both, 0
        {{r}}.bad = extractvalue {{{{{{t}}, i1}}}} {{r}}.both, 1"""  # noqa: E501
    return Primitive(text, fails=OVERFLOW, fold=fold)


def _on_floats(instruction: str, result: int = WORD) -> Primitive:
    """Declare a primitive on floats, held as bits. NaN stops the code, so each equals itself."""
    text = "{r}.a = bitcast i64 {0} to double\n{r}.b = bitcast i64 {1} to double\n"
    if result == 1:
        return Primitive(f"{text}{{r}} = {instruction} double {{r}}.a, {{r}}.b", 1)
    text += f"""{{r}}.c = {instruction}
        {{r}} = bitcast double {{r}}.c to i64
        {{r}}.bad = fcmp uno double {{r}}.c, 0.0"""
    return Primitive(text, fails="a float is not a number")


def _effect(text: str, result: int | None = None) -> Primitive:
    return Primitive(text, result, has_effect=True)


def _block_transfer(function: str) -> Primitive:
    arguments = "(ptr align 8 {0}, ptr align 8 {1}, i64 {r}.bytes, i1 0){d}"
    return _effect(
        f"{{r}}.bytes = shl i64 {{2}}, 3\n        call void @llvm.{function}.p0.p0.i64{arguments}"
    )


_AT = "{r}.at = getelementptr inbounds i64, ptr {0}, i64 {1}\n"
_RAW = "{r}.at = inttoptr i64 {0} to ptr\n"
_ORDERS = {"lt": operator.lt, "le": operator.le, "gt": operator.gt, "ge": operator.ge}

PRIMITIVES = {
    # These wrap around.
    "add": _plain("add", operator.add),
    "sub": _plain("sub", operator.sub),
    "mul": _plain("mul", operator.mul),
    "and": _plain("and", operator.and_),
    "or": _plain("or", operator.or_),
    "xor": _plain("xor", operator.xor),
    # A count must be below the width, and a divisor neither 0 nor -1.
    "shl": _plain("shl", operator.lshift),
    "shr": _plain("ashr", operator.rshift),
    "unsigned_shr": _plain("lshr"),
    "quotient": _plain("sdiv"),
    "unsigned_quotient": _plain("udiv"),
    "unsigned_remainder": _plain("urem"),
    "wide_quotient": Primitive("{r} = call {t} @quotient.{t}({t} {0}, {t} {1})"),
    "checked_add": _checked("sadd", operator.add),
    "checked_sub": _checked("ssub", operator.sub),
    "checked_mul": _checked("smul", operator.mul),
    "eq": _comparison("eq", operator.eq),
    "ne": _comparison("ne", operator.ne),
    **{name: _comparison(f"s{name}", fold) for name, fold in _ORDERS.items()},
    "below": _comparison("ult"),
    "select": Primitive("{r} = select i1 {0}, {t} {1}, {t} {2}"),
    "magnitude": Primitive("{r} = call {t} @llvm.abs.{t}({t} {0}, i1 0)"),
    "count_ones": Primitive("{r} = call {t} @llvm.ctpop.{t}({t} {0})"),
    "leading_zeros": Primitive("{r} = call {t} @llvm.ctlz.{t}({t} {0}, i1 0)"),
    # The detail of a conversion is the operand's type.
    "extend": Primitive("{r} = sext {d} {0} to {t}"),
    "pad": Primitive("{r} = zext {d} {0} to {t}"),
    "cut": Primitive("{r} = trunc {d} {0} to {t}"),
    "to_address": Primitive("{r} = ptrtoint ptr {0} to i64", WORD),
    "to_pointer": Primitive("{r} = inttoptr i64 {0} to ptr", POINTER),
    **{
        f"float_{name}": _on_floats(f"f{name} double {{r}}.a, {{r}}.b")
        for name in ("add", "sub", "mul", "div")
    },
    "float_sqrt": _on_floats("call double @llvm.sqrt.f64(double {r}.a)"),
    **{f"float_{name}": _on_floats(f"fcmp o{name}", 1) for name in ("eq", "ne", *_ORDERS)},
    "to_float": Primitive("{r}.a = sitofp i64 {0} to double\n{r} = bitcast double {r}.a to i64"),
    "from_float": Primitive("{r}.a = bitcast i64 {0} to double\n{r} = fptosi double {r}.a to i64"),
    # Memory, by a pointer and a count of words. The detail says which region the word is in.
    "workspace": Primitive("{r} = getelementptr i64, ptr %workspace, i64 0", POINTER),
    "fixed": Primitive("{r} = call ptr @fixed(ptr {0})", POINTER),  # see `specialization`
    "table": Primitive("{r} = getelementptr i64, ptr @table{d}, i64 0", POINTER),
    "advance": Primitive("{r} = getelementptr i64, ptr {0}, i64 {1}", POINTER),
    "load": Primitive(_AT + "{r} = load {t}, ptr {r}.at, align 8{d}"),
    "store": _effect(_AT + "store {t} {2}, ptr {r}.at, align 8{d}"),
    "copy": _block_transfer("memcpy"),
    "move": _block_transfer("memmove"),
    # No access to memory moves across it, so that the arena can be used afresh.
    "barrier": _effect('fence syncscope("singlethread") seq_cst'),
    "load_acquire": _effect(_RAW + "{r} = load atomic {t}, ptr {r}.at acquire, align {d}", SAME),
    "store_release": _effect(_RAW + "store atomic {t} {1}, ptr {r}.at release, align {d}"),
    "swap_if": _effect(
        _RAW
        + """{r}.both = cmpxchg ptr {r}.at, {t} {1}, {t} {2} acq_rel acquire
        {r} = extractvalue {{{t}, i1}} {r}.both, 1""",
        1,
    ),
    "prefetch": _effect(_RAW + "call void @llvm.prefetch.p0(ptr {r}.at, i32 0, i32 3, i32 1)"),
    "call_entry": _effect(
        _RAW
        + """{r}.workspace = inttoptr i64 {1} to ptr
        {r} = call i64 {r}.at(ptr {r}.workspace, i64 {2}, i64 {3})""",
        WORD,
    ),
}
