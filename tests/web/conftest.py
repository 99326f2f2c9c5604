import http.client
import json
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright

from page_helpers import PATIENCE

RULES = Path(__file__).with_name("rules.py")


class Server:
    def __init__(self, game, *arguments, folder, opens_browser=False):
        game = f"{RULES}:{game}" if game[0].isupper() else game
        command = ["explore", game, "--port", "0", "--threads", "1", *arguments]
        command += ["--no-browser"] * (not opens_browser)
        self.process = subprocess.Popen(
            [sys.executable, "-m", "cgframe", *command],
            cwd=folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.address = self.process.stdout.readline().strip()
        self.port, self.root = urlsplit(self.address).port, urlsplit(self.address).path.rstrip("/")

    @contextmanager
    def request(self, path, body=None, headers=None, root=None):
        path = (self.root if root is None else root) + path
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        connection.request("GET" if body is None else "POST", path, body, headers or {})
        with connection.getresponse() as response:
            yield response
        connection.close()

    @contextmanager
    def asking(self, question, **request):
        with self.request(f"/api/{question}", json.dumps(request)) as response:
            yield map(json.loads, islice(response, 1000))  # progress may never end

    def ask(self, question, **request):
        """The answers, without the reports of progress."""
        with self.asking(question, **request) as answers:
            return [each for each in answers if not each.keys() & {"progress", "pulse"}]


@pytest.fixture(autouse=True)
def secret_file(tmp_path, monkeypatch):
    """Where the secret is kept, away from the real home folder."""
    monkeypatch.setenv("CGFRAME_STATE_DIR", str(tmp_path / "state"))
    return tmp_path / "state" / "explore-secret"


@pytest.fixture
def explore(tmp_path):
    """Start a server. A capital names a game of `rules.py`."""
    started = []

    def start(*arguments, **options):
        started.append(Server(*arguments, folder=tmp_path, **options))
        assert started[-1].port, started[-1].process.stderr.read()
        return started[-1]

    yield start
    for server in started:
        server.process.kill()
        assert "Traceback" not in server.process.communicate()[1]


def _launch(playwright):
    def installed(*names):
        return next(filter(None, map(shutil.which, names)), None)

    if os.environ.get("CGFRAME_BROWSER") == "firefox":  # an ordinary one, through WebDriver BiDi
        path = installed("firefox", "firefox-esr")
        return playwright.firefox.launch(channel="moz-firefox", executable_path=path)
    path = installed("chromium", "chromium-browser", "google-chrome")  # or else Playwright's own
    return playwright.chromium.launch(executable_path=path)


# Not for the session: other tests must not run inside Playwright's event loop.
@pytest.fixture(scope="module")
def browser():
    with ExitStack() as stack:
        try:
            browser = _launch(stack.enter_context(sync_playwright()))
        except Exception:
            if os.environ.get("CGFRAME_REQUIRE_BROWSER"):
                raise
            pytest.skip("there is no browser that starts; run `playwright install chromium`")
        yield browser


@pytest.fixture
def tab(browser):
    with browser.new_context(has_touch=True) as context:
        context.set_default_timeout(PATIENCE)
        yield context.new_page()


@pytest.fixture
def visit(explore, tab):
    """Open a game's page. It must raise no error, and fetch nothing from elsewhere."""
    errors, fetched, addresses = [], [], ["data:", "blob:"]
    tab.on("pageerror", lambda error: errors.append(error))
    tab.on("request", lambda request: fetched.append(request.url))

    def open_page(*arguments, at="", width=1200):
        tab.server = explore(*arguments)
        addresses.append(tab.server.address)
        tab.set_viewport_size({"width": width, "height": 800})
        tab.goto(addresses[-1] + at)
        return tab

    yield open_page
    assert not errors and all(url.startswith(tuple(addresses)) for url in fetched)
