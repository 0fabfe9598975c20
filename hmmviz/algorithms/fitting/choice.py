"""Choosing among fits with different numbers of states."""

from collections.abc import Sequence

import numpy as np

from hmmviz.algorithms.fitting import Fit
from hmmviz.model.batch import Batch
from hmmviz.model.ranges import known_values

# A state is narrow if its sd is less than this share of the other states' median.
NARROW = 0.1
# An outlier is this many times further from the median than the usual share of the values are.
OUTLYING = 10
USUAL_SHARE = 0.8


def preferred(fits: Sequence[Fit], criterion: str) -> Fit | None:
    """The one with the lowest "aic" or "bic". A collapsed or a stopped fit has no score to trust."""
    sound = [fit for fit in fits if not fit.collapsed and not fit.stopped]
    return min(sound, key=lambda fit: getattr(fit, criterion), default=None)


def has_narrow_state(fit: Fit) -> bool:
    """A density can gain much from a state that holds a few nearly equal values, and yet not reach the floor."""
    family = fit.model.numeric
    if family is None or not family.is_density or fit.states == 1:
        return False
    spreads = np.sort(family.spreads)
    return bool(spreads[0] < NARROW * np.median(spreads[1:]))


def worst_outlier(batch: Batch) -> float | None:
    values = known_values(batch.rows)
    distances = np.abs(values - np.median(values))
    usual = np.quantile(distances, USUAL_SHARE, method="lower")
    return float(values[distances.argmax()]) if distances.max() > OUTLYING * usual > 0 else None
