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
    into: Array, entry: Array, leave: Array, is_silent: Array, bounds: Array, cells: Array, visits: Array, ends: Array
) -> Array:
    """Follow the winners back through Viterbi's table, and say for each sequence whether a tie was met.

    States go into `visits` from its end; sequence n gets `visits[ends[n]:ends[n + 1]]`. With room for the
    observations only, silent states are left out. The start beats a tied state, and an earlier state a later.
    """
    tied = np.zeros(len(bounds) - 1, np.bool_)
    job = (into, entry, leave, is_silent, bounds, cells, visits, ends, tied)
    if len(entry) == 2:
        _trace(2, *job)
    else:
        _trace(len(entry), *job)
    return tied


@inlined
def _trace(
    size: int,
    into: Array,
    entry: Array,
    leave: Array,
    is_silent: Array,
    bounds: Array,
    cells: Array,
    visits: Array,
    ends: Array,
    tied: Array,
) -> None:
    free, keep_silent = len(visits), len(visits) > bounds[-1]
    for n in range(len(tied) - 1, -1, -1):
        ends[n + 1] = free
        time, state, has_tie = bounds[n + 1] - bounds[n], -1, False
        while True:
            place = np.uint64(bounds[n] + n + time)
            start = entry[state] if time == 0 and state >= 0 else -np.inf
            top = start
            for i in range(size):
                top = max(top, cells[place, i] + (into[state, i] if state >= 0 else leave[i]))
            floor = top - tie_margin(top, time)
            winner, winners = -1, int(start >= floor)
            for i in range(size - 1, -1, -1):
                wins = cells[place, i] + (into[state, i] if state >= 0 else leave[i]) >= floor
                winner = i if wins else winner
                winners += wins
            has_tie |= winners > 1
            if start >= floor:
                break
            state = winner
            if keep_silent or not is_silent[state]:
                free -= 1
                visits[np.uint64(free)] = state
            time -= not is_silent[state]
        tied[n] = has_tie
    ends[0] = free
