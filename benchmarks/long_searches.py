"""What a checkpoint costs, what a cluster buys, and the sizes of some proofs."""

import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from random import Random

import inputs
import replay
from cgframe import Case, load_game
from measuring import Program, local_cluster, ours, race, warm_up

CONNECT_FOUR = "solve connect-four --start"
KILLS = 10


def measure_checkpoint(*_: object) -> None:
    with tempfile.TemporaryDirectory() as folder:
        plain = ours("no checkpoint", CONNECT_FOUR)
        whole, killed = (
            ours(name, f"{CONNECT_FOUR} --checkpoint {folder}/{name}")
            for name in ("checkpoint", "killed")
        )
        warm_up([plain])
        race([plain, whole], runs=1)
        replay.print_speed_ups(Case.opening(load_game("connect-four")), Path(folder) / "checkpoint")
        lost = _kill_at_random(killed, whole.median)
        if killed.run() != plain.printed:
            sys.exit(f"after the kills, the answer is {killed.printed}")
        total = lost + killed.median
        print(f"Killed {KILLS} times: {total:.1f} s in all, {total / plain.median:.2f}x")


def _kill_at_random(program: Program, seconds: float) -> float:
    """Kill a program at random moments of a span, running it again each time. Return the last."""
    before, random = 0.0, Random(0)
    for moment in sorted(random.uniform(0, seconds) for _ in range(KILLS)):
        with suppress(subprocess.TimeoutExpired):
            subprocess.run(program.command, capture_output=True, timeout=moment - before)
            sys.exit("the search ended before it could be killed")
        before = moment
    return before


def measure_cluster(*_: object) -> None:
    with tempfile.TemporaryDirectory() as folder, local_cluster(2) as address:
        alone = ours("one thread", f"{CONNECT_FOUR} --threads 1")
        two = ours("two workers", f"{CONNECT_FOUR} --checkpoint {folder} --scheduler {address}")
        warm_up([alone])
        race([alone, two], runs=1)


def measure_kalah(*_: object) -> None:
    """Solve Kalah with 5 seeds, and replay its jobs on simulated clusters."""
    with tempfile.TemporaryDirectory() as folder:
        command = f"solve kalah --start --set seeds=5 --set capture=empty --checkpoint {folder}"
        race([ours("checkpoint", command)], runs=1)
        game = load_game("kalah", seeds=5, capture="empty")
        replay.print_speed_ups(Case.opening(game), Path(folder))


def measure_proofs(*_: object) -> None:
    positions = {
        "Triangle War": ("triangle-war", ""),
        "Gems Fight": ("gems-fight", inputs.gems_fight(1, 12)),
        "Connect Four": ("connect-four --set rows=5 --set cols=5", ""),
        "Kalah": ("kalah --set pits=4 --set seeds=4", ""),
    }
    for name, (game, stdin) in positions.items():
        with tempfile.TemporaryDirectory() as folder:
            proof = Path(folder) / "proof"
            arguments = f"{game} {proof}" + " -" * bool(stdin)
            print(f"\n{name}")
            race(
                [ours(each, f"proof {each} {arguments}", stdin) for each in ("build", "verify")], 1
            )
            entries = sum(line.startswith("[") for line in proof.read_text().splitlines())
            print(f"{entries:,} positions in {proof.stat().st_size >> 10:,} KB")
