"""The view "Watch the solvers", used as a teacher would."""

import re

import pytest
from playwright.sync_api import expect

from helpers import GAMES
from page_helpers import is_firefox, questions

pytestmark = pytest.mark.slow
BARE = "alpha-beta:table=false,ordering=false,hints=false,null_window=false"
COINS = f"{GAMES}:CoinRow", "--set", "coins=1,5,2,8,3"
KALAH = "kalah", "--set", "pits=3", "--set", "seeds=2"


def watch(visit, game, at=""):
    page = visit(*game, at=f"#view=solvers&{at}")
    expect(page.locator(".tree:visible")).to_have_count(2)
    return page


def test_cut_offs_are_counted_and_explained_from_either_side(visit):
    page = watch(visit, COINS, f"right={BARE}&depth=1")
    asked, words = questions(page, "tree"), page.locator("#right .words")
    expect(page.locator("#right .node").nth(1)).to_contain_text("and 1 cut-off below")
    page.get_by_role("button", name="Next cut-off").click()
    expect(words).to_contain_text("Cut-off 3, at 4: B's value here is at least 0. A already has +9")
    expect(page.locator("#right .count")).to_contain_text("3 of 3 cut-offs")
    page.get_by_label("MAX and MIN").check()
    expect(words).to_contain_text("MIN's value here is at most +3. MAX already has +9")
    expect(page.locator("#right .current")).to_contain_text(re.compile(r"\(\+9, \+∞\).*MIN ≤ \+3"))
    expect(page.locator("#left .result:visible").first).to_have_text("★ MAX = +9")
    assert not asked


def test_proof_numbers_change_as_the_search_goes(visit):
    page = watch(visit, ["Stones"], "left=proof-number&step=1")
    root = page.locator("#left .node").first
    expect(root.locator(".numbers")).to_have_text("proof 1, disproof 3")
    expect(page.locator("#left .words")).to_contain_text("easiest for A")
    page.keyboard.press("End")
    expect(root.locator(".numbers")).to_have_text("proof 0, disproof ∞")


def test_the_position_is_named_and_the_address_keeps_the_step(visit):
    page = watch(visit, KALAH, "move=1&move=2&at=1")
    expect(page.locator("#watched")).to_contain_text("The opening, then 1. B (the second player)")
    page.get_by_label("MAX and MIN").check()
    for key in "Home", "ArrowRight", "ArrowRight":
        page.keyboard.press(key)
    expect(page).to_have_url(re.compile("step=2"))
    words = page.locator(".words").all_inner_texts()
    page.reload()
    expect(page.locator(".words")).to_have_text(words)
    page.click("#to-play")
    expect(page).not_to_have_url(re.compile("step="))


def test_both_trees_stop_at_the_same_depth(visit):
    page = watch(visit, [f"{GAMES}:Noughts"], "move=4&move=0&left=memo:table=false&depth=7")
    expect(page.locator("#depth-note")).to_contain_text("Shown to depth 4")
    for side in "#left", "#right":
        expect(page.locator(f"{side} .tree > {'ul > li > ' * 5}.node").first).to_be_visible()
        expect(page.locator(f"{side} .tree > {'ul > li > ' * 6}.node")).to_have_count(0)
    page.get_by_label("The left solver").select_option(label="Alpha-beta with a table")
    expect(page.locator(f"#right .tree > {'ul > li > ' * 6}.node").first).to_be_attached()


def test_a_projector_shows_the_controls_the_words_and_both_trees(visit):
    page = watch(visit, KALAH, "left=proof-number&depth=3")
    page.set_viewport_size({"width": 853, "height": 480})
    page.click("#next-cut-off")
    for part in "#watched", "#max-min", "#left .words", "#right .words", "#right .current":
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    for tree in page.locator(".tree").all():
        expect(tree).to_be_in_viewport(ratio=0.99)
        assert tree.bounding_box()["height"] > 200
    assert page.evaluate("scrollY") == 0


def test_a_projector_shows_the_whole_board(visit):
    page = visit("connect-four", at="#margins=hidden")
    page.set_viewport_size({"width": 853, "height": 480})
    expect(page.locator("#board > svg")).to_be_in_viewport(ratio=1)


def test_arrow_keys_step_after_a_control_is_used(visit):
    page = watch(visit, ["Stones"])
    solver = page.get_by_label("The left solver")
    solver.focus()
    page.keyboard.press("ArrowUp")
    expect(page.locator("#left .count")).to_have_text("24 of 24 positions")
    for control in solver, page.get_by_label("Depth"):
        control.focus()
        for key in "Home", "ArrowRight", "ArrowRight", "ArrowLeft":
            page.keyboard.press(key)
        expect(page.locator("#step")).to_have_value("1")
    expect(solver).to_have_value("memo:table=false")


def test_a_cancelled_search_stays_cancelled(visit):
    page = visit("connect-four", at="#view=solvers")
    for side in "#left", "#right":
        page.locator(side).get_by_role("button", name="Cancel").press("Enter")
    asked = questions(page, "tree")
    page.get_by_label("Depth").fill("3")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("depth=3"))
    page.click("#to-play")
    expect(page.locator("#play")).to_be_visible()
    page.click("#to-solvers")
    page.get_by_label("The right solver").select_option(label="Bottom-up")
    expect(page.locator("#right .task")).to_contain_text("Solving")
    expect(page.locator("#left .task")).to_contain_text("Cancelled.")
    assert len(asked) == 1
    page.locator("#left").get_by_role("button", name="Try again").press("Enter")
    expect(page.locator("#left .task")).to_contain_text("Waiting for another search")


def test_a_saved_tree_has_a_plain_title_and_its_own_file_name(visit, tab):
    if is_firefox(tab):
        pytest.skip("Playwright cannot see what Firefox downloads")
    page = watch(visit, ["Stones"], f"right={BARE}&move=1&values=max-min")
    for side, title, name in (
        ("#left", "Minimax with a table", "minimax-with-a-table"),
        ("#right", "Alpha-beta, bare", "alpha-beta-bare"),
    ):
        with page.expect_download() as saving:
            page.locator(side).get_by_role("button", name="Save picture").click()
        assert saving.value.suggested_filename == f"stones-after-1-{name}-depth-2-max-min.svg"
        picture = saving.value.path().read_text(encoding="utf-8")
        assert f">{title}<" in picture and "MIN = " in picture
