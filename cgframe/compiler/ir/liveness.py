"""Which blocks and operations matter. Leaving out the rest here is far quicker than in LLVM."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from cgframe.compiler.ir.blocks import Block, Function, Op, Operand, Slot, Temp
from cgframe.compiler.ir.primitives import PRIMITIVES
from cgframe.compiler.ir.types import WORD

_NEEDED = {"stop_if", "mark", "call"} | {
    name for name, primitive in PRIMITIVES.items() if primitive.has_effect or primitive.fails
}


class Liveness:
    """What the entries reach.

    Attributes:
        blocks: Each function's blocks, after runs of plain jumps are joined.
        ops: Each of those blocks' operations.
        travelling: The results that are used outside their own block.
        shared: The results and slots that are used outside their own function.
        mark_words: The words of branch marks that each function sets.
    """

    def __init__(self, entries: Sequence[Function]) -> None:
        self.blocks: dict[Function, list[Block]] = {}
        functions = list(entries)
        for function in functions:
            if function not in self.blocks:
                self.blocks[function] = blocks = _joined(function)
                functions += (op.detail for b in blocks for op in b.ops if op.name == "call")
        every = [block for blocks in self.blocks.values() for block in blocks]
        needed = _needed(every)
        self.ops = {block: [op for op in block.ops if id(op) in needed] for block in every}
        self.travelling: set[Temp] = set()
        self.shared: dict[Temp | Slot, None] = {}
        self.mark_words: dict[Function, dict[int, None]] = defaultdict(dict)
        for block in every:
            self._survey(block)

    def _survey(self, block: Block) -> None:
        function = block.function
        local = set(function.parameters if block is function.start else ())

        def use(operands: Iterable[Operand]) -> None:
            for operand in operands:
                if isinstance(operand, Temp) and operand not in local:
                    self.travelling.add(operand)
                    if operand.block.function is not function:
                        self.shared[operand] = None

        for op in self.ops[block]:
            use(op.operands)
            local.update(op.results)
            if op.name == "mark":
                self.mark_words[function][op.detail // WORD] = None
            elif isinstance(op.detail, Slot) and op.detail.function is not function:
                self.shared[op.detail] = None
        use(block.exit.operands if block.exit else ())


def _joined(function: Function) -> list[Block]:
    blocks = function.blocks()
    arrivals = Counter(target for block in blocks if block.exit for target in block.exit.targets)
    absorbed = set()
    for block in blocks:
        while block not in absorbed and block.exit and block.exit.name == "jump":
            (target,) = block.exit.targets
            if arrivals[target] > 1 or target is function.start or target is block:
                break
            block.ops += target.ops
            block.exit = target.exit
            absorbed.add(target)
    return [block for block in blocks if block not in absorbed]


def _needed(blocks: list[Block]) -> set[int]:
    """The ids of the operations that have an effect, and of those that they depend on."""
    makers: dict[object, list[Op]] = defaultdict(list)
    needed: set[int] = set()
    wanted: list[object] = []
    for block in blocks:
        wanted += block.exit.operands if block.exit else ()
        for op in block.ops:
            if op.name in _NEEDED:
                needed.add(id(op))
                wanted += op.operands
            else:
                makers[op.detail if op.name == "set" else op.results[0]].append(op)
    while wanted:
        for op in makers.pop(wanted.pop(), ()):
            needed.add(id(op))
            wanted += (op.detail,) if op.name == "get" else op.operands
    return needed
