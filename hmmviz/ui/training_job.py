"""Training in the background, so that it shows progress, can be stopped, and stalls nobody else."""

import threading
import time
from dataclasses import dataclass
from functools import partial

from hmmviz.algorithms.baum_welch import Training, baum_welch, viterbi_training
from hmmviz.algorithms.restarts import random_start, train_each
from hmmviz.model.batch import Batch
from hmmviz.model.errors import InputError
from hmmviz.model.models import HMM

ABANDONED_AFTER = 120
MOST_STORED_VALUES = 30_000_000
METHODS = {"baum-welch": baum_welch, "viterbi": viterbi_training}


@dataclass(frozen=True)
class Plan:
    """With no `restarts`, training starts from the model itself."""

    model: HMM
    data: Batch
    method: str
    restarts: int
    states: int
    seed: int
    iterations: int
    tolerance: float
    hold: tuple[str | tuple[str, str], ...]
    pseudocount: float

    @property
    def settings(self) -> tuple[object, ...]:
        return self.method, self.restarts, self.seed, self.iterations, self.tolerance, self.hold, self.pseudocount

    @property
    def keeps_states(self) -> bool:
        return not self.restarts or self.states == (~self.model.is_silent).sum()


class Job:
    def __init__(self, plan: Plan) -> None:
        size = plan.states * (plan.states + len(plan.model.symbols))
        if size * plan.iterations * max(plan.restarts, 1) > MOST_STORED_VALUES:
            raise InputError(
                f"The iterations would store past the limit of {MOST_STORED_VALUES:,} values. Ask for fewer."
            )
        self.plan, self.iterations_done, self.was_stopped = plan, 0, False
        self.runs: list[Training] = []
        self.error: InputError | None = None
        self._last_seen = time.monotonic()
        self._thread = threading.Thread(target=self._train, daemon=True)
        self._thread.start()

    def _train(self) -> None:
        plan = self.plan
        hold = plan.hold if plan.keeps_states else tuple(item for item in plan.hold if isinstance(item, str))
        train = partial(
            METHODS[plan.method],
            sequences=plan.data,
            max_iterations=plan.iterations,
            tolerance=plan.tolerance,
            hold=hold,
            pseudocount=plan.pseudocount,
            watch=self._should_stop,
        )
        try:
            starts = [random_start(plan.model, 1000 * plan.seed + n, plan.states, hold) for n in range(plan.restarts)]
            self.runs = train_each(starts or [plan.model], train)
        except InputError as error:
            self.error = error

    def _should_stop(self, log_likelihood: float) -> bool:
        self.iterations_done += 1
        self.was_stopped |= time.monotonic() - self._last_seen > ABANDONED_AFTER
        return self.was_stopped

    def stop(self) -> None:
        self.was_stopped = True

    def is_done(self, wait: float = 0) -> bool:
        self._last_seen = time.monotonic()
        self._thread.join(wait)
        return not self._thread.is_alive()
