"""Find the live blocks and operations. Dropping the rest here is far quicker than in LLVM."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from cgframe.compiler.ir.blocks import Block, Function, Op, Operand, Slot, Temp
from cgframe.compiler.ir.primitives import PRIMITIVES
from cgframe.compiler.ir.types import WORD

_NEEDED = {"stop_if", "cover", "call"} | {
    name for name, primitive in PRIMITIVES.items() if primitive.has_effect or primitive.fails
}


class Liveness:
    """This analysis finds the code that the entries reach and need.

    Attributes:
        blocks: Each function's blocks, after runs of plain jumps are merged.
        ops: Each of those blocks' operations.
        cross_block: The results that are used outside their own block.
        cross_function: The results and slots that are used outside their own function.
        coverage_words: The words of coverage bits that each function sets.
    """

    def __init__(self, entries: Sequence[Function]) -> None:
        self.blocks: dict[Function, list[Block]] = {}
        functions = list(entries)
        for function in functions:
            if function not in self.blocks:
                self.blocks[function] = blocks = _merged_blocks(function)
                functions += (op.detail for b in blocks for op in b.ops if op.name == "call")
        every = [block for blocks in self.blocks.values() for block in blocks]
        needed = _needed(every)
        self.ops = {block: [op for op in block.ops if id(op) in needed] for block in every}
        self.cross_block: set[Temp] = set()
        self.cross_function: dict[Temp | Slot, None] = {}
        self.coverage_words: dict[Function, dict[int, None]] = defaultdict(dict)
        for block in every:
            self._note_uses(block)

    def _note_uses(self, block: Block) -> None:
        function = block.function
        local = set(function.parameters if block is function.start else ())

        def use(operands: Iterable[Operand]) -> None:
            for operand in operands:
                if isinstance(operand, Temp) and operand not in local:
                    self.cross_block.add(operand)
                    if operand.block.function is not function:
                        self.cross_function[operand] = None

        for op in self.ops[block]:
            use(op.operands)
            local.update(op.results)
            if op.name == "cover":
                self.coverage_words[function][op.detail // WORD] = None
            elif isinstance(op.detail, Slot) and op.detail.function is not function:
                self.cross_function[op.detail] = None
        use(block.terminator.operands if block.terminator else ())


def _merged_blocks(function: Function) -> list[Block]:
    blocks = function.blocks()
    predecessors = Counter(to for b in blocks if b.terminator for to in b.terminator.targets)
    absorbed = set()
    for block in blocks:
        while block not in absorbed and block.terminator and block.terminator.name == "jump":
            (target,) = block.terminator.targets
            if predecessors[target] > 1 or target is function.start or target is block:
                break
            block.ops += target.ops
            block.terminator = target.terminator
            absorbed.add(target)
    return [block for block in blocks if block not in absorbed]


def _needed(blocks: list[Block]) -> set[int]:
    """Return the ids of the operations that have an effect, and of those that they depend on."""
    definers: dict[object, list[Op]] = defaultdict(list)
    needed: set[int] = set()
    wanted: list[object] = []
    for block in blocks:
        wanted += block.terminator.operands if block.terminator else ()
        for op in block.ops:
            if op.name in _NEEDED:
                needed.add(id(op))
                wanted += op.operands
            else:
                definers[op.detail if op.name == "set" else op.results[0]].append(op)
    while wanted:
        for op in definers.pop(wanted.pop(), ()):
            needed.add(id(op))
            wanted += (op.detail,) if op.name == "get" else op.operands
    return needed
