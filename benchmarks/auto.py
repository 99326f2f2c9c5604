"""Race `auto` against the solvers that could be best, on each kind of job that it decides."""

import json
import shlex
from pathlib import Path
from random import Random
from typing import NamedTuple

import inputs
import natural
from measuring import ours, race, under, warm_up

HERE = Path(__file__).parent


class Job(NamedTuple):
    game: str
    rivals: str
    stdin: str = ""


def ours_in(folder: Path, name: str) -> str:
    return shlex.quote(str(folder / f"{name}.py"))


def example(name: str, rivals: str, options: str = "") -> Job:
    return Job(f"{ours_in(HERE / 'games', name)} --start {options}", rivals)


def unhinted(name: str, rivals: str, *cases: object) -> Job:
    stdin = "\n".join(map(json.dumps, cases or [natural.OPTIONS[name]]))
    return Job(ours_in(natural.FOLDER, name), rivals, stdin)


def rows(count: int, length: int) -> list[object]:
    random = Random(0)
    return [{"values": random.choices(range(-99, 100), k=length)} for _ in range(count)]


BOTH_KERNELS = "compiled compiled-retrograde"
JOBS = {
    "claims: 4 items": Job("gems-fight --start", "alpha-beta sweep"),
    "claims: 18 items": Job("triangle-war --start", "alpha-beta sweep"),
    "claims: 24 items": Job("dots-and-boxes", "sweep compiled", "3x3"),
    "claims: 28 items": Job("gems-fight", "sweep", inputs.gems_fight(1, 28)),
    "claims: 30 items, with hints": Job("triangle-war --start --set rows=5", "compiled"),
    "claims: 31 items, with hints": Job("dots-and-boxes", "compiled", "3x4"),
    "claims: 20 games": Job("gems-fight", "sweep", inputs.gems_fight()),
    "claims: 1,000 cases": Job("triangle-war", "alpha-beta sweep", inputs.triangle_war(1000)),
    "claims: 30,000 cases": Job("triangle-war", "sweep", inputs.triangle_war(30_000)),
    "search: small": Job("kalah --start --set pits=3 --set seeds=2", "alpha-beta compiled"),
    "search: middling": Job("kalah --start --set pits=3", "alpha-beta compiled"),
    "search: large": Job("kalah --start --set seeds=3", "compiled"),
    "search: 30,000 tiny cases": Job("kalah", "memo compiled", inputs.small_kalah(30_000)),
    "search: 200 cases": Job(
        "connect-four", "compiled", inputs.played("connect-four", 200, 20, "")
    ),
    "search: 20 cases": Job("othello", "compiled", inputs.played("othello", 20, 46, " ")),
    "no hints: plugin": Job(f"{ours_in(HERE, 'plain_plugin')} --start", "compiled"),
    "no hints: Domineering": unhinted("domineering", "compiled"),
    "no hints: Toads and Frogs": unhinted("toads_frogs", BOTH_KERNELS),
    "no hints: 3,000 tiny games": unhinted("uva10891", "memo alpha-beta", *rows(3000, 6)),
    "no hints: 100 small games": unhinted("uva10891", "memo alpha-beta", *rows(100, 24)),
    "little pruning: coins": example("coins", "compiled-retrograde"),
    "little pruning: wide": unhinted("uva10891", BOTH_KERNELS),
    "long game: stones": unhinted("dp_k_stones", BOTH_KERNELS),
    "long game: not compiled": example("calendar_game", "memo bottom-up"),
    "repetition": example("king_rook_king", "compiled-retrograde"),
    "sums: Kayles": example("kayles", "grundy", "--set rows=500,512"),
    "sums: Cram": example("cram", "grundy", "--set cols=8"),
}


def measure(runs: int, against: str | None, only: str) -> None:
    """Print each race, and then the ratios of `auto` to the best rival and to the other cgframe."""
    summary = []
    for name, job in JOBS.items():
        if only not in name:
            continue
        print(f"\n{name}")
        solvers = ("auto", *job.rivals.split())
        programs = [ours(each, f"solve {job.game} --solver {each}", job.stdin) for each in solvers]
        others = under(against, programs[:1])
        warm_up([*programs, *others])
        race([*programs, *others], runs)
        auto, best = programs[0], min(programs[1:], key=lambda program: program.median)
        ratios = (f"{auto.median / p.median:.2f}x {p.label}" for p in (best, *others))
        summary.append(f"{name:30}{auto.median:6.2f} s  {', '.join(ratios)}")
    print("", *summary, sep="\n")
