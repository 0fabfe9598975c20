"""Rows of probabilities as floats: normalised, accumulated for drawing, and re-estimated from counts."""

import numpy as np


def normalised_rows(values: np.ndarray) -> np.ndarray:
    """A row of zeros stays."""
    sums = values.sum(axis=-1, keepdims=True)
    return values / np.where(sums > 0, sums, 1)


def cumulative_rows(values: np.ndarray) -> np.ndarray:
    sums = np.cumsum(normalised_rows(values), axis=1)
    # Exactly 1 from the last possible entry on, so that rounding can never pick a zero.
    return np.where(sums >= sums[:, -1:], 1.0, sums)


def reestimated_rows(old: np.ndarray, counts: np.ndarray, held: np.ndarray, pseudocount: float = 0) -> np.ndarray:
    """Each count over its row's total. A held row stays, as does one with no counts. A zero gets no pseudocount."""
    if pseudocount:
        counts = counts + pseudocount * (old > 0)
    totals = np.add.reduce(counts, axis=-1, keepdims=True)
    # Training calls this three times an iteration, and masks would take most of its time.
    if np.count_nonzero(totals) == totals.size and not np.count_nonzero(held):
        return counts / totals
    return np.divide(counts, totals, out=old.copy(), where=(totals > 0) & ~held[..., None])


def random_weights(random: np.random.Generator, values: np.ndarray) -> np.ndarray:
    """Random counts in place of the entries that are not 0."""
    return random.gamma(2, size=values.shape) * (values > 0)
