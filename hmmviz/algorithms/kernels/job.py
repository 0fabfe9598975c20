"""A model and its observations, as the arrays that the kernels take."""

from dataclasses import dataclass

import numpy as np

from hmmviz.algorithms.kernels.arrays import Steps, Weights, log2
from hmmviz.algorithms.kernels.likelihoods import likelihood_table
from hmmviz.model.batch import Batch
from hmmviz.model.lazy import lazy
from hmmviz.model.models import HMM
from hmmviz.model.positions import CODE


@dataclass(frozen=True, eq=False)
class Job:
    """`values[steps.rows[t]]` is observation t. The other arrays are what the model's numbers do not change."""

    model: HMM
    batch: Batch
    values: np.ndarray
    steps: Steps
    silent: np.ndarray
    leave: np.ndarray

    @staticmethod
    def of(model: HMM, batch: Batch) -> "Job":
        values, rows = model.family.lookup(batch.rows)
        steps = Steps(np.require(rows, CODE, ["C", "W", "E"]), batch.bounds.copy(), batch.open_ended.copy())
        silent = np.array(model.silent_order, np.int64)
        leave = np.array([model.is_final, ~model.is_silent], float)
        return Job(model, batch, values, steps, silent, leave)

    def with_model(self, model: HMM) -> "Job":
        """For a model with other numbers, but the same family and the same silent and end states."""
        return Job(model, self.batch, self.values, self.steps, self.silent, self.leave)

    @lazy
    def scaled(self) -> Weights:
        likelihoods, offsets = self._likelihoods(in_logs=False)
        return Weights(self._into, self._entry, self.leave, self.silent, likelihoods, offsets)

    @lazy
    def logs(self) -> Weights:
        likelihoods, offsets = self._likelihoods(in_logs=True)
        return Weights(log2(self._into), log2(self._entry), log2(self.leave), self.silent, likelihoods, offsets)

    @property
    def _into(self) -> np.ndarray:
        return self.model.transitions.T.copy()

    @property
    def _entry(self) -> np.ndarray:
        return np.array((self.model.initial, self.model.initial))

    def _likelihoods(self, in_logs: bool) -> tuple[np.ndarray, np.ndarray]:
        logs = np.ascontiguousarray(self.model.family.log_likelihoods(self.values), float)
        return likelihood_table(logs, self.model.is_silent, in_logs)

    @property
    def first_columns(self) -> np.ndarray:
        """Where each sequence's table begins, and then where the last one ends."""
        return self.steps.bounds + np.arange(len(self.steps.bounds))
