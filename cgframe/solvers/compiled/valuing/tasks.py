"""The valuing kernel's entries. Each is given a job and an atlas."""

from cgframe.compiler.front.registry import machine
from cgframe.solvers.compiled import layout
from cgframe.solvers.compiled.layout import Job
from cgframe.solvers.compiled.valuing import (
    components,
    depth_first,
    exploring,
    records,
    reversing,
    settling,
)
from cgframe.solvers.compiled.valuing.layout import (
    COUNTING,
    DESCENDING,
    DIVIDING,
    EXPLORING,
    SCATTERING,
    SETTLING,
    STARTING,
    Atlas,
)


@machine
def work(job_address: int, atlas_address: int) -> None:
    """Value all that the root leads to. After a halt it goes on from the phase that it was in."""
    job, atlas = Job(job_address), Atlas(atlas_address)
    if atlas.phase == STARTING:
        _start(job, atlas)
    if atlas.phase == DESCENDING:
        depth_first.descend(job, atlas)
    if atlas.phase == EXPLORING:
        exploring.explore(job, atlas)
        atlas.phase = COUNTING
    if atlas.phase == COUNTING:
        reversing.count(job, atlas)
        atlas.phase = SCATTERING
    if atlas.phase == SCATTERING:
        reversing.scatter(job, atlas)
        atlas.phase = SETTLING
    if atlas.phase == SETTLING:
        settling.settle_all(job, atlas)
        atlas.first, atlas.first_gain = atlas.count, atlas.gain_count
        atlas.forward_count = atlas.round_count = 0
    if atlas.phase == DIVIDING:
        components.divide(job, atlas)
    job.status = layout.DONE


@machine
def _start(job: Job, atlas: Atlas) -> None:
    job.top, job.limit = job.stack, job.stack_end
    records.make_key(job, atlas, root := records.root_node(job, atlas.root))
    records.make_room(job, atlas, 1, job.top - job.stack)
    if (number := records.find(job, atlas, root)) < 0:
        number = records.add(job, atlas, root)
    if not atlas.repeats:
        atlas.descent += 1
        depth_first.enter(job, atlas, root, number)
    job.node, atlas.phase = root, EXPLORING if atlas.repeats else DESCENDING


@machine
def assist(job_address: int, atlas_address: int) -> None:
    """For the other threads, while the first is exploring."""
    exploring.explore(job := Job(job_address), Atlas(atlas_address))
    job.status = layout.DONE


@machine
def find(job_address: int, atlas_address: int) -> None:
    """Give the root's number. It calls none of the game's own methods."""
    job, atlas = Job(job_address), Atlas(atlas_address)
    job.top, job.limit = job.stack, job.stack_end
    records.make_key(job, atlas, root := records.root_node(job, atlas.root))
    atlas.found = records.find(job, atlas, root)


@machine
def move_index(_: int, atlas_address: int) -> None:
    records.move_index(Atlas(atlas_address))
