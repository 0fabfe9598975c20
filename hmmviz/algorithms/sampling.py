"""Drawing sequences from a model."""

from dataclasses import dataclass, field

import numpy as np

from hmmviz.algorithms.emitting import normalised_rows
from hmmviz.algorithms.kernels.walks import walk
from hmmviz.model.batch import Batch
from hmmviz.model.errors import InputError
from hmmviz.model.lazy import lazy
from hmmviz.model.limits import MAX_OBSERVATIONS, MAX_SAMPLED
from hmmviz.model.models import HMM, Model, as_hmm
from hmmviz.model.observations import decode


@dataclass(frozen=True, eq=False)
class Sample:
    """Sequences end to end, as positions in the model's names. `cut` marks those stopped at `cap` before their end."""

    model: HMM = field(repr=False)
    lengths: np.ndarray
    cut: np.ndarray
    cap: int
    state_indices: np.ndarray
    symbol_indices: np.ndarray

    def __len__(self) -> int:
        return len(self.lengths)

    @lazy
    def bounds(self) -> np.ndarray:
        return np.concatenate([[0], np.cumsum(self.lengths)])

    @lazy
    def batch(self) -> Batch:
        """To train on. A sequence as long as the cap is open-ended even if it ended there.

        Whether a sequence is marked must not depend on what came after its last symbol, or the end would be biased.
        """
        return Batch(self.symbol_indices, self.bounds, (self.lengths == self.cap) & self.model.has_end)

    @lazy
    def state_batch(self) -> Batch:
        """The state that emitted each symbol, as paths to count along."""
        return Batch(self.state_indices, self.bounds, self.batch.open_ended)

    def span(self, n: int) -> slice:
        return slice(self.bounds[n], self.bounds[n + 1])

    @lazy
    def states(self) -> list[list[str]]:
        """For each sequence, the state that emitted each symbol."""
        return [decode(self.model.states, self.state_indices[self.span(n)]) for n in range(len(self))]

    @lazy
    def symbols(self) -> list[list[str]]:
        return [decode(self.model.symbols, self.symbol_indices[self.span(n)]) for n in range(len(self))]


def sample(model: Model, count: int = 1, length: int | None = None, seed: int | None = None) -> Sample:
    """`length` is each sequence's length or, if the model has an end, the most it may be."""
    hmm = as_hmm(model)
    if length is None and not hmm.has_end:
        raise InputError("This model has no end state, so give the length of a sequence.")
    for name, value, least in (("count", count, 1), ("length", 1 if length is None else length, 1)):
        if not isinstance(value, int | np.integer) or not least <= value <= MAX_SAMPLED:
            raise InputError(f"The {name} must be a whole number from {least} to {MAX_SAMPLED:,}, not {value!r}.")
    cap = int(length or MAX_OBSERVATIONS)
    walker = _Walker(hmm, int(count), seed)
    fits = walker.run(cap) if hmm.has_end else count * cap <= MAX_SAMPLED
    if not fits and length:
        raise InputError(f"{count:,} sequences of {length:,} are past the limit of {MAX_SAMPLED:,} sampled symbols.")
    if not fits:
        walker.run(cap := MAX_SAMPLED // count)
    states, symbols = np.empty((2, walker.lengths.sum() if hmm.has_end else count * cap), np.int16)
    walker.run(cap, states, symbols)
    return Sample(hmm, walker.lengths, walker.cut & hmm.has_end, cap, states, symbols)


def full_walk(model: HMM, length: int, seed: int, number: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """The states and symbols of `sample`'s sequence `number`, with its silent visits, whose symbol is -1."""
    states, symbols = np.full((2, (length + 1) * (len(model.silent_order) + 1)), -1, np.int16)
    _Walker(model, 1, seed, number).run(length, states, symbols, keep_silent=True)
    return states[states >= 0], symbols[states >= 0]


_NOWHERE = np.empty(0, np.int16)


class _Walker:
    def __init__(self, model: HMM, count: int, seed: int | None, first: int = 0) -> None:
        self.first = int(first)
        if seed is not None and (not isinstance(seed, int | np.integer) or seed < 0):
            raise InputError(f"The seed must be a whole number from 0, not {seed!r}.")
        moves = _cumulative(np.vstack([model.transitions, model.initial]))
        self.tables = (moves, _cumulative(model.emissions), model.is_silent, model.is_end)
        self.seed = np.random.SeedSequence(seed).generate_state(1, np.uint64)[0]
        self.lengths, self.cut = np.zeros(count, np.int64), np.zeros(count, bool)

    def run(
        self, cap: int, states: np.ndarray = _NOWHERE, symbols: np.ndarray = _NOWHERE, keep_silent: bool = False
    ) -> bool:
        self.cut[:] = False
        return walk(
            *self.tables, self.seed, self.first, cap, MAX_SAMPLED, keep_silent, self.lengths, self.cut, states, symbols
        )


def _cumulative(table: np.ndarray) -> np.ndarray:
    sums = np.cumsum(normalised_rows(table), axis=1)
    # Exactly 1 from the last possible entry on, so that rounding can never pick a zero.
    return np.where(sums >= sums[:, -1:], 1.0, sums)
