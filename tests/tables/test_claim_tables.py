import errno
import json
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event

import numpy as np
import pytest
import zarr

from cgframe import InputError, Limits, load_game
from cgframe.runtime.limits import Meter
from cgframe.runtime.locking import locked
from cgframe.solvers.memo import Memo
from cgframe.tables import build_table, open_table, verify_table
from clocks import WorkClock
from games import Claims
from helpers import TESTS, not_on_windows
from table_helpers import built

FIXTURE = TESTS / "table_v1"
GAME = load_game("dots-and-boxes", rows=1, cols=3)
NAMED = ("dots-and-boxes", "--set", "rows=1", "--set", "cols=3")


@pytest.fixture
def table(tmp_path):
    """Format 1 as first written: 1x3 Dots-and-Boxes in four blocks. Never make it again."""
    return Path(shutil.copytree(FIXTURE, tmp_path / "table"))


def all_values(game, count):
    memo = Memo(game)
    return [memo.solve(state).value for state in range(count)]


def test_format_1_opens_whole_with_and_without_cgframe(table):
    expected = all_values(GAME, 1024)
    assert open_table(GAME, table).values(np.arange(1024)).tolist() == expected
    assert zarr.open_array(table / "values", mode="r")[:].tolist() == expected


@pytest.mark.parametrize("block_bits", [pytest.param(2, marks=pytest.mark.slow), 6, 20])
@pytest.mark.parametrize("spread", [1, 100, 10**12])
def test_any_points_and_blocks_match_memo(tmp_path, block_bits, spread):
    game = Claims((0, *np.random.default_rng(1).integers(-spread, spread, 254).tolist(), 0))
    built(game, tmp_path, block_bits=block_bits)
    assert open_table(game, tmp_path).values(range(256)).tolist() == all_values(game, 256)
    assert not verify_table(game, tmp_path).bad_blocks


def test_look_ups_keep_their_shape_and_check_their_range(table):
    stored = open_table(GAME, table)
    assert stored.values([[1023, 0], [0, 5]]).tolist() == [[0, -1], [-1, stored.value(5)]]
    assert stored.values([]).size == 0
    for bad in (-1, 1024, 0.5, 1 << 70):
        with pytest.raises(InputError, match="states must be"):
            stored.values([bad])


def test_solve_analyze_and_play(cli, table):
    assert cli("solve", "dots-and-boxes", "--table", table, stdin="1x3") == (0, "-1\n", "")
    with_table, without = (
        json.loads(cli("analyze", *NAMED, "--start", "--json", *more).out)
        for more in (["--table", table], [])
    )
    assert with_table["moves"] == without["moves"] and with_table["solver"] == "table"
    assert "A plays" in cli("play", *NAMED, "--as", "second", "--table", table).out
    (table / "values/c/0").unlink()
    assert "block 0 " in cli("play", *NAMED, "--as", "second", "--table", table).err


def test_only_the_blocks_needed_are_read(cli, table):
    (table / "values/c/0").unlink()
    assert cli("solve", "dots-and-boxes", "--table", table, stdin="1x3 c2-d2").status == 0


def test_a_game_from_a_file(cli, write):
    one = write("one.in", "3 2 2\n3 2 3 1\n3 1 2 3\n")
    assert cli("table", "build", "gems-fight", "gems", one).status == 0
    assert cli("solve", "gems-fight", one, "--table", "gems").out == "-3\n"
    assert cli("table", "verify", "gems-fight", "gems").status == 0
    assert cli("table", "build", "gems-fight", "two", write("two.in", "1 0 1 1 0 1")).status == 2


def flip_a_bit(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)


DAMAGE = {
    "missing": lambda t: (t / "values/c/1").unlink(),
    "flipped": lambda t: flip_a_bit(t / "values/c/1"),
    "emptied": lambda t: (t / "values/c/1").write_bytes(b""),
    "misplaced": lambda t: shutil.copy(t / "values/c/3", t / "values/c/1"),
    "misplaced with its checksum": lambda t: [
        shutil.copy(t / a / "c/3", t / a / "c/1") for a in ("values", "seals")
    ],
    "no checksum": lambda t: (t / "seals/c/1").unlink(),
    "checksum cut short": lambda t: (t / "seals/c/1").write_bytes(b"abc"),
    "rewritten": lambda t: zarr.open_array(t / "values", mode="r+").__setitem__(300, 9),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_is_refused_named_and_repaired(cli, table, damage):
    DAMAGE[damage](table)
    ran = cli("solve", *NAMED, "--start", "--table", table)
    assert (ran.status, ran.out) == (2, "") and "block 1 " in ran.err
    ran = cli("table", "verify", "dots-and-boxes", table)
    assert ran.status == 1 and ran.out.startswith("Block 1 ")
    assert "1 block solved, 3 kept" in cli("table", "build", *NAMED, table).out
    assert cli("table", "verify", "dots-and-boxes", table).status == 0


def edit(path, change):
    record = json.loads(path.read_text())
    change(record)
    path.write_text(json.dumps(record))


@pytest.mark.parametrize(
    ("file", "change", "message"),
    [
        (
            "zarr.json",
            lambda r: r["attributes"]["cgframe_table"].update(format=3),
            "upgrade cgframe",
        ),
        ("zarr.json", lambda r: r["attributes"]["cgframe_table"].update(dtype="int16"), "damaged"),
        ("zarr.json", lambda r: r.pop("attributes"), "not a cgframe table"),
    ],
)
def test_bad_metadata(cli, table, file, change, message):
    edit(table / file, change)
    ran = cli("solve", *NAMED, "--start", "--table", table)
    assert ran.status == 2 and message in ran.err


def test_a_codec_that_a_table_names_is_never_run(cli, table):
    edit(table / "values/zarr.json", lambda r: r["codecs"].insert(0, {"name": "numcodecs.pickle"}))
    assert cli("solve", *NAMED, "--start", "--table", table).out == "-1\n"
    ran = cli("table", "verify", "dots-and-boxes", table)
    assert ran.status == 2 and "zarr.json is missing or damaged" in ran.err


def test_distances_statistics_and_values(cli, table):
    stored = open_table(GAME, table)
    assert (stored.distance(0), len(stored), 1023 in stored, 1024 in stored) == (
        10,
        1024,
        True,
        False,
    )
    values = all_values(GAME, 1024)[:-1]
    found = json.loads(cli("table", "stats", "dots-and-boxes", table, "--json").out)
    assert (found["finished"], found["drawn"]) == (1, values.count(0))
    assert found["won"] == sum(value > 0 for value in values)
    listed = "values", *NAMED, "--start", "--distance", "--each-move", "--sample", 50
    assert cli(*listed, "--table", table) == (0, cli(*listed).out, "")


def test_lost_array_metadata_is_repaired(table):
    (table / "values/zarr.json").unlink()
    assert build_table(GAME, table).kept == 4


@pytest.mark.parametrize(
    ("game", "message"),
    [
        ("triangle-war", "not of triangle-war"),
        ("dots-and-boxes", "cols=3|rows=1"),
        ("kalah", "not a claim game"),
    ],
)
def test_another_games_table(table, game, message):
    with pytest.raises(InputError, match=message):
        open_table(load_game(game), table)


def test_a_refactoring_keeps_a_table_and_a_change_of_rules_does_not(table):
    class Renamed(type(GAME)):
        pass

    class Doubled(Renamed):
        subset_points = Renamed.subset_points

        def play(self, state, move):
            step = super().play(state, move)
            return step._replace(gain=2 * step.gain)

    assert open_table(Renamed(1, 3), table).value(0) == -1
    with pytest.raises(InputError, match="other rules"):
        open_table(Doubled(1, 3), table)


def test_verify_compares_with_the_scalar_rules(tmp_path, monkeypatch):
    class Careless(Claims):
        def subset_points(self, taken, items):
            return super().subset_points(taken, items) * (2 if len(items) > 4 else 1)

    game = Careless(tuple(state.bit_count() // 2 for state in range(64)))
    monkeypatch.setattr("cgframe.tables.claims.build._MOST_ITEMS_PROVED", 0)  # as if it were large
    build_table(game, tmp_path)
    found = verify_table(game, tmp_path)
    assert "disagrees with the rules" in found.bad_blocks[0] and not found.is_mendable


def test_other_folders_are_left_alone(cli, write, table, tmp_path):
    write("papers/thesis.txt", "years of work")
    before = sorted(tmp_path.rglob("*"))
    for folder in ("papers", "papers/thesis.txt", table):
        assert cli("table", "build", "triangle-war", folder).status == 2
    assert cli("solve", "triangle-war", "--start", "--table", "typo").status == 2
    assert sorted(tmp_path.rglob("*")) == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--set", "rows=2", "--set", "cols=9"), "of disk"),
        (("--memory-limit", "20M"), "memory limit"),
    ],
)
def test_what_cannot_fit_is_refused_at_once(cli, tmp_path, arguments, message):
    ran = cli("table", "build", "dots-and-boxes", "table", *arguments)
    assert ran.status == 3 and message in ran.err and not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", [".DS_Store", "Thumbs.db", "desktop.ini", "._table"])
def test_a_file_browsers_file_leaves_a_folder_empty(write, tmp_path, name):
    write(name, "keep")
    assert build_table(GAME, tmp_path).solved == 1
    assert (tmp_path / name).read_text() == "keep"
    assert (tmp_path / "build.lock").exists() == (sys.platform == "win32")


@pytest.mark.parametrize("cols", [3, 2], ids=["the same game", "another game"])
def test_two_builds_in_one_new_folder(tmp_path, cols):
    """The second starts when the first has found the folder empty, and has yet to write."""
    other, second, has_begun = load_game("dots-and-boxes", rows=1, cols=cols), [], Event()

    def start_second(_):
        second.append(
            pool.submit(built, other, tmp_path / "new", announce=lambda _: has_begun.set())
        )
        assert has_begun.wait(120)

    with ThreadPoolExecutor(1) as pool:
        assert built(GAME, tmp_path / "new", announce=start_second).solved == 1
    if cols == 3:
        assert second[0].result().kept == 1
    else:
        assert isinstance(error := second[0].exception(), InputError) and "cols=3" in str(error)
    assert not verify_table(GAME, tmp_path / "new").bad_blocks


def test_a_waiting_build_keeps_its_time_limit(cli, table, monkeypatch):
    clock = WorkClock(monkeypatch)
    monkeypatch.setattr("cgframe.runtime.locking.sleep", lambda _: clock.advance(100))
    with locked(table / "build.lock", "build", Meter(Limits()), pytest.fail):
        ran = cli("table", "build", *NAMED, table, "--time-limit", 200)
    assert ran.status == 3 and "waiting for another build" in ran.err


@not_on_windows("has no flock")
@pytest.mark.parametrize("number", [errno.ENOSYS, errno.ENOLCK])
def test_a_disk_with_no_locks_takes_a_table(tmp_path, monkeypatch, number):
    def refuse(*_):
        raise OSError(number, "no locks")

    monkeypatch.setattr("fcntl.flock", refuse)
    assert build_table(GAME, tmp_path).solved == 1
    assert sorted(path.name for path in tmp_path.iterdir()) == ["seals", "values", "zarr.json"]


def test_a_read_only_table_is_not_written_to(table, monkeypatch):
    monkeypatch.setattr("os.access", lambda *_, **__: False)  # permissions do not bind root
    before = {path: path.stat().st_mtime_ns for path in (table, *table.rglob("*"))}
    assert build_table(GAME, table).kept == 4 and open_table(GAME, table).value(0) == -1
    assert not verify_table(GAME, table).bad_blocks
    assert {path: path.stat().st_mtime_ns for path in (table, *table.rglob("*"))} == before


def test_no_block_is_written_into_another_table(table, tmp_path, monkeypatch):
    """As where a shared disk has no locks."""

    def lose_the_race(folder, *_, **__):
        shutil.copytree(table, folder, dirs_exist_ok=True)

    monkeypatch.setattr("cgframe.tables.claims.store.prepare", lose_the_race)
    (table / "seals/c/0").unlink()
    with pytest.raises(InputError, match="a different table"):
        built(Claims((0,) * 1024), tmp_path / "new", block_bits=8)
