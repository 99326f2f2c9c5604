"""Builds that are killed, run out of disk or lose a worker, as real processes."""

import json
import subprocess
import sys
import time

import pytest

from cgframe import load_game
from cgframe.tables import build_table
from helpers import UNDER_WINE, finish, not_on_windows

# The array is slowed, so that a build can be caught in the middle. The proof is left out.
RULES = """
    import time
    from cgframe.tables import build, code_digest
    from cgframe_dots_and_boxes import DotsAndBoxes
    build._MOST_ITEMS_PROVED = 0
    code_digest._PURE_LIBRARIES.add("time")
    class Slow(DotsAndBoxes):
        def subset_points(self, taken, items):
            time.sleep(0.05 * (len(items) > 10))
            return super().subset_points(taken, items)
"""


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def blocks(folder):
    return {path.name: path.read_bytes() for path in (folder / "values/c").iterdir()}


def checksummed(folder):
    return [path for path in folder.glob("seals/c/*") if path.name.isdigit()]


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("undisturbed")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("cgframe.tables.build._MOST_ITEMS_PROVED", 0)
        build_table(load_game("dots-and-boxes"), folder)
    return blocks(folder)


@pytest.fixture
def build(spawn, write):
    rules = write("slow.py", RULES)
    return lambda *more, **options: spawn("table", "build", rules, "table", *more, **options)


def test_kill_9(build, tmp_path, undisturbed):
    table = tmp_path / "table"
    for moment in (
        table.exists,
        lambda: len(checksummed(table)) >= 2,
        lambda: len(checksummed(table)) >= 7,
    ):
        process = build()
        wait_for(moment)
        process.kill()
        process.wait()
    kept = len(checksummed(table))
    (table / "values/c/3.0123.partial").write_bytes(b"cut short")
    assert 7 <= kept < 16 and f"solved, {kept} kept" in finish(build()).out
    assert blocks(table) == undisturbed


@not_on_windows("has no limit on file size")
def test_a_full_disk(build, tmp_path, undisturbed):
    """A limit on file size fails the write of a large block midway, as a full disk does."""
    import resource

    most = sorted(map(len, undisturbed.values()))[8]
    ran = finish(build(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (most, most))))
    assert ran.status == 3 and "the disk is full" in ran.err
    kept = len(checksummed(tmp_path / "table"))
    assert 0 < kept < 16 and f"solved, {kept} kept" in finish(build()).out
    assert blocks(tmp_path / "table") == undisturbed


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


def test_a_cluster_that_loses_a_worker(build, dask, cluster, tmp_path, undisturbed):
    _, address = cluster
    doomed = dask("worker", address, "--no-nanny", "--nthreads", 1)
    process = build("--scheduler", address)
    wait_for(lambda: len(checksummed(tmp_path / "table")) >= 3)
    doomed.kill()
    for _ in range(2):
        dask("worker", address, "--no-nanny", "--nthreads", 1)
    assert finish(process).status == 0
    assert {k: v for k, v in blocks(tmp_path / "table").items() if k.isdigit()} == undisturbed


def test_a_cluster_that_loses_its_scheduler(build, dask, cluster, tmp_path):
    scheduler, address = cluster
    dask("worker", address, "--no-nanny", "--nthreads", 1)
    process = build("--scheduler", address)
    wait_for(lambda: checksummed(tmp_path / "table"))
    scheduler.kill()
    ran = finish(process)
    assert ran.status == 2 and "lost the Dask scheduler" in ran.err and "Traceback" not in ran.err

    ran = finish(build("--scheduler", address))
    assert ran.status == 2 and "cannot reach a Dask scheduler" in ran.err
