"""Exact distributions over a chain's steps."""

import numpy as np
from numpy import ndarray as Array

from hmmviz.algorithms.kernels import inlined, kernel

NEGLIGIBLE_MASS = 1e-30


@kernel
def count_distribution(initial: Array, transitions: Array, stops: Array, hits: Array, cap: int) -> Array:
    """P(count = c) over the first `cap` symbols, when a symbol from state j counts with probability `hits[j]`."""
    size = len(initial)
    stretches = _stretches(transitions)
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
                result[count] += counted[count, j] * (stops[j] if time < cap else 1.0)
            for k in range(len(stretches)):
                i = stretches[k, 0]
                mass = counted[count, i]
                if mass > NEGLIGIBLE_MASS:
                    for j in range(stretches[k, 1], stretches[k, 2]):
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
    stretches = _stretches(transitions)
    for j in range(len(initial) if steps else 0):
        result[0, j] = initial[j]
    for time in range(1, steps):
        for k in range(len(stretches)):
            i = stretches[k, 0]
            mass = result[time - 1, i]
            for j in range(stretches[k, 1], stretches[k, 2]):
                result[time, j] += mass * transitions[i, j]
    return result


@kernel
def _stretches(transitions: Array) -> Array:
    """The row, start and stop of each run of steps that are not 0. A dense row is one run, and a sparse one a few."""
    size = len(transitions)
    found = np.empty((size * (size // 2 + 1), 3), np.uint32)
    count = 0
    for i in range(size):
        for j in range(size):
            if transitions[i, j] == 0:
                continue
            if j == 0 or transitions[i, j - 1] == 0:
                found[count, 0] = i
                found[count, 1] = j
                count += 1
            found[count - 1, 2] = j + 1
    return found[:count]
