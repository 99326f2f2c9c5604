"""Represent a function as basic blocks of primitive operations, with explicit jumps."""

from __future__ import annotations

from typing import Any, NamedTuple, TypeAlias


class Temp:
    """A temporary is the result of one operation. Any later block may use it."""

    __slots__ = ("bits", "block")

    def __init__(self, bits: int, block: Block) -> None:
        self.bits, self.block = bits, block


class Slot:
    """A slot is a variable of one machine value. A function that its owner calls may use it too."""

    __slots__ = ("bits", "function")

    def __init__(self, bits: int, function: Function) -> None:
        self.bits, self.function = bits, function


Operand: TypeAlias = int | Temp


class Op(NamedTuple):
    """An operation applies a primitive at a width. `detail` names a slot, a function or a stop."""

    name: str
    bits: int
    operands: tuple[Operand, ...]
    results: tuple[Temp, ...] = ()
    detail: Any = None


class Terminator(NamedTuple):
    """A terminator ends a block. The last target of a `switch` is its default."""

    name: str
    operands: tuple[Operand, ...] = ()
    targets: tuple[Block, ...] = ()


class Block:
    """A basic block is a run of operations with one terminator at its end."""

    __slots__ = ("function", "ops", "terminator")

    def __init__(self, function: Function) -> None:
        self.function = function
        self.ops: list[Op] = []
        self.terminator: Terminator | None = None

    def jump(self, target: Block) -> None:
        self.terminator = Terminator("jump", (), (target,))

    def switch(self, tag: Operand, cases: dict[int, Block], default: Block) -> None:
        self.terminator = Terminator("switch", (tag, *cases), (*cases.values(), default))


class Function:
    """A function is a graph of blocks. An `entry` is called from outside, with two words."""

    def __init__(self, name: str, parameter_bits: tuple[int, ...], *, entry: bool = False) -> None:
        self.name, self.is_entry = name, entry
        self.start = Block(self)
        self.parameters = tuple(Temp(bits, self.start) for bits in parameter_bits)
        self.result_bits: tuple[int, ...] = ()
        self.is_recursive = False

    def blocks(self) -> list[Block]:
        """Return the blocks that can be reached."""
        found, waiting = {self.start: None}, [self.start]
        while waiting:
            block = waiting.pop()
            for target in reversed(block.terminator.targets) if block.terminator else ():
                if target not in found:
                    found[target] = None
                    waiting.append(target)
        return list(found)
