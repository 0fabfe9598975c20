"""The rescaled sweep: forward, or backward when given the reversed weights and `reverse`."""

import math

import numpy as np
from numba import carray
from numpy import ndarray as Array

from hmmviz.algorithms.kernels import ROOM, inlined, kernel, room_on_stack
from hmmviz.algorithms.kernels.arrays import Columns, Moves, Steps, Weights

# A sum this large has lost nothing that matters to terms that underflowed.
TINY = 1e-280
RESCALE_BELOW = 2.0**-100
RESCALE_ABOVE = 2.0**30


@kernel
def scaled_sweep(weights: Weights, steps: Steps, columns: Columns, reverse: bool) -> bool:
    """Fill the columns. False if a cell that is not 0 neared underflow."""
    size = len(weights.into.bounds) - 1
    is_plain = weights.into.matrix.size > 0 and not len(weights.silent)
    column = carray(room_on_stack(), ROOM)
    arriving = carray(room_on_stack(), ROOM)
    rest = (np.empty(size), np.empty(size), weights, steps, columns, reverse)
    if size == 2 and is_plain:
        return _sweep(2, True, column, arriving, weights, steps, columns, reverse)
    if size == 3 and is_plain:
        return _sweep(3, True, column, arriving, weights, steps, columns, reverse)
    if size == 4 and is_plain:
        return _sweep(4, True, column, arriving, weights, steps, columns, reverse)
    return _sweep(size, False, *rest)


@inlined
def _sweep(
    size: int,
    is_plain: bool,
    column: Array,
    arriving: Array,
    weights: Weights,
    steps: Steps,
    columns: Columns,
    reverse: bool,
) -> bool:
    """A plain model has a whole matrix and no silent state."""
    into, entry, leave, silent, likelihoods, _ = weights
    rows, bounds, open_ended = steps
    cells, shifts, totals = columns
    keep = len(cells) >= len(rows) + len(totals)
    missing = len(likelihoods) - 1
    for n in range(len(totals)):
        first = bounds[n]
        length = bounds[n + 1] - first
        ending = int(open_ended[n])
        shift = 0.0
        for j in range(size):
            column[j] = 0.0
        for step in range(length + 1):
            is_last = step == length
            # Silent states are reached from within the column.
            for k in range(0 if is_plain else len(silent)):
                j = silent[k]
                column[j] = _arriving(into, j, column) + (entry[ending, j] if step == 0 else 0.0)
                if _is_lost(into, j, column, column[j]):
                    return False
            if is_plain or len(into.matrix):
                _multiply(size, into.matrix, column, arriving)
            else:
                for j in range(size):
                    arriving[j] = _arriving(into, j, column)
            if step == 0:
                for j in range(size):
                    arriving[j] += entry[ending, j]
            if keep or is_last:
                time = length - step if reverse else step
                # Unsigned, an index needs no check for counting from the end.
                place = np.uint64(first + n + time if keep else n)
                shifts[place] = shift
                for j in range(size):
                    cells[place, j] = arriving[j] if reverse else column[j]
            observed = first + length - 1 - step if reverse else first + step
            row = np.uint64(missing if is_last else rows[np.uint64(observed)])
            total = 0.0
            smallest = 1.0
            for j in range(size):
                value = arriving[j] * likelihoods[row, j]
                total += value
                smallest = min(smallest, value)
            if smallest < TINY:
                for j in range(size):
                    if _is_lost(into, j, column, arriving[j]):
                        return False
                    if arriving[j] * likelihoods[row, j] < TINY and arriving[j] > 0 and likelihoods[row, j] > 0:
                        return False
            if is_last:
                break
            for j in range(size):
                column[j] = arriving[j] * likelihoods[row, j]
            if (total < RESCALE_BELOW or total > RESCALE_ABOVE) and total > 0:
                exponent = math.frexp(total)[1]
                shift += exponent
                factor = math.ldexp(1.0, -exponent)
                for j in range(size):
                    column[j] *= factor
        total = 0.0
        is_possible = False
        for j in range(size):
            total += column[j] * leave[ending, j]
            is_possible |= column[j] > 0 and leave[ending, j] > 0
        if is_possible and total < TINY:
            return False
        totals[n, 0] = np.log2(total)
        totals[n, 1] = shift
    return True


@inlined
def _arriving(into: Moves, j: int, column: Array) -> float:
    total = 0.0
    arrow = into.bounds[j]
    # Unlike a for loop, this is not prepared for vector instructions, which a few arrows would not repay.
    while arrow < into.bounds[j + 1]:
        total += into.values[arrow] * column[into.sources[arrow]]
        arrow += np.uint64(1)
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
        total = 0.0
        for i in range(size):
            total += into[j, i] * column[i]
        arriving[j] = total


@inlined
def _is_lost(into: Moves, j: int, column: Array, arrived: float) -> bool:
    """Whether what arrived in state j is too small to trust. A 0 is, if it has a term that is not 0 after all."""
    if arrived >= TINY:
        return False
    is_fed = arrived > 0
    for arrow in range(into.bounds[j], into.bounds[j + 1]):
        is_fed |= (into.values[arrow] > 0) & (column[into.sources[arrow]] > 0)
    return is_fed
