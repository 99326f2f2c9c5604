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


def test_the_page_may_name_an_openspiel_game_but_no_file(explore):
    pytest.importorskip("pyspiel")
    server = explore("openspiel")
    for name in "hex(board_size=2)", "misere(game=nim(pile_sizes=1;2, is_misere=false))":
        (view,) = server.ask("view", settings=[f"name={name}"])
        assert view["options"][0]["text"] == name and not view["options"][0]["is_fixed"]
    for name in "efg_game(filename=x)", "efg_game(filename=1;2)", "misere(game=nfg_game(a=b))":
        assert "use --set" in server.ask("view", settings=[f"name={name}"])[0]["error"]
