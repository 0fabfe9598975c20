"""How long each state lasts, and how much of the data it takes."""

from dataclasses import dataclass

import numpy as np

from hmmviz.algorithms.long_run import long_run
from hmmviz.algorithms.posterior import posteriors
from hmmviz.model.batch import Sequences
from hmmviz.model.models import HMM


@dataclass(frozen=True, eq=False)
class StateUse:
    """For each state: its expected stay, and the sum of its posteriors over all positions."""

    stays: np.ndarray
    times: np.ndarray

    @property
    def shares(self) -> np.ndarray:
        return self.times / (self.times.sum() or 1)


def state_use(model: HMM, sequences: Sequences) -> StateUse:
    times = np.sum([table.sum(axis=0) for table in posteriors(model, sequences)], axis=0)
    return StateUse(long_run(model).expected_stays, times)
