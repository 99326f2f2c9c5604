"""Time whole processes in turn, and check that they agree."""

import json
import logging
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

# A process inherits its parent's peak memory, so a small launcher starts each program.
_LAUNCHER = """
import os, sys, time
began = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
print(time.perf_counter() - began, usage.ru_maxrss, file=open(sys.argv[1], "w"))
sys.exit(os.waitstatus_to_exitcode(status))
"""
_CGFRAME = ["-P", "-m", "cgframe"]


@dataclass
class Program:
    """A command that reads `stdin`. Programs with the same `question` must print the same."""

    label: str
    command: list[str]
    stdin: str = ""
    question: str | None = "the work"
    is_cold: bool = False  # whether each run starts with an empty compile cache
    seconds: list[float] = field(default_factory=list)
    peak_bytes: int = 0
    printed: list[str] = field(default_factory=list)

    @property
    def median(self) -> float:
        return statistics.median(self.seconds)

    def run(self) -> list[str]:
        with tempfile.NamedTemporaryFile("r") as figures, tempfile.TemporaryDirectory() as empty:
            environment = os.environ | ({"CGFRAME_CACHE_DIR": empty} if self.is_cold else {})
            launcher = [sys.executable, "-S", "-c", _LAUNCHER, figures.name]
            done = subprocess.run(
                [*launcher, *self.command],
                input=self.stdin,
                capture_output=True,
                text=True,
                env=environment,
            )
            if done.returncode:
                sys.exit(f"{shlex.join(self.command)} failed:\n{done.stderr}")
            seconds, peak = figures.read().split()
        self.seconds.append(float(seconds))
        self.peak_bytes = max(self.peak_bytes, int(peak) << (0 if sys.platform == "darwin" else 10))
        self.printed = lines = done.stdout.splitlines()
        return [str(json.loads(line)["margin"]) if '"margin"' in line else line for line in lines]


def ours(label: str, arguments: str, stdin: str = "", question: str | None = "the work") -> Program:
    return Program(label, [sys.executable, *_CGFRAME, *shlex.split(arguments)], stdin, question)


def under(python: str | None, programs: list[Program]) -> list[Program]:
    """Those of the programs that are ours, run by another interpreter, if one is given."""
    return [
        replace(p, label=f"{p.label} (other)", command=[python, *p.command[1:]], seconds=[])
        for p in programs
        if python and p.command[1:4] == _CGFRAME
    ]


def warm_up(programs: list[Program]) -> None:
    """Run ours for long enough to compile all their code, the specialized included."""
    for program in programs:
        if program.command[1:4] == _CGFRAME:
            command = [*program.command, "--time-limit", "5"]
            subprocess.run(command, input=program.stdin, capture_output=True, text=True)


@contextmanager
def local_cluster(workers: int) -> Iterator[str]:
    """Yield the address of a Dask cluster whose workers have one thread each."""
    from distributed import LocalCluster

    options = {"dashboard_address": None, "silence_logs": logging.ERROR}
    with LocalCluster(n_workers=workers, threads_per_worker=1, **options) as cluster:
        yield cluster.scheduler_address


def race(programs: list[Program], runs: int) -> None:
    """Run each in turn, `runs` times over, and print figures relative to the first."""
    answers: dict[str, list[str]] = {}
    for _ in range(runs):
        for program in programs:
            printed = program.run()
            if program.question and answers.setdefault(program.question, printed) != printed:
                sys.exit(f"{program.label} disagrees with the others: {printed[:5]}")
    first, width = programs[0], max(len(program.label) for program in programs)
    print(f"{'':{width}}  {'time':>9} {'ratio':>8} {'memory':>9} {'ratio':>7}")
    for program in programs:
        print(
            f"{program.label:{width}}  "
            f"{program.median:7.2f} s {program.median / first.median:7.2f}x "
            f"{program.peak_bytes >> 20:6} MB {program.peak_bytes / first.peak_bytes:6.2f}x"
        )
    shown = next(iter(answers.values()), [])
    print(
        f"Median of {runs}." + f" The answers agree: {' '.join(shown)[:50]}" * bool(shown),
        flush=True,
    )
