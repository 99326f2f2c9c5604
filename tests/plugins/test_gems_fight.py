from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cgframe import load_game, solve


@given(
    bags=st.lists(st.lists(st.sampled_from([1, 2, 10**9]), max_size=60), max_size=16),
    gems_per_stone=st.sampled_from([1, 2, 7, 19, 130, 300, 10**30]),
    random=st.randoms(use_true_random=True),
)
def test_the_array_counts_stones_as_the_statement_does(bags, gems_per_stone, random):
    game = load_game("gems-fight", bags=bags, gems_per_stone=gems_per_stone)
    items = [bag for bag in range(len(bags)) if random.random() < 0.95]
    taken = [bag for bag in range(len(bags)) if bag not in items]
    points = game.subset_points(sum(1 << bag for bag in taken), items)
    for index in random.choices(range(len(points)), k=10):
        used = taken + [bag for bit, bag in enumerate(items) if index >> bit & 1]
        cooker = Counter(gem for bag in used for gem in bags[bag])
        stones = sum(count // gems_per_stone for count in cooker.values())
        assert points[index] == stones == game.stones(sum(1 << bag for bag in used))


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        ("3 0 2\n0 0 5\n0 2 1\n0\n0\n", "0\n0\n0\n"),
        ("0 0 0", ""),
        (f"{10**12} 2 2\n1 {10**12}\n1 {10**12}\n", "-1\n"),
        ("1 2 1\n0\n40000 " + "1 " * 40000, "40000\n"),
    ],
    ids=["nothing to make", "no case", "many colours", "many gems"],
)
def test_edges(cli, text, answers):
    assert cli("solve", "gems-fight", stdin=text) == (0, answers, "")


def test_more_stones_than_a_byte_holds():
    game = load_game("gems-fight", bags=[[1, 2] * 5] * 22, gems_per_stone=1)
    solution = solve(game)
    assert (solution.value, solution.stats.solver) == (220, "sweep")
