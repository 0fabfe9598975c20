"""Forward and backward tables put together: posteriors and expected counts."""

import math

import numpy as np
from numpy import ndarray as Array

from hmmviz.algorithms.kernels import inlined, kernel

# Beyond this power of 2, a column's weight is too near the end of the floats' range, and logs take over.
MAX_EXPONENT = 800
FEW_STATES = 4


@kernel
def weigh_columns(
    forward: Array, forward_shifts: Array, backward_shifts: Array, bounds: Array, totals: Array, smoothed: Array
) -> bool:
    """Turn `smoothed`, which holds the backward cells, into posteriors. False if that needs logs."""
    size = forward.shape[1]
    for n in range(len(totals)):
        known, weight = 1 << 40, 0.0
        for place in range(np.uint64(bounds[n] + n), np.uint64(bounds[n + 1] + n + 1)):
            exponent = forward_shifts[place] + backward_shifts[place] - int(totals[n, 1])
            if exponent != known:
                if exponent - totals[n, 0] > MAX_EXPONENT:
                    return False
                known, weight = exponent, np.exp2(exponent - totals[n, 0])
            if size == 2:
                _weigh(2, forward, smoothed, place, weight)
            elif size == 4:
                _weigh(4, forward, smoothed, place, weight)
            else:
                _weigh(size, forward, smoothed, place, weight)
    return True


@inlined
def _weigh(size: int, forward: Array, smoothed: Array, place: int, weight: float) -> None:
    for j in range(size):
        # The cap also keeps the compiler from multiplying the two small cells first.
        smoothed[place, j] = min(min(forward[place, j] * weight, 1e300) * smoothed[place, j], 1.0)


@kernel
def weigh_arrivals(
    forward: Array,
    forward_shifts: Array,
    backward: Array,
    backward_shifts: Array,
    likelihoods: Array,
    rows: Array,
    bounds: Array,
    totals: Array,
    starts: Array,
    moves: Array,
    emitted: Array,
) -> bool:
    """Add up `emitted[row, state]`, and turn `backward` into the weights of arriving. False if that needs logs.

    Afterwards a step from i in column t to j is expected `forward[t, i] × step × backward[t, j]` times, and a start
    in j `start × starts[j]` times. For few states, `moves` gets those sums over t; a matrix product is faster for many.
    """
    job = (
        forward,
        forward_shifts,
        backward,
        backward_shifts,
        likelihoods,
        rows,
        bounds,
        totals,
        starts,
        moves,
        emitted,
    )
    size = len(starts)
    return _arrivals(2, *job) if size == 2 else _arrivals(4, *job) if size == 4 else _arrivals(size, *job)


@inlined
def _arrivals(
    size: int,
    forward: Array,
    forward_shifts: Array,
    backward: Array,
    backward_shifts: Array,
    likelihoods: Array,
    rows: Array,
    bounds: Array,
    totals: Array,
    starts: Array,
    moves: Array,
    emitted: Array,
) -> bool:
    emits = len(likelihoods) - 1
    for n in range(len(totals)):
        first, last = bounds[n] + n, bounds[n + 1] + n
        known, weight = 1 << 40, 0.0
        for signed in range(first, last + 1):
            place, following = np.uint64(signed), np.uint64(min(signed + 1, last))
            exponent = forward_shifts[place] + backward_shifts[place] - int(totals[n, 1])
            if exponent != known:
                if exponent - totals[n, 0] > MAX_EXPONENT:
                    return False
                known, weight = exponent, np.exp2(exponent - totals[n, 0])
            change = backward_shifts[following] - backward_shifts[place]
            onward = 0.0 if signed == last else math.ldexp(weight, int(change)) if change else weight
            if onward > 2.0**MAX_EXPONENT:
                return False
            row = np.uint64(rows[signed - n] if signed < last else emits)
            seen = np.uint64(rows[signed - n - 1] if signed > first else emits)
            for j in range(size):
                here = min(backward[place, j] * weight, 1e300)
                emitted[seen, j] += forward[place, j] * here * likelihoods[emits, j]
                later = min(backward[following, j] * onward, 1e300) * likelihoods[row, j]
                backward[place, j] = later if likelihoods[emits, j] else here
            if size <= FEW_STATES:
                for i in range(size):
                    for j in range(size):
                        moves[i, j] += forward[place, i] * backward[place, j]
            if signed == first:
                for j in range(size):
                    starts[j] += backward[place, j]
    return True


@kernel
def count_in_logs(
    into: Array,
    entry: Array,
    forward: Array,
    forward_shifts: Array,
    backward: Array,
    backward_shifts: Array,
    likelihoods: Array,
    rows: Array,
    bounds: Array,
    totals: Array,
    starts: Array,
    moves: Array,
    emitted: Array,
) -> None:
    """Add up the expected starts, moves and emissions from tables in base-2 logs."""
    emits = len(likelihoods) - 1
    for n in range(len(totals)):
        first, last = bounds[n] + n, bounds[n + 1] + n
        for place in range(first, last + 1):
            for j in range(len(entry)):
                is_silent = likelihoods[emits, j] == -np.inf
                if place == last and not is_silent:
                    continue
                target = place if is_silent else place + 1
                weight = float(forward_shifts[place] + backward_shifts[target] - int(totals[n, 1])) - totals[n, 0]
                weight += backward[target, j] + (0.0 if is_silent else likelihoods[rows[place - n], j])
                arrivals = np.exp2(entry[j] + weight) if place == first else 0.0
                starts[j] += arrivals
                for i in range(len(entry)):
                    exponent = forward[place, i] + into[j, i] + weight
                    if exponent > -1074:
                        share = np.exp2(exponent)
                        moves[i, j] += share
                        arrivals += share
                if not is_silent:
                    emitted[rows[place - n], j] += arrivals


@kernel
def reestimate(old: Array, counts: Array, pseudocount: float, allowed: Array, held: Array) -> Array:
    """Each count over its row's total, with the pseudocount added where `allowed`. A held or empty row stays."""
    new = old.copy()
    for i in range(len(old)):
        total = 0.0
        for j in range(old.shape[1]):
            total += counts[i, j] + (pseudocount if allowed[i, j] else 0.0)
        if total > 0 and not held[i]:
            for j in range(old.shape[1]):
                new[i, j] = (counts[i, j] + (pseudocount if allowed[i, j] else 0.0)) / total
    return new
