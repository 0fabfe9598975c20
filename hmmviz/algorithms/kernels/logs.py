"""The sweep in base-2 logs, which cannot underflow. With `best` it is Viterbi's, and has a traceback."""

import numpy as np
from numpy import ndarray as Array

from hmmviz.algorithms.kernels import inlined, kernel

NEGLIGIBLE = 64.0
# Columns stay near 0, where floats are dense enough to tell a tie from a near miss.
SHIFT_BEYOND = 64.0


@kernel
def log_sweep(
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
    best: bool,
) -> None:
    """As `scaled_sweep`, with every probability replaced by its log."""
    size = len(entry)
    column, arriving = np.empty(size), np.empty(size)
    job = (into, entry, leave, silent, likelihoods, rows, bounds, reverse, cells, shifts, totals, column, arriving)
    if size == 2 and best and not len(silent):
        _sweep(2, 0, True, *job)
    elif size == 4 and best and not len(silent):
        _sweep(4, 0, True, *job)
    else:
        _sweep(size, len(silent), best, *job)


@inlined
def _sweep(
    size: int,
    silent_count: int,
    best: bool,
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
) -> None:
    keep = len(cells) >= len(rows) + len(totals)
    for n in range(len(totals)):
        first, length, shift = bounds[n], bounds[n + 1] - bounds[n], 0
        for j in range(size):
            column[j] = -np.inf
        for step in range(length + 1):
            for k in range(silent_count):
                j = silent[k]
                value = _largest(size, into, j, column)
                value = value if best else _summed(size, into, j, column, value)
                column[j] = _either(value, entry[j], best) if step == 0 else value
            _all_largest(size, into, column, arriving)
            if not best:
                for j in range(size):
                    arriving[j] = _summed(size, into, j, column, arriving[j])
            if step == 0:
                for j in range(size):
                    arriving[j] = _either(arriving[j], entry[j], best)
            if keep or step == length:
                place = np.uint64(first + n + (length - step if reverse else step) if keep else n)
                shifts[place] = shift
                for j in range(size):
                    cells[place, j] = arriving[j] if reverse else column[j]
            if step == length:
                break
            row = np.uint64(rows[first + (length - 1 - step if reverse else step)])
            top = -np.inf
            for j in range(size):
                column[j] = arriving[j] + likelihoods[row, j]
                top = max(top, column[j])
            if abs(top) > SHIFT_BEYOND and top > -np.inf:
                shift += int(top)
                for j in range(size):
                    column[j] -= int(top)
        total = -np.inf
        for j in range(size):
            total = _either(total, column[j] + leave[j], best)
        totals[n, 0], totals[n, 1] = total, shift


@inlined
def _largest(size: int, into: Array, j: int, column: Array) -> float:
    top = -np.inf
    for i in range(size):
        top = max(top, into[j, i] + column[i])
    return top


@inlined
def _all_largest(size: int, into: Array, column: Array, arriving: Array) -> None:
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
        arriving[j] = _largest(size, into, j, column)


@inlined
def _summed(size: int, into: Array, j: int, column: Array, top: float) -> float:
    if top == -np.inf:
        return top
    total = 0.0
    for i in range(size):
        term = into[j, i] + column[i]
        if term > top - NEGLIGIBLE:
            total += 1.0 if term >= top else np.exp2(term - top)
    return top if total == 1.0 else top + np.log2(total)


@inlined
def _either(a: float, b: float, best: bool) -> float:
    top, other = max(a, b), min(a, b)
    return top if best or other == -np.inf else top + np.log2(1.0 + np.exp2(other - top))


@kernel
def tie_margin(score: float, time: int) -> float:
    """How far apart rounding can put two equal scores, each a sum of `time` logs."""
    return 1e-15 * (SHIFT_BEYOND + abs(score)) * min(time + 2, 5000)


@kernel
def trace_back(
    into: Array, entry: Array, leave: Array, likelihoods: Array, bounds: Array, cells: Array, visits: Array, ends: Array
) -> Array:
    """Follow the winners back through Viterbi's table, and say for each sequence whether a tie was met.

    The paths fill `visits` from its end, and `ends` gets their bounds. With room for the observations only, silent
    states are left out. The start beats a tied state, and an earlier state a later.
    """
    size, tied = len(entry), np.zeros(len(bounds) - 1, np.bool_)
    steps = np.empty((size + 1, size))
    for i in range(size):
        steps[size, i] = leave[i]
        for j in range(size):
            steps[j, i] = into[j, i]
    job = (steps, entry, likelihoods, bounds, cells, visits, ends, tied)
    if size == 2:
        _trace(2, *job)
    elif size == 4:
        _trace(4, *job)
    else:
        _trace(size, *job)
    return tied


@inlined
def _trace(
    size: int,
    steps: Array,
    entry: Array,
    likelihoods: Array,
    bounds: Array,
    cells: Array,
    visits: Array,
    ends: Array,
    tied: Array,
) -> None:
    free, keep_silent, emits = len(visits), len(visits) > bounds[-1], np.uint64(len(likelihoods) - 1)
    for n in range(len(tied) - 1, -1, -1):
        ends[n + 1] = free
        first, state = bounds[n] + n, np.uint64(size)
        for time in range(bounds[n + 1] - bounds[n], -1, -1):
            place = np.uint64(first + time)
            while True:
                top, second, winner = cells[place, 0] + steps[state, 0], -np.inf, 0
                for i in range(1, size):
                    score = cells[place, i] + steps[state, i]
                    winner = i if score > top else winner
                    top, second = max(top, score), max(second, min(top, score))
                start = entry[state] if time == 0 and state < size else -np.inf
                floor = max(top, start) - tie_margin(max(top, start), time)
                if start >= floor:
                    tied[n] |= top >= floor
                    break
                if second >= floor:
                    tied[n], winner = True, 0
                    while cells[place, winner] + steps[state, winner] < floor:
                        winner += 1
                state = np.uint64(winner)
                is_emitting = likelihoods[emits, state] == 0
                if keep_silent or is_emitting:
                    free -= 1
                    visits[np.uint64(free)] = winner
                if is_emitting:
                    break
    ends[0] = free
    for n in range(len(ends)):
        ends[n] -= free
