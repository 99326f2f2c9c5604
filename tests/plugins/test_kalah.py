import pytest

from cgframe import Source, Step, load_game, read_cases, solve

# Margins by pits, for 1, 2, ... seeds. Empty capture: computed with girving/kalah.
# Standard capture: from jakesellison/kalah and cneisler/mancala-solver.
OPENINGS = {
    "empty": {
        2: (2, -2, -2, -12, 6, 8),
        3: (0, 4, 2, 2, 6),
        4: (2, 6, 8, 2),
        5: (0, 0, 8),
        6: (2, 10, 2),
    },
    "standard": {2: (None, -2), 4: (None, 6, 6, 2), 5: (None, 2, 6), 6: (None, 6, 2)},
}


@pytest.mark.parametrize(
    ("capture", "pits"), [(rule, pits) for rule in OPENINGS for pits in OPENINGS[rule]]
)
def test_known_openings(capture, pits):
    for seeds, margin in enumerate(OPENINGS[capture][pits], 1):
        game = load_game("kalah", pits=pits, seeds=seeds, capture=capture)
        assert (
            margin is None or solve(game, solver="compiled" if pits > 3 else "memo").value == margin
        )


@pytest.mark.parametrize(
    ("capture", "state", "move", "step"),
    [
        ("standard", (2, 0, 1, 1), 0, Step((0, 1, 1, 1), 1, True)),
        ("standard", (1, 0, 3, 1), 0, Step((0, 1, 0, 0), 4)),
        ("standard", (1, 0, 0, 1), 0, Step((0, 1, 0, 1), 0)),
        ("empty", (1, 0, 0, 1), 0, Step((0, 1, 0, 0), 1)),
        ("standard", (5, 0, 0, 0), 0, Step((1, 0, 0, 1), 3)),
        ("standard", (0, 11, 0, 0), 1, Step((2, 2, 2, 2), 3, True)),
    ],
)
def test_sowing(capture, state, move, step):
    assert load_game("kalah", pits=2, capture=capture).play(state, move) == step


def test_stores_and_leftover_seeds_count(cli):
    assert cli("solve", "kalah", stdin="0 0 7 2 1 3\n4 1 0 0 0 9\n").out == "1\n-4\n"


def test_the_board_keeps_its_sides_and_stores():
    (case,) = read_cases("kalah", Source("1 3 10  4 5 20"))
    rows = case.game.draw_text(case.after(1)).splitlines()
    assert [row.split() for row in rows[1:4]] == [
        ["(", "6)", "(", "5)"],
        ["[20]", "[11]"],
        ["(", "1)", "(", "0)"],
    ]
