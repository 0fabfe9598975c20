"""The forward and backward algorithms, and the table that they and Viterbi fill."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from hmmviz.algorithms import terms
from hmmviz.algorithms.kernels.sweeps import Swept, best_sweep, both, is_large, sweep
from hmmviz.algorithms.kernels.weights import LN2, Weights, log_weights_of, weights_of
from hmmviz.algorithms.terms import TOTAL, Algorithm, Cell, Factor
from hmmviz.model.batch import Batch, many_sequences, one_sequence
from hmmviz.model.lazy import lazy
from hmmviz.model.models import HMM, Model, as_hmm
from hmmviz.model.observations import Observations, decode


@dataclass(frozen=True, eq=False, repr=False)
class Trellis:
    """A table of [time, state], computed when first read. With `exact`, its values are Fractions."""

    model: HMM
    batch: Batch
    algorithm: Algorithm
    exact: bool = False

    def __post_init__(self) -> None:
        if self.exact:
            terms.check_exact_size(self.model, len(self))

    def __repr__(self) -> str:
        return f"Trellis({self.algorithm}, {len(self)} observations, log_probability={self.log_probability:.6g})"

    def __len__(self) -> int:
        return len(self.batch.rows)

    @property
    def observations(self) -> list[str]:
        return decode(self.model.symbols, self.batch.rows)

    @lazy
    def swept(self) -> Swept:
        if self.algorithm == "viterbi":
            return best_sweep(log_weights_of(self.model), self.batch)
        return sweep(weights_of(self.model), self.batch, reverse=self.algorithm == "backward")

    @lazy
    def fraction(self) -> Callable[[Factor], Fraction]:
        """The exact value of a cell, of the total, or of one of the model's entries."""
        return terms.exact_cells(self.model, self.batch.rows, self.algorithm)

    @lazy
    def log_probability(self) -> float:
        if self.algorithm == "viterbi" or "swept" in vars(self):
            return self.swept.log_total
        return total_log_likelihood(weights_of(self.model), self.batch)

    @property
    def probability(self) -> float | Fraction:
        """A float is 0 below 5e-324: long sequences need `log_probability`."""
        return self.fraction(TOTAL) if self.exact else exp(self.log_probability)

    @lazy
    def values(self) -> np.ndarray:
        return self._columns(1, len(self) + 1)

    @property
    def start_values(self) -> np.ndarray:
        """The column before the first symbol, where only silent states have values."""
        return self._columns(0, 1)[0] * self.model.is_silent

    @lazy
    def log_values(self) -> np.ndarray:
        return self.log_columns(1, len(self) + 1)

    def log_columns(self, start: int, stop: int) -> np.ndarray:
        """The logs of the cells at times `start` up to `stop`, without touching the rest."""
        return self.swept.log_values(slice(start, stop))

    def log_cell(self, cell: Cell) -> float:
        return self.log_probability if cell == TOTAL else self.log_columns(cell.time, cell.time + 1)[0, cell.state]

    def recipe(self, cell: Cell) -> terms.Recipe:
        return terms.recipe(self.model, self.batch.rows, self.algorithm, cell)

    def _columns(self, start: int, stop: int) -> np.ndarray:
        if not self.exact:
            return self.swept.values(slice(start, stop))
        states = range(len(self.model.states))
        cells = [self.fraction(Cell(time, state)) for time in range(start, stop) for state in states]
        return np.array(cells, dtype=object).reshape(-1, len(states))


def exp(log_value: float) -> float:
    # Rows that sum to 1.01 can push a long sequence's product past the floats.
    return math.exp(log_value) if log_value < 709 else math.inf


def forward(model: Model, observations: Observations | Batch, exact: bool = False) -> Trellis:
    """Cell [t, j] is the probability of the symbols up to t, and of being in state j then."""
    hmm = as_hmm(model)
    return Trellis(hmm, one_sequence(hmm, observations), "forward", exact)


def backward(model: Model, observations: Observations | Batch, exact: bool = False) -> Trellis:
    """Cell [t, i] is the probability of the symbols after t (and of the end, if there is one), given state i."""
    hmm = as_hmm(model)
    return Trellis(hmm, one_sequence(hmm, observations), "backward", exact)


def log_likelihoods(model: Model, sequences: Iterable[Observations] | Batch) -> np.ndarray:
    """The natural log of each sequence's probability."""
    hmm = as_hmm(model)
    return sweep(weights_of(hmm), many_sequences(hmm, sequences), keep=False).log_totals


def total_log_likelihood(weights: Weights, batch: Batch) -> float:
    if not is_large(weights, batch) or len(batch) > 1 or len(batch.rows) < 2:
        return sweep(weights, batch, keep=False).log_total
    # Forward and backward each take half, on a core of their own, and meet in the middle.
    head, tail = (Batch.of(half) for half in np.array_split(batch.rows, 2))
    ahead, behind = both(
        lambda: sweep(weights, head, keep=False), lambda: sweep(weights, tail, reverse=True, keep=False), at_once=True
    )
    meeting = (ahead.log2_cells()[0] + behind.log2_cells()[0])[weights.likelihoods[-1] > 0]
    return float((np.logaddexp2.reduce(meeting) + ahead.shifts[0] + behind.shifts[0]) * LN2)
