"""Tables of format 2, which hold any game."""

import dataclasses
import json
import shutil
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest
import zarr
from hypothesis import given, settings
from hypothesis import strategies as st

from cgframe import Case, InputError, Limits, Step, UnsupportedGameError, load_game, solve
from cgframe.solvers.retrograde import Retrograde
from cgframe.solving.external import frames, journal
from cgframe.tables import build_table, open_table, verify_table
from cgframe.tables.keyed import build as keyed_build
from cgframe.tables.keyed import proof
from cgframe.tables.lookup import solver_for
from games import SMALL, Noughts, assert_exact, graphs
from helpers import GAMES, TESTS
from loopy import MuTorere, Rings, Tug, loopy_graphs
from table_helpers import built

GAME = load_game("kalah", pits=3, seeds=1)
NAMED = "kalah", "--set", "pits=3", "--set", "seeds=1"


@pytest.fixture
def table(tmp_path):
    """Format 2 as first written: a tiny Kalah in three blocks. Never make it again."""
    return Path(shutil.copytree(TESTS / "table_v2", tmp_path / "table"))


def verdicts(game, state=None):
    return dict(Retrograde(game).verdicts_from(game.initial_state() if state is None else state))


def files(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_format_2_opens_whole_with_and_without_cgframe(table):
    stored, states = open_table(GAME, table), sorted(wanted := verdicts(GAME))
    assert len(stored) == len(states)
    for state in states:
        assert stored.value(state) == wanted[state].value
        assert stored.distance(state) == solve(GAME, state, solver="memo", ties="quickest").distance
    assert zarr.open_array(table / "value")[:].tolist() == [wanted[s].value for s in states]
    assert not verify_table(GAME, table).bad_blocks


@pytest.mark.slow
@settings(max_examples=25)
@given(loopy_graphs() | graphs(SMALL), st.integers(1, 3))
def test_random_graphs_answer_as_retrograde_does(tmp_path_factory, game, block_bits):
    built(game, folder := tmp_path_factory.mktemp("table"), block_bits=block_bits)
    assert not verify_table(game, folder).bad_blocks
    for state in range(len(game.edges)):  # those that cannot be reached are searched
        ours, theirs = (
            solve(game, state, solver=solver, ties="quickest")
            for solver in (solver_for(folder), "retrograde")
        )
        assert (ours.value, ours.distance) == (theirs.value, theirs.distance)


def test_best_moves_make_progress_where_positions_repeat(tmp_path):
    build_table(game := MuTorere(), tmp_path)
    solver, wanted = solver_for(tmp_path)(game), verdicts(game)
    for state, (value, steps) in wanted.items():
        if value and steps:
            child = game.play(state, solver.solve(state).best_move).state
            assert wanted[child] == (-value, steps - 1)


def test_a_state_that_is_lacking_is_searched_or_refused(cli, table):
    stored, outside = open_table(GAME, table), [(2, 2, 2, 2, 2, 2), (1, 1, 1, 1, 1, 99), "text"]
    for state in outside:
        assert state not in stored
        with pytest.raises(InputError, match="does not hold"):
            stored.values([GAME.initial_state(), state])
    assert_exact(
        GAME, (2, 0, 2, 0, 1, 2), solve(GAME, (2, 0, 2, 0, 1, 2), solver=solver_for(table))
    )


def test_the_commands_answer_from_it(cli, table):
    with_table, without = (
        json.loads(cli("analyze", *NAMED, "--moves", "2", "--json", *more).out)
        for more in (["--table", table], [])
    )
    assert with_table["moves"] == without["moves"] and with_table["solver"] == "table"
    assert "A plays" in cli("play", *NAMED, "--as", "second", "--table", table).out
    for start in (["--start"], ["--moves", "2"]):
        listed = "values", *NAMED, *start, "--distance", "--each-move"
        assert cli(*listed, "--table", table) == (0, cli(*listed).out, "")


def test_statistics_of_noughts_and_crosses(cli):
    build_table(game := Noughts(), "table")
    found = json.loads(cli("table", "stats", f"{GAMES}:Noughts", "table", "--json").out)
    counts = Counter((value, steps) for value, steps in verdicts(game).values() if steps)
    assert (found["positions"], found["finished"], found["longest"]) == (5478, 958, 5)
    assert found["by_distance"] == [
        {"distance": at, "won": counts[1, at], "lost": counts[-1, at]} for at in range(1, 6)
    ]
    assert (found["won"], found["drawn"], found["lost"]) == (2836, 1052, 632)
    assert len(found["example"]["moves"]) == 5
    assert "5,478 positions" in cli("table", "stats", f"{GAMES}:Noughts", "table").out


def test_a_table_from_a_later_position(cli):
    assert cli("table", "build", *NAMED, "late", "--moves", "1 2").status == 0
    stored = open_table(GAME, "late")
    assert GAME.initial_state() not in stored
    assert len(stored) == len(verdicts(GAME, Case.opening(GAME).after(0, 1).state))
    before, ran = files(Path("late")), cli("table", "build", *NAMED, "late")
    assert ran.status == 2 and "another position" in ran.err and files(Path("late")) == before


class Halves:
    """Its states have no layout."""

    def initial_state(self):
        return Fraction(3)

    def legal_moves(self, left):
        return {take for take in (Fraction(1, 2), Fraction(1, 3)) if take <= left}

    def play(self, left, take):
        return Step(left - take, take.denominator)


def test_states_with_no_layout_are_numbered(tmp_path):
    built(game := Halves(), tmp_path, announce=(told := []).append)
    stored, wanted = open_table(game, tmp_path), verdicts(game)
    assert "Fraction" in told[0] and len(stored) == len(wanted) and Fraction(1, 7) not in stored
    assert stored.values(wanted).tolist() == [value for value, _ in wanted.values()]


def test_states_compared_by_identity_are_refused(tmp_path):
    class Lost(Halves):
        def play(self, left, take):
            return Step(Halves())

        def legal_moves(self, state):
            return [] if isinstance(state, Halves) else [1]

    with pytest.raises(UnsupportedGameError, match="write __eq__"):
        build_table(Lost(), tmp_path)


@dataclasses.dataclass(frozen=True)
class Spot:
    at: int
    came_from: int = dataclasses.field(compare=False)


class Remembering(Tug):
    def initial_state(self):
        return Spot(0, 0)

    def legal_moves(self, spot):
        return super().legal_moves(spot.at)

    def play(self, spot, step):
        return Step(Spot(spot.at + step, spot.at))


def test_states_that_are_equal_are_one(tmp_path):
    build_table(Remembering(), tmp_path)
    stored = open_table(Remembering(), tmp_path)
    assert len(stored) == 5 and stored.distance(Spot(3, 99)) == 1


def test_an_attribute_that_comes_to_count_ends_a_table(tmp_path, monkeypatch):
    build_table(Remembering(), tmp_path)
    stricter = dataclasses.make_dataclass("Spot", ["at", "came_from"], frozen=True)
    stricter.__module__ = __name__
    monkeypatch.setitem(globals(), "Spot", stricter)
    with pytest.raises(InputError, match="disagrees with the rules"):
        open_table(Remembering(), tmp_path)


def test_other_files_among_the_scratch_files_are_kept(tmp_path, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(StopError):
        stopping_at(patch, 5)
        build_table(GAME, tmp_path)
    (tmp_path / "scratch" / "thesis.txt").write_text("years of work")
    build_table(GAME, tmp_path)
    assert [file.name for file in (tmp_path / "scratch").iterdir()] == ["thesis.txt"]


def flip_a_bit(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)


DAMAGE = {
    "missing": lambda t: (t / "value/c/1").unlink(),
    "flipped": lambda t: flip_a_bit(t / "key/c/0/1"),
    "emptied": lambda t: (t / "steps/c/1").write_bytes(b""),
    "misplaced": lambda t: shutil.copy(t / "hurried/c/0", t / "hurried/c/1"),
    "rewritten": lambda t: zarr.open_array(t / "value", mode="r+").__setitem__(40, 9),
    "index": lambda t: flip_a_bit(t / "seals/c/0/0"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_is_refused_named_and_repaired(cli, table, damage):
    before = cli("values", *NAMED, "--start", "--table", table)
    DAMAGE[damage](table)
    ran = cli("values", *NAMED, "--start", "--table", table)
    assert ran.status == 2 and "`cgframe table build` will repair it" in ran.err
    ran = cli("table", "verify", "kalah", table)
    assert ran.status and ("index" if damage == "index" else "Block 1 ") in ran.out + ran.err
    assert cli("table", "build", *NAMED, table).status == 0
    assert cli("values", *NAMED, "--start", "--table", table) == before


@pytest.mark.slow
@pytest.mark.parametrize("in_full", [True, False])
@pytest.mark.parametrize("column", ["value", "steps", "hurried", "delayed"])
def test_verify_finds_a_wrong_number_under_sound_seals(tmp_path, monkeypatch, column, in_full):
    write = keyed_build.write_blocks

    def wrongly(folder, contents, first, rows):
        rows[column][7] += first == 1
        return write(folder, contents, first, rows)

    monkeypatch.setattr(keyed_build, "write_blocks", wrongly)
    built(GAME, tmp_path, block_bits=5)
    if not in_full:
        monkeypatch.setattr("cgframe.runtime.limits.Meter.spare_bytes", lambda _: 0)
    found = verify_table(GAME, tmp_path)
    assert (
        "disagrees with the rules at the state" in str(found.bad_blocks) and not found.is_mendable
    )
    with pytest.raises(InputError, match="disagrees with the rules"):
        open_table(GAME, tmp_path).value(sorted(verdicts(GAME))[32 + 7])


RULES = """
    from cgframe import Step
    class Walk:
        def initial_state(self): return 0
        def legal_moves(self, at): return [] if at >= 1200 else [1, 2{more}]
        def play(self, at, step): return Step(at + step, {gain})
        def final_gain(self, at): return {final}
"""
EDITS = [{"more": ", 3"}, {"gain": "int(at == 777)"}, {"final": "-1 - (at == 1201)"}]


@pytest.fixture
def rules(write):
    def load(name, **edits):
        return load_game(
            write(f"{name}.py", RULES.format(**{"more": "", "gain": 0, "final": -1} | edits))
        )

    return load


@pytest.mark.slow
@pytest.mark.parametrize("edit", EDITS, ids=str)
def test_a_table_never_answers_for_edited_rules(rules, tmp_path, edit):
    build_table(rules("first"), folder := tmp_path / "table")
    before, edited = files(folder), rules("edited", **edit)
    for use in (open_table, build_table):
        with pytest.raises(InputError, match="disagrees with the rules"):
            use(edited, folder)
    assert not verify_table(edited, folder).is_mendable and files(folder) == before


def test_a_refactoring_costs_one_proof(rules, tmp_path, monkeypatch):
    build_table(rules("first"), folder := tmp_path / "table")
    fault, proofs = proof.Prover.fault, []
    monkeypatch.setattr(proof.Prover, "fault", lambda self: proofs.append(1) or fault(self))
    for game in (rules("first"), rules("same", gain="0 * at"), rules("same", gain="0 * at")):
        assert open_table(game, folder).value(0) == -1
    assert proofs == [1]


@pytest.mark.parametrize("game", ["connect-four", "triangle-war", "kalah"])
def test_another_games_table(table, game):
    with pytest.raises(InputError, match="holds a table of kalah"):
        open_table(load_game(game), table)


class StopError(BaseException):
    pass


def stopping_at(patch, count):
    """Stop a build as a kill would, just after it has written so many frames."""
    add, calls = frames.Writer.add, []

    def counted(self, columns):
        calls.append(1)
        if len(calls) >= count:
            raise StopError
        return add(self, columns)

    patch.setattr(frames.Writer, "add", counted)
    return calls


@pytest.mark.parametrize("save_every", [0, pytest.param(1000, marks=pytest.mark.slow)])
def test_a_build_that_keeps_being_stopped_gives_the_same_table(tmp_path, monkeypatch, save_every):
    monkeypatch.setattr(journal, "_SAVE_EVERY", save_every)
    game, limits = Rings(2, 40), Limits(threads=1)
    with monkeypatch.context() as patch:
        whole = stopping_at(patch, 10**9)
        built(game, tmp_path / "whole", limits=limits, block_bits=5)
    stops = 0
    while stops < 100:
        with monkeypatch.context() as patch:
            stopping_at(patch, len(whole) // 8)
            try:
                built(game, tmp_path / "stopped", limits=limits, block_bits=5)
                break
            except StopError:
                stops += 1
                with pytest.raises(InputError, match="unfinished"):
                    open_table(game, tmp_path / "stopped")
    assert 7 <= stops <= 11
    assert files(tmp_path / "stopped") == files(tmp_path / "whole")


@pytest.mark.slow
@pytest.mark.parametrize("harm", ["flipped", "edited"])
def test_unfinished_work_is_not_trusted_after_damage_or_an_edit(rules, tmp_path, monkeypatch, harm):
    monkeypatch.setattr(journal, "_SAVE_EVERY", 0)
    with monkeypatch.context() as patch, pytest.raises(StopError):
        stopping_at(patch, 40)
        built(rules("first"), folder := tmp_path / "table", block_bits=8)
    game = rules("edited", gain="int(at == 7)") if harm == "edited" else rules("first")
    for file in (folder / "scratch").glob("*.bin") if harm == "flipped" else ():
        if file.stat().st_size:
            flip_a_bit(file)
    built(game, folder, block_bits=8)
    wanted = verdicts(game)
    assert open_table(game, folder).values(wanted).tolist() == [v for v, _ in wanted.values()]


def test_it_stops_before_the_disk_is_full(cli, monkeypatch):
    usage, room = shutil.disk_usage, iter(range(20, -1000, -1))
    with monkeypatch.context() as patch:
        patch.setattr(
            shutil, "disk_usage", lambda p: usage(p)._replace(free=max(next(room), 0) << 30)
        )
        ran = cli("table", "build", *NAMED, "table")
    assert ran.status == 3 and "nearly full" in ran.err and "run this again" in ran.err
    assert cli("table", "build", *NAMED, "table").status == 0


def test_a_look_up_imports_neither_zarr_nor_the_compiler(spawn, table, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    out, err = spawn("solve", *NAMED, "--start", "--table", table).communicate()
    assert out == f"{solve(GAME).value}\n" and "zstandard" in err
    assert not any(name in err for name in ("zarr", "llvmlite", "cgframe.compiler", "dask"))
