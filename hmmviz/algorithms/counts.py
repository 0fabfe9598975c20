"""How often each parameter was used: expected over all paths, or counted along known ones."""

from typing import NamedTuple

import numpy as np

from hmmviz.algorithms.forward_backward import backward, forward
from hmmviz.algorithms.kernels.combine import FEW_STATES, count_in_logs, weigh_arrivals
from hmmviz.algorithms.kernels.sweeps import best_sweep, require_possible, sweep, sweep_both_ways
from hmmviz.algorithms.kernels.weights import Weights, weights_of
from hmmviz.algorithms.viterbi import trace
from hmmviz.model.batch import Batch
from hmmviz.model.models import HMM
from hmmviz.model.table import Entry
from hmmviz.text.numbers import log_of


class Tables(NamedTuple):
    """Counts or probabilities in the shapes of a model's tables. `initial` is a table of one row."""

    initial: np.ndarray
    transitions: np.ndarray
    emissions: np.ndarray

    @staticmethod
    def of(model: HMM) -> "Tables":
        return Tables(model.initial[None], model.transitions, model.emissions)

    def at(self, entry: Entry) -> float:
        return float(getattr(self, entry.table)[entry.row, entry.column])


def expected_counts(model: HMM, batch: Batch, weights: Weights | None = None) -> tuple[Tables, float]:
    """The counts and the log-likelihood, under the model or under other `weights` for the same states."""
    weights = weights or weights_of(model)
    ahead, behind = sweep_both_ways(weights, batch)
    require_possible(model, batch, ahead)
    sequences = (weights.likelihoods, batch.rows, batch.bounds, ahead.totals)
    if not ahead.in_logs and not behind.in_logs:
        starts, moves, emitted = counts = _no_counts(weights)
        if weigh_arrivals(ahead.cells, ahead.shifts, behind.cells, behind.shifts, *sequences, *counts):
            moves = moves if len(starts) <= FEW_STATES else ahead.cells.T @ behind.cells
            return Tables((starts * weights.entry)[None], moves * weights.into.T, emitted[:-1].T), ahead.log_total
        behind = sweep(weights, batch, reverse=True)
    logs, tables = weights.in_logs(), (ahead.log2_cells(), ahead.shifts, behind.log2_cells(), behind.shifts)
    starts, moves, emitted = counts = _no_counts(weights)
    count_in_logs(logs.into, logs.entry, *tables, logs.likelihoods, *sequences[1:], *counts)
    return Tables(starts[None], moves, emitted[:-1].T), ahead.log_total


def _no_counts(weights: Weights) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    return np.zeros(len(weights.entry)), np.zeros(weights.into.shape), np.zeros(weights.likelihoods.shape)


def best_path_counts(model: HMM, batch: Batch, weights: Weights | None = None) -> tuple[Tables, float]:
    logs = (weights or weights_of(model)).in_logs()
    table = best_sweep(logs, batch)
    require_possible(model, batch, table)
    return path_counts(model, batch, trace(logs, batch, table, keep_silent=True)[0]), table.log_total


def path_counts(model: HMM, batch: Batch, paths: Batch) -> Tables:
    """Counts along a full path for each sequence."""
    size, visits = len(model.states), paths.rows.astype(np.int64)
    sources = np.roll(visits, 1)
    sources[paths.bounds[:-1]] = size
    moves = np.bincount(sources * size + visits, minlength=(size + 1) * size).reshape(-1, size)
    width = len(model.symbols) + 1
    emitted = np.bincount(visits[~model.is_silent[visits]] * width + batch.rows, minlength=size * width)
    return Tables(moves[-1:] * 1.0, moves[:-1] * 1.0, emitted.reshape(size, width)[:, :-1] * 1.0)


def count_by_position(model: HMM, rows: np.ndarray, entry: Entry) -> np.ndarray:
    """Where in one sequence an entry's expected count comes from: its probability of use at each time from 0.

    A transition is placed at the time of the state that it leaves.
    """
    batch = Batch.of(rows)
    before, after = (table(model, batch).log_columns(0, len(rows) + 1) for table in (forward, backward))
    total = forward(model, batch).log_probability
    if entry.table == "emissions":
        is_emitted = np.append(False, rows == entry.column) & ~model.is_silent[entry.row]
        return np.exp(before[:, entry.row] + after[:, entry.row] - total) * is_emitted
    onward, emissions = after[:, entry.column], weights_of(model).likelihoods[rows, entry.column]
    if not model.is_silent[entry.column]:
        with np.errstate(divide="ignore"):
            onward = np.append(np.log(emissions) + onward[1:], -np.inf)
    source = before[:, entry.row] if entry.table == "transitions" else np.append(0, np.full(len(rows), -np.inf))
    return np.exp(source + log_of(model.exact(entry)) + onward - total)
