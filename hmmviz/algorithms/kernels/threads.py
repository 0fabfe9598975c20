"""Two sweeps at once, when they are long enough. The kernels release the GIL."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from hmmviz.algorithms.kernels.job import Job
from hmmviz.algorithms.kernels.moves import ARROW_COST

# Multiplications from which a second thread pays for its start.
WORTH_A_THREAD = 1_000_000
# What a step costs beside its transitions, in multiplications.
STEP_OVERHEAD = 16

Result = TypeVar("Result")


def work_of(job: Job) -> int:
    """Of one sweep, in multiplications."""
    pattern = job.shape.into
    steps_a_column = ARROW_COST * len(pattern.sources) if pattern.is_sparse else job.model.transitions.size
    return len(job.steps.rows) * (steps_a_column + STEP_OVERHEAD)


def is_large(job: Job) -> bool:
    return work_of(job) >= WORTH_A_THREAD


def both(job: Job, first: Callable[[], Result], second: Callable[[], Result]) -> tuple[Result, Result]:
    if not is_large(job):
        return first(), second()
    # Read here, the weights are not worked out by each thread.
    _ = job.scaled
    with ThreadPoolExecutor(1) as pool:
        later = pool.submit(second)
        return first(), later.result()
