"""Random walks, and the exact distribution of what they count."""

import numpy as np
from numpy import ndarray as Array

from hmmviz.algorithms.kernels import inlined, kernel

NEGLIGIBLE = 1e-30


@inlined
def _mixed(counter: np.uint64) -> np.uint64:
    """SplitMix64's output function (Steele, Lea and Flood 2014)."""
    z = (counter ^ (counter >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@inlined
def _pick(cumulative: Array, row: int, stream: np.uint64, draw: int) -> int:
    bits = _mixed(stream + np.uint64(draw) * np.uint64(0x9E3779B97F4A7C15))
    uniform, choice = (bits >> np.uint64(11)) * 2.0**-53, 0
    for k in range(cumulative.shape[1]):
        choice += cumulative[row, k] <= uniform
    return choice


@kernel
def walk(
    moves: Array,
    emissions: Array,
    is_silent: Array,
    is_end: Array,
    seed: np.uint64,
    first: int,
    cap: int,
    budget: int,
    keep_silent: bool,
    lengths: Array,
    cut: Array,
    states: Array,
    symbols: Array,
) -> bool:
    """Draw sequences of at most `cap` symbols, recording them if `states` has room. False past `budget` in all.

    The tables are cumulative, and the last row of `moves` is the start. Each draw depends only on the seed, the
    sequence and the step, so a small change to the model changes few sequences. A silent visit has symbol -1.
    """
    used = 0
    for n in range(len(lengths)):
        stream = _mixed(_mixed(seed) + np.uint64(first + n))
        state, length, step = len(moves) - 1, 0, 0
        while True:
            step += 2
            state = _pick(moves, state, stream, step)
            silent = is_silent[state]
            if length == cap and not silent:
                cut[n] = True
                break
            length += not silent
            if keep_silent or not silent:
                if len(states):
                    states[used] = state
                    symbols[used] = -1 if silent else _pick(emissions, state, stream, step + 1)
                used += 1
            if is_end[state]:
                break
        lengths[n] = length
        if used > budget:
            return False
    return True


@kernel
def count_distribution(initial: Array, transitions: Array, stops: Array, hits: Array, cap: int) -> Array:
    """P(count = c) over the first `cap` symbols, when a symbol from state j counts with probability `hits[j]`."""
    size = len(initial)
    result = np.zeros(cap + 1)
    arrived, counted = np.zeros((cap + 2, size)), np.zeros((cap + 2, size))
    low = high = 0
    for j in range(size):
        arrived[0, j] = initial[j]
    for time in range(1, cap + 1):
        high += 1
        for count in range(low, high + 1):
            for j in range(size):
                missed = arrived[count, j] * (1 - hits[j]) if count < high else 0.0
                counted[count, j] = missed + (arrived[count - 1, j] * hits[j] if count > low else 0.0)
        for count in range(low, high + 1):
            for j in range(size):
                arrived[count, j] = 0.0
            for i in range(size):
                mass = counted[count, i]
                result[count] += mass * (stops[i] if time < cap else 1.0)
                if mass > NEGLIGIBLE:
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
