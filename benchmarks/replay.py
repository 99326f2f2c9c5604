"""Simulate a cluster, by handing out a finished checkpoint's jobs with the real schedule.

A job takes the time that it took in the real run, and finds what it found. One that the real run
never did is passed over, and workers are as quick as the real one, whose table held all its earlier
work. So a real cluster would gain less.
"""

from heapq import heappop, heappush
from pathlib import Path

from cgframe import Case
from cgframe.game.rules import Rules
from cgframe.solving.checkpoints.coordinator import JOB_SECONDS
from cgframe.solving.checkpoints.journal import Journal
from cgframe.solving.checkpoints.records import Job, Record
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
    running: list[tuple[float, Job, Record]] = []  # a heap, by the time at which each ends
    passed: list[Job] = []
    now = 0.0

    def start(job: Job) -> None:
        if record := left.pop((job.moves, job.target), None):
            heappush(running, (now + record["seconds"], job, record))
        else:
            passed.append(job)

    while (proved := search.proved()).low is None or proved.low != proved.high:
        for speculates in (False, True):
            while len(running) < workers:
                taken = [*passed, *(job for _, job, _ in running)]
                if not (job := search.job_for({}, taken, JOB_SECONDS, speculates=speculates)):
                    break
                start(job)
        if not running:  # the real run took another way from here
            start(Job("test", 1, *next(iter(left))))
        now, _, record = heappop(running)
        search.learn(record)
    return now
