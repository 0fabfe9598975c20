"""The sweep in base-2 logs, which cannot underflow. With `best` it is Viterbi's."""

import numpy as np
from numba import carray
from numpy import ndarray as Array

from hmmviz.algorithms.kernels import ROOM, inlined, kernel, largest_of_eight_sums, room_on_stack
from hmmviz.algorithms.kernels.arrays import Columns, Moves, Steps, Weights

# A term this many powers of 2 below the largest changes no digit of a sum.
NEGLIGIBLE = 64.0
# Columns stay near 0, where floats are dense enough to tell a tie from a near miss.
SHIFT_BEYOND = 64.0


@kernel
def log_sweep(weights: Weights, steps: Steps, columns: Columns, reverse: bool, best: bool) -> None:
    """As `scaled_sweep`, with every probability replaced by its log."""
    size = len(weights.into.bounds) - 1
    is_plain = weights.into.matrix.size > 0 and not len(weights.silent)
    column = carray(room_on_stack(), ROOM)
    arriving = carray(room_on_stack(), ROOM)
    rest = (np.empty(size), np.empty(size), weights, steps, columns, reverse)
    if size == 2 and best and is_plain:
        _sweep(2, True, True, column, arriving, weights, steps, columns, reverse)
    elif size == 3 and best and is_plain:
        _sweep(3, True, True, *rest)
    elif size == 4 and best and is_plain:
        _sweep(4, True, True, column, arriving, weights, steps, columns, reverse)
    elif size == 5 and best and is_plain:
        _sweep(5, True, True, *rest)
    elif size == 8 and best and is_plain:
        _sweep(8, True, True, column, arriving, weights, steps, columns, reverse)
    else:
        _sweep(size, False, best, *rest)


@inlined
def _sweep(
    size: int,
    is_plain: bool,
    best: bool,
    column: Array,
    arriving: Array,
    weights: Weights,
    steps: Steps,
    columns: Columns,
    reverse: bool,
) -> None:
    """A plain model has a whole matrix and no silent state."""
    into, entry, leave, silent, likelihoods, _ = weights
    rows, bounds, open_ended = steps
    cells, shifts, totals = columns
    keep = len(cells) >= len(rows) + len(totals)
    for n in range(len(totals)):
        first = bounds[n]
        length = bounds[n + 1] - first
        ending = int(open_ended[n])
        shift = 0.0
        for j in range(size):
            column[j] = -np.inf
        for step in range(length + 1):
            for k in range(0 if is_plain else len(silent)):
                j = silent[k]
                value = _largest(into, j, column)
                if not best:
                    value = _summed(into, j, column, value)
                column[j] = _either(value, entry[ending, j], best) if step == 0 else value
            if is_plain or len(into.matrix):
                _all_largest(size, into.matrix, column, arriving)
            else:
                for j in range(size):
                    arriving[j] = _largest(into, j, column)
            if not best:
                for j in range(size):
                    arriving[j] = _summed(into, j, column, arriving[j])
            if step == 0:
                for j in range(size):
                    arriving[j] = _either(arriving[j], entry[ending, j], best)
            if keep or step == length:
                time = length - step if reverse else step
                place = np.uint64(first + n + time if keep else n)
                shifts[place] = shift
                for j in range(size):
                    cells[place, j] = arriving[j] if reverse else column[j]
            if step == length:
                break
            observed = first + length - 1 - step if reverse else first + step
            row = np.uint64(rows[np.uint64(observed)])
            top = -np.inf
            for j in range(size):
                column[j] = arriving[j] + likelihoods[row, j]
                top = max(top, column[j])
            if abs(top) > SHIFT_BEYOND and top > -np.inf:
                whole = np.trunc(top)
                shift += whole
                for j in range(size):
                    column[j] -= whole
        total = -np.inf
        for j in range(size):
            total = _either(total, column[j] + leave[ending, j], best)
        totals[n, 0] = total
        totals[n, 1] = shift


@inlined
def _largest(into: Moves, j: int, column: Array) -> float:
    top = -np.inf
    for arrow in range(into.bounds[j], into.bounds[j + 1]):
        top = max(top, into.values[arrow] + column[into.sources[arrow]])
    return top


@inlined
def _all_largest(size: int, into: Array, column: Array, arriving: Array) -> None:
    if size == 8:
        for j in range(size):
            arriving[j] = largest_of_eight_sums(into[j], column)
        return
    # Four rows at a time share each load of the column.
    for block in range(size // 4):
        j = 4 * block
        a = b = c = d = -np.inf
        for i in range(size):
            a = max(a, into[j, i] + column[i])
            b = max(b, into[j + 1, i] + column[i])
            c = max(c, into[j + 2, i] + column[i])
            d = max(d, into[j + 3, i] + column[i])
        arriving[j], arriving[j + 1], arriving[j + 2], arriving[j + 3] = a, b, c, d
    for j in range(size - size % 4, size):
        top = -np.inf
        for i in range(size):
            top = max(top, into[j, i] + column[i])
        arriving[j] = top


@inlined
def relative(term: float, top: float) -> float:
    """2 ** (term − top), for a finite `top` that is no less than `term`. Most terms need no power worked out."""
    if term >= top:
        return 1.0
    return np.exp2(term - top) if term > top - NEGLIGIBLE else 0.0


@inlined
def log_of_sum(total: float) -> float:
    """For a sum of `relative` terms, which is often just the largest."""
    return 0.0 if total == 1.0 else np.log2(total)


@inlined
def _summed(into: Moves, j: int, column: Array, top: float) -> float:
    if top == -np.inf:
        return top
    total = 0.0
    for arrow in range(into.bounds[j], into.bounds[j + 1]):
        total += relative(into.values[arrow] + column[into.sources[arrow]], top)
    return top + log_of_sum(total)


@inlined
def _either(a: float, b: float, best: bool) -> float:
    top = max(a, b)
    other = min(a, b)
    if best or other == -np.inf:
        return top
    return top + np.log2(1.0 + np.exp2(other - top))
