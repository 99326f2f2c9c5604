"""Functions as blocks of primitive operations, with explicit jumps."""

from __future__ import annotations

from typing import Any, NamedTuple, TypeAlias


class Temp:
    """The result of one operation. Any later block may use it."""

    __slots__ = ("bits", "block")

    def __init__(self, bits: int, block: Block) -> None:
        self.bits, self.block = bits, block


class Slot:
    """A variable of one machine value. A function that its owner calls may use it too."""

    __slots__ = ("bits", "function")

    def __init__(self, bits: int, function: Function) -> None:
        self.bits, self.function = bits, function


Operand: TypeAlias = int | Temp


class Op(NamedTuple):
    """A primitive, at a width. `detail` is what else it names: a slot, a function, a stop."""

    name: str
    bits: int
    operands: tuple[Operand, ...]
    results: tuple[Temp, ...] = ()
    detail: Any = None


class Exit(NamedTuple):
    """`jump`, `branch`, `switch` (whose last target is the default), `return` or `stop`."""

    name: str
    operands: tuple[Operand, ...] = ()
    targets: tuple[Block, ...] = ()


class Block:
    __slots__ = ("exit", "function", "ops")

    def __init__(self, function: Function) -> None:
        self.function = function
        self.ops: list[Op] = []
        self.exit: Exit | None = None

    def jump(self, target: Block) -> None:
        self.exit = Exit("jump", (), (target,))

    def switch(self, tag: Operand, cases: dict[int, Block], default: Block) -> None:
        self.exit = Exit("switch", (tag, *cases), (*cases.values(), default))


class Function:
    """An `entry` is called from outside, with the addresses of its arguments and its result."""

    def __init__(self, name: str, parameter_bits: tuple[int, ...], *, entry: bool = False) -> None:
        self.name, self.is_entry = name, entry
        self.start = Block(self)
        self.parameters = tuple(Temp(bits, self.start) for bits in parameter_bits)
        self.result_bits: tuple[int, ...] = ()
        self.is_recursive = False

    def blocks(self) -> list[Block]:
        """Those that can be reached."""
        found, waiting = {self.start: None}, [self.start]
        while waiting:
            block = waiting.pop()
            for target in reversed(block.exit.targets) if block.exit else ():
                if target not in found:
                    found[target] = None
                    waiting.append(target)
        return list(found)
