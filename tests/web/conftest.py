import http.client
import json
import subprocess
import sys
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from urllib.parse import urlsplit

import pytest

RULES = Path(__file__).with_name("rules.py")


class Server:
    def __init__(self, game, *arguments, folder, opens_browser=False):
        game = f"{RULES}:{game}" if game[0].isupper() else game
        command = ["explore", game, *arguments, "--port", "0", "--threads", "1"]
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
