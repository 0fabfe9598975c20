"""From a family's log-likelihoods to the table that the sweeps read."""

import numpy as np
from numpy import ndarray as Array

from hmmviz.algorithms.kernels import inlined, kernel
from hmmviz.algorithms.kernels.arrays import LN2

# A row whose largest entry is within this power of 2 of 1 needs no offset, and most have none to add up.
USUAL_RANGE = 32.0
# Stands for whatever is smaller but possible. It is so small that a rescaled sweep which meets it gives way to logs.
BARELY_POSSIBLE = -996.0


def likelihood_tables(logs: Array, is_silent: Array, in_logs: bool) -> tuple[Array, Array]:
    """From natural `logs[state, value]` of one or more models, each one's `likelihoods` and `offsets` for Weights.

    Each value's largest log is taken off the others, so that a value far from every state is not lost to underflow.
    """
    models = len(logs) // len(is_silent)
    rows = logs.shape[1] + 1
    tables = np.empty((models, rows, len(is_silent)))
    offsets = np.zeros((models, rows))
    _fill(logs, is_silent, -np.inf if in_logs else BARELY_POSSIBLE, tables, offsets)
    if not in_logs:
        # NumPy's uses vector instructions, which a kernel's does not.
        np.exp2(tables, out=tables)
    return tables, offsets


@kernel
def _fill(logs: Array, is_silent: Array, least: float, tables: Array, offsets: Array) -> None:
    size = len(is_silent)
    for m in range(len(tables)):
        own = logs[m * size : (m + 1) * size]
        if size == 2:
            _fill_one(2, own, is_silent, least, tables[m], offsets[m])
        else:
            _fill_one(size, own, is_silent, least, tables[m], offsets[m])


@inlined
def _fill_one(size: int, logs: Array, is_silent: Array, least: float, table: Array, offsets: Array) -> None:
    missing = len(table) - 1
    for row in range(missing):
        top = -np.inf
        for j in range(size):
            table[row, j] = -np.inf if is_silent[j] else logs[j, row] * (1 / LN2)
            top = max(top, table[row, j])
        offset = 0.0
        if USUAL_RANGE < abs(top) < np.inf:
            offset = offsets[row] = np.floor(top)
        for j in range(size):
            if table[row, j] > -np.inf:
                table[row, j] = max(table[row, j] - offset, least)
    for j in range(size):
        table[missing, j] = -np.inf if is_silent[j] else 0.0
