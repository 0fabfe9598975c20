"""The numbers to come: their mean, and an interval."""

from dataclasses import dataclass

import numpy as np

from hmmviz.algorithms.mixture import Mixture
from hmmviz.algorithms.posterior import posterior
from hmmviz.model.batch import Batch
from hmmviz.model.frequencies import normalised_rows
from hmmviz.model.models import HMM
from hmmviz.model.observations import Observations

LEVEL = 0.9
# A quantile's bracket is cut into so many parts, so many times: to 10⁻¹⁴ of its width.
PARTS = 100
CUTS = 7


@dataclass(frozen=True, eq=False)
class ValueForecast:
    """Entry n is n + 1 steps ahead, if the sequence goes on so long. `states` is [step, state].

    At most (1 − `level`) / 2 lies below `lows`, and at most as much above `highs`.
    """

    level: float
    states: np.ndarray
    means: np.ndarray
    lows: np.ndarray
    highs: np.ndarray


def value_forecast(model: HMM, observations: Observations | Batch, steps: int, level: float = LEVEL) -> ValueForecast:
    family = model.require_numbers()
    states = normalised_rows(posterior(model, observations).forecast(steps).states)
    states = states[states.any(axis=1)]
    means = np.array([Mixture(family, shares).mean for shares in states])
    lows, highs = (_quantiles(model, states, share) for share in ((1 - level) / 2, (1 + level) / 2))
    return ValueForecast(level, states, means, lows, highs)


def _quantiles(model: HMM, mixtures: np.ndarray, share: float) -> np.ndarray:
    """For each row of shares, the least value with this much at or below it. It lies among the states' own."""
    family = model.require_numbers()
    emitting = np.flatnonzero(~model.is_silent).tolist()
    own = np.array([family.quantiles(state, np.array([share]))[0] for state in emitting])
    lows = np.full(len(mixtures), own.min())
    highs = np.full(len(mixtures), own.max())
    each = np.arange(len(mixtures))
    for _ in range(CUTS):
        values = np.linspace(lows, highs, PARTS + 1, axis=1)
        below = sum(mixtures[:, [state]] * family.cumulative(state, values) for state in emitting)
        first = np.minimum(np.count_nonzero(below < share, axis=1), PARTS)
        lows = values[each, np.maximum(first - 1, 0)]
        highs = values[each, first]
    return highs if family.is_density else highs.round()
