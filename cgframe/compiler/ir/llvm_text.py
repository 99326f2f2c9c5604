"""The typed form as LLVM's text.

Every function returns a status first: 0, or the number of the reason why it stopped. Slots, and
results that other blocks use, are kept on the stack, and LLVM turns them back into registers.
"""

import sys
from collections.abc import Iterable, Iterator, Sequence

from cgframe.compiler.ir import workspace
from cgframe.compiler.ir.blocks import Block, Exit, Function, Op, Operand, Slot, Temp
from cgframe.compiler.ir.liveness import Liveness
from cgframe.compiler.ir.primitives import PRIMITIVES
from cgframe.compiler.ir.types import POINTER, WORD, size_of, words_in

# Words of different kinds never overlap, which lets LLVM keep a list's length in a register.
KINDS = ("item", "arena", "constant", "data", "length", "capacity", "extra")
_RARELY = ", !prof !0"


def alias_note(kind: str | None) -> str:
    return "" if kind is None else f", !tbaa !{2 * KINDS.index(kind) + 3}"


def type_name(bits: int) -> str:
    return "ptr" if bits == POINTER else f"i{bits}"


class Text:
    """A module's text. `words` is the size of its workspace, given that of the constants."""

    def __init__(self, entries: Sequence[Function], tables: Iterable[Sequence[int]], words: int):
        self.live, self.words = Liveness(entries), words
        self.shared: dict[Temp | Slot, int] = {}
        for thing in self.live.shared:
            self.shared[thing] = self.words
            self.words += words_in(thing.bits)
        self.symbols = {
            function: function.name if function.is_entry else f"f{number}"
            for number, function in enumerate(self.live.blocks)
        }
        lines = [line for function in self.symbols for line in _Writer(self, function).lines]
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
    for number, kind in enumerate(KINDS, 1):
        yield f'!{2 * number} = !{{!"{kind}", !1}}'
        yield f"!{2 * number + 1} = !{{!{2 * number}, !{2 * number}, i64 0}}"


def _result_type(function: Function) -> str:
    return "{" + ", ".join(map(type_name, (WORD, *function.result_bits))) + "}"


class _Writer:
    def __init__(self, module: Text, function: Function) -> None:
        self._module, self._function, self._count = module, function, 0
        blocks = module.live.blocks[function]
        self._labels = {block: f"b{number}" for number, block in enumerate(blocks)}
        self._homes: dict[Temp | Slot, str] = {}
        self._names: dict[Temp, str] = {}
        self._stops: dict[int, None] = {}
        self._opening = ["%status = alloca i64"]
        for word in module.live.mark_words[function]:
            self._opening.append(f"%marks{word} = alloca i64\nstore i64 0, ptr %marks{word}")
        self._body: list[str] = []
        self._say = self._body.append
        for block in blocks:
            self._write_block(block)
        self.lines = [self._signature(), *self._opening, "br label %b0", *self._body]
        self.lines += [*self._endings(), "}"]

    def _signature(self) -> str:
        function, name = self._function, self._module.symbols[self._function]
        given = [f"{type_name(temp.bits)} %p{at}" for at, temp in enumerate(function.parameters)]
        if function.is_entry:
            self._opening.append("%depth = add i64 0, 0")
            return f"define i64 @{name}({', '.join(['ptr %workspace', *given])}) #0 {{"
        self._opening.append(f"%depth = add i64 %above, {int(function.is_recursive)}")
        listed = ", ".join(["ptr %workspace", "i64 %above", *given])
        return f"define internal fastcc {_result_type(function)} @{name}({listed}) #0 {{"

    def _endings(self) -> Iterator[str]:
        for code in self._stops:
            yield f"stop{code}:\nstore i64 {code}, ptr %status\nbr label %fail"
        yield "fail:\n%why = load i64, ptr %status"
        if self._function.is_entry:
            yield "ret i64 %why"
        else:
            kind = _result_type(self._function)
            yield f"%failure = insertvalue {kind} undef, i64 %why, 0\nret {kind} %failure"

    def _fresh(self) -> str:
        self._count += 1
        return f"%t{self._count}"

    def _home(self, thing: Temp | Slot) -> str:
        if thing not in self._homes:
            self._homes[thing] = name = self._fresh()
            if (at := self._module.shared.get(thing)) is None:
                self._opening.append(f"{name} = alloca {type_name(thing.bits)}, align 8")
            else:
                self._opening.append(f"{name} = getelementptr i64, ptr %workspace, i64 {at}")
        return self._homes[thing]

    def _read(self, thing: Temp | Slot) -> str:
        name = self._fresh()
        self._say(f"{name} = load {type_name(thing.bits)}, ptr {self._home(thing)}, align 8")
        return name

    def _write(self, thing: Temp | Slot, value: str) -> None:
        self._say(f"store {type_name(thing.bits)} {value}, ptr {self._home(thing)}, align 8")

    def _use(self, operand: Operand, bits: int = WORD) -> str:
        if isinstance(operand, int):
            return "null" if bits == POINTER else str(int(operand))
        if operand not in self._names:
            self._names[operand] = self._read(operand)
        return self._names[operand]

    def _define(self, temp: Temp, name: str) -> None:
        self._names[temp] = name
        if temp in self._module.live.travelling:
            self._write(temp, name)

    def _leave_if(self, condition: str, label: str) -> None:
        onward = self._fresh()
        self._say(f"br i1 {condition}, label %{label}, label {onward}{_RARELY}\n{onward[1:]}:")

    def _stop_label(self, code: int) -> str:
        self._stops[code] = None
        return f"stop{code}"

    def _write_block(self, block: Block) -> None:
        self._names = {}
        self._say(f"{self._labels[block]}:")
        if block is self._function.start:
            for at, parameter in enumerate(self._function.parameters):
                self._define(parameter, f"%p{at}")
        for op in self._module.live.ops[block]:
            self._write_op(op)
        self._write_exit(block.exit or Exit("unreachable"))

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
            case "mark":
                word, bit = divmod(op.detail, WORD)
                old, new = self._fresh(), self._fresh()
                self._say(f"{old} = load i64, ptr %marks{word}\n{new} = or i64 {old}, {1 << bit}")
                self._say(f"store i64 {new}, ptr %marks{word}")
            case "call":
                self._write_call(op)
            case _:
                self._write_primitive(op)

    def _write_primitive(self, op: Op) -> None:
        primitive = PRIMITIVES[op.name]
        operands = [self._use(operand) for operand in op.operands]
        for at in _pointer_places(op):
            operands[at] = self._use(op.operands[at], POINTER)
        name = self._fresh()
        self._say(primitive.text.format(*operands, r=name, t=type_name(op.bits), d=op.detail))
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
        kind, name = _result_type(callee), self._fresh()
        listed = ", ".join(["ptr %workspace", "i64 %depth", *given])
        self._say(f"{name} = call fastcc {kind} @{self._module.symbols[callee]}({listed})")
        self._say(f"{name}.why = extractvalue {kind} {name}, 0")
        self._say(f"store i64 {name}.why, ptr %status\n{name}.bad = icmp ne i64 {name}.why, 0")
        self._leave_if(f"{name}.bad", "fail")
        for at, result in enumerate(op.results, 1):
            self._say(f"{name}.{at} = extractvalue {kind} {name}, {at}")
            self._define(result, f"{name}.{at}")

    def _write_exit(self, exit: Exit) -> None:
        labels = [f"label %{self._labels[target]}" for target in exit.targets]
        match exit.name:
            case "jump":
                self._say(f"br {labels[0]}")
            case "branch" | "rare_branch":
                weight = _RARELY if exit.name == "rare_branch" else ""
                self._say(f"br i1 {self._use(exit.operands[0])}, {labels[0]}, {labels[1]}{weight}")
            case "switch":
                tag, *keys = map(self._use, exit.operands)
                cases = " ".join(f"i64 {k}, {to}" for k, to in zip(keys, labels, strict=False))
                self._say(f"switch i64 {tag}, {labels[-1]} [{cases}]")
            case "stop":
                assert isinstance(exit.operands[0], int)
                self._say(f"br label %{self._stop_label(exit.operands[0])}")
            case "return":
                self._write_return(exit.operands)
            case _:
                self._say("unreachable")

    def _write_return(self, operands: tuple[Operand, ...]) -> None:
        for word in self._module.live.mark_words[self._function]:
            self._report_marks(word)
        if self._function.is_entry:
            self._say("ret i64 0")
            return
        kind, so_far = _result_type(self._function), "zeroinitializer"
        results = zip(operands, self._function.result_bits, strict=True)
        for at, (operand, bits) in enumerate(results):
            value, name = self._use(operand, bits), self._fresh()
            self._say(f"{name} = insertvalue {kind} {so_far}, {type_name(bits)} {value}, {at + 1}")
            so_far = name
        self._say(f"ret {kind} {so_far}")

    def _report_marks(self, word: int) -> None:
        name = self._fresh()
        self._say(f"""{name}.at = getelementptr i64, ptr %workspace, i64 {workspace.MARKS + word}
            {name}.old = load i64, ptr {name}.at
            {name}.own = load i64, ptr %marks{word}
            {name}.all = or i64 {name}.old, {name}.own
            {name}.grew = icmp ne i64 {name}.all, {name}.old
            br i1 {name}.grew, label {name}.tell, label {name}{_RARELY}
            {name[1:]}.tell:
            store i64 {name}.all, ptr {name}.at
            {name}.news = getelementptr i64, ptr %workspace, i64 {workspace.NEWS}
            store i64 1, ptr {name}.news
            br label {name}
            {name[1:]}:""")


def _pointer_places(op: Op) -> tuple[int, ...]:
    """Which operands are pointers, since a constant one is written `null`."""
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
