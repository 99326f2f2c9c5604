"""Simulate a cluster, by handing out the jobs of a finished checkpoint that one worker made.

A job takes the time that it took in the real run. It waits for the earlier tests of the case's
value, and for the jobs above it, whose splitting made it. Real workers would also do jobs in vain,
and have separate tables. So a real cluster would gain less.
"""

from heapq import heappop, heappush
from pathlib import Path

from cgframe import Case
from cgframe.game.rules import Rules
from cgframe.solving.checkpoints.journal import Journal
from cgframe.solving.checkpoints.records import Record
from cgframe.solving.checkpoints.search import JobSearch


def print_speed_ups(case: Case, checkpoint: Path) -> None:
    records = [record for record in Journal(checkpoint).records(print) if "moves" in record]
    total, tests = sum(record["seconds"] for record in records), by_test(case, records)
    print(f"{len(records):,} jobs took {total:.0f} s")
    for workers in (1, 2, 16, 256):
        seconds = sum(simulate(jobs, workers) for jobs in tests)
        print(f"{workers} simulated: {total / seconds:.1f}x as fast")


def by_test(case: Case, records: list[Record]) -> list[list[Record]]:
    """Group the jobs by the bounds on the case's value when they began."""
    search, tests = JobSearch(1, case, Rules(case.game), "any"), dict[object, list[Record]]()
    for record in records:
        tests.setdefault(search.proved()[:2], []).append(record)
        search.learn(record)
    return [*tests.values()]


def simulate(jobs: list[Record], workers: int) -> float:
    """Return the seconds that some workers take over the jobs of one test."""
    lines = [tuple(job["moves"]) for job in jobs]
    waits_for = {
        at: {before for before, above in enumerate(lines[:at]) if line[: len(above)] == above}
        for at, line in enumerate(lines)
    }
    running: list[tuple[float, int]] = []  # a heap, by the time at which each ends
    now, done = 0.0, set[int]()
    while waits_for or running:
        for at in [at for at in waits_for if waits_for[at] <= done][: workers - len(running)]:
            del waits_for[at]
            heappush(running, (now + jobs[at]["seconds"], at))
        now, at = heappop(running)
        done.add(at)
    return now
