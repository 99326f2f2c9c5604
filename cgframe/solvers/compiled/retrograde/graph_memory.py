"""The memory of the valuing kernel, which grows as it asks; `valuing/layout.py` describes it."""

from collections import deque
from collections.abc import Callable, Collection, Iterator
from itertools import accumulate

from cgframe.compiler.objects.marshalling import words_at
from cgframe.runtime.buffers import Buffer
from cgframe.runtime.limits import Meter
from cgframe.solvers.compiled.retrograde.kernel.abi import RECORD_HEAD, ROOMS, SETTLED, Atlas, Room
from cgframe.solvers.support.strong_solver import Verdict

_CACHE_LINE_BYTES = 64
_FIRST_BYTES = 64 << 10
_HUGE_BYTES = 2 << 20
_SHELF_BYTES = 4 << 20


class AtlasMemory:
    def __init__(self, key_words: int, meter: Meter, *, repeats: bool, shelves_all: bool) -> None:
        self._meter, self._record_words = meter, RECORD_HEAD // 8 + key_words
        sizes = [Atlas.SIZE + _CACHE_LINE_BYTES, *[Room.SIZE] * len(ROOMS)]
        self.head = Buffer(sum(sizes) + 8)  # and then the address of the first shelved state
        start, *rooms, self._shelf_start = accumulate(sizes, initial=self.head.address)
        self.atlas = atlas = Atlas(start)
        self._rooms = {name: Room(address) for name, address in zip(ROOMS, rooms, strict=True)}
        self._buffers: dict[str, Buffer] = {}
        for name, room in self._rooms.items():
            setattr(atlas, name, room)
        atlas.repeats, atlas.shelves_all = repeats, shelves_all
        atlas.last_shelved = atlas.last_taken = self._shelf_start
        self._full_shelves: deque[Buffer] = deque()
        self._new_index(_FIRST_BYTES)

    def make_room(self, move_index: Callable[[], object], unread: Collection[int]) -> None:
        """Given the entries of the shelves from which threads have yet to read on."""
        for name, room in self._rooms.items():
            if (wanted := room.wanted) <= room.size:
                continue
            room.wanted = 0
            if name == "shelf":
                self._new_shelf(max(wanted - self.atlas.shelf_used, _SHELF_BYTES), unread)
            elif name == "index":
                self._meter.reserve(2 * room.size)
                self._hold("old_index", self._buffers["index"])
                self._new_index(
                    max(1 << (wanted - 1).bit_length(), min(8 * room.size, _HUGE_BYTES))
                )
                move_index()
                self.release("old_index")
            else:
                self._grow(name, max(wanted + 8, room.size * 3 // 2, _FIRST_BYTES))

    def release(self, *names: str) -> None:
        for name in names:
            if name == "old_index" or self._rooms[name].size > _HUGE_BYTES:
                self._rooms[name].size = 0
                del self._buffers[name]

    def give_back_scattered(self) -> None:
        if forward := self._buffers.get("forward"):
            forward.give_back(4 * self.atlas.scattered)

    def verdict(self, number: int) -> Verdict | None:
        at, words = self._record_words * number, self._buffers["records"].words
        open_moves, steps = divmod(words[at + 1] % (1 << 64), 1 << 32)
        return Verdict(words[at], steps) if open_moves == SETTLED else None

    def component(self, number: int) -> int:
        return (
            words_at(self.atlas.components.address + 4 * (number & ~1), 1)[0] >> 32 * (number & 1)
            & SETTLED
        )

    def shelved(self) -> Iterator[int]:
        """The address of each state's words, in the order of their numbers."""
        entry = self._shelf_start
        for _ in range(self.atlas.count):
            (entry,) = words_at(entry, 1)
            yield entry + 8

    def _hold(self, name: str, buffer: Buffer) -> None:
        self._buffers[name], room = buffer, self._rooms[name]
        room.address, room.size = buffer.address, buffer.size

    def _grow(self, name: str, size: int) -> None:
        old = self._buffers.get(name)
        if old and old.size >= _HUGE_BYTES:
            old.grow(size)
            self._hold(name, old)
            return
        size = max(size, min(8 * self._rooms[name].size, _HUGE_BYTES))
        self._hold(name, new := Buffer(size, huge_pages=size >= _HUGE_BYTES))
        if old:
            new.words[: len(old.words)] = old.words

    def _new_index(self, size: int) -> None:
        self._hold("index", Buffer(size, huge_pages=size >= _HUGE_BYTES))
        self.atlas.index_shift = 64 - (size // 8 - 1).bit_length()

    def _new_shelf(self, size: int, unread: Collection[int]) -> None:
        """One whose states have all been expanded is used again, since fresh memory is slow."""
        atlas, full, spare = self.atlas, self._full_shelves, None
        if "shelf" in self._buffers:
            full.append(self._buffers["shelf"])
        if not atlas.shelves_all and self._shelf_start not in unread:
            while not any(full[0].address <= entry < full[0].end for entry in unread):
                spare = full.popleft()
        is_fit = spare and spare.size >= size
        self._hold("shelf", spare if spare and is_fit else Buffer(size, huge_pages=bool(full)))
        atlas.shelf_used = 0
