"""States with no hash: lists, dicts, arrays and mutable dataclasses."""

import copy
import json
import pickle
from collections import OrderedDict, deque, namedtuple
from dataclasses import dataclass, field

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cgframe import Case, GameError, Step, all_values, analyze, cross_validate, search_tree, solve
from cgframe.errors import MutationError
from cgframe.game.snapshots import frozen, hashable
from cgframe.testing import assert_sound, check_game


class Heaps:
    """Take one or two from a heap, and score them. Emptying a heap earns another turn."""

    def __init__(self, pack=tuple, unpack=list):
        self.pack, self.unpack = pack, unpack

    def initial_state(self):
        return self.pack([3, 4, 2])

    def legal_moves(self, state):
        return [(at, n) for at, size in enumerate(self.unpack(state)) for n in (1, 2) if n <= size]

    def play(self, state, move):
        heaps, (at, count) = self.unpack(state), move
        heaps[at] -= count
        return Step(self.pack(heaps), count + at, not heaps[at])

    def final_gain(self, state):
        return sum(self.unpack(state)) - 1

    def format_move(self, state, move):
        return f"{move[1]}/{self.unpack(state)[move[0]]}@{move[0]}"

    def draw_text(self, case):
        return str(self.unpack(case.state))


class Hinted(Heaps):
    def value_bounds(self, state):
        return -4 * sum(self.unpack(state)) - 1, 4 * sum(self.unpack(state)) + 1

    def table_key(self, state):
        return self.unpack(state)

    def candidate_moves(self, state):
        return self.legal_moves(state)[::-1]


@dataclass
class Board:
    heaps: object
    note: object = field(default_factory=object, compare=False)


class OwnEquality:
    def __init__(self, heaps):
        self.heaps, self.history = heaps, [object()]

    def __eq__(self, other):
        return self.key() == other.key()

    def key(self):
        return self.heaps


Pair = namedtuple("Pair", "heaps turn")
FORMS = {
    "list": (list, list),
    "lists": (lambda h: [[n] for n in h], lambda s: [n for (n,) in s]),
    "dict": (
        lambda h: dict(sorted(enumerate(h), key=lambda p: p[1])),
        lambda s: [s[0], s[1], s[2]],
    ),
    "array": (np.array, lambda s: s.tolist()),
    "tuple of an array": (lambda h: (np.array(h), 1), lambda s: s[0].tolist()),
    "dataclass": (Board, lambda s: [*s.heaps]),
    "dataclass of an array": (lambda h: Board(np.array(h), None), lambda s: s.heaps.tolist()),
    "own equality": (OwnEquality, lambda s: [*s.heaps]),
    "named tuple": (lambda h: Pair(h, 0), lambda s: [*s.heaps]),
    "a list only later": (lambda h: h if sum(h) < 7 else tuple(h), list),
}
each_form = pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)


@each_form
@pytest.mark.parametrize("solver", ["memo", "bottom-up", "alpha-beta", "retrograde", "auto"])
@pytest.mark.parametrize("rules", [Heaps, Hinted])
def test_a_solver_does_just_what_it_does_with_tuples(form, solver, rules):
    found, wanted = (solve(game, solver=solver) for game in (rules(*form), rules()))
    assert (found.value, found.best_move) == (wanted.value, wanted.best_move)
    assert found.stats.positions == wanted.stats.positions


@pytest.mark.slow
@each_form
def test_ties_analyses_and_trees_are_those_of_tuples(form):
    game, plain = Heaps(*form), Heaps()
    for ties in ("first", "quickest"):
        found, wanted = (solve(each, ties=ties) for each in (game, plain))
        assert (found.best_move, found.distance) == (wanted.best_move, wanted.distance)
    found, wanted = (analyze(Case.opening(each).after((1, 2), (0, 1))) for each in (game, plain))
    assert str(found) == str(wanted) and len(found.review) == 2
    for solver in ("memo", "alpha-beta", "bottom-up"):
        found, wanted = (search_tree(each, solver=solver).passes[-1] for each in (game, plain))
        for one, other in zip(found.walk(), wanted.walk(), strict=True):
            assert (one.kind, one.value) == (other.kind, other.value)


@each_form
def test_all_values_lists_and_looks_up_the_games_own_states(form):
    pack, unpack = form
    values = all_values(Heaps(*form))
    assert {tuple(unpack(state)): value for state, value in values.items()} == all_values(Heaps())
    assert values[pack([1, 0, 2])] == solve(Heaps(), (1, 0, 2)).value
    assert pack([9, 9, 9]) not in values
    assert cross_validate(Heaps(*form), solvers=["memo", "alpha-beta"], samples=5).states > 1


@pytest.mark.slow
@pytest.mark.parametrize("form", ["lists", "dataclass of an array"])
def test_the_checks_pass(form):
    assert_sound(Hinted(*FORMS[form]))


def test_positions_may_repeat():
    class Tug:
        positions_may_repeat = True

        def initial_state(self):
            return {"at": [0]}

        def legal_moves(self, state):
            return [] if abs(state["at"][0]) == 3 else [1, 2][: 1 + (state["at"][0] == 1)]

        def play(self, state, move):
            return Step({"at": [-state["at"][0] - move]})

    assert len(all_values(Tug())) == 2
    assert analyze(Tug()).line_repeats


def test_a_sum_of_lists():
    class Nim:
        def initial_state(self):
            return [30, 41, 52]

        def legal_moves(self, heaps):
            return [(at, left) for at, size in enumerate(heaps) for left in range(size)]

        def play(self, heaps, move):
            return Step([move[1] if at == move[0] else size for at, size in enumerate(heaps)])

        def final_gain(self, heaps):
            return -1

        def independent_parts(self, heaps):
            return [[size] for size in heaps]

    assert [solve(Nim(), heaps).value for heaps in ([30, 41, 52], [30, 41, 55])] == [1, -1]
    assert solve(Nim()).stats.solver == "grundy"


@pytest.mark.parametrize("form", ["list", "lists", "dataclass"])
@pytest.mark.parametrize("solver", ["memo", "bottom-up", "auto"])
def test_a_rule_that_changes_its_state_only_once_is_caught(form, solver):
    class Careless(Heaps):
        def play(self, state, move):
            step = super().play(state, move)
            if self.unpack(state) == [0, 0, 1]:
                (state.heaps if form == "dataclass" else state).reverse()
            return step

    with pytest.raises(MutationError, match="changed the state that it was given"):
        solve(Careless(*FORMS[form]), solver=solver)


def test_a_change_to_a_board_inside_a_tuple_is_caught():
    @dataclass(unsafe_hash=True)
    class Pile:
        size: int

    class Careless(Heaps):
        def play(self, state, move):
            state[0].size -= 1
            return Step((Pile(state[0].size),))

    with pytest.raises(MutationError):
        solve(Careless(lambda _: (Pile(4),), lambda state: [state[0].size]))


def test_a_state_that_holds_itself_is_refused():
    state = []
    state.append(state)
    with pytest.raises(GameError, match="holds itself"):
        solve(Heaps(list, lambda _: [1]), state)


VALUES = st.recursive(
    st.integers(0, 1) | st.sets(st.integers(0, 1)),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.tuples(inner)
        | st.dictionaries(st.integers(0, 1), inner)
        | st.builds(deque, st.lists(inner, max_size=1))
        | st.builds(Board, inner)
    ),
    max_leaves=3,
)


@given(st.lists(VALUES, min_size=8, max_size=8))
def test_frozen_copies_are_equal_just_when_the_values_are(values):
    for one in values:
        assert len({frozen(one), frozen(copy.deepcopy(one))}) == 1
        assert [frozen(one) == frozen(other) for other in values] == [one == v for v in values]


def test_what_equality_would_blur_is_kept_apart():
    class Marked(list):
        pass

    first, second = Marked(), Marked()
    first.turn, second.turn = 1, 2
    zeros = np.zeros((2, 2), int)
    for one, other in (
        (first, second),
        (OrderedDict(a=1, b=2), OrderedDict(b=2, a=1)),
        (zeros, zeros.reshape(4)),
        (zeros + np.triu(zeros + 1), (zeros + np.triu(zeros + 1)).T),
        (Board(zeros), Board(zeros + 1)),
    ):
        assert hashable(one) != hashable(other)
    assert pickle.loads(pickle.dumps(hashable([zeros]))) == hashable([zeros])


LISTS = """
    from cgframe import Step

    class Board:
        def __init__(self, cells):
            self.cells = cells

    class Game:
        def __init__(self, size=2):
            self.size = size

        def initial_state(self):
            return WRAP([0] * self.size)

        def legal_moves(self, state):
            return [at for at, cell in enumerate(CELLS) if not cell]

        def play(self, state, move):
            return Step(WRAP([cell or int(at == move) for at, cell in enumerate(CELLS)]), move)
"""


def test_the_commands_take_lists(cli, write):
    rules = write("rules.py", LISTS.replace("WRAP", "").replace("CELLS", "state"))
    rows = [json.loads(row) for row in cli("values", rules, "--start", "--json").out.splitlines()]
    assert rows[0] == {"state": [0, 0], "value": 1} and len(rows) == 4
    assert '"[0, 1]",0' in cli("values", rules, "--start", "--distance").out
    assert "[0, 1]" in cli("tree", rules, "--start").out
    assert "A wins by 1" in cli("play", rules, stdin="1\n").out


def test_a_class_that_is_hashed_by_identity_is_named(cli, write, monkeypatch):
    rules = write("rules.py", LISTS.replace("WRAP", "Board").replace("CELLS", "state.cells"))
    advice = "Board is compared by identity; write __eq__ and __hash__ for it"
    assert advice in check_game(rules).failures[0].detail
    monkeypatch.setattr("cgframe.runtime.limits._CHECK_EVERY", 0)
    monkeypatch.setattr("cgframe.cli.output._SLOW_SECONDS", 1e9)
    assert cli("solve", rules, "--start").err == ""
    monkeypatch.setattr("cgframe.cli.output._SLOW_SECONDS", 0)
    ran = cli("solve", rules, "--start")
    assert (ran.out, ran.err.count(advice)) == ("1\n", 1)
    assert cli("solve", "kalah", "--start", "--set", "pits=2").err == ""


BOARD_WITH_NO_REPR = """
    from cgframe import Step

    class Board:
        def __init__(self, cells):
            self.cells = cells

        def __eq__(self, other):
            return self.cells == other.cells

        def __str__(self):
            return "|".join(map(str, self.cells))

    class Game:
        def initial_state(self):
            return Board([1, 2])

        def legal_moves(self, board):
            return board.cells[:1]

        def play(self, board, move):
            return Step(Board(board.cells[1:]), move)
"""


def test_a_board_with_no_repr_is_never_shown_by_its_address(cli, write):
    rules = write("rules.py", BOARD_WITH_NO_REPR)
    assert '"Board(cells=[1, 2])",-1' in cli("values", rules, "--start").out
    assert "Board(cells=[2])" in cli("tree", rules, "--start").out
    assert cli("analyze", rules, "--start").out.startswith("1|2\n")
