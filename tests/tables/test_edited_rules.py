"""A table never answers for rules that were edited, and outlives an edit that changes nothing."""

import functools
import re
import shutil
import sys

import pytest

from cgframe import GameError, InputError, load_game
from cgframe.loading.code_digest import code_digest
from cgframe.tables import build_table, open_table, verify_table
from cgframe.tables.claims import proof
from helpers import finish
from table_helpers import built

# Each <name> is a place for an edit, which shows only at RARE. No sampled game comes near it.
RULES = """
import dataclasses, enum, functools
import attrs
import numpy as np
import table_neighbour
from cgframe import Step, subset_sums

RARE, GLOBAL, NESTED = <rare>, <global>, {"bonus": [<nested>]}
ARRAY = np.array([<array>])

class Prize(enum.Enum):
    ONLY = <enum>

@dataclasses.dataclass
class Settings:
    bonus: int = <dataclass>

@attrs.frozen
class Slotted:
    bonus: int = attrs.field(factory=lambda: <factory>)
    @functools.cached_property
    def more(self): return <slot>

def helper(): return <helper>
def default(bonus=<default>, *, more=<keyword>): return bonus + more
closure = (lambda bonus: lambda: bonus)(<closure>)
partial = functools.partial(int, <partial>)
@functools.cache
def cached(): return <cached>

class Base:
    inherited = <base>
    def bonus(self): return <super>

class Game(Base):
    attribute = <attribute>
    def __init__(self): self.own, self.slotted = <instance>, Slotted()
    @property
    def computed(self): return <property>
    @functools.cached_property
    def lazy(self): return <lazy>
    def bonus(self):
        from table_neighbour import late
        return (
            GLOBAL + NESTED["bonus"][0] + int(ARRAY[0]) + sum(prize.value for prize in Prize)
            + Settings().bonus + Slotted().bonus + self.slotted.more + helper() + default()
            + closure() + partial() + cached() + self.inherited + super().bonus() + self.attribute
            + self.own + self.computed + self.lazy + table_neighbour.BONUS + late()
        )
    def points(self, taken):
        return taken.bit_count() // 3 + (self.bonus() if taken == RARE else 0)
    def initial_state(self): return 0
    def legal_moves(self, taken):
        free = [i for i in range(10) if not taken >> i & 1]
        if taken == RARE and <ends>: return []
        return free[1:] if taken == RARE and <forbids> else free
    def play(self, taken, item):
        gain = self.points(taken | 1 << item) - self.points(taken)
        return Step(taken | 1 << item, gain + <play> * (taken == RARE), gain != 0)
    def final_gain(self, taken): return <final>
    def subset_points(self, taken, items):
        sets = subset_sums([1 << i for i in items], taken).tolist()
        return np.array([self.points(k) + <subset> * (k == RARE) for k in sets])
    def draw_text(self, case): return "<drawing>"
"""
NEIGHBOUR = "BONUS = <module>\ndef late(): return <import>\n"
EDITS = sorted({*re.findall(r"<(\w+)>", RULES + NEIGHBOUR)} - {"rare", "subset", "drawing"})
RARE = 0b0100010111


@pytest.fixture
def rules(write, monkeypatch):
    """Write the rules with one edit, and give their path."""
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(sys, "path", sys.path[:])
    monkeypatch.setattr("cgframe.tables.claims.store._MOST_ITEMS_ALWAYS_PROVED", 0)

    def edited(edit="", source=RULES):
        sys.modules.pop("table_neighbour", None)
        for name, text in (("table_neighbour.py", NEIGHBOUR), ("rules.py", source)):
            for place in (*EDITS, "subset", "drawing"):
                text = text.replace(f"<{place}>", "9" if place == edit else "0")
            path = write(name, text.replace("<rare>", str(RARE)))
        return path

    yield edited
    sys.modules.pop("table_neighbour", None)


@pytest.fixture
def table(rules, tmp_path, monkeypatch):
    monkeypatch.setenv("CGFRAME_CACHE_DIR", str(tmp_path / "cache"))
    built(load_game(rules()), tmp_path / "table", block_bits=8)
    return tmp_path / "table"


@pytest.fixture
def proofs(monkeypatch):
    """The blocks that get proved."""
    blocks, fault_in = [], proof.Prover.fault_in
    monkeypatch.setattr(proof.Prover, "fault_in", lambda p, b: blocks.append(b) or fault_in(p, b))
    return blocks


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.slow
def test_every_edit_is_refused(rules, table):
    for edit in EDITS:
        with pytest.raises(InputError, match="disagrees with the rules"):
            open_table(load_game(rules(edit)), table).values([0])
            pytest.fail(edit)


@pytest.mark.parametrize("edit", ["global", "play", "ends"])
def test_no_command_takes_an_edit(cli, rules, table, edit):
    (table / "values/c/0").unlink()
    (table / "seals/c/0").unlink()
    before, path = files_in(table), rules(edit)
    assert cli("table", "build", path, table).status == 2 and files_in(table) == before
    assert cli("table", "build", rules(), table).status == 0
    ran = cli("solve", rules(edit), "--start", "--table", table)
    assert (ran.status, ran.out) == (2, "") and "disagrees with the rules" in ran.err
    ran = cli("table", "verify", path, table)
    assert ran.status == 1 and "new folder" in ran.out


def test_an_edited_array_neither_loses_the_table_nor_mends_it(rules, table):
    value, game = open_table(load_game(rules()), table).value(0), load_game(rules("subset"))
    assert open_table(game, table).value(0) == value and build_table(game, table).kept == 4
    (table / f"values/c/{RARE >> 8}").unlink()
    with pytest.raises(InputError, match="disagrees with the rules"):
        build_table(game, table)
    assert build_table(load_game(rules()), table).solved == 1


def test_an_unfinished_table_is_not_finished_under_other_rules(rules, tmp_path, monkeypatch):
    def interrupt(_, block):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(proof.Prover, "fault_from", interrupt)
        build_table(load_game(rules()), tmp_path / "table")
    monkeypatch.setattr("cgframe.tables.claims.build._MOST_ITEMS_PROVED", 0)
    with pytest.raises(InputError, match="disagrees with the rules"):
        build_table(load_game(rules("helper")), tmp_path / "table")


def test_a_block_from_a_table_of_edited_rules_is_refused(rules, table, tmp_path):
    built(load_game(rules("helper")), tmp_path / "other", block_bits=8)
    for name in ("values", "seals"):
        shutil.copytree(tmp_path / "other" / name, table / name, dirs_exist_ok=True)
    with pytest.raises(InputError, match="disagrees with the rules"):
        open_table(load_game(rules()), table).value(0)


def test_an_answer_is_checked_against_its_children(rules, table):
    stored = open_table(game := load_game(rules()), table)
    game.own = 9
    with pytest.raises(InputError, match=f"at the state {RARE}"):
        stored.value(RARE)


def test_a_comment_or_a_drawing_needs_no_proof_and_a_refactoring_needs_one(rules, table, proofs):
    value = open_table(load_game(rules("drawing", "# A remark.\n" + RULES)), table).value(0)
    assert not proofs
    for _ in range(2):
        renamed = load_game(rules(source=RULES.replace("helper()", "aide()")))
        assert open_table(renamed, table).value(0) == value and proofs == [3, 2, 1, 0]


def test_another_process_needs_no_proof(cli, rules, table, spawn, proofs):
    assert finish(spawn("table", "build", rules(), "theirs")).status == 0
    assert cli("solve", rules(), "--start", "--table", "theirs").status == 0 and not proofs


@pytest.mark.parametrize(
    "read", ["__import__('os').environ", "os.getenv('BONUS')", "open('bonus')", "np.load('bonus')"]
)
def test_rules_that_read_the_outside_have_no_digest(rules, read):
    source = "import os\n" + RULES.replace("<helper>", read)
    assert code_digest(load_game(rules(source=source))) is None


def test_a_class_that_claims_a_librarys_module_is_read():
    def game(bonus):
        return type("Game", (), {"__module__": "builtins", "play": lambda *_: bonus})()

    assert code_digest(game(1)) == code_digest(game(1)) != code_digest(game(2))


@pytest.mark.parametrize("name", ["dots-and-boxes", "triangle-war", "gems-fight"])
def test_the_bundled_games_have_a_digest_that_play_does_not_change(name):
    before = code_digest(game := load_game(name))
    game.value_bounds(game.play(0, 0).state)
    assert before and code_digest(game) == before


def test_a_slow_proof_has_to_be_asked_for(rules, table, monkeypatch):
    monkeypatch.setattr(proof, "MOST_ITEMS_IN_PYTHON", 0)
    assert verify_table(load_game(rules("play")), table).bad_blocks
    game = load_game(rules("subset"))
    with pytest.raises(InputError, match="cgframe table verify"):
        open_table(game, table).value(0)
    for _ in range(2):  # the second time it takes a sample
        assert not verify_table(game, table).bad_blocks
    assert open_table(game, table).value(1023) == 0


@pytest.mark.parametrize("edit", ["ends", "forbids", "play", "subset"])
def test_no_table_is_kept_of_what_is_not_a_claim_game(rules, tmp_path, edit):
    with pytest.raises(GameError):
        build_table(load_game(rules(edit)), tmp_path / "table")
    assert not list(tmp_path.glob("table/[vz]*"))


def test_compiled_rules_find_an_edit(tmp_path, monkeypatch):
    monkeypatch.setattr(proof, "_LEAST_ITEMS_TO_COMPILE", 0)
    monkeypatch.setattr(proof, "MOST_ITEMS_IN_PYTHON", 0)
    game = load_game("dots-and-boxes", rows=1, cols=3)

    class Edited(type(game)):
        subset_points = type(game).subset_points

        def play(self, state, move):
            step = super().play(state, move)
            return step._replace(gain=step.gain + 9 * (state == RARE))

    built(game, tmp_path, block_bits=8)
    in_python, fault = [], proof.Prover._fault
    monkeypatch.setattr(
        proof.Prover, "_fault", lambda *given: in_python.append(given[2].shape[1]) or fault(*given)
    )
    assert list(verify_table(Edited(1, 3), tmp_path).bad_blocks) == [RARE >> 8]
    assert sorted(in_python) == [1, 1, 1, 256]


def test_a_digest_leaves_a_state_as_it_was():
    class Heap:
        size = 3

        @functools.cached_property
        def takes(self):
            return range(1, self.size + 1)

    class Game:
        start = Heap()

        def legal_moves(self, state):
            return state.takes

    assert code_digest(Game()) and code_digest([(Game(), Game.start)])
    assert not vars(Game.start)  # a copy would carry the moves to a smaller heap
