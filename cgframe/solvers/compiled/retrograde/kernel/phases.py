"""The valuing kernel's entries. Each is given a job and an atlas."""

from cgframe.compiler.front.registry import machine
from cgframe.solvers.compiled.bridge import abi
from cgframe.solvers.compiled.bridge.abi import Job
from cgframe.solvers.compiled.retrograde.kernel import (
    backward_induction,
    components,
    depth_first,
    enumeration,
    predecessors,
    state_index,
)
from cgframe.solvers.compiled.retrograde.kernel.abi import (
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
        enumeration.explore(job, atlas)
        atlas.phase = COUNTING
    if atlas.phase == COUNTING:
        predecessors.count(job, atlas)
        atlas.phase = SCATTERING
    if atlas.phase == SCATTERING:
        predecessors.scatter(job, atlas)
        atlas.phase = SETTLING
    if atlas.phase == SETTLING:
        backward_induction.settle_all(job, atlas)
        atlas.first, atlas.first_gain = atlas.count, atlas.gain_count
        atlas.forward_count = atlas.round_count = 0
    if atlas.phase == DIVIDING:
        components.divide(job, atlas)
    job.status = abi.DONE


@machine
def _start(job: Job, atlas: Atlas) -> None:
    job.top, job.limit = job.stack, job.stack_end
    state_index.make_key(job, atlas, root := state_index.root_node(job, atlas.root))
    state_index.make_room(job, atlas, 1, job.top - job.stack)
    if (number := state_index.find(job, atlas, root)) < 0:
        number = state_index.add(job, atlas, root)
    if not atlas.repeats:
        atlas.descent += 1
        depth_first.enter(job, atlas, root, number)
    job.node, atlas.phase = root, EXPLORING if atlas.repeats else DESCENDING


@machine
def assist(job_address: int, atlas_address: int) -> None:
    """For the other threads, while the first is exploring."""
    enumeration.explore(job := Job(job_address), Atlas(atlas_address))
    job.status = abi.DONE


@machine
def find(job_address: int, atlas_address: int) -> None:
    """Give the root's number. It calls none of the game's own methods."""
    job, atlas = Job(job_address), Atlas(atlas_address)
    job.top, job.limit = job.stack, job.stack_end
    state_index.make_key(job, atlas, root := state_index.root_node(job, atlas.root))
    atlas.found = state_index.find(job, atlas, root)


@machine
def move_index(_: int, atlas_address: int) -> None:
    state_index.move_index(Atlas(atlas_address))
