"""Several Baum-Welch iterations in one call, for jobs so small that Python would be most of each iteration."""

import numpy as np
from numpy import ndarray as Array

from hmmviz.algorithms.kernels import kernel
from hmmviz.algorithms.kernels.combine import reestimate, weigh_arrivals
from hmmviz.algorithms.kernels.scaled import scaled_sweep

# One each for the start, the transitions and the emissions.
Three = tuple[Array, ...]


@kernel
def iterate(
    tables: Three,
    leave: Array,
    silent: Array,
    likelihoods: Array,
    rows: Array,
    bounds: Array,
    pseudocount: float,
    allowed: Three,
    held: Three,
    scores: Array,
) -> int:
    """From entry 0 of each stack of tables, fill `scores[k]` (in base 2) and entry k + 1. For few states only.

    Returns how many iterations were done before one needed logs, or met an impossible sequence.
    """
    initial, transitions, emissions = tables
    size, columns, totals = len(leave), len(rows) + len(bounds) - 1, np.empty((len(bounds) - 1, 2))
    ahead, ahead_shifts = np.empty((columns, size)), np.empty(columns, np.int64)
    behind, behind_shifts = np.empty((columns, size)), np.empty(columns, np.int64)
    reversed_silent, likelihoods = silent[::-1].copy(), likelihoods.copy()
    # Not constants, for each of which numba would compile the sweep again.
    forwards, backwards = size < 0, size > 0
    for k in range(len(scores)):
        start, steps = initial[k, 0], transitions[k]
        for j, symbol in np.ndindex(emissions[k].shape):
            likelihoods[symbol, j] = emissions[k, j, symbol]
        data = (likelihoods, rows, bounds)
        if not scaled_sweep(steps, leave, start, reversed_silent, *data, backwards, behind, behind_shifts, totals):
            return k
        if not scaled_sweep(steps.T.copy(), start, leave, silent, *data, forwards, ahead, ahead_shifts, totals):
            return k
        scores[k] = totals.sum()
        starts, moves, emitted = np.zeros((1, size)), np.zeros((size, size)), np.zeros(likelihoods.shape)
        swept = (ahead, ahead_shifts, behind, behind_shifts)
        if scores[k] == -np.inf or not weigh_arrivals(*swept, *data, totals, starts[0], moves, emitted):
            return k
        _store(initial[k + 1], reestimate(initial[k], starts * initial[k], pseudocount, allowed[0], held[0]))
        _store(transitions[k + 1], reestimate(steps, moves * steps, pseudocount, allowed[1], held[1]))
        _store(emissions[k + 1], reestimate(emissions[k], emitted[:-1].T.copy(), pseudocount, allowed[2], held[2]))
    return len(scores)


@kernel
def _store(target: Array, source: Array) -> None:
    for place in np.ndindex(source.shape):
        target[place] = source[place]
