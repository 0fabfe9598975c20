"""Ordinary normal pseudo-residuals (Zucchini and MacDonald, chapter 6): standard normal if the model is right."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from hmmviz.algorithms.emitting import emitting_chain
from hmmviz.algorithms.impossible import require_possible
from hmmviz.algorithms.kernels.arrays import log2
from hmmviz.algorithms.kernels.job import Job
from hmmviz.algorithms.kernels.sweeps import sweep
from hmmviz.model.batch import Sequences, many_sequences
from hmmviz.model.frequencies import normalised_rows
from hmmviz.model.lazy import lazy
from hmmviz.model.models import HMM

# Floats cannot tell a share from 1 much nearer than this, so no residual is past ±7.94.
LEAST_TAIL = 1e-15


@dataclass(frozen=True, eq=False)
class Residuals:
    """For the observations at `places`, counted from 0 through all the sequences, each given all the others:

    the probability of a smaller value, and that of one that is no larger. For a density these are equal.
    """

    places: np.ndarray
    below: np.ndarray
    up_to: np.ndarray

    @lazy
    def values(self) -> np.ndarray:
        return _normal_scores((self.below + self.up_to) / 2)

    @lazy
    def expected(self) -> np.ndarray:
        """Where a normal sample's value of the same rank would lie, for a Q-Q plot."""
        ranks = np.argsort(np.argsort(self.values, kind="stable"))
        return _normal_scores((ranks + 0.5) / max(len(ranks), 1))


def pseudo_residuals(model: HMM, sequences: Sequences, most: int | None = None) -> Residuals:
    """Of each observation that is not missing or, if there are more than `most`, of so many evenly spread."""
    family = model.require_numbers()
    job = Job.of(model, many_sequences(model, sequences))
    places = np.flatnonzero(~np.isnan(job.batch.rows))
    if most is not None and len(places) > most:
        places = places[np.linspace(0, len(places) - 1, most).astype(int)]
    weights = _states_given_the_others(job, places)
    emitting = np.flatnonzero(~model.is_silent).tolist()

    def cumulative(values: np.ndarray) -> np.ndarray:
        return np.sum([weights[:, state] * family.cumulative(state, values) for state in emitting], axis=0)

    values = job.batch.rows[places]
    up_to = cumulative(values)
    return Residuals(places, up_to if family.is_density else cumulative(values - 1), up_to)


def _states_given_the_others(job: Job, places: np.ndarray) -> np.ndarray:
    """[place, state]: forward before the observation × the step × backward after it. In logs, as any may underflow."""
    ahead = sweep(job)
    require_possible(job, ahead)
    chain = emitting_chain(job.model)
    owners = np.searchsorted(job.batch.bounds, places, side="right") - 1
    before = ahead.log2_cells()[places + owners]
    logs = np.full_like(before, -np.inf)
    for state, steps in enumerate(chain.transitions.T):
        if len(sources := np.flatnonzero(steps)):
            logs[:, state] = np.logaddexp2.reduce(before[:, sources] + np.log2(steps[sources]), axis=1)
    logs[places == job.batch.bounds[owners]] = log2(chain.initial)
    logs += sweep(job, reverse=True).log2_cells()[places + owners + 1]
    return normalised_rows(np.exp2(logs - logs.max(axis=1, keepdims=True)))


def _normal_scores(shares: np.ndarray) -> np.ndarray:
    bounded = shares.clip(LEAST_TAIL, 1 - LEAST_TAIL)
    return np.fromiter(map(NormalDist().inv_cdf, bounded.tolist()), float, len(shares))
