"""The linear equations of a Markov chain, solved by taking out one state at a time.

`steps` is a matrix of floats, Decimals or Fractions whose rows sum to 1. With the first two nothing is ever
subtracted (Grassmann, Taksar and Heyman 1985), so a way out of 1e-12 keeps its digits.
"""

import decimal
import math
from collections.abc import Callable, Sequence
from fractions import Fraction

import numpy as np

_WIDE_RANGE = decimal.Context(prec=19, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX)


def without_overflow(solve: Callable[[np.ndarray], np.ndarray], steps: np.ndarray) -> np.ndarray:
    """`solve(steps)` in floats or, if any value on the way leaves their range, in Decimals rounded at the end."""
    try:
        with np.errstate(over="raise", under="raise"):
            return solve(steps)
    except FloatingPointError:
        with decimal.localcontext(_WIDE_RANGE), np.errstate(over="ignore", under="ignore"):
            return solve(np.frompyfunc(_WIDE_RANGE.create_decimal, 1, 1)(steps)).astype(float)


def totals_within(steps: np.ndarray, inside: Sequence[int], rewards: np.ndarray) -> np.ndarray:
    """From each state inside, the mean total of each column of `rewards` over the visits before the chain leaves."""
    size = len(inside)
    rows = steps[list(inside)]
    exits = np.delete(rows, list(inside), axis=1).sum(axis=1)
    table = np.column_stack([rows[:, list(inside)], exits, rewards])
    if _is_exact(steps):
        return _exact_totals(table)
    _take_out(table, count=size, places=size + 1)
    totals = table[:, size + 1 :].copy()
    _put_back(table, count=size, totals=totals)
    return totals


def visits_within(steps: np.ndarray, inside: Sequence[int]) -> np.ndarray:
    """The fundamental matrix: from each state inside, the mean visits to each before the chain leaves."""
    return totals_within(steps, inside, np.eye(len(inside), dtype=steps.dtype))


def stationary_shares(steps: np.ndarray) -> np.ndarray:
    """Of an irreducible chain."""
    return _shares(steps, visits_within(steps, range(1, len(steps))))


def _shares(steps: np.ndarray, visits_to_others: np.ndarray) -> np.ndarray:
    """In proportion to the visits between two visits to the first state."""
    visits = steps[0] * 0 + 1
    visits[1:] = weighted_sum(steps[0, 1:], visits_to_others)
    return visits / visits.sum()


def first_passages(steps: np.ndarray) -> np.ndarray:
    """The mean steps from each state to each other, in an irreducible chain."""
    if _is_exact(steps):
        return _exact_passages(steps)
    return _passages(np.column_stack([steps, np.ones(len(steps), steps.dtype)]))


def weighted_sum(weights: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """`weights @ rows`, but skipping zeros, and without BLAS, whose threads would not report an overflow."""
    used = np.flatnonzero(weights)
    return (weights[used, None] * rows[used]).sum(axis=0)


def _take_out(table: np.ndarray, count: int, places: int) -> None:
    """Reroute later rows' steps around the first `count` states. The columns past `places` are rewards."""
    for state in range(count):
        # The sum of the ways out, and not 1 minus the self-loop.
        table[state, state] *= 0
        table[state] /= table[state, :places].sum()
        sources = state + 1 + np.flatnonzero(table[state + 1 :, state])
        table[sources] += np.outer(table[sources, state], table[state])
        table[sources, state] *= 0


def _put_back(table: np.ndarray, count: int, totals: np.ndarray) -> None:
    """Add to each state that was taken out the totals of the later states that it leads to."""
    for state in reversed(range(count)):
        totals[state] += weighted_sum(table[state, : len(totals)], totals)


def _passages(table: np.ndarray) -> np.ndarray:
    """The last column is how long a step takes. Times into one half of the states come from taking out the other."""
    size = len(table)
    times = np.zeros((size, size), table.dtype)
    if size == 1:
        return times
    front, back = np.array_split(np.arange(size), 2)
    for others, targets in ((front, back), (back, front)):
        order = [*others, *targets]
        count = len(others)
        reduced = table[np.ix_(order, [*order, size])]
        _take_out(reduced, count, places=size)
        into_targets = np.empty((size, len(targets)), table.dtype)
        into_targets[:count] = reduced[:count, -1:]
        into_targets[count:] = _passages(reduced[count:, count:])
        _put_back(reduced, count, totals=into_targets)
        times[np.ix_(order, targets)] = into_targets
    return times


def _is_exact(steps: np.ndarray) -> bool:
    return isinstance(steps.flat[0], Fraction)


def common_denominator(row: np.ndarray) -> int:
    return math.lcm(*(value.denominator for value in row))


def _exact_totals(table: np.ndarray) -> np.ndarray:
    """Bareiss's elimination in whole numbers, which spares the gcd that each operation on Fractions costs."""
    size = len(table)
    system = np.column_stack([np.eye(size, dtype=object) - table[:, :size], table[:, size + 1 :]])
    for row in system:
        row[:] = [int(value) for value in row * common_denominator(row)]
    divisor = 1
    for state in range(size):
        pivot_row = system[state].copy()
        pivot = pivot_row[0]
        system = (pivot * system[:, 1:] - np.outer(system[:, 0], pivot_row[1:])) // divisor
        system[state] = pivot_row[1:]
        divisor = pivot
    return system * Fraction(1, divisor)


def _exact_passages(steps: np.ndarray) -> np.ndarray:
    """All from the visits before the first state is reached, since Fractions lose nothing by subtraction."""
    visits = steps * 0
    visits[1:, 1:] = visits_within(steps, range(1, len(steps)))
    to_first = visits.sum(axis=1)
    return to_first[:, None] - to_first + (visits.diagonal() - visits) / _shares(steps, visits[1:, 1:])
