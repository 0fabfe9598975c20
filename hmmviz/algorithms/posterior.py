"""Which state was it? Filtered and smoothed probabilities, and the forecast."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from hmmviz.algorithms.emitting import emitting_chain
from hmmviz.algorithms.kernels.combine import weigh_columns
from hmmviz.algorithms.kernels.sweeps import Swept, require_possible, sweep, sweep_both_ways
from hmmviz.algorithms.kernels.weights import weights_of
from hmmviz.model.batch import Batch, many_sequences, one_sequence, split
from hmmviz.model.lazy import lazy
from hmmviz.model.models import HMM, Model, as_hmm
from hmmviz.model.observations import CODE, Observations, decode

TIE = 1e-12


@dataclass(frozen=True, eq=False)
class Posterior:
    """Tables of [time, state] for the state that emitted each symbol, so silent states have 0.

    `smoothed` is given all the observations, and `filtered` only those so far.
    """

    model: HMM
    batch: Batch
    smoothed: np.ndarray

    @lazy
    def filtered(self) -> np.ndarray:
        logs = sweep(weights_of(self.model), self.batch).log2_cells(slice(1, None))
        logs[:, self.model.is_silent] = -np.inf
        shares = np.exp2(logs - logs.max(axis=1, keepdims=True))
        return shares / shares.sum(axis=1, keepdims=True)

    @lazy
    def indices(self) -> np.ndarray:
        return (self.smoothed >= self.smoothed.max(axis=1, keepdims=True) - TIE).argmax(axis=1).astype(CODE)

    @lazy
    def path(self) -> list[str]:
        """The most probable state at each position, taken one position at a time."""
        return decode(self.model.states, self.indices)

    @lazy
    def first_impossible_step(self) -> int | None:
        """The first position that the model cannot step to along `path`, or None if it can take the path."""
        blocked = np.flatnonzero(~emitting_chain(self.model).allows(self.indices))
        return int(blocked[0]) + 1 if len(blocked) else None

    def forecast(self, steps: int) -> "Forecast":
        """What follows the last observation, had the sequence not been known to stop there."""
        chain = emitting_chain(self.model)
        current = self.filtered[-1] @ chain.transitions if len(self.smoothed) else chain.initial
        states = np.empty((steps, len(current)))
        for step in range(steps):
            states[step], current = current, current @ chain.transitions
        ended = np.clip(1 - states.sum(axis=1), 0, 1) * self.model.has_end
        return Forecast(states, states @ chain.emissions, ended)


@dataclass(frozen=True, eq=False)
class Forecast:
    """Row n is n + 1 steps ahead. `ended` is the probability that the sequence has stopped by then."""

    states: np.ndarray
    symbols: np.ndarray
    ended: np.ndarray


def posterior(model: Model, observations: Observations | Batch) -> Posterior:
    hmm = as_hmm(model)
    batch = one_sequence(hmm, observations)
    return Posterior(hmm, batch, _smoothed(hmm, batch)[1:])


def posteriors(model: Model, sequences: Iterable[Observations] | Batch) -> list[np.ndarray]:
    """The smoothed table of each sequence."""
    hmm = as_hmm(model)
    batch = many_sequences(hmm, sequences)
    return split(_smoothed(hmm, batch), batch.bounds + np.arange(len(batch) + 1), skip=1)


def _smoothed(model: HMM, batch: Batch) -> np.ndarray:
    ahead, behind = sweep_both_ways(weights_of(model), batch)
    require_possible(model, batch, ahead)
    table = behind.cells
    if ahead.in_logs or behind.in_logs:
        table = _smoothed_in_logs(batch, ahead, behind)
    elif not weigh_columns(ahead.cells, ahead.shifts, behind.shifts, batch.bounds, ahead.totals, table):
        table = _smoothed_in_logs(batch, ahead, sweep(weights_of(model), batch, reverse=True))
    if model.silent_order:
        table[:, model.is_silent] = 0
    return table


def _smoothed_in_logs(batch: Batch, ahead: Swept, behind: Swept) -> np.ndarray:
    totals = np.repeat(ahead.totals, np.diff(batch.bounds) + 1, axis=0)
    logs = ahead.log2_cells() + behind.log2_cells()
    logs += (ahead.shifts + behind.shifts - totals[:, 1] - totals[:, 0])[:, None]
    return np.exp2(np.minimum(logs, 0, out=logs), out=logs)
