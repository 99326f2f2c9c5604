"""A user's typed program. `mypy` is its test, and it is never run.

Each ignored error is a mistake that must be caught: strict mypy reports an ignore that is unused.
"""

import dataclasses
from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple, assert_type

import attrs
from hypothesis.strategies import SearchStrategy

from cgframe import (
    Case,
    ExtraTurnGame,
    Limits,
    Result,
    Solution,
    Solver,
    Step,
    analyze,
    compare,
    cross_validate,
    load_game,
    load_solver,
    read_cases,
    solve,
)
from cgframe.analysis import Analysis
from cgframe.protocol import HasCandidateMoves, HasValueBounds
from cgframe.testing import assert_sound, reachable_cases, reachable_states
from cgframe_kalah import Kalah
from cgframe_triangle_war import TriangleWar


@attrs.frozen
class Pile:
    size: int = 5

    def initial_state(self) -> int:
        return self.size

    def legal_moves(self, left: int) -> list[str]:
        return ["one", "two"][:left]

    def play(self, left: int, move: str) -> Step[int]:
        return Step(left - (1 if move == "one" else 2), gain=1)

    def value_bounds(self, left: int) -> tuple[int, int]:
        return -left, left


class Row(NamedTuple):
    start: int
    stop: int


End = Literal["left", "right"]


@dataclasses.dataclass(frozen=True)
class Coins:
    def initial_state(self) -> Row:
        return Row(0, 4)

    def legal_moves(self, state: Row) -> Iterator[End]:
        yield "left"

    def play(self, state: Row, move: End) -> Step[Row]:
        return Step(state._replace(start=state.start + 1))


class Loose:
    """A bare `Step`, static methods, and a parameter that is wider than it need be."""

    def initial_state(self) -> frozenset[int]:
        return frozenset({1, 2})

    @staticmethod
    def legal_moves(state: Iterable[int]) -> Iterable[int]:
        return state

    @staticmethod
    def play(state: frozenset[int], move: int) -> Step:
        return Step(state - {move})


class Declared(ExtraTurnGame[int, int]):
    def initial_state(self) -> int:
        return 3

    def legal_moves(self, state: int) -> range:
        return range(state)

    def play(self, state: int, move: int) -> Step[int]:
        return Step(move)


class Greedy(Solver[int, str]):
    def search(self, state: int) -> tuple[int, str]:
        move, child, gain, _ = self.rules.edges(state)[0]
        assert_type(child, int)
        return gain, move


def types_follow_from_the_game() -> None:
    assert_type(solve(Pile()), Solution[str])
    assert_type(solve(Pile(), 3, solver=Greedy).best_move, str | None)
    assert_type(solve(Coins(), Row(1, 2)).best_move, End | None)
    assert_type(solve(Loose()).best_move, int | None)
    assert_type(solve(Declared()).best_move, int | None)
    assert_type(Greedy(Pile()).solve(3), Solution[str])
    assert_type(case := Case.opening(Pile()).after("one"), Case[int, str])
    assert_type(Case(Kalah(), (1, 1)).state, tuple[int, ...])
    assert_type(read_cases(TriangleWar, "games.txt"), list[Case[int, int]])
    assert_type(analyze(case), Analysis[int, str])
    assert_type(analyze(Coins()).line, tuple[End, ...])
    assert_type(analyze(Pile(), 2).moves[0].move, str)
    assert_type(compare([case]).cases[0], Case[int, str])
    assert_type(compare(Coins()).runs[0].solution, Solution[str] | None)
    assert_type(compare(Coins()).runs[0].best_move_name, str | None)
    assert_type(reachable_states(Coins()), SearchStrategy[Row])
    assert_type(reachable_cases(Pile()), SearchStrategy[Case[int, str]])
    _hinted: HasValueBounds[int] = Pile()


class BareSolver(Solver):
    def search(self, state: Any) -> tuple[int, Any]:
        return 0, self.rules.moves(state)[0]


def bare_names_suit_any_game(case: Case, result: Result, step: Step) -> list[Solution]:
    assert_type(case.state, Any)
    assert_type(step.state, Any)
    assert_type(read_cases("kalah", "games.txt"), list[Case[Any, Any]])
    assert_type(analyze(load_game("kalah")).case.state, Any)
    bare_names_suit_any_game(Case.opening(Pile()), Result(1, 0, solve(Pile())), Pile().play(1, ""))
    return [
        result.solution,
        solve(Coins(), solver=BareSolver),
        solve(load_game("kalah"), (1, 1)),
        load_solver("memo")(Pile(), Limits()).solve(3),
    ]


def wrong_states() -> None:
    solve(Pile(), "five")  # type: ignore[misc]
    analyze(Pile(), (1, 2))  # type: ignore[misc]
    cross_validate(Coins(), 0)  # type: ignore[misc]
    Case(Pile(), "five")  # type: ignore[misc]
    Greedy(Pile()).solve("five")  # type: ignore[arg-type]


def wrong_moves() -> None:
    Case.opening(Pile()).after(1)  # type: ignore[arg-type]
    Case.opening(Coins()).after("middle")  # type: ignore[arg-type]
    Coins().play(Row(0, 1), analyze(Pile()).line[0])  # type: ignore[arg-type]


def misused_best_moves() -> None:
    best = solve(Pile()).best_move
    Pile().play(5, best)  # type: ignore[arg-type]
    if best is not None:
        print(best + 1)  # type: ignore[operator]
    if solution := compare(Declared()).runs[0].solution:
        Declared().play(3, solution.best_move or 0)  # type: ignore[arg-type]


class Partial:
    def initial_state(self) -> int:
        return 5

    def legal_moves(self, state: int) -> list[int]:
        return [1] * state


class OtherMove(Partial):
    def play(self, state: int, move: str) -> Step[int]:
        return Step(state - len(move))


class OtherNextState(Partial):
    def play(self, state: int, move: int) -> Step[str]:
        return Step(str(state - move))


class NoStep(Partial):
    def play(self, state: int, move: int) -> tuple[int, int, bool]:
        return state - move, 0, False


def methods_that_disagree() -> None:
    solve(Partial())  # type: ignore[arg-type]
    solve(OtherMove())  # type: ignore[misc]
    solve(OtherNextState())  # type: ignore[misc]
    assert_sound(NoStep())  # type: ignore[arg-type]


class WrongHint(Pile, HasCandidateMoves[int, str]):
    def candidate_moves(self, state: int) -> list[int]:  # type: ignore[override]
        return [1]


class WrongSearch(Solver[int, str]):
    def search(self, state: int) -> tuple[int, int]:  # type: ignore[override]
        return 0, 1


def a_solver_of_another_game() -> None:
    Greedy(Coins())  # type: ignore[arg-type]


def a_fractional_gain() -> Step[int]:
    return Step(0, gain=0.5)  # type: ignore[arg-type]
