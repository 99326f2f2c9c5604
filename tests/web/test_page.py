"""The page from end to end, in a headless browser."""

import os
import re
import signal
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest
from playwright.sync_api import expect

from cgframe import Case, analyze, load_game
from helpers import not_on_windows
from page_helpers import choose, expect_line, is_firefox


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("triangle-war", {"rows": 3}),
        ("dots-and-boxes", {"rows": 1, "cols": 2}),
        ("gems-fight", {}),
        ("kalah", {"pits": 3, "seeds": 1}),
        ("connect-four", {"rows": 2, "cols": 4}),
        ("othello", {"rows": 2, "cols": 4}),
    ],
)
def test_a_bundled_game_is_played_on_its_picture_on_a_phone(visit, game, options):
    page = visit(game, *(f"--set={key}={value}" for key, value in options.items()), width=340)
    moves = analyze(Case.opening(load_game(game, **options))).moves
    spots = page.locator("#board .spot")
    expect(spots).to_have_text(
        [f"{m.name}{f'{m.margin:+}' if m.margin else 0}{'★' * m.is_best}" for m in moves]
    )
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    area = spots.last.locator(".area")
    (area.click if is_firefox(page) else area.tap)(force=True)
    expect(page.locator("#last-move")).to_contain_text(f"A played {moves[-1].name}")


@pytest.mark.slow
def test_going_back_branching_and_reloading(visit):
    page = visit("Stones")
    expect(page.locator("#moves .margin")).to_have_text(["-1", "-1", "★ +1"])
    choose(page, "1", "3", "1")
    expect_line(page, "1A1?", "2B3", "3A1")
    expect(page.locator("#mistakes")).to_have_text("1. A 1 gave away 2 points; 4 was better.")
    page.click("#back")
    expect(page.locator("#board")).to_have_text("State: 2")
    page.reload()
    expect(page.locator("#board")).to_have_text("State: 2")
    expect_line(page, "1A1?", "2B3", "3A1")
    page.locator("#history button").first.click()
    expect(page.locator("#board")).to_have_text("State: 5")
    choose(page, "4")
    expect_line(page, "1A1?", "2B4?")
    page.go_back()
    expect_line(page, "1A1?", "2B3", "3A1")
    page.click("#show-margins")
    expect_line(page, "1A1", "2B3", "3A1")
    expect(page.locator("#moves button")).to_have_text(["1", "3", "4"])


@pytest.mark.slow
@not_on_windows("cannot run a shell script as its browser")
def test_the_browser_is_opened_without_the_secret_in_its_arguments(
    explore, tab, write, monkeypatch, tmp_path
):
    os.mkfifo(tmp_path / "arguments")
    os.chmod(browser := write("browser", '#!/bin/sh\necho "$@" > arguments\n'), 0o700)
    monkeypatch.setenv("BROWSER", browser)
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    server = explore("Stones", opens_browser=True)
    opened = (tmp_path / "arguments").read_text().strip()
    file = Path(url2pathname(urlsplit(opened).path))
    assert server.root not in opened and not file.stat().st_mode & 0o077
    tab.goto(opened)
    expect(tab.locator("#board")).to_have_text("State: 6")
    assert tab.url.startswith(server.address) and not tab.context.cookies()
    tab.reload()
    expect(tab.locator("#board")).to_have_text("State: 6")
    assert tab.goto(f"http://127.0.0.1:{server.port}/").status == 403
    server.process.send_signal(signal.SIGINT)
    assert server.process.wait(60) == 130 and not file.exists()


@pytest.mark.slow
def test_a_game_against_perfect_play_by_keyboard(visit):
    page = visit("Stones")
    page.get_by_label("You play").select_option(label="B, the second player")
    expect(page.locator("#board")).to_have_text("State: 2")
    page.locator("#moves button").focus()
    page.keyboard.press("Enter")
    expect(page.locator("#standing")).to_have_text("Game over: A wins by 1.")
    page.keyboard.press("Home")
    expect(page.locator("#verdict")).to_contain_text("Paused")
    expect(page.locator("#moves button").first).to_be_focused()
    page.keyboard.press("ArrowRight")
    expect(page.locator("#board")).to_have_text("State: 2")


@pytest.mark.slow
def test_cases_options_and_the_saved_picture(visit, write):
    page = visit("dots-and-boxes", write("cases.txt", "1x1\n1x2 a1-b1 a1-a2\n"))
    page.get_by_label("Case, of 2").fill("2")
    page.keyboard.press("Enter")
    expect_line(page, re.compile("1Aa1-b1"), re.compile("2Ba1-a2"))
    page.get_by_label("cols").fill("0")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Bad option")
    page.get_by_label("cols").fill("3")
    page.keyboard.press("Enter")
    expect(page.locator("#board .spot")).to_have_count(10)
    page.reload()
    expect(page.locator("#board .spot")).to_have_count(10)
    if not is_firefox(page):
        with page.expect_download() as saving:
            page.click("#save")
        assert ">d2</text>" in Path(saving.value.path()).read_text(encoding="utf-8")
    page.get_by_role("button", name="a1-b1").first.press("Enter")
    expect(page.locator("#last-move")).to_have_text("A played a1-b1.")


@pytest.mark.slow
def test_a_slow_position_can_be_left_cancelled_or_guessed_at(visit):
    page = visit("Troubled", "--solver=alpha-beta", at="#set=trouble=endless")
    box = page.locator("#thinking")
    expect(box).to_contain_text("the margin of this position is from -2 to 5")
    choose(page, "1")
    expect(box).to_contain_text("from -5 to 2")
    expect(page.locator("#history button")).to_have_accessible_name("1. A 1, not judged")
    expect(page.locator("#review-note")).to_contain_text("have not been judged")
    box.get_by_text("Cancel").click()
    expect(box).to_contain_text(re.compile("Cancelled.*from -5 to 2"))
    page.get_by_label("You play").select_option(label="A, the first player")
    expect(box).to_contain_text(re.compile("Solving.*positions"))
    box.get_by_text("Cancel").press("Enter")
    box.get_by_text("unproved").press("Enter")
    expect(page.locator("#history button")).to_have_count(2)


@pytest.mark.slow
def test_a_fault_is_a_message_and_the_page_goes_on(visit):
    page = visit("Troubled", at="#set=trouble=fault")
    expect(page.locator("#thinking")).to_contain_text(re.compile("ZeroDivisionError: <img"))
    page.get_by_label("trouble").select_option("none")
    page.get_by_text("New game").click()
    expect(page.locator("#verdict")).to_have_text("With best play A wins by 1 (margin +1).")
    page.goto(page.url + "&move=9")
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("'9', is not legal")
    page.get_by_text("Start again").click()
    expect(page.locator("#board")).to_have_text("State: 6")


@pytest.mark.slow
def test_endless_play_stops_where_it_repeats(visit):
    page = visit("Circling", at="#computer=AB")
    expect(page.locator("#standing")).to_contain_text("move 2 repeats the position at the start")
    expect(page.locator("#moves button")).to_have_text(["round★ 0", "out-1B wins in 1"])
    page.click("#play-on")
    expect(page.locator("#standing")).to_contain_text("move 3 repeats the position after move 1")
    page.click("#to-solvers")
    expect(page.locator("#left .repeated")).to_contain_text("repeats")
    expect(page.locator("#right")).to_be_hidden()


@pytest.mark.slow
@pytest.mark.parametrize("game", ["Marked", "MarkedPicture"])
def test_a_games_text_stays_text(visit, game):
    page = visit(game)
    page.locator("#moves button").nth(1).click()  # all three have one name
    expect(page.locator("#mistakes")).to_contain_text(re.compile("<img .* #2 gave .* #3 was"))
    for part in "#summary", "#board", "#moves", "#history", "#last-move":
        expect(page.locator(part)).to_contain_text("<img src")
    page.click("#to-solvers")
    expect(page.locator("#right .tree")).to_contain_text("<img src")
    expect(page.locator("img[src=x]")).to_have_count(0)


@pytest.mark.slow
def test_stepping_through_two_solvers(visit):
    page = visit("Stones", at="#view=solvers")
    page.get_by_label("The left solver").select_option(label="Minimax")
    counts, words = page.locator(".count"), page.locator("#left .words")
    expect(counts).to_have_text(["24 of 24 positions", re.compile(r"(\d) of \1 positions")])
    page.click("#first-step")
    expect(counts).to_contain_text(["1 of 24", "1 of"])
    expect(page.locator("#left .result:visible")).to_have_count(0)
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    expect(words).to_contain_text("Take 1: A = +1")
    expect(page.locator("#left .result:visible")).to_have_text(["A = +1"])
    page.get_by_label("Depth").fill("1")
    page.keyboard.press("Enter")
    expect(page.locator("#left .node")).to_have_count(4)
    page.click("#first-step")
    expect(words).to_have_text("Enter the start.")
    page.click("#run")
    expect(words).to_have_text("Leave the start: A = +1. Done.")
