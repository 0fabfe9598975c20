"""Training from several starts, and choosing among the runs."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from hmmviz.algorithms.training import Training
from hmmviz.model.models import HMM

Result = TypeVar("Result")


def train_each(starts: Sequence[HMM], train: Callable[[HMM], Result]) -> list[Result]:
    """Two at a time: the kernels release the GIL."""
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(train, starts))


def best_run(runs: Sequence[Training]) -> Training:
    """A collapsed run owes its score to the floor, so it never beats one that has not collapsed."""
    return max(runs, key=lambda run: (not run.collapsed, run.objectives[-1]))
