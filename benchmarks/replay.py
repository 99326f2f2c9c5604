"""Simulate a cluster, by handing out a finished checkpoint's jobs with the real schedule.

A job takes the time that it took in the real run, and finds what it found. One that the real run
never needed wastes a worker's time. Workers are taken to be as quick as the real one, whose table
held all its earlier work, so a real cluster would gain less.
"""

from heapq import heappop, heappush
from pathlib import Path

from cgframe import Case
from cgframe.game.rules import Rules
from cgframe.solving.checkpoints.coordinator import JOB_SECONDS
from cgframe.solving.checkpoints.journal import Journal
from cgframe.solving.checkpoints.records import Job, Line, Record
from cgframe.solving.checkpoints.search import JobSearch


def print_speed_ups(case: Case, checkpoint: Path) -> None:
    records = [record for record in Journal(checkpoint).records(print) if "moves" in record]
    total = sum(record["seconds"] for record in records)
    print(f"{len(records):,} jobs took {total:.0f} s")
    for workers in (1, 2, 16, 256):
        print(f"{workers} simulated: {total / simulate(case, records, workers):.1f}x as fast")


def simulate(case: Case, records: list[Record], workers: int) -> float:
    """Return the seconds that some workers take to find the case's value."""
    search = JobSearch(1, case, Rules(case.game), "any")
    left = {(tuple(record["moves"]), record["target"]): record for record in records}
    running: list[tuple[float, Job, list[Record]]] = []  # a heap, by the time at which each ends
    wasted: list[Job] = []
    now = 0.0

    def start(job: Job) -> None:
        found = [left.pop(key)] if (key := (job.moves, job.target)) in left else []
        heappush(running, (now + (found[0]["seconds"] if found else JOB_SECONDS), job, found))

    while (proved := search.proved()).low is None or proved.low != proved.high:
        for speculates in (False, True):
            while len(running) < workers:
                taken = [*wasted, *(job for _, job, _ in running)]
                if not (job := search.job_for({}, taken, JOB_SECONDS, speculates=speculates)):
                    break
                start(job)
        if not running:  # the real run took another way from here
            moves: Line
            moves, target = next(iter(left))
            start(Job("test", 1, moves, target))
        now, job, found = heappop(running)
        if found:
            search.learn(found[0])
        else:
            wasted.append(job)
    return now
