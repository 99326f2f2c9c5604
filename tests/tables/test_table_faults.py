"""Builds that are killed, run out of disk or lose a worker, as real processes."""

import linecache

import pytest

from cgframe import load_game
from cgframe.tables import build_table, open_table
from helpers import finish, not_on_windows, wait_for

# A build stands still once it has as many blocks as the file `hold` has bytes, so that it can be
# caught in the middle. The proof is left out.
RULES = """
    import os, time
    from cgframe.loading import code_digest
    from cgframe.tables.claims import build
    from cgframe_dots_and_boxes import DotsAndBoxes
    build._MOST_ITEMS_PROVED = 0
    code_digest._PURE_LIBRARIES.update(["os", "time"])
    HERE = os.path.dirname(__file__)
    def is_held():
        done = sum(os.path.exists(f"{HERE}/table/seals/c/{block}") for block in range(16))
        return done >= os.path.getsize(f"{HERE}/hold")
    class Held(DotsAndBoxes):
        def subset_points(self, taken, items):
            while len(items) > 10 and is_held():
                time.sleep(0.01)
            return super().subset_points(taken, items)
"""
NEVER = 17


def blocks(folder):
    return {path.name: path.read_bytes() for path in (folder / "values/c").iterdir()}


def checksummed(folder):
    return [path for path in folder.glob("seals/c/*") if path.name.isdigit()]


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("undisturbed")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("cgframe.tables.claims.build._MOST_ITEMS_PROVED", 0)
        build_table(load_game("dots-and-boxes"), folder)
    return blocks(folder)


@pytest.fixture
def hold_at(write):
    return lambda blocks: write("hold", "x" * blocks)


@pytest.fixture
def build(spawn, write, hold_at):
    rules = write("held.py", RULES)
    hold_at(NEVER)
    return lambda *more, **options: spawn("table", "build", rules, "table", *more, **options)


@pytest.mark.slow
def test_kill_9(build, hold_at, tmp_path, undisturbed):
    table = tmp_path / "table"
    for count in 0, 2, 7:
        hold_at(max(count, 1))
        process = build("--threads", 2)
        wait_for(lambda count=count: table.exists() and len(checksummed(table)) >= count)
        process.kill()
        process.wait()
    hold_at(NEVER)
    kept = len(checksummed(table))
    (table / "values/c/3.0123.partial").write_bytes(b"cut short")
    assert 7 <= kept < 16 and f"solved, {kept} kept" in finish(build()).out
    assert blocks(table) == undisturbed


@pytest.mark.slow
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


@pytest.mark.slow
def test_a_cluster_builds_a_table_from_a_long_notebook(dask, cluster, tmp_path, monkeypatch):
    monkeypatch.setitem(linecache.cache, "cell", (0, None, ["#" * 200_000], "cell"))
    game, (_, address) = load_game("dots-and-boxes", rows=1, cols=3), cluster
    dask("worker", address, "--no-nanny", "--nthreads", 1)
    assert build_table(game, tmp_path / "table", scheduler=address).solved == 1
    assert open_table(game, tmp_path / "table").value(0) == -1


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker(build, hold_at, dask, cluster, tmp_path, undisturbed):
    _, address = cluster
    doomed = dask("worker", address, "--no-nanny", "--nthreads", 1)
    hold_at(3)
    process = build("--scheduler", address)
    wait_for(lambda: len(checksummed(tmp_path / "table")) >= 3)
    doomed.kill()
    hold_at(NEVER)
    for _ in range(2):
        dask("worker", address, "--no-nanny", "--nthreads", 1)
    assert finish(process).status == 0
    assert {k: v for k, v in blocks(tmp_path / "table").items() if k.isdigit()} == undisturbed


@pytest.mark.slow
def test_a_cluster_that_loses_its_scheduler(build, hold_at, dask, cluster, tmp_path):
    scheduler, address = cluster
    dask("worker", address, "--no-nanny", "--nthreads", 1)
    hold_at(1)
    process = build("--scheduler", address)
    wait_for(lambda: checksummed(tmp_path / "table"))
    scheduler.kill()
    hold_at(NEVER)
    ran = finish(process)
    assert ran.status == 2 and "lost the Dask scheduler" in ran.err and "Traceback" not in ran.err

    ran = finish(build("--scheduler", address))
    assert ran.status == 2 and "cannot reach a Dask scheduler" in ran.err


KEYED = "table", "build", "connect-four", "table", "--set", "rows=4", "--set", "cols=4"
SMALL_MEMORY = "--memory-limit", "200M"


def keyed_blocks(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.glob("*/c/**/*") if p.is_file()}


@pytest.fixture(scope="module")
def undisturbed_keyed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("undisturbed")
    build_table(load_game("connect-four", rows=4, cols=4), folder)
    return keyed_blocks(folder)


def scratch_files(tmp_path):
    return len(list((tmp_path / "table" / "scratch").glob("*.bin")))


@pytest.mark.slow
def test_kill_9_with_keys(spawn, tmp_path, undisturbed_keyed):
    for count in 1, 15, 40:
        process = spawn(*KEYED, *SMALL_MEMORY)
        wait_for(lambda p=process, n=count: scratch_files(tmp_path) >= n or p.poll() is not None)
        process.kill()
        process.wait()
    assert finish(spawn(*KEYED, "--threads", 1)).status == 0
    assert keyed_blocks(tmp_path / "table") == undisturbed_keyed and not scratch_files(tmp_path)


@pytest.mark.slow
@not_on_windows("has no limit on file size")
def test_a_full_disk_with_keys(spawn, tmp_path, undisturbed_keyed):
    import resource

    small = 100_000, 100_000
    ran = finish(spawn(*KEYED, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, small)))
    assert ran.status == 3 and "the disk is full" in ran.err
    assert finish(spawn(*KEYED)).status == 0
    assert keyed_blocks(tmp_path / "table") == undisturbed_keyed


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_with_keys(spawn, dask, cluster, tmp_path, undisturbed_keyed):
    _, address = cluster
    doomed = dask("worker", address, "--no-nanny", "--nthreads", 1)
    process = spawn(*KEYED, *SMALL_MEMORY, "--scheduler", address)
    wait_for(lambda: scratch_files(tmp_path) >= 10)
    doomed.kill()
    dask("worker", address, "--no-nanny", "--nthreads", 2)
    assert finish(process).status == 0
    assert keyed_blocks(tmp_path / "table") == undisturbed_keyed
