"""The vector kernel as portable LLVM IR, with the vector types that Python has no words for.

A set's index splits into four parts, and its moves are taken part by part:

    | block | tile | vector | lane |
      other   earlier tiles,  the same     shuffles within
      blocks  as streams      tile, in L1  one register
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from llvmlite import ir

VECTOR_BYTES = 32
TILE_VECTORS = 128
WORD = ir.IntType(64)


def build(item_bytes: int) -> str:
    """Write `settle(addresses, blocks_above, sets)`. Its addresses are of values and points."""
    module = ir.Module()
    function = ir.Function(module, ir.FunctionType(WORD, [WORD] * 3), "settle")
    _Writer(function, item_bytes).write(*function.args)
    return str(module)


class _Writer:
    """Writes the kernel's instructions."""

    def __init__(self, function: Any, item_bytes: int) -> None:
        self.code = ir.IRBuilder(function.append_basic_block())
        self.lanes = VECTOR_BYTES // item_bytes
        self.vector = ir.VectorType(ir.IntType(8 * item_bytes), self.lanes)
        self.lowest = -(1 << 8 * item_bytes - 1)

    def write(self, addresses: Any, blocks_above: Any, sets: Any) -> None:
        code = self.code
        addresses = code.inttoptr(addresses, WORD.as_pointer())
        own = self.block(addresses, WORD(0))
        vectors = code.udiv(sets, WORD(self.lanes))
        tile = code.select(
            code.icmp_signed("<", vectors, WORD(TILE_VECTORS)), vectors, WORD(TILE_VECTORS)
        )
        last, last_in_tile = code.sub(vectors, WORD(1)), code.sub(tile, WORD(1))

        with self.downwards(code.udiv(vectors, tile)) as tile_number:
            start = code.mul(tile_number, tile)
            with self.downwards(tile) as offset:
                self.store(self.vector([self.lowest] * self.lanes), own[0], code.add(start, offset))
            is_full = code.icmp_signed("==", code.add(start, tile), vectors)
            with code.if_then(code.and_(is_full, code.icmp_signed("==", blocks_above, WORD(0)))):
                self.store(self.vector([self.lowest] * (self.lanes - 1) + [0]), own[0], last)
            with self.downwards(blocks_above) as number:
                self.stream(
                    own, start, self.block(addresses, code.add(number, WORD(1))), start, tile
                )
            with self.each_bit(code.xor(code.or_(start, last_in_tile), last)) as bit:
                self.stream(own, start, own, code.or_(start, bit), tile)
            with self.downwards(tile) as offset:
                self.finish(own, code.add(start, offset), code.xor(offset, last_in_tile))
        code.ret(WORD(0))

    def stream(self, own: Any, start: Any, other: Any, other_start: Any, count: Any) -> None:
        """Take one move for a whole tile."""
        with self.downwards(count) as offset:
            here, there = self.code.add(start, offset), self.code.add(other_start, offset)
            self.take(own, here, other, there)

    def take(self, own: Any, here: Any, other: Any, there: Any) -> None:
        gain = self.code.sub(self.load(other[1], there), self.load(own[1], here))
        worth = self.worth(gain, self.load(other[0], there))
        self.store(self.pick(">", self.load(own[0], here), worth), own[0], here)

    def finish(self, own: Any, here: Any, free_bits: Any) -> None:
        """Take the moves within the tile, then those within the vector."""
        code = self.code
        with code.goto_entry_block():
            best = code.alloca(self.vector)
        code.store(self.load(own[0], here), best)
        points = self.load(own[1], here)
        with self.each_bit(free_bits) as bit:
            there = code.or_(here, bit)
            worth = self.worth(code.sub(self.load(own[1], there), points), self.load(own[0], there))
            code.store(self.pick(">", code.load(best), worth), best)

        bits = [1 << shift for shift in range(self.lanes.bit_length() - 1)]
        values = outside = code.load(best)
        for _ in bits:  # each round makes right the lanes with one more free item
            previous, values = values, outside
            for bit in bits:
                gain = code.sub(self.with_bit(points, bit), points)
                worth = self.worth(gain, self.with_bit(previous, bit))
                caps = [self.lowest if lane & bit else ~self.lowest for lane in range(self.lanes)]
                values = self.pick(">", values, self.pick("<", worth, self.vector(caps)))
        self.store(values, own[0], here)

    def worth(self, gain: Any, next_values: Any) -> Any:
        """`gain + next_values` where there is a gain, and `-next_values` elsewhere."""
        code = self.code
        flip = code.sext(code.icmp_signed("==", gain, self.vector(None)), self.vector)
        return code.add(code.xor(next_values, flip), code.sub(gain, flip))

    def with_bit(self, vector: Any, bit: int) -> Any:
        order = ir.VectorType(ir.IntType(32), self.lanes)(
            [lane | bit for lane in range(self.lanes)]
        )
        return self.code.shuffle_vector(vector, vector, order)

    def pick(self, comparison: str, left: Any, right: Any) -> Any:
        return self.code.select(self.code.icmp_signed(comparison, left, right), left, right)

    def block(self, addresses: Any, number: Any) -> list[Any]:
        code = self.code
        slots = (code.add(code.mul(number, WORD(2)), WORD(part)) for part in (0, 1))
        pointer = self.vector.as_pointer()
        return [code.inttoptr(code.load(code.gep(addresses, [slot])), pointer) for slot in slots]

    def load(self, array: Any, index: Any) -> Any:
        return self.code.load(self.code.gep(array, [index]), align=1)

    def store(self, vector: Any, array: Any, index: Any) -> None:
        self.code.store(vector, self.code.gep(array, [index]), align=1)

    @contextmanager
    def downwards(self, count: Any) -> Iterator[Any]:
        with self.until_zero(count) as (left, then):
            then(index := self.code.sub(left, WORD(1)))
            yield index

    @contextmanager
    def each_bit(self, mask: Any) -> Iterator[Any]:
        with self.until_zero(mask) as (left, then):
            then(rest := self.code.and_(left, self.code.sub(left, WORD(1))))
            yield self.code.xor(left, rest)

    @contextmanager
    def until_zero(self, first: Any) -> Iterator[tuple[Any, Any]]:
        """A loop over a word. Yields the word, and a function that sets its next value."""
        code = self.code
        with code.goto_entry_block():
            word = code.alloca(WORD)
        code.store(first, word)
        test, body, after = (code.append_basic_block() for _ in range(3))
        code.branch(test)
        code.position_at_end(test)
        code.cbranch(code.icmp_signed("!=", code.load(word), WORD(0)), body, after)
        code.position_at_end(body)
        yield code.load(word), lambda value: code.store(value, word)
        code.branch(test)
        code.position_at_end(after)
