"""The page plays only the moves that were meant, and its controls stay where they are."""

import pytest
from playwright.sync_api import expect

from page_helpers import choose, expect_line, is_firefox, move, questions

pytestmark = pytest.mark.slow


def stop_time(page):
    page.clock.install(time=0)
    page.clock.pause_at(1_000_000)


def centre_of(element):
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


@pytest.mark.parametrize("device", ["mouse", "finger", "key"])
def test_a_double_click_or_a_held_key_plays_one_move(visit, tab, device):
    if device == "finger" and is_firefox(tab):
        pytest.skip("Playwright cannot tap in Firefox")
    stop_time(tab)
    page = visit("Stones", at="#margins=hidden")
    move(page, "1").focus()
    point = centre_of(move(page, "1"))
    press = {
        "mouse": lambda: page.mouse.click(*point),
        "finger": lambda: page.touchscreen.tap(*point),
        "key": lambda: page.keyboard.down("Enter"),
    }[device]
    press()
    expect_line(page, "1A1")
    asked = questions(page, "view")
    press()
    page.keyboard.up("Enter")
    page.clock.run_for(1000)
    choose(page, "4")
    expect_line(page, "1A1", "2B4")
    assert len(asked) == 1


@pytest.mark.parametrize("width", [1200, 340])
def test_controls_stay_put_and_the_result_is_in_sight(visit, width):
    page = visit("gems-fight", width=width)
    controls = page.locator("#back, #save, #computer, #show-margins, #options button")

    def places():
        page.evaluate("scrollTo(0, 0)")
        return [control.bounding_box() for control in controls.all()]

    expect(page.locator("#moves small")).to_have_count(4)
    before = places()
    for name in "1234":
        choose(page, name)
        assert places() == before
    page.locator("#history").scroll_into_view_if_needed()
    expect(page.locator("#standing")).to_contain_text("Game over")
    expect(page.locator("#standing")).to_be_in_viewport(ratio=1)


def test_the_computers_move_is_its_own_until_it_is_cancelled(visit):
    page = visit("Troubled", "--solver=alpha-beta", at="#set=trouble=endless&computer=A", width=340)
    box = page.locator("#thinking")
    expect(box).to_contain_text("Solving")
    assert box.evaluate("box => getComputedStyle(box).position") == "static"  # it covers nothing
    move(page, "1").press("Enter")
    box.get_by_text("Cancel").dblclick()
    expect(page.locator("#verdict")).to_contain_text("You may choose a move for it")
    choose(page, "3")
    expect_line(page, "1A3")


def test_a_reply_does_not_overtake_back(visit, tab):
    stop_time(tab)
    page, held = visit("Stones", at="#computer=B&margins=hidden"), []
    with page.expect_event("requestfinished", lambda request: request.url.endswith("reply")):
        choose(page, "1")
    page.route("**/api/view", lambda route: held.append(route), times=1)
    with page.expect_request("**/api/view"):
        page.click("#back")
    page.clock.run_for(1000)
    held[0].continue_()
    expect(page.locator("#board")).to_have_text("State: 6")
    expect_line(page, "1A1")


def test_arrowing_through_the_sides_plays_no_move(visit):
    page = visit("Stones")
    expect(page.locator("#board")).to_have_text("State: 6")
    sides = page.get_by_label("You play")
    for key in "ArrowDown", "ArrowDown":
        sides.press(key)
    expect(page.locator("#verdict")).to_contain_text("Paused")
    expect(move(page, "1")).to_be_disabled()
    sides.press("Enter")
    expect_line(page, "1A4")
