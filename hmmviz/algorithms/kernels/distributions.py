"""Exact distributions over a chain's steps."""

import numpy as np
from numpy import ndarray as Array

from hmmviz.algorithms.kernels import inlined, kernel

NEGLIGIBLE_MASS = 1e-30


@kernel
def count_distribution(initial: Array, transitions: Array, stops: Array, hits: Array, cap: int) -> Array:
    """P(count = c) over the first `cap` symbols, when a symbol from state j counts with probability `hits[j]`."""
    size = len(initial)
    result = np.zeros(cap + 1)
    # [count so far, state], before and after this symbol is counted. Only counts from `low` to `high` have mass.
    arrived = np.zeros((cap + 2, size))
    counted = np.zeros((cap + 2, size))
    low = high = 0
    for j in range(size):
        arrived[0, j] = initial[j]
    for time in range(1, cap + 1):
        high += 1
        for count in range(low, high + 1):
            for j in range(size):
                missed = arrived[count, j] * (1 - hits[j]) if count < high else 0.0
                hit = arrived[count - 1, j] * hits[j] if count > low else 0.0
                counted[count, j] = missed + hit
        for count in range(low, high + 1):
            for j in range(size):
                arrived[count, j] = 0.0
            for i in range(size):
                mass = counted[count, i]
                result[count] += mass * (stops[i] if time < cap else 1.0)
                if mass > NEGLIGIBLE_MASS:
                    for j in range(size):
                        arrived[count, j] += mass * transitions[i, j]
        while low < high and _is_empty(arrived, low):
            low += 1
        while low < high and _is_empty(arrived, high):
            high -= 1
    return result


@inlined
def _is_empty(table: Array, row: int) -> bool:
    total = 0.0
    for j in range(table.shape[1]):
        total += table[row, j]
    return total == 0


@kernel
def occupancy(initial: Array, transitions: Array, steps: int) -> Array:
    """Row t is the distribution after t steps."""
    result = np.zeros((steps, len(initial)))
    for time in range(steps):
        for i in range(len(initial)):
            if time == 0:
                result[0, i] = initial[i]
            else:
                for j in range(len(initial)):
                    result[time, j] += result[time - 1, i] * transitions[i, j]
    return result
