"""The costs of stored tables, beside solvers that work in memory."""

import json
import shlex
import shutil
import statistics
import tempfile
from dataclasses import replace
from pathlib import Path
from random import Random
from time import perf_counter

import numpy as np
import zarr

from cgframe import load_game
from cgframe.tables import open_table
from measuring import Program, local_cluster, ours, race, under, warm_up

GAME = "dots-and-boxes --set cols=4"


def measure_claims(*_: object) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        build = f"table build {GAME} --memory-limit 1G"
        programs = [
            ours("sweep in memory", f"solve {GAME} --start --solver sweep"),
            ours("build, two workers", f"{build} {folder}/two --threads 2", question=None),
            ours("build, one worker", f"{build} {folder}/one --threads 1", question=None),
            ours("solve --table", f"solve {GAME} --start --table {folder}/two"),
        ]
        race(programs, runs=1)
        size = sum(file.stat().st_size for file in (folder / "two").rglob("*") if file.is_file())
        print(f"On disk: {size >> 20} MB")
        _storage_alone(folder)
        _look_ups(folder / "two")


def _storage_alone(folder: Path) -> None:
    """Plain Zarr on one thread: each block read once, and written once."""
    shutil.rmtree(folder / "one/values/c")
    source, copy = (zarr.open_array(folder / name / "values", mode="r+") for name in ("two", "one"))
    reading = writing = 0.0
    for block in range(source.nchunks):
        began = perf_counter()
        values = source.get_block_selection(block)
        reading += (read := perf_counter()) - began
        copy.set_block_selection(block, values)
        writing += perf_counter() - read
    print(f"Zarr alone: {writing:.1f} s to write every block, {reading:.1f} s to read every block")


def _look_ups(folder: Path) -> None:
    table, random, seconds = open_table(load_game("dots-and-boxes", cols=4), folder), Random(0), []
    for _ in range(200):
        began = perf_counter()
        table.value(random.randrange(len(table)))
        seconds.append(perf_counter() - began)
    states = np.random.default_rng(0).integers(0, len(table), 1_000_000)
    began = perf_counter()
    table.values(states)
    print(f"A million look-ups at once: {perf_counter() - began:.1f} s")
    print(f"One look-up: {1000 * statistics.median(seconds):.1f} ms")


def _build(label: str, game: str, folder: Path, more: str) -> Program:
    return ours(label, f"table build {game} {folder} {more}", question=None)


def _statistics(game: str, folder: Path, seconds: float) -> None:
    (counted := ours("", f"table stats {game} {folder} --json")).run()
    found = json.loads(counted.printed[0])
    size = sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
    print({key: value for key, value in found.items() if isinstance(value, int)})
    count = found["positions"]
    print(f"A position takes {1e9 * seconds / count:.0f} ns and {size / count:.2f} bytes.")


def measure_dobutsu(peers: list[Program], _: str | None) -> None:
    game = shlex.quote(str(Path(__file__).parent / "games" / "dobutsu.py"))
    with tempfile.TemporaryDirectory() as folder:
        build = _build("table build", game, Path(folder), "--memory-limit 3G")
        race([build, *(replace(peer, question=None) for peer in peers)], runs=1)
        _statistics(game, Path(folder), build.median)
        race(
            [
                ours(
                    "solve --table", f"solve {game} --start --table {folder} --ties quickest --json"
                )
            ],
            1,
        )


def _four(rows: int, cols: int) -> str:
    return f"connect-four --set rows={rows} --set cols={cols}"


def measure_scaling(_: list[Program], against: str | None) -> None:
    """Connect Four on ever larger boards, beside 5x5 in memory."""
    in_memory = ours("5x5 in memory", f"solve {_four(5, 5)} --start --solver compiled-retrograde")
    programs = under(against, [in_memory]) or [in_memory]
    warm_up(programs)
    race(programs, runs=1)
    for rows, cols, memory in (4, 5, "500M"), (4, 6, "500M"), (6, 5, "2G"):
        with tempfile.TemporaryDirectory() as folder:
            game = _four(rows, cols)
            build = _build(f"{rows}x{cols}", game, Path(folder), f"--memory-limit {memory}")
            race([build], runs=1)
            _statistics(game, Path(folder), build.median)


def measure_workers(*_: object) -> None:
    for workers in (1, 2):
        with tempfile.TemporaryDirectory() as folder, local_cluster(workers) as address:
            more = f"--scheduler {address} --memory-limit 400M"
            race([_build(f"{workers} Dask workers", _four(5, 5), Path(folder), more)], runs=1)


def measure_use(*_: object) -> None:
    """A look-up beside the start-up of `solve`, and `values` beside solving the same game."""
    with tempfile.TemporaryDirectory() as folder:
        _build("", game := _four(4, 5), Path(folder), "").run()
        look_up = ours("one look-up", f"solve {game} --start --table {folder}", question=None)
        race([ours("start-up", f"solve {_four(2, 2)} --start"), look_up], runs=15)
    solve = ours("solve", f"solve {game} --start --solver compiled-retrograde")
    warm_up([solve])
    race([solve, ours("values", f"values {game} --start", question=None)], runs=3)
