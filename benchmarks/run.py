"""Benchmark whole cgframe processes beside peers: `python benchmarks/run.py --help`."""

import os
import pkgutil
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import click

import auto
import inputs
import natural
from measuring import Program, ours, race, under, warm_up

HERE = Path(__file__).parent
PLUGIN = shlex.quote(str(HERE / "plain_plugin.py"))
Work = Callable[[str | None], tuple[list[Program], str]]
"""Given a file's text or `None`: our programs and bundled peers, and the input for other peers."""

_scratch = tempfile.TemporaryDirectory()


def built(source: str) -> str:
    binary = f"{_scratch.name}/{Path(source).stem}"
    subprocess.run(["g++", "-O3", "-march=native", "-o", binary, HERE / source], check=True)
    return binary


def baseline(game: str, stdin: str) -> Program:
    return Program("baseline.cpp", [built("baseline.cpp"), game], stdin)


def opening_of(game: str) -> str:
    return f"solve {shlex.quote(str(HERE / 'games' / game))}.py --start"


def python_peer(label: str, command: str, stdin: str) -> Program:
    file, *flags = command.split()
    return Program(label, [sys.executable, str(HERE / "peers" / file), *flags], stdin)


def gems(text: str | None) -> tuple[list[Program], str]:
    text = text or inputs.gems_fight()
    return [ours("cgframe", "solve gems-fight", text), baseline("gems", text)], text


def start_up(text: str | None) -> tuple[list[Program], str]:
    text = text or inputs.triangle_war(1000)
    imports = Program(
        "imports alone", [sys.executable, "-c", "import numpy, click, attrs"], question=None
    )
    return [imports, ours("cgframe", "solve triangle-war", text)], text


def scaling(_: str | None) -> tuple[list[Program], str]:
    files = {games: inputs.triangle_war(games) for games in (1000, 10_000, 100_000)}
    programs = [ours(f"{n:,} games", "solve triangle-war", text, None) for n, text in files.items()]
    programs[0].question = "the work"
    return programs, files[1000]


def plain(_: str | None) -> tuple[list[Program], str]:
    shapes, names = (
        inputs.triangle_shapes(4),
        ("alpha-beta", "alpha-beta:hints=false", "memo", "bottom-up"),
    )
    return [
        python_peer("functools.cache", "cached.py", shapes),
        python_peer("easyAI", "with_easyai.py --copying", shapes),
        python_peer("easyAI with unmake_move", "with_easyai.py", shapes),
        *(ours(name, f"solve triangle-war --start --json --solver {name}") for name in names),
    ], shapes


def triangles(_: str | None) -> tuple[list[Program], str]:
    shapes, command = inputs.triangle_shapes(5), "solve triangle-war --start --json --set rows=5"
    solvers = [ours(name, f"{command} --solver {name}") for name in ("sweep", "compiled")]
    return [*solvers, baseline("shapes", shapes)], shapes


def plugin(_: str | None) -> tuple[list[Program], str]:
    return [
        ours(name, f"solve {PLUGIN} --start --solver {name}") for name in ("compiled", "alpha-beta")
    ], ""


def on_one_thread_and_all(command: str, text: str) -> list[Program]:
    return [ours("one thread", f"{command} --threads 1", text), ours("all cores", command, text)]


def with_first_run(command: str, text: str) -> list[Program]:
    one, every = on_one_thread_and_all(command, text)
    return [one, every, replace(one, label="one thread, first run", is_cold=True, seconds=[])]


def kalah(_: str | None) -> tuple[list[Program], str]:
    text = "4 4 4 4 4 4 0 4 4 4 4 4 4 0\n"
    return with_first_run("solve kalah --set capture=empty --memory-limit 1G", text), text


def connect_four(text: str | None) -> tuple[list[Program], str]:
    text = text or inputs.played("connect-four", 200, 14, "")
    return with_first_run("solve connect-four", text), text


def othello(text: str | None) -> tuple[list[Program], str]:
    text = text or inputs.played("othello", 20, 44, " ")
    return with_first_run("solve othello", text), text


def tiny(_: str | None) -> tuple[list[Program], str]:
    text = inputs.small_kalah(100_000)
    return [ours(name, f"solve kalah --solver {name}", text) for name in ("auto", "memo")], text


def loading(_: str | None) -> tuple[list[Program], str]:
    """Loading the compiled code is nearly all that `compiled` adds to this job."""
    command = "solve othello --start --set rows=3 --set cols=4 --solver"
    return [ours(name, f"{command} {name}") for name in ("memo", "compiled")], ""


def boxes(_: str | None) -> tuple[list[Program], str]:
    return [ours("cgframe", "solve dots-and-boxes --memory-limit 4G", "4x4\n")], "4x4\n"


def rook(_: str | None) -> tuple[list[Program], str]:
    command = opening_of("king_rook_king")
    return [ours(name, f"{command} --solver {name}") for name in ("auto", "retrograde")], ""


def morris(_: str | None) -> tuple[list[Program], str]:
    value_alone = ["sh", "-c", f"{built('morris.cpp')} | cut -d ' ' -f 1"]
    return [
        *on_one_thread_and_all(opening_of("morris"), ""),
        Program("morris.cpp", value_alone),
    ], ""


def coins(_: str | None) -> tuple[list[Program], str]:
    command = opening_of("coins")
    longer = ours("a row of 5,000", f"{command} --set length=5000", question=None)
    return [ours("auto", command), ours("compiled", f"{command} --solver compiled"), longer], ""


def kayles(_: str | None) -> tuple[list[Program], str]:
    return [ours("cgframe", opening_of("kayles"))], ""


WORKS: dict[str, Work] = {
    work.__name__.replace("_", "-"): work
    for work in (
        *(gems, start_up, scaling, tiny, plain, triangles, plugin),
        *(kalah, connect_four, othello, loading, boxes),
        *(rook, morris, coins, kayles),
    )
}


def warm_the_cache(python: str) -> None:
    jobs = (
        "triangle-war",
        "gems-fight",
        "kalah --set seeds=1",
        "kalah --set pits=3",
        "dots-and-boxes",
        f"{PLUGIN} --set height=1",
    )
    programs = [ours("", f"solve {job} --start --solver compiled") for job in jobs]
    for program in under(python, [*programs, ours("", "solve gems-fight", inputs.gems_fight(3))]):
        program.run()


# Works that are run once, by a function that is given the peers and `--against`.
LONG_WORKS = {
    "table": "stored_table:measure_claims",
    "dobutsu": "stored_table:measure_dobutsu",
    "table-sizes": "stored_table:measure_scaling",
    "table-workers": "stored_table:measure_workers",
    "table-use": "stored_table:measure_use",
    "checkpoint": "long_searches:measure_checkpoint",
    "cluster": "long_searches:measure_cluster",
    "kalah-5": "long_searches:measure_kalah",
    "proofs": "long_searches:measure_proofs",
}


@click.command()
@click.argument(
    "work", type=click.Choice([*WORKS, *LONG_WORKS, "auto", "natural", "boards", "order"])
)
@click.option(
    "--peer",
    "peers",
    multiple=True,
    metavar="COMMAND",
    help="Another program, which reads the input and prints the answers.",
)
@click.option(
    "--input",
    "file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Use this file for gems, start-up, connect-four or othello.",
)
@click.option(
    "--against",
    metavar="PYTHON",
    help="Also run each of our programs with the cgframe that this interpreter has installed.",
)
@click.option(
    "--only", default="", metavar="TEXT", help="For auto: the jobs whose names hold this."
)
@click.option("--runs", default=5, show_default=True, type=click.IntRange(1))
def main(
    work: str, peers: tuple[str, ...], file: Path | None, against: str | None, only: str, runs: int
) -> None:
    """Run WORK with a warm compile cache, check that all agree, and print time and memory."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    for python in filter(None, (sys.executable, against)):
        warm_the_cache(python)
    if work in LONG_WORKS:
        pkgutil.resolve_name(LONG_WORKS[work])(
            [Program(peer[-30:], shlex.split(peer)) for peer in peers], against
        )
    elif work == "natural":
        natural.measure(runs)
    elif work == "boards":
        natural.measure_boards(runs)
    elif work == "order":
        natural.measure_order(runs, against)
    elif work == "auto":
        auto.measure(runs, against, only)
    else:
        programs, stdin = WORKS[work](file.read_text() if file else None)
        programs += under(against, programs)
        if work in ("connect-four", "othello"):  # a short run ends before its code is specialized
            warm_up([ours("", f"solve {work} --start")])
        warm_up([program for program in programs if not program.is_cold])
        race([*programs, *(Program(peer[-30:], shlex.split(peer), stdin) for peer in peers)], runs)


if __name__ == "__main__":
    main()
