"""Compiled rules that differ from the Python ones are caught before any answer is given."""

import ast

import attrs
import pytest

from cgframe import (
    DisagreementError,
    Limits,
    Step,
    compare,
    cross_validate,
    load_solver,
    solve,
)
from cgframe.compiler.front import expressions
from cgframe.compiler.front.constants import constant
from cgframe.solvers.compiled.bridge.translation_cache import TranslationCache
from cgframe.testing import check_game
from games import CoinRow

RARE = 777_777


@pytest.fixture
def faulty_compiler(monkeypatch):
    """It reads the number 1234 as 4321."""

    def literal(t, node):
        return constant(t, 4321 if node.value == 1234 else node.value, written=True)

    monkeypatch.setitem(expressions._EVALUATORS, ast.Constant, literal)
    for name in ("read", "write"):  # the cache cannot tell this compiler from the real one
        monkeypatch.setattr(TranslationCache, name, lambda *_: None)


@attrs.frozen
class Needle:
    """Choose six digits, and then score: nothing, but for one number in the million."""

    where: str = "gain"
    digits: int = 6
    rare: int = RARE

    def initial_state(self):
        return 0, 0

    def is_rare(self, state, where):
        return state == (self.digits, self.rare) and where == self.where

    def legal_moves(self, state):
        if self.is_rare(state, "moves"):
            return [1234]
        return range(10 if state[0] < self.digits else state[0] == self.digits)

    def play(self, state, move):
        count, number = state
        if count < self.digits:
            return Step((count + 1, 10 * number + move), 0, True)
        if self.is_rare(state, "raises"):
            return Step((count + 1, 0), [0, 1][1234 // 2000])
        return Step((count + 1, number == self.rare), 1234 if self.is_rare(state, "gain") else move)

    def final_gain(self, state):
        return -1234 if state[1] and self.where == "ending" else 0


@pytest.mark.parametrize("threads", [pytest.param(1, marks=pytest.mark.slow), 3])
@pytest.mark.parametrize("where", ["gain", "moves", "ending", "raises"])
def test_a_fault_in_one_state_of_a_million(faulty_compiler, where, threads):
    with pytest.raises(DisagreementError, match="the compiled rules differ") as caught:
        solve(Needle(where), solver="compiled", threads=threads)
    state = (7, True) if where == "ending" else (6, RARE)
    assert caught.value.state == state and str(state[0]) in str(caught.value)


@pytest.mark.slow
class HintedNeedle(Needle):
    def candidate_moves(self, state):
        return (
            [0] * (1234 // 1000) if self.is_rare(state, "candidates") else self.legal_moves(state)
        )


@pytest.mark.parametrize("where", ["gain", "candidates"])
def test_a_fault_that_only_the_leaf_search_meets(faulty_compiler, where):
    with pytest.raises(DisagreementError, match=str(RARE)):
        solve(HintedNeedle(where), solver="compiled", threads=1)


def test_the_same_game_compiles_rightly_without_the_fault():
    assert solve(Needle(), solver="compiled").value == 1234


class Branchless(Needle):
    def play(self, state, move):
        count, number = state
        return Step((count + 1, 10 * number + move), number % 2 * count // 5 * -1234, True)


def test_a_common_fault_with_no_branch_of_its_own(faulty_compiler):
    with pytest.raises(DisagreementError):
        solve(Branchless(where=""), solver="compiled")


SMALL = Needle(digits=3, rare=777)


def test_a_solver_that_was_caught_is_caught_again(faulty_compiler):
    solver = load_solver("compiled")(SMALL, Limits())
    for _ in range(2):
        with pytest.raises(DisagreementError):
            solver.solve((0, 0))


def test_auto_warns_and_answers_in_python(eager_auto, faulty_compiler, cli):
    load_solver("compiled")(SMALL, Limits())
    with pytest.warns(RuntimeWarning, match=r"differ .* at the state \(3, 777\)"):
        solution = solve(SMALL)
    assert (solution.value, solution.stats.solver) == (1234, "alpha-beta")
    ran = cli("solve", f"{__file__}:Needle", "--start", "--set", "digits=3", "--set", "rare=777")
    assert ran[:2] == (0, "1234\n") and ran.err.startswith("cgframe: solving in plain Python")


def test_check_and_cross_validate_fail(faulty_compiler):
    (failure,) = check_game(SMALL).failures
    assert failure.check == "solvers" and "(3, 777)" in failure.detail
    with pytest.raises(DisagreementError, match="the compiled rules differ"):
        cross_validate(SMALL)


class Shifty(CoinRow):
    """Compiled rules read a property once."""

    reads = iter(range(10**9))

    def play(self, state, move):
        return super().play(state, move)._replace(gain=self.bonus)

    @property
    def bonus(self):
        return next(self.reads)


def test_compare_counts_it_as_a_failure():
    found = compare(Shifty(), solvers=["compiled"])
    assert found.runs[0].status == "failed" and "the compiled rules differ" in found.disagreement
