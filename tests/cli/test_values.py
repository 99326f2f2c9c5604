import csv
import io
import json

import pytest
from hypothesis import given

from cgframe import LimitError, all_values, solve
from games import PLAIN, SMALL, CoinRow, Endless, graphs, minimax
from helpers import GAMES, finish
from loopy import below

NAMES = """
    from cgframe import Step
    class Odd:
        def __init__(self, text): self.text = text
        def __repr__(self): return self.text
    STATES = ["=1+1", "007", 'a,"b";=c\\n', 10**20, -4, (5,), frozenset("ba")]
    STATES += Odd("@x"), Odd("1-2")
    class Names:
        def initial_state(self): return None
        def legal_moves(self, state): return range(len(STATES) * (state is None))
        def play(self, state, move): return Step(STATES[move])
        def final_gain(self, state): return -1
"""


@pytest.mark.parametrize("solver", [*PLAIN, "retrograde", "auto"])
@given(graphs(SMALL))
def test_all_values(solver, game):
    expected = [(state, minimax(game, state)) for state in sorted(below(game.edges, 0))]
    assert list(all_values(game, solver=solver).items()) == expected


def test_limits_hold():
    with pytest.raises(LimitError):
        all_values(Endless(), time_limit=0.05)


@pytest.mark.slow
@pytest.mark.parametrize("solver", ["auto", "alpha-beta", "compiled-retrograde"])
def test_distances_are_those_of_solve(cli, solver):
    coins = 3, 1, 1, 2, 1, 4
    ran = cli(
        "values",
        f"{GAMES}:CoinRow",
        "--start",
        "--set",
        "coins=3,1,1,2,1,4",
        "--distance",
        "--json",
        "--solver",
        solver,
    )
    rows = [json.loads(line) for line in ran.out.splitlines()]
    assert len(rows) == 27
    for row in rows:
        found = solve(CoinRow(coins), tuple(row["state"]), ties="quickest")
        assert (row["value"], row["distance"]) == (found.value, found.distance)


def test_a_state_stays_text_in_a_spreadsheet(cli, write):
    ran = cli("values", write("names.py", NAMES), "--start", "--grundy")
    header, *rows = csv.reader(io.StringIO(ran.out))
    assert header == ["state", "value", "grundy"] and len(ran.out.splitlines()) == 11
    assert ["None", "1", "1"] in rows
    assert {row[0] for row in rows} >= {
        "'=1+1'",
        "'007'",
        f"'{10**20}",
        "-4",
        "'(5,)",
        "'@x",
        "'1-2",
    }


def test_a_game_without_grundy_values_prints_nothing(cli):
    ran = cli("values", f"{GAMES}:CoinRow", "--start", "--grundy")
    assert (ran.status, ran.out) == (2, "") and "gains 3" in ran.err


@pytest.mark.slow
def test_pipes(spawn):
    game = f"{GAMES}:Line"
    assert finish(spawn("values", game), '{"length": 1}').out == "state,value\n0,1\n1,0\n"
    process = spawn("values", game, "--set", "length=30000", "--solver", "memo")
    process.stdin.close()
    assert process.stdout.readline() == "state,value\n"
    process.stdout.close()
    assert (process.wait(), process.stderr.read()) == (0, "")


SMALL_KALAH = "values", "kalah", "--set", "pits=3", "--set", "seeds=2", "--start", "--distance"


@pytest.mark.parametrize("more", [(), ("--json",), ("--sample", 99, "--seed", 4, "--each-move")])
def test_a_large_game_streams_the_same_rows(cli, monkeypatch, more):
    in_memory = cli(*SMALL_KALAH, *more)
    monkeypatch.setattr("cgframe.solving.all_values._MOST_IN_MEMORY", 10)
    monkeypatch.setattr("cgframe.solving.all_values._LEAST_BREADTH", 0)
    monkeypatch.setattr("cgframe.solving.all_values.StrongSolution", None)
    assert cli(*SMALL_KALAH, *more) == in_memory and in_memory.status == 0


def test_a_sample_is_seeded_and_has_the_worth_of_each_move(cli):
    def rows(*more):
        return [
            *map(json.loads, cli(*SMALL_KALAH, "--json", "--each-move", *more).out.splitlines())
        ]

    whole, sample = rows(), rows("--sample", 200)
    assert len(sample) == 200 and [row for row in whole if row in sample] == sample
    assert sample == rows("--sample", 200) != rows("--sample", 200, "--seed", 1)
    assert rows("--sample", 10**9) == whole
    assert all(row["value"] == max(row["moves"].values()) for row in whole if row["moves"])


def test_parquet_has_the_rows_of_the_csv(cli, write):
    import pyarrow.parquet as pq

    assert cli(*SMALL_KALAH, "--each-move", "--parquet", "set.parquet") == (0, "", "")
    printed = csv.DictReader(cli(*SMALL_KALAH, "--each-move").out.splitlines())
    for row, text in zip(pq.read_table("set.parquet").to_pylist(), printed, strict=True):
        assert dict(row.pop("moves")) == json.loads(text.pop("moves"))
        assert {name: "" if cell is None else str(cell) for name, cell in row.items()} == text
    assert "must end in .parquet" in cli(*SMALL_KALAH, "--parquet", "set.csv").err
