"""The distribution of a model's numbers, taken over all times and states, and histograms to hold against it."""

import math
from dataclasses import dataclass

import numpy as np

from hmmviz.algorithms.statistics import expected_totals
from hmmviz.model.emissions.numeric import NumericFamily
from hmmviz.model.models import HMM
from hmmviz.model.ranges import Range, known_values, round_step

FEWEST_BINS = 20
MOST_BINS = 60
# A curve is drawn through evenly spread points, and through more about its peak, however narrow that is.
EVEN_POINTS = 90
SDS_OF_A_PEAK = np.linspace(-4, 4, 33)


@dataclass(frozen=True, eq=False)
class Mixture:
    """`shares` has each state's expected share of the observations."""

    family: NumericFamily
    shares: np.ndarray

    @staticmethod
    def of(model: HMM, length: int) -> "Mixture":
        """For sequences of this length or, if the model has an end, of at most this length."""
        times, _ = expected_totals(model, length)
        return Mixture(model.require_numbers(), times / (times.sum() or 1))

    @property
    def emitting(self) -> np.ndarray:
        return np.flatnonzero(~self.family.is_silent)

    @property
    def mean(self) -> float:
        return float(np.nansum(self.shares * self.family.centres))

    @property
    def deviation(self) -> float:
        squares = self.family.spreads**2 + (self.family.centres - self.mean) ** 2
        return math.sqrt(np.nansum(self.shares * squares))

    def heights(self, values: np.ndarray) -> np.ndarray:
        """Each state's density or probability times its share, as [state, value]."""
        return self.shares[:, None] * np.nan_to_num(np.exp(self.family.log_likelihoods(values)))

    def points(self, reach: Range, states: np.ndarray) -> np.ndarray:
        """Values that are enough to draw these states' curves through."""
        peaks = self.family.centres[states, None] + self.family.spreads[states, None] * SDS_OF_A_PEAK
        values = np.append(np.linspace(*reach, EVEN_POINTS), peaks).clip(*reach)
        return np.unique(values if self.family.is_density else values.round())


@dataclass(frozen=True, eq=False)
class Histogram:
    """A height is a bin's share of all the values, over its width. `outside` counts those that are in no bin."""

    edges: np.ndarray
    counts: np.ndarray
    outside: int

    @staticmethod
    def of(observations: np.ndarray, edges: np.ndarray) -> "Histogram":
        values = known_values(observations)
        counts, _ = np.histogram(values, edges)
        return Histogram(edges, counts, len(values) - int(counts.sum()))

    @property
    def total(self) -> int:
        return int(self.counts.sum()) + self.outside

    @property
    def middles(self) -> np.ndarray:
        return (self.edges[:-1] + self.edges[1:]) / 2

    @property
    def heights(self) -> np.ndarray:
        return self.counts / max(self.total, 1) / np.diff(self.edges)


def moments(values: np.ndarray) -> tuple[float, float]:
    """A sample's mean and sd, or NaN where it has too few values."""
    mean = float(values.mean()) if len(values) else math.nan
    deviation = float(values.std(ddof=1)) if len(values) > 1 else math.nan
    return mean, deviation


def bin_edges(family: NumericFamily, reach: Range, count: int) -> np.ndarray:
    """Of a round width that suits so many values. For counts, the edges lie halfway between whole numbers."""
    most = min(max(4 * math.sqrt(count), FEWEST_BINS), MOST_BINS) if family.is_density else MOST_BINS
    width = round_step(reach.width / most)
    if not family.is_density:
        width = max(width, 1)
        return np.arange(reach.low // width, reach.high // width + 2) * width - 0.5
    steps = range(math.floor(reach.low / width), math.ceil(reach.high / width) + 1)
    # Rounded, an edge at 0.3 is the 0.3 of the data.
    return np.array([round(step * width, reach.places) for step in steps])
