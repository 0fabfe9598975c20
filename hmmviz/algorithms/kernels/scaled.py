"""The rescaled sweep: forward, or backward when given the transposed model and `reverse`."""

import math

import numpy as np
from numpy import ndarray as Array

from hmmviz.algorithms.kernels import inlined, kernel

# A sum this large has lost nothing that matters to terms that underflowed.
TINY = 1e-280
RESCALE_BELOW = 2.0**-100
RESCALE_ABOVE = 2.0**30


@kernel
def scaled_sweep(
    into: Array,
    entry: Array,
    leave: Array,
    silent: Array,
    likelihoods: Array,
    rows: Array,
    bounds: Array,
    reverse: bool,
    cells: Array,
    shifts: Array,
    totals: Array,
) -> bool:
    """Fill the table and each sequence's (log2 of total, shift). False if a non-zero cell neared underflow.

    `into[j, i]` is the step from i to j. A table with one row for each sequence gets only the last column swept.
    """
    size = len(entry)
    column, arriving = np.empty(size), np.empty(size)
    job = (into, entry, leave, silent, likelihoods, rows, bounds, reverse, cells, shifts, totals, column, arriving)
    if len(silent) or size not in (2, 4):
        return _sweep(size, len(silent), *job)
    return _sweep(2, 0, *job) if size == 2 else _sweep(4, 0, *job)


@kernel
def scaled_totals(
    into: Array, entry: Array, leave: Array, silent: Array, likelihoods: Array, rows: Array, bounds: Array
) -> Array:
    """log2 of one sequence's total under each of a stack of models; +inf where the log sweep is needed."""
    results = np.empty(len(into))
    cells, shifts, totals = np.empty((1, len(leave))), np.empty(1, np.int64), np.empty((1, 2))
    for m in range(len(into)):
        job = (into[m], entry[m], leave, silent, likelihoods[m], rows, bounds, len(into) < 0, cells, shifts, totals)
        results[m] = totals[0, 0] + totals[0, 1] if scaled_sweep(*job) else np.inf
    return results


@inlined
def _sweep(
    size: int,
    silent_count: int,
    into: Array,
    entry: Array,
    leave: Array,
    silent: Array,
    likelihoods: Array,
    rows: Array,
    bounds: Array,
    reverse: bool,
    cells: Array,
    shifts: Array,
    totals: Array,
    column: Array,
    arriving: Array,
) -> bool:
    keep = len(cells) >= len(rows) + len(totals)
    for n in range(len(totals)):
        first, length, shift = bounds[n], bounds[n + 1] - bounds[n], 0
        for j in range(size):
            column[j] = 0.0
        for step in range(length + 1):
            for k in range(silent_count):
                j = silent[k]
                column[j] = (entry[j] if step == 0 else 0.0) + _dot(size, into, j, column)
                if column[j] < TINY and (column[j] > 0 or _is_fed(size, into, j, column)):
                    return False
            _multiply(size, into, column, arriving)
            if step == 0:
                for j in range(size):
                    arriving[j] += entry[j]
            if keep or step == length:
                place = np.uint64(first + n + (length - step if reverse else step) if keep else n)
                shifts[place] = shift
                for j in range(size):
                    cells[place, j] = arriving[j] if reverse else column[j]
            last = step == length
            row = np.uint64(len(likelihoods) - 1 if last else rows[first + (length - 1 - step if reverse else step)])
            total, smallest = 0.0, 1.0
            for j in range(size):
                value = arriving[j] * likelihoods[row, j]
                total += value
                smallest = min(smallest, value)
            if smallest < TINY:
                for j in range(size):
                    if arriving[j] < TINY and (arriving[j] > 0 or _is_fed(size, into, j, column)):
                        return False
                    if arriving[j] * likelihoods[row, j] < TINY and arriving[j] > 0 and likelihoods[row, j] > 0:
                        return False
            if last:
                break
            for j in range(size):
                column[j] = arriving[j] * likelihoods[row, j]
            if (total < RESCALE_BELOW or total > RESCALE_ABOVE) and total > 0:
                exponent = math.frexp(total)[1]
                shift += exponent
                factor = math.ldexp(1.0, -exponent)
                for j in range(size):
                    column[j] *= factor
        total, is_possible = 0.0, False
        for j in range(size):
            total += column[j] * leave[j]
            is_possible |= column[j] > 0 and leave[j] > 0
        if is_possible and total < TINY:
            return False
        totals[n, 0], totals[n, 1] = np.log2(total), shift
    return True


@inlined
def _dot(size: int, into: Array, j: int, column: Array) -> float:
    total = 0.0
    for i in range(size):
        total += into[j, i] * column[i]
    return total


@inlined
def _multiply(size: int, into: Array, column: Array, arriving: Array) -> None:
    # Four rows at a time share each load of the column.
    for block in range(size // 4):
        j = 4 * block
        a = b = c = d = 0.0
        for i in range(size):
            a += into[j, i] * column[i]
            b += into[j + 1, i] * column[i]
            c += into[j + 2, i] * column[i]
            d += into[j + 3, i] * column[i]
        arriving[j], arriving[j + 1], arriving[j + 2], arriving[j + 3] = a, b, c, d
    for j in range(size - size % 4, size):
        arriving[j] = _dot(size, into, j, column)


@inlined
def _is_fed(size: int, into: Array, j: int, column: Array) -> bool:
    """Whether a cell that came out as 0 has a non-zero term after all."""
    fed = False
    for i in range(size):
        fed |= (into[j, i] > 0) & (column[i] > 0)
    return fed
