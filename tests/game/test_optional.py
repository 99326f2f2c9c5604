import pytest

from cgframe import Source, analyze, read_cases
from cgframe.display import notation
from cgframe.protocol import OPTIONAL_NAMES
from cgframe.testing import assert_sound
from games import CoinRow


def all_that_shows(cls):
    (case,) = read_cases(cls, Source('{"coins": [3, 9, 1]}'))
    found = analyze(case, solver="alpha-beta")
    return str(found), found.svg(), notation.parse_move(case.game, case.state, "2")


@pytest.mark.parametrize("name", OPTIONAL_NAMES)
def test_an_optional_member_set_to_none_is_absent(name, cli, write):
    path = write("rules.py", f"import games\nclass Off(games.CoinRow):\n    {name} = None\n")
    assert all_that_shows(path) == all_that_shows(CoinRow)
    assert cli("solve", path, "--start") == (0, "-3\n", "")


def test_the_checks_take_none_for_absent_too():
    assert_sound(type("Off", (CoinRow,), dict.fromkeys(OPTIONAL_NAMES))())
