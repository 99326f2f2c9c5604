import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cgframe import Case, InputError, Limits, Source, load_game, load_solver, read_cases, solve
from cgframe_connect_four import ConnectFour


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rows", "cols"),
    [
        (4, 4),
        (3, 5),
        (5, 3),
        (2, 6),
        (1, 7),
    ],
)
def test_the_hints_hold_across_a_whole_game(rows, cols):
    game = load_game("connect-four", rows=rows, cols=cols)
    memo = load_solver("memo")(game, Limits())
    memo.solve(game.initial_state())
    values, by_key = memo.table, {}
    for state in filter(game.legal_moves, list(values)[::3]):
        best = max(-values[game.play(state, move).state] for move in game.candidate_moves(state))
        low, high = game.value_bounds(state)
        assert (
            low <= best == values[state] == by_key.setdefault(game.table_key(state), best) <= high
        )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("cols", "rows", "value"),
    [
        (5, 4, 0),
        (6, 4, -1),
        (8, 4, -1),
        (5, 5, 0),
        (4, 6, 0),
    ],
)
def test_known_outcomes(cols, rows, value):
    """From John Tromp's table: the second player wins these with the last stone."""
    assert solve(load_game("connect-four", rows=rows, cols=cols), solver="compiled").value == value


@given(st.integers(1, 13), st.integers(1, 12), st.randoms(use_true_random=True))
def test_a_line_reads_as_its_moves_play(rows, cols, random):
    (case,) = read_cases("connect-four", Source("-"), rows=rows, cols=cols)
    while (moves := case.game.legal_moves(case.state)) and random.random() < 0.97:
        case = case.after(random.choice(moves))
    text = "".join(case.game.format_move(None, move) for move in case.moves) or "-"
    assert read_cases("connect-four", Source(f"{text} -3"), rows=rows, cols=cols) == [case]


def test_a_board_of_over_64_bits(cli):
    options = "--set", "rows=7", "--set", "cols=9", "--solver", "compiled"
    assert cli("solve", "connect-four", *options, stdin="7766\n989898\n").out == "29\n29\n"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("448", "move 3 is '8', but the columns are 1 to 7"),
        ("4470", "has a column 0, but line 3 has a column 7"),
        ("44444443", "move 7 is in column 4, which is full"),
        ("12121213", "move 8 comes after the game is won"),
        ("1212121334", "move 8 comes after the game is won"),
        ("121212111111", "move 8 comes after the game is won"),
        ("44 5 5", "all joined or all apart"),
        ("445 win", "'win' after the columns"),
        ("1" * 100_000, "100,000 moves, but only 42 cells"),
    ],
    ids=lambda value: value[:12],
)
def test_bad_lines(cli, line, message):
    ran = cli("solve", "connect-four", stdin=f"445566\n\n{line}\n")
    assert (ran.status, ran.out) == (2, "") and "line 3: " in ran.err and message in ran.err


def test_a_review_names_the_mistake(cli):
    ran = cli(
        "analyze", "connect-four", "--set", "rows=4", "--set", "cols=4", "--json", stdin="121213"
    )
    record = json.loads(ran.out)
    assert (record["value"], record["best_move"]) == (5, "1")
    assert [*record["review"][-1].values()][:3] == [6, "second", "3"]
    assert record["review"][-1]["loss"] == 5 and record["review"][-1]["better"] == "1"


def test_the_drawings():
    (case,) = read_cases("connect-four", Source("221"), rows=2, cols=3)
    assert case.game.draw_text(case) == "| . B . |\n| A A . |\n+-------+\n  1 2 3"
    svg = case.game.draw_picture(case).svg()
    assert (svg.count(">A<"), svg.count(">B<")) == (2, 1)


def test_a_variants_moves_are_read_by_its_own_rules():
    class TwoAtFirst(ConnectFour):
        def legal_moves(self, state):
            return [col for col in super().legal_moves(state) if any(state) or col != 3]

        def play(self, state, move):
            step = super().play(state, move)
            return step if any(state) else step._replace(state=step.state[::-1], extra_turn=True)

    assert read_cases(TwoAtFirst, Source("123")) == [Case.opening(TwoAtFirst()).after(0, 1, 2)]
    with pytest.raises(InputError, match="line 1: move 1, in column 4, is not legal"):
        read_cases(TwoAtFirst, Source("41"))
