"""What compiling buys on games that were written with no thought for it."""

import json
import runpy
import shlex
import statistics
import sys
from pathlib import Path
from random import Random

from cgframe import UnsupportedGameError, load_game, solve
from measuring import ours, race, under, warm_up

FOLDER = Path(__file__).parent.parent / "tests/solvers/compiled/natural"
BOARDS = Path(__file__).parent / "boards"

# Sizes at which `alpha-beta` takes ten seconds or more.
OPTIONS: dict[str, dict[str, object]] = {
    "abc349_e": {"weights": [1, *(2 * w for w in Random(1).choices(range(-50, 50), k=15))]},
    "connect_four": {"width": 5, "height": 5},
    "domineering": {"rows": 5, "cols": 6},
    "dp_k_stones": {"allowed": list(range(1, 101)), "pile": 30_000},
    "hexapawn": {"ranks": 6, "files": 5},
    "kayles": {"groups": [42]},
    "stone_game_7": {"stones": Random(1).choices(range(1, 1001), k=1000)},
    "toads_frogs": {"strip": "T" * 7 + "." * 5 + "F" * 7},
    "uva10891": {"values": Random(1).choices(range(-1000, 1000), k=450)},
    "whist": {"cards": 14},
}
BOARD_GAMES = "abc349_e", "connect_four", "domineering", "hexapawn", "kayles", "toads_frogs"


def measure(runs: int) -> None:
    _compare({FOLDER / f"{name}.py": options for name, options in OPTIONS.items()}, runs)


def measure_boards(runs: int) -> None:
    """The same for thirty board games, of which those that compile are raced."""
    games, files = {}, sorted(BOARDS.glob("*.py"))
    for file in files:
        names = runpy.run_path(str(file))
        try:
            for options, value in names["TRUTH"]:
                if solve(load_game(str(file), **options), solver="compiled").value != value:
                    sys.exit(f"{file.name} gets a wrong value with {options}")
            games[file] = names["LARGE"]
        except UnsupportedGameError as error:
            print(f"{file.name}: {error}", flush=True)
    print(f"{len(games)} of {len(files)} compile.")
    _compare(games, runs)


def _compare(games: dict[Path, dict[str, object]], runs: int) -> None:
    ratios = []
    for file, options in games.items():
        command = f"solve {shlex.quote(str(file))} --threads 1 --solver"
        compiled, plain = (
            ours(solver, f"{command} {solver}", json.dumps(options))
            for solver in ("compiled", "alpha-beta")
        )
        compiled.run()  # fills the cache
        compiled.seconds.clear()
        print(f"\n{file.stem}")
        race([compiled, plain], runs)
        ratios.append(plain.median / compiled.median)
    print(f"\nGeometric mean {statistics.geometric_mean(ratios):.1f}x, least {min(ratios):.1f}x.")


def measure_order(runs: int, against: str | None) -> None:
    """The positions that `compiled` searches in the board games, which have no hints."""
    ratios = []
    for name in BOARD_GAMES:
        command = f"solve {shlex.quote(str(FOLDER / f'{name}.py'))} --threads 1 --solver compiled"
        programs = [ours(name, f"{command} --json", json.dumps(OPTIONS[name]))]
        programs += under(against, programs)
        warm_up(programs)
        race(programs, runs)
        counts = [json.loads(program.printed[0])["positions"] for program in programs]
        print("Positions:", *(f"{count:,}" for count in counts), end="\n\n")
        ratios.append(counts[-1] / counts[0])
    if against:
        print(f"The other searches {statistics.geometric_mean(ratios):.1f}x the positions.")
