"""What the browser tests share."""

from playwright.sync_api import expect

PATIENCE = 60_000  # milliseconds
expect.set_options(timeout=PATIENCE)


def is_firefox(page):
    """Playwright can neither tap in an ordinary Firefox, nor see what it downloads."""
    return page.context.browser.browser_type.name != "chromium"


def questions(page, name):
    """A list that gathers the page's requests of one kind from now on."""
    asked = []
    page.on("request", lambda request: request.url.endswith(name) and asked.append(request))
    return asked


def move(page, name):
    return page.locator("#moves button").filter(has=page.get_by_text(name, exact=True))


def choose(page, *names):
    """Play moves by the keyboard, since two quick clicks in one place would be a double click."""
    for name in names:
        expect(move(page, name)).to_be_enabled()
        before = page.evaluate("location.href")
        move(page, name).press("Enter")
        expect(page).not_to_have_url(before)


def expect_line(page, *moves):
    expect(page.locator("#history button")).to_have_text(list(moves))
