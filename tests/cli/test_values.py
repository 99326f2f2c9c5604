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
