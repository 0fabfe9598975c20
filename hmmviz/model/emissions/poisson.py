"""Each state emits a count from a Poisson distribution."""

import math
from typing import Any

import numpy as np

from hmmviz.model.emissions.family import Lookup
from hmmviz.model.emissions.numeric import NumericFamily, Parameter
from hmmviz.model.limits import MAX_COUNT
from hmmviz.model.measurements import refuse_first
from hmmviz.model.positions import CODE
from hmmviz.text.numbers import show, superscript

# This many sds from the rate, and as many counts more, less is left than one draw in 2⁵³ could reach.
TAIL = 20


class Poisson(NumericFamily):
    name = "poisson"
    parameters = (Parameter("rates", "Rate", lowest=0, highest=MAX_COUNT),)
    title = "counts (Poisson)"
    noun = "Count"
    is_density = False

    rates: np.ndarray

    @property
    def spreads(self) -> np.ndarray:
        return np.sqrt(self.rates)

    def check(self, observations: np.ndarray) -> None:
        is_no_count = (observations < 0) | (np.floor(observations) < observations)
        refuse_first(observations, is_no_count, "is not a count: a whole number from 0")
        refuse_first(observations, observations > MAX_COUNT, f"is past the limit of {MAX_COUNT:,} for a count")

    def decode(self, observations: np.ndarray) -> list[Any]:
        return [count if math.isnan(count) else int(count) for count in observations.tolist()]

    def lookup(self, observations: np.ndarray) -> Lookup:
        """Counts repeat, so each is worked out once."""
        # A missing one counts as one more than the largest, and so comes last.
        missing = int(np.fmax.reduce(observations, initial=0)) + 1
        counts = np.fmin(observations, missing, out=np.empty(len(observations), np.intp), casting="unsafe")
        if missing > len(counts):
            seen, rows = np.unique(counts, return_inverse=True)
        else:
            # Tallying is many times faster than sorting.
            is_seen = np.bincount(counts) > 0
            seen = np.flatnonzero(is_seen)
            rows = (np.cumsum(is_seen, dtype=CODE) - 1).take(counts)
        return Lookup(seen[seen < missing].astype(float), rows.astype(CODE, copy=False))

    def log_likelihoods(self, values: np.ndarray) -> np.ndarray:
        rates = self.rates[:, None]
        log_factorials = np.array([math.lgamma(count + 1) for count in values.tolist()])
        with np.errstate(divide="ignore", invalid="ignore"):
            # 0⁰ is 1, so a rate of 0 emits 0 surely.
            log_powers = np.where(values > 0, values * np.log(rates), 0)
        return log_powers - rates - log_factorials

    def estimate(self, values: np.ndarray, shares: np.ndarray) -> dict[str, np.ndarray]:
        return {"rates": shares @ values}

    def quantiles(self, state: int, shares: np.ndarray) -> np.ndarray:
        counts, cumulative = self._likely_counts(state)
        return counts[np.searchsorted(cumulative, shares, side="right")]

    def cumulative(self, state: int, values: np.ndarray) -> np.ndarray:
        counts, cumulative = self._likely_counts(state)
        return np.append(0, cumulative)[np.searchsorted(counts, values, side="right")]

    def _likely_counts(self, state: int) -> tuple[np.ndarray, np.ndarray]:
        """With the share at or below each."""
        rate = self.rates[state]
        reach = TAIL * (math.sqrt(rate) + 1)
        counts = np.arange(max(math.floor(rate - reach), 0), math.ceil(rate + reach), dtype=float)
        # Each count's probability is the one before's × rate / count.
        with np.errstate(divide="ignore"):
            logs = np.append(0, np.cumsum(np.log(rate / counts[1:])))
        cumulative = np.cumsum(np.exp(logs - logs.max()))
        return counts, cumulative / cumulative[-1]

    def term(self, state: int, value: Any) -> str:
        rate = show(self.rates[state])
        count = int(value)
        base = f"({rate})" if "×" in rate else rate
        return f"exp(−{rate}) × {base}{superscript(count)} / {count}!"
