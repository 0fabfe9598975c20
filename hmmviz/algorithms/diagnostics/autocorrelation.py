"""How like an observation is to the one so many steps later: in the data, and under the model.

Symbols have no size, so for them it is the chance of seeing the same symbol again, beyond what their shares would give.
"""

from dataclasses import dataclass

import numpy as np

from hmmviz.algorithms.diagnostics.states import StateUse
from hmmviz.algorithms.emitting import emitting_chain
from hmmviz.algorithms.long_run import long_run
from hmmviz.algorithms.mixture import Mixture
from hmmviz.model.batch import Batch
from hmmviz.model.frequencies import normalised_rows
from hmmviz.model.models import HMM

# A state with this many times its long-run share in the data is one that the chain leaves for good.
LEFT_FOR_GOOD = 100
NOTABLE_SHARE = 1e-3


@dataclass(frozen=True, eq=False)
class Autocorrelation:
    """Entry k is for lag k + 1."""

    covariances: np.ndarray
    variance: float

    @property
    def values(self) -> np.ndarray:
        """NaN where nothing varies. A few pairs among gaps could give more than 1."""
        return np.clip(self.covariances / (self.variance or np.nan), -1, 1)


def data_autocorrelation(model: HMM, batch: Batch, lags: int) -> Autocorrelation:
    """Over the pairs within one sequence of which neither is missing. A lag whose pairs all have a gap is NaN.

    Without gaps, every lag's sum is divided by the number of observations. Each pair that a gap spoils takes one off.
    """
    values, rows = model.family.lookup(batch.rows)
    is_known = rows < len(values)
    count = int(is_known.sum()) or 1
    steps_left = np.repeat(batch.bounds[1:], batch.lengths) - np.arange(len(rows))
    if model.has_symbols:
        shares = np.bincount(rows[is_known], minlength=len(values) + 1) / count
        own = shares[rows]
        alike = shares @ shares
    else:
        known = batch.rows[is_known]
        # Measured from one of the values, equal values differ by exactly 0.
        distances = batch.rows - known[:1].sum()
        distances -= distances[is_known].sum() / count

    def covariance(lag: int) -> float:
        first = slice(max(len(rows) - lag, 0))
        later = slice(lag, None)
        if model.has_symbols:
            # Summed over the symbols, the product of each one's indicator less its share.
            products = (rows[first] == rows[later]) - own[first] - own[later] + alike
        else:
            products = distances[first] * distances[later]
        is_pair = steps_left[first] > lag
        is_whole = is_pair & is_known[first] & is_known[later]
        spoiled = np.count_nonzero(is_pair) - np.count_nonzero(is_whole)
        if spoiled and not is_whole.any():
            return np.nan
        return float(products.sum(where=is_whole)) / int(len(rows) - spoiled)

    return Autocorrelation(np.array([covariance(lag) for lag in range(1, lags + 1)]), covariance(0))


def settled_shares(model: HMM, use: StateUse) -> np.ndarray | None:
    """The long-run shares of the observations. None unless there is one long run, with all the data's states in it."""
    stationary = long_run(model).stationary
    shares = normalised_rows(stationary[0] * ~model.is_silent)
    is_left = (use.shares > NOTABLE_SHARE) & (use.shares > LEFT_FOR_GOOD * shares)
    return None if len(stationary) > 1 or is_left.any() else shares


def model_autocorrelation(model: HMM, shares: np.ndarray, lags: int) -> Autocorrelation:
    """With the first of each pair from a state drawn by these shares."""
    if model.numeric:
        means = np.nan_to_num(model.numeric.centres)[:, None]
        variance = Mixture(model.numeric, shares).deviation ** 2
    else:
        means = normalised_rows(model.emissions)
        variance = 1 - float(np.sum((shares @ means) ** 2))
    distances = means - shares @ means
    # [from, to]: the weighted product of two states' distances, so that no lag costs more for more symbols.
    products = (shares[:, None] * distances) @ distances.T
    steps = emitting_chain(model).transitions
    reached = np.eye(len(steps))
    covariances = []
    for _ in range(lags):
        reached = reached @ steps
        covariances.append(np.sum(reached * products))
    return Autocorrelation(np.array(covariances), variance)
