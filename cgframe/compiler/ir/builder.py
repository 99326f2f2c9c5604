"""Write operations into blocks, working out at once those whose operands are constants."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NoReturn

from cgframe.compiler.ir import workspace
from cgframe.compiler.ir.blocks import Block, Function, Op, Operand, Slot, Temp, Terminator
from cgframe.compiler.ir.llvm_text import alias_tag, type_name
from cgframe.compiler.ir.primitives import PRIMITIVES, SAME
from cgframe.compiler.ir.stops import OUT_OF_MEMORY
from cgframe.compiler.ir.types import POINTER, WORD, words_in

_MAX_WORDS = 1 << 32  # in one allocation, so that no address wraps around
_NEUTRAL = {"add": 0, "sub": 0, "or": 0, "mul": 1, "advance": 0, "shl": 0, "shr": 0}


class UnreachableError(Exception):
    """The code being translated never gets this far, so the rest of its branch is left out."""


def is_within(number: int, bits: int) -> bool:
    return -(1 << bits - 1) <= number < 1 << bits - 1


class Builder:
    """A builder appends operations to the current block.

    Attributes:
        block: Where the next operation goes.
        stops: Each reason to stop, with its number from 1. Most are the names of exceptions.
        tables: Each array of constant words that is part of the code, with its number.
    """

    def __init__(self) -> None:
        self.block = Function("", ()).start
        self.stops: dict[str, int] = {}
        self.tables: dict[tuple[int, ...], int] = {}

    @property
    def function(self) -> Function:
        return self.block.function

    def new_block(self) -> Block:
        return Block(self.function)

    def emit(self, name: str, bits: int, *operands: Operand, detail: object = None) -> Temp:
        result = Temp(bits, self.block)
        self.block.ops.append(Op(name, bits, operands, (result,), detail))
        return result

    def op(self, name: str, *operands: Operand, bits: int = WORD, detail: object = "") -> Operand:
        primitive = PRIMITIVES[name]
        if primitive.fold and isinstance(operands[0], int) and isinstance(operands[1], int):
            folded = int(primitive.fold(*operands))
            if bits <= 1 or is_within(folded, bits):
                return folded
        if name in _NEUTRAL and operands[1] == _NEUTRAL[name]:
            return operands[0]
        if name == "select" and isinstance(operands[0], int):
            return operands[1 if operands[0] else 2]
        if primitive.fails:
            detail = self.stop_code(primitive.fails)
        width = bits if primitive.result == SAME else primitive.result
        results = () if width is None else (Temp(width, self.block),)
        self.block.ops.append(Op(name, bits, operands, results, detail))
        return results[0] if results else 0

    def resize(self, operand: Operand, old: int, new: int, *, signed: bool = True) -> Operand:
        if old == new or (isinstance(operand, int) and old < new and (signed or operand >= 0)):
            return operand
        if isinstance(operand, int) and 0 <= operand < 1 << max(new - 1, 1):
            return operand
        name = "cut" if new < old else "extend" if signed and old > 1 else "pad"
        return self.op(name, operand, bits=new, detail=type_name(old))

    def alias(self, pointer: Operand) -> Operand:
        """Return the same pointer as a new result, which the analysis of set order tells apart."""
        return self.emit("alias", POINTER, pointer)

    def negate(self, boolean: Operand) -> Operand:
        return self.op("xor", boolean, 1, bits=1)

    def slots(self, widths: Sequence[int]) -> list[Slot]:
        return [Slot(bits, self.function) for bits in widths]

    def get(self, slot: Slot) -> Temp:
        return self.emit("get", slot.bits, detail=slot)

    def set(self, slot: Slot, operand: Operand) -> None:
        self.block.ops.append(Op("set", slot.bits, (operand,), (), slot))

    def stop_code(self, reason: str) -> int:
        return self.stops.setdefault(reason, len(self.stops) + 1)

    def end_with_stop(self, reason: str) -> None:
        self.block.terminator = Terminator("stop", (self.stop_code(reason),))

    def stop(self, reason: str) -> NoReturn:
        self.end_with_stop(reason)
        raise UnreachableError

    def stop_if(self, condition: Operand, reason: str) -> None:
        if isinstance(condition, Temp):
            self.block.ops.append(Op("stop_if", 1, (condition,), (), self.stop_code(reason)))
        elif condition:
            self.stop(reason)

    @contextmanager
    def when(self, condition: Operand, *, rarely: bool = False) -> Iterator[None]:
        then, after = self.new_block(), self.new_block()
        name = "rare_branch" if rarely else "branch"
        self.block.terminator = Terminator(name, (condition,), (then, after))
        self.block = then
        with suppress(UnreachableError):
            yield
            self.block.jump(after)
        self.block = after

    @contextmanager
    def either(self, usually: Operand) -> Iterator[Callable[[], None]]:
        """Write an if-else. The rare `else` arm begins where the yielded function is called."""
        usual, rare, after = self.new_block(), self.new_block(), self.new_block()
        self.block.terminator = Terminator("rare_branch", (self.negate(usually),), (rare, usual))
        self.block = usual

        def otherwise() -> None:
            self.block.jump(after)
            self.block = rare

        yield otherwise
        self.block.jump(after)
        self.block = after

    @contextmanager
    def counting(self, count: Operand) -> Iterator[Operand]:
        """Write a loop from 0 up to a count, and yield its index."""
        (counter,) = self.slots([WORD])
        self.set(counter, 0)
        head, body, after = self.new_block(), self.new_block(), self.new_block()
        self.block.jump(head)
        self.block = head
        index = self.get(counter)
        head.terminator = Terminator("branch", (self.op("lt", index, count),), (body, after))
        self.block = body
        with suppress(UnreachableError):
            yield index
            self.set(counter, self.op("add", index, 1))
            self.block.jump(head)
        self.block = after

    def load(self, base: Operand, at: Operand, bits: int, region: str | None) -> Operand:
        stored = WORD if bits == 1 else bits
        word = self.op("load", base, at, bits=stored, detail=alias_tag(region))
        return self.resize(word, stored, bits)

    def store(
        self, base: Operand, at: Operand, word: Operand, bits: int, region: str | None
    ) -> None:
        stored = WORD if bits == 1 else bits
        word = self.resize(word, bits, stored)
        self.op("store", base, at, word, bits=stored, detail=alias_tag(region))

    def load_all(
        self, base: Operand, at: Operand, widths: Sequence[int], region: str | None = "item"
    ) -> tuple[Operand, ...]:
        indexes = self._indexes(at, widths)
        return tuple(self.load(base, index, bits, region) for index, bits in indexes)

    def store_all(
        self,
        base: Operand,
        at: Operand,
        operands: Sequence[Operand],
        widths: Sequence[int],
        region: str | None = "item",
    ) -> None:
        for operand, (index, bits) in zip(operands, self._indexes(at, widths), strict=True):
            self.store(base, index, operand, bits, region)

    def _indexes(self, at: Operand, widths: Sequence[int]) -> Iterator[tuple[Operand, int]]:
        offset = 0
        for bits in widths:
            yield self.op("add", at, offset), bits
            offset += words_in(bits)

    def copy(self, target: Operand, source: Operand, words: Operand, name: str = "copy") -> None:
        self.op(name, target, source, words, detail=alias_tag("item"))

    def arena_word(self, index: int) -> Operand:
        return self.load(self.op("workspace"), index, POINTER, "arena")

    def set_arena_word(self, index: int, pointer: Operand) -> None:
        self.store(self.op("workspace"), index, pointer, POINTER, "arena")

    def allocate(self, count: Operand, size: Operand = 1) -> Operand:
        """Return room in the arena for `count` items of `size` words."""
        if not (isinstance(count, int) and 0 <= count < _MAX_WORDS):
            self.stop_if(self.op("below", _MAX_WORDS, count), OUT_OF_MEMORY)
        start = self.arena_word(workspace.TOP)
        top = self.op("advance", start, self.op("mul", count, size))
        self.stop_if(
            self.op("below", self.arena_word(workspace.END), top, bits=POINTER), OUT_OF_MEMORY
        )
        self.set_arena_word(workspace.TOP, top)
        return start

    def table(self, words: Sequence[int]) -> Operand:
        return self.op("table", detail=self.tables.setdefault(tuple(words), len(self.tables)))
