"""Retrograde analysis in external memory, against the plain solvers and judges."""

import tempfile
from math import inf
from pathlib import Path

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cgframe import Case, GameError, Limits, Step, UnsupportedGameError, load_game
from cgframe.errors import CycleError, DisagreementWarning, ScoringCycleError
from cgframe.runtime.limits import Meter
from cgframe.solvers.retrograde import Retrograde
from cgframe.solving.external import compiled_expansion
from cgframe.solving.external.analysis import Analysis
from cgframe.solving.external.frames import keys_in
from cgframe.solving.external.sorting import stretches
from cgframe.solving.external.threads import ThreadPool
from cgframe.solving.keys import choosing
from games import SMALL, WIDE, CoinRow, Graph, Line, graphs
from loopy import LoopyGraph, MuTorere, Rings, iterated_distances, iterated_values, loopy_graphs


@pytest.fixture
def few_samples(monkeypatch):
    """A game that the samples cover whole is not compiled, and holds no surprises."""
    monkeypatch.setattr(choosing, "_NEAREST", 1000)


def analysed(game, block, threads=2):
    """Return each state's row, in the order of the keys, and the analysis."""
    with tempfile.TemporaryDirectory() as folder:
        analysis = Analysis(Case.opening(game), Path(folder), Meter(Limits()), pytest.fail, block)
        pieces, _ = analysis.run(ThreadPool(analysis.open(threads)))
        worker, rows = analysis.worker, {}
        for stretch in stretches(worker.scratch, pieces, block, max(block // 2, 1)):
            columns = stretch.read(worker.scratch)
            for at, state in enumerate(worker.codec.decode(*keys_in(columns).values())):
                assert state not in rows
                rows[state] = {name: column[at] for name, column in columns.items()}
        return rows, analysis


def assert_as_retrograde(game, rows):
    verdicts = dict(Retrograde(game).verdicts_from(game.initial_state()))
    assert rows.keys() == verdicts.keys()
    for state, (value, steps) in verdicts.items():
        assert (rows[state]["value"], rows[state]["steps"]) == (
            value,
            steps if value else bool(steps),
        )


@settings(max_examples=60)
@given(loopy_graphs() | graphs(SMALL) | graphs(WIDE), st.sampled_from([1, 2, 4, 64]))
def test_random_graphs_in_many_shards(game, block):
    rows, _ = analysed(game, block)
    assert list(rows) == sorted(rows)
    assert_as_retrograde(game, rows)
    left = iterated_distances(game, values := iterated_values(game))
    for state, row in rows.items():
        if "hurried" in row:
            stored = [inf if row[name] < 0 else row[name] for name in ("hurried", "delayed")]
            assert stored == [left[state, True], left[state, False]]
        elif values[state]:
            assert row["steps"] == left[state, values[state] > 0]


def loopy(edges, endings):
    plain = [[edge if type(edge) is tuple else (edge, 0, False) for edge in each] for each in edges]
    return LoopyGraph(tuple(map(tuple, plain)), endings)


@attrs.frozen
class TakeAny:
    """Its layers' keys alternate."""

    def initial_state(self):
        return 2500, 0

    def legal_moves(self, state):
        return range(1, 2501) if state[0] == 2500 else [1] * (state[0] > 0 and state[1])

    def play(self, state, take):
        return Step((state[0] - take, 1 - state[1]))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "block"),
    [
        # The soonest mail is for a shard that has settled, while another has a win in hand.
        (loopy([[4, 1], [5, 2], [6, 3], [2], [], [], []], (0, 0, 0, 0, -3, -2, -1)), 1),
        # A shard sends for one state, and later for all.
        (loopy([[(1, 1, False), 2], [2, (3, -1, False)], [1], [4], [3]], (0,) * 5), 4),
        pytest.param(TakeAny(), 1 << 20, marks=pytest.mark.slow),
        (Rings(3, 150), 32),
        (Rings(3, 150, stake=0), 32),
        (MuTorere(), 256),
        (CoinRow(tuple(n * n % 7 for n in range(30))), 64),
    ],
    ids=repr,
)
def test_larger_games(game, block):
    assert_as_retrograde(game, analysed(game, block)[0])


@pytest.mark.slow
@pytest.mark.parametrize(
    "game",
    [
        Rings(2, 3000, stake=0),
        Line(2100),
        load_game("kalah", pits=3, seeds=3),
        load_game("connect-four", rows=4, cols=3),
    ],
)
def test_compiled_rules(game, few_samples):
    rows, analysis = analysed(game, 1 << 12)
    assert isinstance(analysis.worker.expander, compiled_expansion.CompiledExpander)
    assert_as_retrograde(game, rows)


@attrs.frozen
class Surprises:
    """A long walk, at the far end of which states take forms that no sample has shown."""

    def initial_state(self):
        return 0, None

    def legal_moves(self, state):
        return [] if state[0] >= 2500 else [1, 2]

    def play(self, state, step):
        at = state[0] + step
        return Step((at, {2300: "late", 2400: (-(1 << 70), at)}.get(at)))

    def final_gain(self, state):
        return state[0] % 2 - 2


@pytest.mark.slow
def test_keys_grow_to_fit(few_samples):
    rows, analysis = analysed(Surprises(), 1 << 12)
    assert_as_retrograde(Surprises(), rows)
    assert analysis.worker.codec.form.bits > 64 and analysis._progress.restarts


@pytest.mark.slow
def test_compiled_rules_that_differ_are_dropped(monkeypatch, few_samples):
    call = compiled_expansion.CompiledExpander._audit

    def miscompiled(self, state, found):
        found.final[-1] += 1
        call(self, state, found)

    monkeypatch.setattr(compiled_expansion.CompiledExpander, "_audit", miscompiled)
    with pytest.warns(DisagreementWarning):
        assert_as_retrograde(Line(3000), analysed(Line(3000), 1 << 12)[0])


@pytest.mark.parametrize("block", [1, 64])
@pytest.mark.parametrize(
    ("kind", "gain", "error"), [(Graph, 0, CycleError), (LoopyGraph, 1, ScoringCycleError)]
)
def test_a_cycle_that_may_not_be_is_named(block, kind, gain, error):
    edges = ((1, 0, False),), ((2, gain, False), (3, 0, False)), ((1, 0, False),), ()
    with pytest.raises(error, match=r"1 -> 2 -> 1|2 -> 1 -> 2"):
        analysed(kind(edges, (0, 0, 0, 1)), block)


@pytest.mark.parametrize("gain", [1 << 61, (1 << 61) - 1])
def test_values_past_the_limit_are_refused(gain):
    game = Graph((((1, gain, True),), ((2, gain, True),), ()), (0, 0, 0))
    with pytest.raises(UnsupportedGameError, match="61 bits"):
        analysed(game, 64)


def test_a_fault_of_the_rules_is_reported():
    with pytest.raises(GameError, match="IndexError"):
        analysed(Graph((((1, 0, False),), ()), (0,)), 64)
