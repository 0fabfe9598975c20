"""Training in the background, so that it shows progress, can be stopped, and stalls nobody else."""

import time
import weakref
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from uuid import uuid4

from hmmviz.algorithms.baum_welch import baum_welch, viterbi_training
from hmmviz.algorithms.cost import check_training_size
from hmmviz.algorithms.random_starts import random_start
from hmmviz.algorithms.restarts import train_each
from hmmviz.algorithms.training import Training
from hmmviz.model.errors import InputError
from hmmviz.model.models import HMM
from hmmviz.views.learn.plan import Plan

ABANDONED_AFTER = 120
SEEDS_APART = 1000
METHODS = {"baum-welch": baum_welch, "viterbi": viterbi_training}


@dataclass
class Progress:
    iterations: int = 0
    is_stopped: bool = False
    last_seen: float = field(default_factory=time.monotonic)
    runs: list[Training] = field(default_factory=list)

    def stop(self) -> None:
        self.is_stopped = True

    def count_iteration(self, log_likelihood: float) -> bool:
        """True to stop."""
        self.iterations += 1
        if time.monotonic() - self.last_seen > ABANDONED_AFTER:
            self.stop()
        return self.is_stopped


class Job:
    """It starts at once, and stops when nothing refers to it any more."""

    def __init__(self, plan: Plan) -> None:
        states = plan.states or len(plan.model.states)
        check_training_size(states, len(plan.model.alphabet), plan.iterations * max(plan.restarts, 1))
        self.plan = plan
        self.name = uuid4().hex
        self.progress = Progress()
        pool = ThreadPoolExecutor(1)
        self._outcome = pool.submit(_train, plan, self.progress)
        pool.shutdown(wait=False)
        weakref.finalize(self, self.progress.stop)

    def is_done(self, patience: float) -> bool:
        self.progress.last_seen = time.monotonic()
        return bool(wait([self._outcome], patience).done)

    @property
    def runs(self) -> list[Training]:
        """Those that began. Waits for them."""
        if obstacle := self._outcome.result():
            raise InputError(obstacle)
        return self.progress.runs


def _train(plan: Plan, progress: Progress) -> str:
    """Why the data cannot be trained on, if it cannot."""
    seeds = [SEEDS_APART * plan.seed + restart for restart in range(plan.restarts)]
    starts = [random_start(plan.model, seed, plan.states, plan.hold) for seed in seeds] or [plan.model]

    def train(start: HMM) -> Training | None:
        # The first start is always scored, so that there is something to show.
        if progress.is_stopped and start is not starts[0]:
            return None
        return METHODS[plan.method](
            start,
            plan.data.batch,
            max_iterations=plan.iterations,
            tolerance=plan.tolerance,
            hold=plan.hold,
            pseudocount=plan.pseudocount,
            watch=progress.count_iteration,
        )

    try:
        runs = [run for run in train_each(starts, train) if run]
    except InputError as error:
        return str(error)
    progress.runs = [run for run in runs if run.iterations] or runs[:1]
    return ""
