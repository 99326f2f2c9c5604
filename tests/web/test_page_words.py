"""The page says what is true: of the game that it shows, of its faults, and of how it ended."""

import re

import pytest
from playwright.sync_api import expect

from page_helpers import choose, expect_line, move

pytestmark = pytest.mark.slow

RULES = """
from cgframe import Step
import beside

class Game:
    def initial_state(self):
        return beside.STONES
    def legal_moves(self, left):
        return [1][:left]
    def play(self, left, take):
        return Step(left - take, {gain})
"""


def test_a_new_game_leaves_the_case_and_obeys_its_options(visit, write):
    page = visit("kalah", write("cases.txt", "2 2 0  2 2 0 moves 2\n"), at="#computer=A")
    expect(page.get_by_label("start", exact=True).last).to_have_value("[2, 2, 2, 2]")
    expect(page.locator("#options-note")).to_contain_text("start is filled, the opening ignores")
    page.get_by_label("seeds").fill("1")
    page.get_by_text("New game").click()
    expect(page.locator("#history button")).to_contain_text(["1A2", "2A1"])
    expect(page.locator("#options-note")).to_be_hidden()


def test_a_new_game_leaves_the_moves_of_the_command_line(visit):
    page = visit("Stones", "--moves=1", at="#computer=A&margins=hidden")
    expect_line(page, "1A1")
    page.get_by_text("New game").click()
    expect_line(page, "1A4")
    page.reload()
    expect_line(page, "1A4")


def test_an_address_is_not_answered_by_another_game(visit, explore):
    page = visit("Stones")
    choose(page, "1")
    page.server.process.kill()
    page.server.process.wait()
    explore("Stones", "--set=stones=9", f"--port={page.server.port}")
    for _ in "the open tab", "a bookmark":
        expect(page.get_by_role("alert")).to_contain_text(re.compile("another game.*stones=9"))
        expect(page.locator("#board")).to_be_hidden()
        page.reload()
    page.get_by_text("Start again").click()
    expect(page.locator("#board")).to_have_text("State: 9")


def test_edited_rules_are_loaded_again(visit, write):
    write("beside.py", "STONES = 1")
    page = visit(write("game.py", RULES.format(gain="1 // 0")))
    expect(page.locator("#thinking")).to_contain_text("ZeroDivisionError")
    write("game.py", RULES.format(gain="3"))
    expect(page.locator("#verdict")).to_contain_text("A wins by 3")
    expect(page.locator("#thinking")).to_be_hidden()
    write("beside.py", "STONES = (")
    expect(page.get_by_role("alert")).to_contain_text("beside.py, line 1 STONES = (")
    expect(page.locator("#board")).to_be_hidden()
    write("beside.py", "STONES = 2")
    expect(page.locator("#verdict")).to_contain_text("it is a draw")


def test_play_goes_on_after_a_reply_that_cannot_be_drawn(visit):
    page = visit("Undrawable", at="#computer=A")
    expect(page.get_by_role("alert")).to_contain_text("ZeroDivisionError")
    expect(page.locator("#verdict")).to_have_text("A has not moved. You may choose a move for it.")
    choose(page, "1")
    expect(page.locator("#board")).to_have_text("State: 5")


def test_a_drawing_that_hangs_can_be_stopped(visit):
    page = visit("Undrawable", "--set=trouble=stuck")
    move(page, "4").click()
    expect(page.locator("#waiting")).to_contain_text("rules.py, line")
    page.locator("#waiting button").click()
    expect(page.get_by_role("alert")).to_contain_text("The rules were stopped at rules.py, line")
    assert "it was stopped\n" in iter(page.server.process.stderr.readline, "")
    choose(page, "1")


def test_moves_without_a_repr(visit):
    page = visit("Nameless", "--solver=memo")
    expect(move(page, "Take(count=4)")).to_contain_text("★ +1A wins in 3")
    page.get_by_label("You play").select_option(label="neither side")
    expect(page.locator("#standing")).to_have_text("Game over: A wins by 1.")


def test_states_that_cannot_be_hashed(visit):
    page = visit("Mutable", at="#computer=B")
    for kind, opening in ("dict", "5: 1}"), ("dataclass", "Heap(stones="), ("list", ": [1, 1"):
        page.get_by_label("kind").select_option(kind)
        page.get_by_text("New game").press("Enter")
        expect(page.locator("#board")).to_contain_text(opening)
        choose(page, "3")
        expect(page.locator("#standing")).to_have_text("Game over: B wins by 1.")
        expect_line(page, "1A3?", "2B3")


def test_a_forced_pass_is_in_the_headline(visit):
    page = visit("Passing", at="#move=1")
    expect(page.locator("#standing")).to_have_text("B has no move, and must pass.")
    choose(page, "pass")
    expect(page.locator("#standing")).to_contain_text("B had to pass. A")


def test_a_finished_game_says_how_its_margin_is_made_up(visit, write):
    page = visit("kalah", write("over.txt", "<2,11,8,0,0,2,3>"))
    expect(page.locator("#standing")).to_have_text("Game over: B wins by 2.")
    expect(page.locator("#verdict")).to_contain_text(re.compile("A led by 3 .* counts 5 for B"))
    expect(page.locator("#board")).to_contain_text("seeds left in these pits: 8 + 5 = 13")
