"""From a family's log-likelihoods to the table that the sweeps read."""

import numpy as np
from numpy import ndarray as Array

from hmmviz.algorithms.kernels import kernel
from hmmviz.algorithms.kernels.arrays import LN2

# A row whose largest entry is within this power of 2 of 1 needs no offset, and most have none to add up.
USUAL_RANGE = 32.0
# Stands for whatever is smaller but possible. It is so small that a rescaled sweep which meets it gives way to logs.
BARELY_POSSIBLE = 1e-300


@kernel
def likelihood_table(logs: Array, is_silent: Array, in_logs: bool) -> tuple[Array, Array]:
    """From natural `logs[state, value]`, the `likelihoods` and `offsets` of Weights.

    Each value's largest log is taken off the others, so that a value far from every state is not lost to underflow.
    """
    size, count = logs.shape
    table = np.empty((count + 1, size))
    offsets = np.zeros(count + 1)
    for row in range(count + 1):
        top = -np.inf
        for j in range(size):
            if is_silent[j]:
                table[row, j] = -np.inf
            else:
                table[row, j] = logs[j, row] / LN2 if row < count else 0.0
            top = max(top, table[row, j])
        if USUAL_RANGE < abs(top) < np.inf:
            offsets[row] = np.floor(top)
            for j in range(size):
                table[row, j] -= offsets[row]
        if not in_logs:
            for j in range(size):
                is_possible = table[row, j] > -np.inf
                table[row, j] = max(np.exp2(table[row, j]), BARELY_POSSIBLE) if is_possible else 0.0
    return table, offsets
