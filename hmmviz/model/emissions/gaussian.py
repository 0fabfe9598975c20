"""Each state emits a number from a normal distribution."""

import math
from statistics import NormalDist
from typing import Any

import numpy as np

from hmmviz.model.emissions.numeric import NumericFamily, Parameter
from hmmviz.model.limits import MAX_MAGNITUDE
from hmmviz.text.numbers import as_base, show

# Of the data's own sd, so that results do not depend on the unit.
SD_FLOOR = 1e-3
LOG_ROOT_TWO_PI = math.log(2 * math.pi) / 2


class Gaussian(NumericFamily):
    name = "gaussian"
    parameters = (Parameter("means", "Mean"), Parameter("sds", "SD", lowest=1 / MAX_MAGNITUDE, is_spread=True))
    title = "measurements (Gaussian)"

    means: np.ndarray
    sds: np.ndarray

    @property
    def spreads(self) -> np.ndarray:
        return self.sds

    def log_likelihoods(self, values: np.ndarray) -> np.ndarray:
        # In place, since a long series makes this table large.
        logs = values - self.means[:, None]
        logs *= math.sqrt(0.5) / self.sds[:, None]
        with np.errstate(over="ignore"):
            logs *= logs
        log_peaks = -np.log(self.sds) - LOG_ROOT_TWO_PI
        return np.subtract(log_peaks[:, None], logs, out=logs)

    def estimate(self, values: np.ndarray, shares: np.ndarray) -> dict[str, np.ndarray]:
        # Measured from one of the values, equal values have a variance of exactly 0.
        distances = values - values[0]
        # Unlike a matrix product, einsum wakes no threads, which would spin on the cores that the sweeps need.
        centres = np.einsum("sv,v->s", shares, distances)
        squares = distances - centres[:, None]
        squares *= squares
        variances = np.einsum("sv,sv->s", shares, squares)
        return {"means": values[0] + centres, "sds": np.sqrt(variances)}

    def floors(self, values: np.ndarray) -> dict[str, float]:
        return {"sds": SD_FLOOR * float(np.std(values - values[0]))}

    def quantiles(self, state: int, shares: np.ndarray) -> np.ndarray:
        normal = NormalDist(self.means[state], self.sds[state])
        return np.fromiter(map(normal.inv_cdf, shares.tolist()), float, len(shares))

    def cumulative(self, state: int, values: np.ndarray) -> np.ndarray:
        scores = (self.means[state] - values) * (math.sqrt(0.5) / self.sds[state])
        return np.vectorize(math.erfc, otypes=[float])(scores) / 2

    def term(self, state: int, value: Any) -> str:
        mean = self.means[state]
        sd = as_base(show(self.sds[state]))
        # Enough digits that the difference is right to six.
        digits = 6 if value == mean else _digits_to_tell_apart(value, mean)
        difference = f"{show(value, digits)} − {as_base(show(mean, digits))}"
        return f"exp(−({difference})² / (2 × {sd}²)) / ({sd} × √(2π))"


def _digits_to_tell_apart(first: float, second: float) -> int:
    shared = math.log10(max(abs(first), abs(second)) / abs(first - second))
    return min(6 + max(int(shared), 0), 12)
