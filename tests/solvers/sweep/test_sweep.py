from collections import Counter
from unittest.mock import Mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cgframe import GameError, Limits, UnsupportedGameError, load_game, solve, subset_sums
from cgframe.solvers.memo import Memo
from cgframe.solvers.sweep import numpy_kernel, solver, vector_kernel
from cgframe.solvers.sweep.numpy_kernel import Block
from games import HUGE, SMALL, Claims, CoinRow, assert_exact


@st.composite
def claim_games(draw):
    points = draw(
        st.sampled_from([SMALL, st.integers(-40, 40), st.integers(-20_000, 20_000), HUGE])
    )
    offset, size = draw(st.sampled_from([0, 1000, -(10**30)])), 1 << draw(st.integers(0, 5))
    return Claims(tuple(offset + p for p in draw(st.lists(points, min_size=size, max_size=size))))


def sweep_of(game, vectors, threads=None):
    sweep = solver.Sweep(game, Limits(threads=threads, work_done=Counter()))
    if vectors:
        sweep.warm_up()
    return sweep


@pytest.mark.parametrize("vectors", [False, True])
@given(claim_games(), st.randoms(use_true_random=True))
def test_any_points_match_minimax(vectors, game, random):
    sweep = sweep_of(game, vectors)
    for state in random.choices(range(len(game.points)), k=4):
        assert_exact(game, state, sweep.solve(state))


def test_values_far_beyond_the_points():
    """Each player in turn must lose or win 30, so the values outgrow one byte."""
    game = Claims(tuple((0, 30, 30, 0)[state.bit_count() % 4] for state in range(1 << 12)))
    value = solve(game, solver="memo").value
    assert solve(game, solver="sweep").value == value == 180


@given(
    bits=st.integers(5, 15),
    dtype=st.sampled_from(["int8", "int16", "int32", "int64"]),
    above=st.integers(0, 3),
    seed=st.integers(0, 999),
)
def test_the_vector_kernel_matches_its_twin(bits, dtype, above, seed):
    random = np.random.default_rng(seed)

    def block():
        return Block(*(random.integers(-3, 4, 1 << bits).astype(dtype) for _ in range(2)))

    plain, others = block(), [block() for _ in range(above)]
    fast = Block(plain.values.copy(), plain.points)
    numpy_kernel.settle(plain, others)
    vector_kernel.settle(fast, others)
    assert np.array_equal(fast.values, plain.values)


@pytest.mark.parametrize("vectors", [False, True])
@settings(max_examples=12)
@given(st.integers(2, 9), st.integers(1, 3), st.integers(0, 999))
def test_blocks_and_threads_match_memo(vectors, block_bits, threads, seed):
    game = Claims(tuple(np.random.default_rng(seed).integers(0, 3, 1 << 9).tolist()))
    sweep, memo = sweep_of(game, vectors, threads), Memo(game)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(solver, "BLOCK_BITS", block_bits)
        patch.setattr(solver.Allowance, "grant", lambda *_: 0)  # for 512 cases of one table
        assert all(sweep.solve(s).value == memo.solve(s).value for s in range(1 << 9))


def test_the_kernel_depends_on_the_work_done_so_far(monkeypatch):
    monkeypatch.setattr(vector_kernel, "settle", spy := Mock(wraps=vector_kernel.settle))
    game, limits = load_game("triangle-war"), Limits(work_done=Counter())
    for expected in (0, 0, 0, 0, 1, 2):  # four tables of 2^18 sets do not repay it
        solver.Sweep(game, limits).solve(0)
        assert spy.call_count == expected
    solver.Sweep(game, Limits(work_done=Counter())).solve(0)
    assert spy.call_count == 2


def test_a_late_position_of_a_huge_board_needs_only_its_own_sets():
    game = load_game("dots-and-boxes", rows=8, cols=8)
    state = game.board.all_lines & ~sum(1 << line for line in range(3, 144, 13))
    swept = solve(game, state, solver="sweep")
    assert swept.value == solve(game, state, solver="memo").value
    assert swept.stats.positions == 1 << 11


def test_other_games_are_declined():
    with pytest.raises(UnsupportedGameError, match="not a claim game"):
        solve(CoinRow(), solver="sweep")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda a: a * 2, "disagrees with play"),
        (lambda a: a / 1, "float64"),
        (lambda a: a[:1], "shape"),
    ],
)
def test_a_wrong_array_is_a_game_error(change, message):
    class Wrong(Claims):
        def subset_points(self, taken, items):
            return change(super().subset_points(taken, items))

    with pytest.raises(GameError, match=message):
        solve(Wrong((0, 1, 2, 3)), solver="sweep")


def test_a_wrong_array_is_noticed_even_where_the_opening_hides_it():
    class Wrong(Claims):
        def subset_points(self, taken, items):
            return Claims(tuple(2 * points for points in self.points)).subset_points(taken, items)

    with pytest.raises(GameError, match="disagrees with play"):
        solve(Wrong((0,) * 15 + (1,)), solver="sweep")


@given(st.lists(HUGE, max_size=5), HUGE)
def test_subset_sums(weights, start):
    sums = [sum(w for j, w in enumerate(weights) if k >> j & 1) for k in range(1 << len(weights))]
    assert subset_sums(weights, start).tolist() == [start + total for total in sums]
