"""Deep games, wide games and tight limits."""

import sys

import attrs
import pytest

from cgframe import DisagreementError, Step, load_solver, solve
from helpers import TESTS, finish

STONES = TESTS / "solvers" / "compiled" / "natural" / "dp_k_stones.py"


class Wide:
    def __init__(self):
        self.listings = 0

    def initial_state(self):
        return 3

    def legal_moves(self, left):
        self.listings += 1
        return range(2000 if left else 0)

    def play(self, left, move):
        return Step(max(left - 1 - move % 2, 0), move + 1, left % 3 == 0)


class KeyedWide(Wide):
    def table_key(self, left):
        return -left


@pytest.mark.parametrize("cls", [Wide, KeyedWide])
def test_many_moves_are_not_listed_again_for_each_move(cls):
    assert solve(game := cls(), solver="alpha-beta").value == solve(cls(), solver="memo").value
    assert game.listings < 100


@attrs.frozen
class RareFault:
    """Python and the compiled code differ at one move, since the rules read a changing global."""

    def initial_state(self):
        return 2

    def legal_moves(self, left):
        return range(20_000 if left else 0)

    def play(self, left, move):
        if move == 12_345:
            return Step(0, STAKES[0])
        return Step(left - 1)


STAKES = [5]


@pytest.mark.parametrize("name", ["compiled", "compiled-retrograde"])
def test_the_audit_finds_one_move_among_very_many(name, monkeypatch):
    solver = load_solver(name)(RareFault())
    monkeypatch.setitem(globals(), "STAKES", [6])
    with pytest.raises(DisagreementError):
        solver.solve(2)


@pytest.mark.slow
@pytest.mark.parametrize(
    "solver", [pytest.param("compiled", marks=pytest.mark.slow), "compiled-retrograde"]
)
def test_depth_does_not_depend_on_the_threads(spawn, solver):
    allowed = ",".join(map(str, range(1, 101)))
    options = "--set", f"allowed={allowed}", "--set", "pile=100000", "--solver", solver
    ran = finish(
        spawn("solve", STONES, "--start", *options, "--threads", 32, "--memory-limit", "500M")
    )
    assert (ran.out, ran.err) == ("1\n", "")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("job", "value"),
    [
        # No room for the compiler; none for vectors; and none for Python beside the compiler.
        pytest.param(
            "kalah --set pits=5 --set seeds=3 --memory-limit 70M", 6, marks=pytest.mark.slow
        ),
        ("dots-and-boxes --set rows=2 --set cols=4 --memory-limit 70M", 2),
        ("kalah --set seeds=3 --memory-limit 105M", 2),
    ],
)
def test_auto_finishes_in_little_memory(spawn, job, value):
    assert finish(spawn("solve", *job.split(), "--start")) == (0, f"{value}\n", "")


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux counts mapped memory as data")
def test_memory_is_taken_as_it_is_needed(spawn):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_DATA, (600 << 20, 600 << 20))

    options = "--set", "seeds=3", "--solver", "compiled", "--threads", 16
    ran = finish(spawn("solve", "kalah", "--start", *options, preexec_fn=limit))
    assert (ran.out, ran.err) == ("2\n", "")
