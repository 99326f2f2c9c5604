"""The memory of the retrograde kernel, whose format is in `kernel/abi.py`."""

from collections import deque
from collections.abc import Callable, Collection, Iterator
from itertools import accumulate

from cgframe.compiler.objects.marshalling import words_at
from cgframe.runtime.buffers import Buffer
from cgframe.runtime.limits import Meter
from cgframe.solvers.compiled.retrograde.kernel import abi
from cgframe.solvers.compiled.retrograde.kernel.abi import ARRAYS, Array, Graph
from cgframe.solvers.support.strong_solver import Verdict

_CACHE_LINE_BYTES = 64
_FIRST_BYTES = 64 << 10
_HUGE_BYTES = 2 << 20
_BLOCK_BYTES = 4 << 20  # of the frontier


class GraphMemory:
    """Owns a graph's arrays, and enlarges them as the kernel asks."""

    def __init__(self, key_words: int, meter: Meter) -> None:
        self._meter, self._record_words = meter, abi.RECORD_HEAD // 8 + key_words
        sizes = [Graph.SIZE + _CACHE_LINE_BYTES, *[Array.SIZE] * len(ARRAYS)]
        self.head = Buffer(sum(sizes) + 8)  # and then the address of the frontier's first state
        start, *arrays, self._frontier_start = accumulate(sizes, initial=self.head.address)
        self.graph = graph = Graph(start)
        self._arrays = {name: Array(address) for name, address in zip(ARRAYS, arrays, strict=True)}
        self._buffers: dict[str, Buffer] = {}
        for name, array in self._arrays.items():
            setattr(graph, name, array)
        graph.last_added = graph.last_taken = self._frontier_start
        self._full_blocks: deque[Buffer] = deque()
        self._new_index(_FIRST_BYTES)

    def make_room(self, move_index: Callable[[], object], unread: Collection[int]) -> None:
        """Enlarge the arrays. Threads have yet to read the frontier from the `unread` entries."""
        for name, array in self._arrays.items():
            if (wanted := array.wanted) <= array.size:
                continue
            array.wanted = 0
            if name == "frontier":
                self._extend_frontier(max(wanted - self.graph.frontier_used, _BLOCK_BYTES), unread)
            elif name == "index":
                self._meter.reserve(2 * array.size)
                self._hold("old_index", self._buffers["index"])
                least = 1 << (wanted - 1).bit_length()
                self._new_index(max(least, min(8 * array.size, _HUGE_BYTES)))
                move_index()
                self.release("old_index")
            else:
                self._grow(name, max(wanted + 8, array.size * 3 // 2, _FIRST_BYTES))

    def release(self, *names: str) -> None:
        """Free these arrays, unless they are small."""
        for name in names:
            if name == "old_index" or self._arrays[name].size > _HUGE_BYTES:
                self._arrays[name].size = 0
                del self._buffers[name]

    def release_scattered(self) -> None:
        if forward := self._buffers.get("forward"):
            forward.give_back(4 * self.graph.scattered)

    def verdict(self, number: int) -> Verdict | None:
        at, words = self._record_words * number, self._buffers["records"].words
        open_moves, steps = divmod(words[at + 1] % (1 << 64), 1 << 32)
        return Verdict(words[at], steps) if open_moves == abi.SETTLED else None

    def component(self, number: int) -> int:
        (pair,) = words_at(self.graph.components.address + 4 * (number & ~1), 1)
        return pair >> 32 * (number & 1) & 0xFFFFFFFF

    def states(self) -> Iterator[int]:
        """Yield the address of each state's words, in the order of their numbers."""
        entry = self._frontier_start
        for _ in range(self.graph.count):
            (entry,) = words_at(entry, 1)
            yield entry + 8

    def _hold(self, name: str, buffer: Buffer) -> None:
        self._buffers[name], array = buffer, self._arrays[name]
        array.address, array.size = buffer.address, buffer.size

    def _grow(self, name: str, size: int) -> None:
        old = self._buffers.get(name)
        if old and old.size >= _HUGE_BYTES:
            old.grow(size)
            self._hold(name, old)
            return
        size = max(size, min(8 * self._arrays[name].size, _HUGE_BYTES))
        self._hold(name, new := Buffer(size, huge_pages=size >= _HUGE_BYTES))
        if old:
            new.words[: len(old.words)] = old.words

    def _new_index(self, size: int) -> None:
        self._hold("index", Buffer(size, huge_pages=size >= _HUGE_BYTES))
        self.graph.index_shift = 64 - (size // 8 - 1).bit_length()

    def _extend_frontier(self, size: int, unread: Collection[int]) -> None:
        """Extend the frontier. An expanded block is used again, since fresh memory is slow."""
        graph, full, spare = self.graph, self._full_blocks, None
        if "frontier" in self._buffers:
            full.append(self._buffers["frontier"])
        if not graph.keeps_all and self._frontier_start not in unread:
            while not any(full[0].address <= entry < full[0].end for entry in unread):
                spare = full.popleft()
        is_fit = spare and spare.size >= size
        self._hold("frontier", spare if spare and is_fit else Buffer(size, huge_pages=bool(full)))
        graph.frontier_used = 0
