"""A model as the arrays that the kernels take."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from hmmviz.model.models import HMM

LN2 = math.log(2)


def log2(values: np.ndarray) -> np.ndarray:
    with np.errstate(divide="ignore"):
        return np.log2(values)


class Weights(NamedTuple):
    """A model as a sweep takes it. The last row of `likelihoods` is the missing observation's."""

    into: np.ndarray
    entry: np.ndarray
    leave: np.ndarray
    silent: np.ndarray
    likelihoods: np.ndarray

    def reversed(self) -> "Weights":
        return Weights(self.into.T.copy(), self.leave, self.entry, self.silent[::-1].copy(), self.likelihoods)

    def in_logs(self) -> "Weights":
        return Weights(log2(self.into), log2(self.entry), log2(self.leave), self.silent, log2(self.likelihoods))

    def with_tables(self, initial: np.ndarray, transitions: np.ndarray, emissions: np.ndarray) -> "Weights":
        """The same silent and end states with other numbers."""
        likelihoods = self.likelihoods.copy()
        likelihoods[:-1] = emissions.T
        return Weights(transitions.T.copy(), initial.copy(), self.leave, self.silent, likelihoods)


@lru_cache(maxsize=32)
def weights_of(model: HMM) -> Weights:
    likelihoods = np.ascontiguousarray(np.vstack([model.emissions.T, ~model.is_silent]))
    silent = np.array(model.silent_order, dtype=np.int64)
    return Weights(model.transitions.T.copy(), model.initial.copy(), model.is_final * 1.0, silent, likelihoods)


@lru_cache(maxsize=32)
def log_weights_of(model: HMM) -> Weights:
    return weights_of(model).in_logs()
