"""A kept translation serves the very same rules, and no others."""

import copy
import re
import sys
from functools import cached_property

import pytest

from cgframe import Limits, Step, load_game, solve
from cgframe.game.rules import Rules
from cgframe.loading.code_digest import code_digest
from cgframe.runtime.limits import Meter
from cgframe.solvers.compiled.alpha_beta.solver import Compiled
from cgframe.solvers.compiled.bridge import rule_translation
from cgframe.solvers.compiled.bridge.compiled_rules import CompiledRules
from cgframe.solvers.compiled.bridge.samples import Samples
from helpers import finish

# Each <name> is a place for an edit.
RULES = """
import abc, dataclasses, enum, functools, random, typing
import cache_neighbour
import cgframe

GLOBAL, NESTED = <global>, {"bonus": [<nested>]}

class Prize(enum.Enum):
    ONLY = <enum>

@dataclasses.dataclass(frozen=True)
class Settings:
    bonus: int = <dataclass>

class Pile(typing.NamedTuple):
    left: int
    def bonus(self): return <state>

class Table:
    __getitem__ = [<borrowed_method>].__getitem__

class Royal(abc.ABC): pass
class King: pass
if <registry>: Royal.register(King)

class Hooks: pass
if <hook>: Hooks.hook = lambda _: 0
TABLE, KING, HOOKS, HOOK = Table(), King(), Hooks(), "hook"

def helper(): return <helper>
def default(bonus=<default>, *, more=<keyword>): return bonus + more
closure = (lambda bonus: lambda: bonus)(<closure>)
@functools.cache
def cached(): return [0]
cached()[0] = <changed_result>

class Base:
    inherited = <base>
    def bonus(self): return <super>

class Game(Base):
    attribute = <attribute>
    def __init__(self): self.own = <instance>
    @property
    def computed(self): return <property>
    @functools.cached_property
    def lazy(self): return <lazy>
    def bonus(self):
        return (
            GLOBAL + NESTED["bonus"][0] + sum(prize.value for prize in Prize) + Settings().bonus
            + helper() + default() + closure() + cached()[0] + self.inherited + super().bonus()
            + self.attribute + self.own + self.computed + self.lazy
            + cache_neighbour.BONUS + cache_neighbour.bonus() + TABLE[0]
            + isinstance(KING, Royal) + hasattr(HOOKS, HOOK)
        )
    def initial_state(self): return Pile(7)
    def legal_moves(self, pile): return [n for n in (1, 2 + <moves>) if n <= pile.left]
    def play(self, pile, n):
        return cgframe.Step(pile._replace(left=pile.left - n), self.bonus() + pile.bonus())
    def final_gain(self, pile): return <final>
    def value_bounds(self, pile): return -99, 99 + <hint>
    def draw_text(self, case): return "<drawing>"
"""
NEIGHBOUR = "BONUS = <module>\ndef bonus(): return <function>\n"
EDITS = sorted({*re.findall(r"<(\w+)>", RULES + NEIGHBOUR)} - {"drawing"})


@pytest.fixture
def rules(write, monkeypatch):
    """Write the rules with one edit, and give their path."""
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(sys, "path", sys.path[:])

    def edited(edit="", source=RULES):
        sys.modules.pop("cache_neighbour", None)
        for name, text in (("cache_neighbour.py", NEIGHBOUR), ("rules.py", source)):
            path = write(name, re.sub(r"<(\w+)>", lambda at: "09"[at[1] == edit], text))
        return path

    yield edited
    sys.modules.pop("cache_neighbour", None)


class TranslatedError(BaseException):
    pass


@pytest.fixture
def is_kept(monkeypatch):
    """Tell whether the cache has a translation for a game."""

    def refuse(*_):
        raise TranslatedError

    def ask(game, state=None):
        samples = Samples(rules := Rules(game), hinted=True)
        samples.add_games_from(rules.initial_state() if state is None else state, Meter(Limits()))
        with monkeypatch.context() as patch:
            patch.setattr(rule_translation, "translate_rules", refuse)
            try:
                return bool(CompiledRules(rules, samples, Compiled.kernel))
            except TranslatedError:
                return False

    return ask


def test_no_edit_is_answered_from_the_cache(rules, is_kept):
    assert solve(load_game(rules()), solver="compiled").value == 0
    assert [edit for edit in EDITS if is_kept(load_game(rules(edit)))] == []
    assert is_kept(load_game(rules("drawing", RULES + "# A remark.\n")))


def test_rules_that_compare_tuples_by_identity_are_not_kept(rules, is_kept):
    source = "ONE = TWO = 1, 2\n" + RULES.replace("<helper>", "ONE is TWO")
    solve(game := load_game(rules(source=source)), solver="compiled")
    assert not is_kept(game)


def test_a_module_that_the_rules_never_import_is_not_run(rules, write):
    write("cache_viewer.py", "raise SystemExit")
    source = RULES + "    def __str__(self):\n        import cache_viewer\n"
    assert solve(load_game(rules(source=source)), solver="compiled").value == 0


def test_a_cached_property_that_the_rules_never_read_is_not_run(rules):
    source = RULES + "    @functools.cached_property\n    def value(self): raise SystemExit\n"
    assert solve(load_game(rules(source=source)), solver="compiled").value == 0


def test_a_cached_property_that_only_the_translator_has_read_is_asked_again(rules, is_kept):
    source = RULES.replace("99 + <hint>", "99 + self.slack")
    source += "    @functools.cached_property\n    def slack(self): return <slack>\n"
    solve(load_game(rules(source=source)), solver="compiled")
    assert is_kept(load_game(rules(source=source)))
    assert not is_kept(load_game(rules("slack", source)))


class Board:
    def __init__(self):
        self.left, self.pot = 5, 0

    @cached_property
    def score(self):
        return self.pot

    @cached_property
    def twin(self):
        return Board()


class CopiedStart:
    def __init__(self):
        self.start, self.shared = Board(), ()
        for _ in range(99):
            self.shared = self.shared, self.shared

    def __invert__(self):
        return self.start.twin

    def initial_state(self):
        return self.start

    def legal_moves(self, board):
        return [take for take in (1, 2) if take <= board.left]

    def play(self, board, take):
        board = copy.copy(board)
        board.left, board.pot = board.left - take, board.pot + 3
        return Step(board)

    def final_gain(self, board):
        return board.score


def test_a_digest_ends_and_leaves_the_states_as_they_are():
    assert code_digest(game := CopiedStart()) and vars(game.start) == {"left": 5, "pot": 0}
    assert solve(game, solver="memo").value == 12


def test_a_property_is_asked_again(rules, is_kept, monkeypatch):
    source = RULES.replace("<property>", "random.getrandbits(1)")
    monkeypatch.setattr("random.getrandbits", {1: 0}.get)
    solve(game := load_game(rules(source=source)), solver="compiled")
    assert is_kept(game)
    monkeypatch.setattr("random.getrandbits", {1: 1}.get)
    assert not is_kept(game)


def test_another_position_is_served_only_if_its_states_have_the_same_form(is_kept):
    solve(game := load_game("kalah", pits=3, seeds=2), solver="compiled")
    assert is_kept(game, game.play(game.initial_state(), 0).state)
    assert not is_kept(game, load_game("kalah", pits=4, seeds=2).initial_state())


@pytest.mark.slow
def test_a_later_run_does_not_import_the_translator(rules, spawn, monkeypatch):
    monkeypatch.setenv("PYTHONVERBOSE", "1")
    command = "solve", rules("helper", "FRESH = 1\n" + RULES.replace("+ helper()", "+ FRESH"))
    first, second = (finish(spawn(*command, "--start", "--solver", "compiled")) for _ in range(2))
    assert first.out == second.out == f"{solve(load_game(command[1]), solver='memo').value}\n"
    assert "cgframe.compiler.front" in first.err and "cgframe.compiler.front" not in second.err
