import io
import json
import os
import shutil
import signal
import subprocess
import sys
import sysconfig
import textwrap
import venv
from functools import partial
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

from cgframe import solve
from cgframe.cli import app
from cgframe.solvers.auto import schedule
from games import CoinRow
from helpers import ROOT, UNDER_WINE, Ran, wait_for

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[*HealthCheck]
)
settings.load_profile("seeded")
# Hypothesis draws constants from our loaded modules, so examples would vary with the tests' order.
providers.is_local_module_file = lambda _: False


@pytest.fixture(scope="session", autouse=True)
def code_cache(tmp_path_factory):
    """One fresh cache of machine code for the whole run, shared by its worker processes."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "code"
    os.environ["CGFRAME_CACHE_DIR"] = str(folder)
    return folder


@pytest.fixture(scope="session", autouse=True)
def usual_signals():
    """A run in the background ignores these, and so would the commands that the tests start."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if hasattr(signal, "SIGHUP"):
        signal.signal(signal.SIGHUP, signal.SIG_DFL)


@pytest.fixture
def eager_auto(monkeypatch):
    """Make `auto` turn to the compiler at its first position, even in a tiny game."""
    monkeypatch.setattr("cgframe.solvers.support.tiers.COMPILE_AFTER", 0)
    monkeypatch.setattr(schedule, "POLICY", [row for row in schedule.POLICY if not row.role])
    monkeypatch.setattr("cgframe.runtime.limits._CHECK_EVERY", 0)
    solve(CoinRow(), solver="compiled")
    assert solve(CoinRow()).stats.solver == "compiled"


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Run a command line in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=b""):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        status = app.run([str(argument) for argument in arguments])
        return Ran(status, *capsys.readouterr())

    return run


@pytest.fixture
def spawn(tmp_path):
    """Start a command line as a real process, in an empty folder."""
    started = []

    def start(*arguments, **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [sys.executable, "-m", "cgframe", *map(str, arguments)]
        started.append(subprocess.Popen(command, cwd=tmp_path, text=True, **pipes | options))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


@pytest.fixture
def write(tmp_path):
    def write_file(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return str(path)

    return write_file


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    command = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="session")
def wheel_environment(wheel, tmp_path_factory):
    """A virtual environment that has our wheel and its dependencies, but no checkout."""
    if sys.platform == "win32":
        pytest.skip("the commands are written for bash")
    home = tmp_path_factory.mktemp("environment")
    venv.create(home, symlinks=True)
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        if "cgframe" not in entry.name and entry.name != "__pycache__":
            (site_packages(home) / entry.name).symlink_to(entry)
    ran = run_in_bash(home, home, f"pip install --no-deps --no-compile '{wheel}'")
    assert ran.status == 0, ran.err
    return home


@pytest.fixture
def shell(wheel_environment, tmp_path):
    """Run bash in the wheel's environment, in an empty folder. What a test installs is removed."""
    packages = site_packages(wheel_environment)
    before = set(packages.iterdir())
    yield partial(run_in_bash, wheel_environment, tmp_path)
    for added in set(packages.iterdir()) - before:
        if added.is_dir():
            shutil.rmtree(added)
        else:
            added.unlink()


def site_packages(home):
    return Path(sysconfig.get_path("purelib", "venv", {"base": home}))


def run_in_bash(home, folder, command):
    variables = {
        **{name: value for name, value in os.environ.items() if not name.startswith("PYT")},
        "PATH": f"{home / 'bin'}{os.pathsep}{os.environ['PATH']}",
        "PIP_NO_INDEX": "1",
        "PIP_NO_BUILD_ISOLATION": "0",  # pip reads this one backwards
    }
    prelude = 'set -e; pip() { python -m pip "$@"; }; pytest() { python -m pytest "$@"; }\n'
    done = subprocess.run(
        ["bash", "-c", prelude + command],
        cwd=folder,
        env=variables,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    return Ran(done.returncode, done.stdout, done.stderr)


@pytest.fixture
def dask(tmp_path):
    started = []

    def start(*arguments):
        loopback = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"]
        command = [sys.executable, "-m", "dask", *map(str, arguments), *loopback]
        started.append(subprocess.Popen(command, cwd=tmp_path.parent, stderr=subprocess.DEVNULL))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


@pytest.fixture
def cluster(dask, tmp_path):
    """A scheduler's process and address."""
    if UNDER_WINE:
        pytest.skip("Dask waits for the clock to give one time twice, as Wine's never does")
    contact = tmp_path / "scheduler.json"
    scheduler = dask("scheduler", "--port", 0, "--scheduler-file", contact)
    wait_for(lambda: contact.exists() and contact.read_text().endswith("}"))
    return scheduler, json.loads(contact.read_text())["address"]
