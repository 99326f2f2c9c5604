"""Write the IR as LLVM text.

Every function returns a status first: 0, or the number of the reason why it stopped. Slots, and
results that other blocks use, are kept on the stack, and LLVM turns them back into registers.
"""

import sys
from collections.abc import Iterable, Iterator, Sequence

from cgframe.compiler.ir import workspace
from cgframe.compiler.ir.blocks import Block, Function, Op, Operand, Slot, Temp, Terminator
from cgframe.compiler.ir.liveness import Liveness
from cgframe.compiler.ir.primitives import PRIMITIVES
from cgframe.compiler.ir.types import POINTER, WORD, size_of, words_in

# Words of different regions never overlap, which lets LLVM keep a list's length in a register.
REGIONS = ("item", "arena", "constant", "data", "length", "capacity", "origin", "extra")
_RARELY = ", !prof !0"


def alias_tag(region: str | None) -> str:
    return "" if region is None else f", !tbaa !{2 * REGIONS.index(region) + 3}"


def type_name(bits: int) -> str:
    return "ptr" if bits == POINTER else f"i{bits}"


class ModuleText:
    """This holds a module's LLVM text, and in `words` the size of its workspace."""

    def __init__(self, entries: Sequence[Function], tables: Iterable[Sequence[int]], words: int):
        self.live, self.words = Liveness(entries), words
        self.cross_function: dict[Temp | Slot, int] = {}
        for obj in self.live.cross_function:
            self.cross_function[obj] = self.words
            self.words += words_in(obj.bits)
        self.symbols = {
            function: function.name if function.is_entry else f"f{number}"
            for number, function in enumerate(self.live.blocks)
        }
        lines = [line for each in self.symbols for line in _FunctionWriter(self, each).lines]
        for number, table in enumerate(tables):
            items = ", ".join(f"i64 {word}" for word in table)
            lines.append(f"@table{number} = private constant [{len(table)} x i64] [{items}]")
        self.text = "\n".join([*lines, *_common()])


def _common() -> Iterator[str]:
    # LLVM divides more than 128 bits in line, where it would call a C library for 128.
    for bits in (128, 256):
        wide, wider = f"i{bits}", f"i{bits + WORD}"
        yield f"""define internal {wide} @quotient.{wide}({wide} %a, {wide} %b) noinline optnone {{
            %x = sext {wide} %a to {wider}
            %y = sext {wide} %b to {wider}
            %z = sdiv {wider} %x, %y
            %q = trunc {wider} %z to {wide}
            ret {wide} %q
        }}"""
    # For Windows, LLVM probes a large frame unasked, and would call a function of this name.
    probing = "" if sys.platform == "win32" else ' "probe-stack"="inline-asm"'
    yield f"attributes #0 = {{ nounwind{probing} }}"
    yield '!0 = !{!"branch_weights", i32 1, i32 100000}\n!1 = !{!"words"}'
    for number, region in enumerate(REGIONS, 1):
        yield f'!{2 * number} = !{{!"{region}", !1}}'
        yield f"!{2 * number + 1} = !{{!{2 * number}, !{2 * number}, i64 0}}"


def _result_type(function: Function) -> str:
    return "{" + ", ".join(map(type_name, (WORD, *function.result_bits))) + "}"


class _FunctionWriter:
    """This writes the LLVM text of one function into `lines`."""

    def __init__(self, module: ModuleText, function: Function) -> None:
        self._module, self._function, self._count = module, function, 0
        blocks = module.live.blocks[function]
        self._labels = {block: f"b{number}" for number, block in enumerate(blocks)}
        self._addresses: dict[Temp | Slot, str] = {}
        self._names: dict[Temp, str] = {}
        self._stops: dict[int, None] = {}
        self._prologue = ["%status = alloca i64"]
        for word in module.live.coverage_words[function]:
            self._prologue.append(f"%covered{word} = alloca i64\nstore i64 0, ptr %covered{word}")
        self._body: list[str] = []
        self._emit = self._body.append
        for block in blocks:
            self._write_block(block)
        self.lines = [self._signature(), *self._prologue, "br label %b0", *self._body]
        self.lines += [*self._epilogue(), "}"]

    def _signature(self) -> str:
        function, name = self._function, self._module.symbols[self._function]
        given = [f"{type_name(temp.bits)} %p{at}" for at, temp in enumerate(function.parameters)]
        if function.is_entry:
            self._prologue.append("%depth = add i64 0, 0")
            listed = ", ".join(["ptr %workspace", *given])
            return f"define i64 @{name}({listed}) #0 {{"
        self._prologue.append(f"%depth = add i64 %above, {int(function.is_recursive)}")
        listed = ", ".join(["ptr %workspace", "i64 %above", *given])
        return f"define internal fastcc {_result_type(function)} @{name}({listed}) #0 {{"

    def _epilogue(self) -> Iterator[str]:
        for code in self._stops:
            yield f"stop{code}:\nstore i64 {code}, ptr %status\nbr label %fail"
        yield "fail:\n%why = load i64, ptr %status"
        if self._function.is_entry:
            yield "ret i64 %why"
        else:
            typ = _result_type(self._function)
            yield f"%failure = insertvalue {typ} undef, i64 %why, 0\nret {typ} %failure"

    def _fresh(self) -> str:
        self._count += 1
        return f"%t{self._count}"

    def _address(self, obj: Temp | Slot) -> str:
        if obj not in self._addresses:
            self._addresses[obj] = name = self._fresh()
            if (at := self._module.cross_function.get(obj)) is None:
                self._prologue.append(f"{name} = alloca {type_name(obj.bits)}, align 8")
            else:
                self._prologue.append(f"{name} = getelementptr i64, ptr %workspace, i64 {at}")
        return self._addresses[obj]

    def _read(self, obj: Temp | Slot) -> str:
        name = self._fresh()
        self._emit(f"{name} = load {type_name(obj.bits)}, ptr {self._address(obj)}, align 8")
        return name

    def _write(self, obj: Temp | Slot, value: str) -> None:
        self._emit(f"store {type_name(obj.bits)} {value}, ptr {self._address(obj)}, align 8")

    def _use(self, operand: Operand, bits: int = WORD) -> str:
        if isinstance(operand, int):
            return "null" if bits == POINTER else str(int(operand))
        if operand not in self._names:
            self._names[operand] = self._read(operand)
        return self._names[operand]

    def _define(self, temp: Temp, name: str) -> None:
        self._names[temp] = name
        if temp in self._module.live.cross_block:
            self._write(temp, name)

    def _leave_if(self, condition: str, label: str) -> None:
        onward = self._fresh()
        self._emit(f"br i1 {condition}, label %{label}, label {onward}{_RARELY}\n{onward[1:]}:")

    def _stop_label(self, code: int) -> str:
        self._stops[code] = None
        return f"stop{code}"

    def _write_block(self, block: Block) -> None:
        self._names = {}
        self._emit(f"{self._labels[block]}:")
        if block is self._function.start:
            for at, parameter in enumerate(self._function.parameters):
                self._define(parameter, f"%p{at}")
        for op in self._module.live.ops[block]:
            self._write_op(op)
        self._write_terminator(block.terminator or Terminator("unreachable"))

    def _write_op(self, op: Op) -> None:
        match op.name:
            case "get":
                self._define(op.results[0], self._read(op.detail))
            case "set":
                self._write(op.detail, self._use(op.operands[0], op.bits))
            case "stop_if":
                self._leave_if(self._use(op.operands[0]), self._stop_label(op.detail))
            case "size_of":  # known only once every item has been seen
                self._define(op.results[0], str(size_of(op.detail.root.item)))
            case "alias":
                self._define(op.results[0], self._use(op.operands[0], POINTER))
            case "depth":
                self._define(op.results[0], "%depth")
            case "cover":
                word, bit = divmod(op.detail, WORD)
                old, new = self._fresh(), self._fresh()
                self._emit(
                    f"{old} = load i64, ptr %covered{word}\n{new} = or i64 {old}, {1 << bit}"
                )
                self._emit(f"store i64 {new}, ptr %covered{word}")
            case "call":
                self._write_call(op)
            case _:
                self._write_primitive(op)

    def _write_primitive(self, op: Op) -> None:
        primitive = PRIMITIVES[op.name]
        operands = [self._use(operand) for operand in op.operands]
        for at in _pointer_operands(op):
            operands[at] = self._use(op.operands[at], POINTER)
        name = self._fresh()
        self._emit(primitive.text.format(*operands, r=name, t=type_name(op.bits), d=op.detail))
        if primitive.fails:
            self._leave_if(f"{name}.bad", self._stop_label(op.detail))
        if op.results:
            self._define(op.results[0], name)

    def _write_call(self, op: Op) -> None:
        callee: Function = op.detail
        given = [
            f"{type_name(parameter.bits)} {self._use(operand, parameter.bits)}"
            for operand, parameter in zip(op.operands, callee.parameters, strict=True)
        ]
        typ, name = _result_type(callee), self._fresh()
        listed = ", ".join(["ptr %workspace", "i64 %depth", *given])
        self._emit(f"{name} = call fastcc {typ} @{self._module.symbols[callee]}({listed})")
        self._emit(f"{name}.why = extractvalue {typ} {name}, 0")
        self._emit(f"store i64 {name}.why, ptr %status\n{name}.bad = icmp ne i64 {name}.why, 0")
        self._leave_if(f"{name}.bad", "fail")
        for at, result in enumerate(op.results, 1):
            self._emit(f"{name}.{at} = extractvalue {typ} {name}, {at}")
            self._define(result, f"{name}.{at}")

    def _write_terminator(self, terminator: Terminator) -> None:
        labels = [f"label %{self._labels[target]}" for target in terminator.targets]
        match terminator.name:
            case "jump":
                self._emit(f"br {labels[0]}")
            case "branch" | "rare_branch":
                weight = _RARELY if terminator.name == "rare_branch" else ""
                condition = self._use(terminator.operands[0])
                self._emit(f"br i1 {condition}, {labels[0]}, {labels[1]}{weight}")
            case "switch":
                tag, *keys = map(self._use, terminator.operands)
                cases = " ".join(f"i64 {k}, {to}" for k, to in zip(keys, labels, strict=False))
                self._emit(f"switch i64 {tag}, {labels[-1]} [{cases}]")
            case "stop":
                assert isinstance(terminator.operands[0], int)
                self._emit(f"br label %{self._stop_label(terminator.operands[0])}")
            case "return":
                self._write_return(terminator.operands)
            case _:
                self._emit("unreachable")

    def _write_return(self, operands: tuple[Operand, ...]) -> None:
        for word in self._module.live.coverage_words[self._function]:
            self._report_coverage(word)
        if self._function.is_entry:
            self._emit("ret i64 0")
            return
        typ, so_far = _result_type(self._function), "zeroinitializer"
        results = zip(operands, self._function.result_bits, strict=True)
        for at, (operand, bits) in enumerate(results):
            value, name = self._use(operand, bits), self._fresh()
            self._emit(f"{name} = insertvalue {typ} {so_far}, {type_name(bits)} {value}, {at + 1}")
            so_far = name
        self._emit(f"ret {typ} {so_far}")

    def _report_coverage(self, word: int) -> None:
        name, offset = self._fresh(), workspace.COVERAGE + word
        self._emit(f"""{name}.at = getelementptr i64, ptr %workspace, i64 {offset}
            {name}.old = load i64, ptr {name}.at
            {name}.own = load i64, ptr %covered{word}
            {name}.all = or i64 {name}.old, {name}.own
            {name}.grew = icmp ne i64 {name}.all, {name}.old
            br i1 {name}.grew, label {name}.tell, label {name}{_RARELY}
            {name[1:]}.tell:
            store i64 {name}.all, ptr {name}.at
            {name}.new = getelementptr i64, ptr %workspace, i64 {workspace.NEW_COVERAGE}
            store i64 1, ptr {name}.new
            br label {name}
            {name[1:]}:""")


def _pointer_operands(op: Op) -> tuple[int, ...]:
    """Return which operands are pointers, since a constant one is written `null`."""
    match op.name:
        case "load" | "advance" | "to_address" | "fixed":
            return (0,)
        case "store":
            return (0, 2) if op.bits == POINTER else (0,)
        case "copy" | "move":
            return 0, 1
        case "select" | "eq" | "ne" | "below" if op.bits == POINTER:
            return (1, 2) if op.name == "select" else (0, 1)
    return ()
