"""The sweep solver: which table to build, and answers from it."""

from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray
from typing_extensions import override

from cgframe.errors import brief
from cgframe.game.claims import free_items, not_a_claim_game, require_claim_game, require_moves
from cgframe.game.model import Game
from cgframe.game.rules import move_value
from cgframe.runtime import resources
from cgframe.runtime.limits import Limits, Meter
from cgframe.solvers.hint_checks.allowance import Allowance
from cgframe.solvers.hint_checks.claims import check_best_line, check_random_games
from cgframe.solvers.support.base import Solver
from cgframe.solvers.sweep.blocks import (
    SETS_BEFORE_VECTORS,
    Layout,
    TooNarrowError,
    run_waves,
    waves,
)
from cgframe.solvers.sweep.numpy_kernel import Block

BLOCK_BITS = 21
_SMALL_BLOCK_BITS = 14  # when memory is tight, or the integers are Python's own and slow
_LEAST_COST = 1 << 16  # what any sweep costs, in sets, however small it is
_SETS_A_MOVE = 3000  # that are swept in the time that Python takes to play a move
_MOVES_A_LOOK_UP = 5  # its work, of which the tests get a share


class Sweep(Solver):
    """Bottom-up over a dense table, with vector instructions and threads, for claim games."""

    name = "sweep"
    _hints_used, _is_parallel, _tree = ("subset_points",), True, None

    def __init__(self, game: Game, limits: Limits | Meter | None = None) -> None:
        super().__init__(game, limits)
        require_claim_game(self.rules)
        self._layout: Layout | None = None
        self._values: NDArray[Any] = np.empty(0)
        self._points = self._values
        self._allowance = Allowance(game, self.meter)
        self._fixed = self._spent = 0
        self._is_warm = self._is_whole = False  # the latter, if a state is its own index

    def warm_up(self) -> None:
        """Load the vector kernel now, rather than when the work first repays it."""
        from cgframe.solvers.sweep import vector_kernel

        self._is_warm = True
        for item_bytes in (1, 2):
            vector_kernel.kernel(item_bytes)

    def covers(self, state: Any) -> bool:
        """Whether the table already holds this state."""
        if self._is_whole and type(state) is int:
            return not state & self._fixed
        if self._layout is None or not hasattr(state, "__index__"):
            return False
        return int(state) & self._fixed == self._layout.taken

    @override
    def search(self, state: Any) -> tuple[int, Any]:
        if not self.covers(state):
            self._build(*self._root_for(state))
            self._check(int(state), self._allowance.grant(len(self._values) / _SETS_A_MOVE))
            found = self._best_move(state)
        else:
            found = self.look_up(state)
        if found is None:
            problem = f"subset_points disagrees with play about the value of {brief(state)}"
            raise not_a_claim_game(state, problem)
        return found

    def look_up(self, state: Any) -> tuple[int, Any] | None:
        """The value and a best move of a state that the table covers, if it has such a move."""
        if not self._allowance.is_spot_check and (moves := self._allowance.grant(_MOVES_A_LOOK_UP)):
            self._check(int(state), moves)
        return self._best_move(state)

    def _best_move(self, state: Any) -> tuple[int, Any] | None:
        """The first move of the state's value, unless one before it seems better still."""
        value = self._value_of(state)
        for move in self.rules.moves(state):
            child, gain, extra_turn = self.rules.play(state, move)
            if (worth := move_value(gain, extra_turn, self._value_of(child))) >= value:
                return (value, move) if worth == value else None
        return None

    def _check(self, state: int, moves: int) -> None:
        """Compare the table with the rules, along games from a state."""
        with self._allowance.spending() as meter:
            if not self._allowance.is_spot_check:
                check_best_line(self.rules, state, self._gain_of, self._value_of, meter)
            check_random_games(self.rules, state, self._gain_of, moves - meter.positions, meter)

    @override
    def table_size(self) -> int:
        return len(self._values)

    def _root_for(self, state: Any) -> tuple[int, list[int]]:
        """Choose the table's root: the state, or the opening once small tables cost as much."""
        items = free_items(self.rules, state)
        if self._spent:
            opening = self.rules.initial_state()
            every_item = free_items(self.rules, opening)
            whole = 1 << len(every_item)
            leads_here = state == opening + sum(1 << i for i in set(every_item) - set(items))
            if leads_here and whole <= 4 * self._spent and self.meter.fits(32 * whole):
                state, items = opening, every_item
        self._spent += max(1 << len(items), _LEAST_COST)
        return int(state), items

    def _drop_table(self) -> None:
        self._layout, self._is_whole = None, False
        self._values = self._points = np.empty(0)

    def _build(self, taken: int, items: list[int]) -> None:
        self._drop_table()
        layout = Layout.plan(self.rules, taken, items, BLOCK_BITS)
        full = layout.state_at((1 << len(items)) - 1)
        self._fixed = ~(full ^ taken)  # the bits that all the table's states share
        require_moves(self.rules, full, 0)
        while True:
            try:
                self._values, self._points = self._fill(layout)
                self._layout = layout
                self._is_whole = self._fixed == -len(self._values) and not taken
                return
            except TooNarrowError:
                layout = layout.widened()

    def _fill(self, layout: Layout) -> tuple[NDArray[Any], NDArray[Any]]:
        """The values and the points of all the sets."""
        meter, sets = self.meter, 1 << len(layout.items)
        layout = self._fitted(layout)
        vectors = self._repays_vectors(sets) and self._has_room_for_vectors(layout)
        values, points = (
            np.empty((layout.blocks, layout.block_size), layout.dtype) for _ in range(2)
        )

        def solve_block(block: int) -> None:
            points[block] = layout.points(self.rules, block)
            above = [Block(values[other], points[other]) for other in layout.above(block)]
            layout.settle(Block(values[block], points[block]), above, vectors=vectors)

        if layout.blocks == 1:
            solve_block(0)
            meter.tick(sets)
        else:
            for done, _ in enumerate(
                run_waves(solve_block, waves(layout.blocks), meter.threads), 1
            ):
                meter.note = f"{done / layout.blocks:.0%} of the table"
                meter.tick(layout.block_size)
        return values.reshape(-1), points.reshape(-1)

    def _repays_vectors(self, sets: int) -> bool:
        """Whether this table, with the earlier ones, is worth loading the vector kernel."""
        work_done = self.meter.limits.work_done
        work_done["sets swept"] += max(sets, 1 << _SMALL_BLOCK_BITS)
        return self._is_warm or work_done["sets swept"] > SETS_BEFORE_VECTORS

    def _has_room_for_vectors(self, layout: Layout) -> bool:
        cost = resources.cost_of_llvm()
        return not (cost and self.meter.limits.memory) or self.meter.fits(
            self._bytes_for(layout) + cost
        )

    def _fitted(self, layout: Layout) -> Layout:
        """The layout with the largest blocks whose work fits in memory beside the table."""
        if layout.dtype == "object":
            layout = attrs.evolve(layout, block_bits=min(layout.block_bits, _SMALL_BLOCK_BITS))
        while layout.block_bits > _SMALL_BLOCK_BITS and not self.meter.fits(
            self._bytes_for(layout)
        ):
            layout = attrs.evolve(layout, block_bits=layout.block_bits - 1)
        self.meter.reserve(self._bytes_for(layout), f"a table of 2^{len(layout.items)} sets")
        return layout

    def _bytes_for(self, layout: Layout) -> int:
        scratch = min(self.meter.threads, layout.blocks) * layout.scratch_bytes
        return (layout.bytes_per_set << len(layout.items)) + scratch

    def _value_of(self, state: Any) -> int:
        if self._is_whole and type(state) is int and not state & self._fixed:
            return int(self._values.item(state))
        return int(self._values.item(self._index_of(state)))

    def _gain_of(self, before: int, after: int) -> int:
        gain = int(self._points.item(self._index_of(after))) - int(
            self._points.item(self._index_of(before))
        )
        if self._points.dtype == object:
            return gain
        half = 1 << 8 * self._points.itemsize - 1  # the points are stored wrapped
        return (gain + half) % (2 * half) - half

    def _index_of(self, state: Any) -> int:
        if self._layout is None or not self.covers(state):
            problem = f"play leads to {brief(state)}, which is not a set of the items"
            raise not_a_claim_game(state, problem)
        return sum((int(state) >> item & 1) << bit for bit, item in enumerate(self._layout.items))
