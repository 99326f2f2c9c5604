from pathlib import Path

import easyAI
import pytest

pytestmark = pytest.mark.slow


def best_moves(answers):
    return {each["move"] for each in answers if each.get("is_best")}


def test_an_openspiel_game(explore):
    pytest.importorskip("pyspiel")
    server = explore("openspiel", "--set", "name=hex(board_size=2)")
    assert best_moves(server.ask("margins")) == {"b1", "a2"}
    assert best_moves(server.ask("margins", moves=["a1"])) == {"a2"}


def test_an_easyai_file(explore):
    server = explore(str(Path(easyAI.__file__).parent / "games" / "Nim.py"))
    assert best_moves(server.ask("margins", settings=["piles=1,2"])) == {"2,2"}
