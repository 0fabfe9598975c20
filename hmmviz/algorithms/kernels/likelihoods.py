"""From a family's log-likelihoods to the table that the sweeps read."""

import math

import numpy as np
from numpy import ndarray as Array

from hmmviz.algorithms.kernels import inlined, kernel
from hmmviz.algorithms.kernels.arrays import LN2
from hmmviz.algorithms.kernels.threads import side_by_side
from hmmviz.model.emissions.family import Family

# A row whose largest entry is within this power of 2 of 1 needs no offset, and most have none to add up.
USUAL_RANGE = 32.0
# Stands for whatever is smaller but possible. It is so small that a rescaled sweep which meets it gives way to logs.
BARELY_POSSIBLE = -996.0
# Cells worked out at a time, so that they stay in the processor's cache; and how many such chunks repay a thread.
CHUNK_CELLS = 2**16
CHUNKS_WORTH_A_THREAD = 4
# Taylor's series for 2 ** x, from its last term. Within ±1/2, the next is below a float's precision.
_SERIES = tuple(LN2**n / math.factorial(n) for n in reversed(range(14)))


def likelihood_tables(family: Family, values: Array, is_silent: Array, in_logs: bool) -> tuple[Array, Array]:
    """For each of the models whose states the family holds, the `likelihoods` and `offsets` of Weights.

    Each value's largest log is taken off the others, so that a value far from every state is not lost to underflow.
    """
    models = len(family.numbers) // len(is_silent)
    tables = np.empty((models, len(values) + 1, len(is_silent)))
    offsets = np.zeros((models, len(values) + 1))
    tables[:, -1] = np.where(is_silent, -np.inf, 0) if in_logs else ~is_silent
    at_once = max(CHUNK_CELLS // len(family.numbers), 1)

    def fill(firsts: range) -> None:
        for first in firsts:
            logs = np.ascontiguousarray(family.log_likelihoods(values[first : first + at_once]), float)
            _fill(logs, is_silent, in_logs, first, (tables, offsets))

    firsts = range(0, len(values), at_once)
    if len(firsts) < CHUNKS_WORTH_A_THREAD:
        fill(firsts)
    else:
        half = len(firsts) // 2
        side_by_side(lambda: fill(firsts[:half]), lambda: fill(firsts[half:]))
    return tables, offsets


@kernel
def _fill(logs: Array, is_silent: Array, in_logs: bool, first: int, filled: tuple[Array, Array]) -> None:
    """From natural `logs[state, value]`, the rows from `first` on."""
    tables, offsets = filled
    size = len(is_silent)
    least = -np.inf if in_logs else BARELY_POSSIBLE
    for m in range(len(tables)):
        own = logs[m * size : (m + 1) * size]
        table = tables[m, first : first + logs.shape[1]]
        if size == 2:
            _fill_one(2, own, is_silent, least, table, offsets[m, first:])
        else:
            _fill_one(size, own, is_silent, least, table, offsets[m, first:])
        if not in_logs:
            cells = table.ravel()
            for cell in range(len(cells)):
                cells[cell] = _power_of_2(cells[cell])


@inlined
def _power_of_2(log: float) -> float:
    """Unlike a call of exp2, this can use vector instructions. `log` is −inf, or else from BARELY_POSSIBLE."""
    possible = max(log, BARELY_POSSIBLE)
    whole = np.rint(possible)
    series = 0.0
    for coefficient in _SERIES:
        series = series * (possible - whole) + coefficient
    # A float's bits are its exponent plus 1023, and then 52 for its digits.
    power = np.int64(np.int64(np.int32(whole) + 1023) << 52).view(np.float64)
    return series * power if log >= BARELY_POSSIBLE else 0.0


@inlined
def _fill_one(size: int, logs: Array, is_silent: Array, least: float, table: Array, offsets: Array) -> None:
    for row in range(logs.shape[1]):
        top = -np.inf
        for j in range(size):
            top = max(top, -np.inf if is_silent[j] else logs[j, row] * (1 / LN2))
        offset = 0.0
        if USUAL_RANGE < abs(top) < np.inf:
            offset = offsets[row] = np.floor(top)
        for j in range(size):
            log = -np.inf if is_silent[j] else logs[j, row] * (1 / LN2)
            table[row, j] = max(log - offset, least) if log > -np.inf else log
