"""Between models and kernels: the arrays that go in, and the tables that come out."""

import math
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple, TypeVar

import numpy as np

from hmmviz.algorithms.kernels.logs import log_sweep
from hmmviz.algorithms.kernels.scaled import scaled_sweep
from hmmviz.model.errors import ImpossibleSequence, quoted
from hmmviz.model.models import HMM, MISSING
from hmmviz.model.observations import CODE, Observations, encode

LN2 = math.log(2)
# Multiplications from which a second thread pays for its start.
WORTH_A_THREAD = 1_000_000

A = TypeVar("A")
B = TypeVar("B")


def log2(values: np.ndarray) -> np.ndarray:
    with np.errstate(divide="ignore"):
        return np.log2(values)


class Weights(NamedTuple):
    """A model as a sweep takes it. The last row of `likelihoods` is the missing observation's."""

    into: np.ndarray
    entry: np.ndarray
    leave: np.ndarray
    silent: np.ndarray
    likelihoods: np.ndarray

    def reversed(self) -> "Weights":
        return Weights(self.into.T.copy(), self.leave, self.entry, self.silent[::-1].copy(), self.likelihoods)

    def in_logs(self) -> "Weights":
        return Weights(log2(self.into), log2(self.entry), log2(self.leave), self.silent, log2(self.likelihoods))

    def with_tables(self, initial: np.ndarray, transitions: np.ndarray, emissions: np.ndarray) -> "Weights":
        """The same silent and end states with other numbers."""
        likelihoods = self.likelihoods.copy()
        likelihoods[:-1] = emissions.T
        return Weights(transitions.T.copy(), initial.copy(), self.leave, self.silent, likelihoods)


@lru_cache(maxsize=32)
def weights_of(model: HMM) -> Weights:
    likelihoods = np.ascontiguousarray(np.vstack([model.emissions.T, ~model.is_silent]))
    silent = np.array(model.silent_order, dtype=np.int64)
    return Weights(model.transitions.T.copy(), model.initial.copy(), model.is_final * 1.0, silent, likelihoods)


@lru_cache(maxsize=32)
def log_weights_of(model: HMM) -> Weights:
    return weights_of(model).in_logs()


@dataclass(frozen=True, eq=False)
class Batch:
    """Encoded sequences, end to end. Every function that takes observations takes one of these too."""

    rows: np.ndarray
    bounds: np.ndarray

    @staticmethod
    def of(*sequences: np.ndarray) -> "Batch":
        if len(sequences) == 1:
            return Batch(np.ascontiguousarray(sequences[0], CODE), np.array((0, len(sequences[0]))))
        return Batch(np.concatenate(sequences, dtype=CODE), np.cumsum([0, *map(len, sequences)]))

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __getitem__(self, n: int) -> np.ndarray:
        return self.rows[self.bounds[n] : self.bounds[n + 1]]


def split(values: np.ndarray, bounds: np.ndarray, skip: int = 0) -> list[np.ndarray]:
    """A view of each sequence's part, without its first `skip` entries."""
    if not np.diff(bounds, 2).any():
        return list(values.reshape(len(bounds) - 1, bounds[1], *values.shape[1:])[:, skip:])
    return [values[start + skip : stop] for start, stop in pairwise(bounds.tolist())]


def one_sequence(model: HMM, observations: Observations | Batch) -> Batch:
    batch = observations if isinstance(observations, Batch) else Batch.of(encode(model.symbols, observations))
    if not len(batch.rows) and not model.has_end:
        raise ValueError("There are no observations. Give at least one symbol.")
    return batch


def many_sequences(model: HMM, sequences: Iterable[Observations] | Batch) -> Batch:
    """Sequences from a list of them or the rows of an array. Text or a flat list of symbols is one sequence."""
    if isinstance(sequences, Batch):
        batch = sequences
    elif isinstance(sequences, np.ndarray) and sequences.ndim == 2 and sequences.shape[1] > 1:
        batch = Batch(encode(model.symbols, sequences.ravel()), np.arange(len(sequences) + 1) * sequences.shape[1])
    elif isinstance(sequences, str) or not isinstance(sequences, Iterable) or _is_flat_array(sequences):
        batch = one_sequence(model, sequences)
    else:
        batch = _encoded_list(model, list(sequences))
    if not model.has_end and (len(batch) > 1 or not len(batch.rows)) and not (lengths := np.diff(batch.bounds)).all():
        raise ValueError(f"Sequence {lengths.argmin() + 1} has no observations.")
    return batch


def _is_flat_array(sequences: object) -> bool:
    return isinstance(sequences, np.ndarray) and sequences.dtype != object


def _encoded_list(model: HMM, items: list[Observations]) -> Batch:
    if not items:
        raise ValueError("There are no sequences. Give at least one.")
    encoded = []
    if all(isinstance(item, Iterable) for item in items):
        for number, item in enumerate(items, 1):
            try:
                encoded.append(encode(model.symbols, item))
            except ValueError as error:
                raise ValueError(f"Sequence {number}: {error}") from None
    if all(isinstance(item, str) and len(codes) == 1 for item, codes in zip(items, encoded)):
        return one_sequence(model, items)
    return Batch.of(*encoded)


class Swept(NamedTuple):
    """A kernel's table: true values are `cells` × 2 ** `shifts`, with the cells in base-2 logs if `in_logs`."""

    cells: np.ndarray
    shifts: np.ndarray
    totals: np.ndarray
    in_logs: bool

    @property
    def log_totals(self) -> np.ndarray:
        return (self.totals[:, 0] + self.totals[:, 1]) * LN2

    @property
    def log_total(self) -> float:
        """Of all the sequences together."""
        return (
            (self.totals.item(0) + self.totals.item(1)) * LN2 if len(self.totals) == 1 else float(self.log_totals.sum())
        )

    def log2_cells(self, columns: slice = slice(None)) -> np.ndarray:
        return self.cells[columns] if self.in_logs else log2(self.cells[columns])

    def log_values(self, columns: slice) -> np.ndarray:
        return (self.log2_cells(columns) + self.shifts[columns, None]) * LN2

    def values(self, columns: slice) -> np.ndarray:
        if self.in_logs:
            return np.exp2(self.cells[columns] + self.shifts[columns, None])
        return np.ldexp(self.cells[columns], self.shifts[columns, None])


def _empty_table(weights: Weights, batch: Batch, keep: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    columns = len(batch) + (len(batch.rows) if keep else 0)
    return np.empty((columns, len(weights.entry))), np.empty(columns, np.int64), np.empty((len(batch), 2))


def sweep(weights: Weights, batch: Batch, reverse: bool = False, keep: bool = True) -> Swept:
    """Forward or backward: rescaled while that is safe, else in logs. Without `keep`, only the last column."""
    weights = weights.reversed() if reverse else weights
    table = _empty_table(weights, batch, keep)
    is_safe = scaled_sweep(*weights, batch.rows, batch.bounds, reverse, *table)
    if not is_safe:
        log_sweep(*weights.in_logs(), batch.rows, batch.bounds, reverse, *table, False)
    return Swept(*table, in_logs=not is_safe)


def best_sweep(log_weights: Weights, batch: Batch) -> Swept:
    table = _empty_table(log_weights, batch, keep=True)
    log_sweep(*log_weights, batch.rows, batch.bounds, False, *table, True)
    return Swept(*table, in_logs=True)


def is_large(weights: Weights, batch: Batch) -> bool:
    return len(batch.rows) * (weights.into.size + 16) >= WORTH_A_THREAD


def both(first: Callable[[], A], second: Callable[[], B], at_once: bool) -> tuple[A, B]:
    if not at_once:
        return first(), second()
    with ThreadPoolExecutor(1) as pool:
        later = pool.submit(second)
        return first(), later.result()


def sweep_both_ways(weights: Weights, batch: Batch) -> tuple[Swept, Swept]:
    at_once = is_large(weights, batch)
    return both(lambda: sweep(weights, batch), lambda: sweep(weights, batch, reverse=True), at_once)


def require_possible(model: HMM, batch: Batch, table: Swept) -> None:
    """Raise ImpossibleSequence if a sequence has no path through this forward or Viterbi table."""
    if table.log_total > -math.inf:
        return
    n = int(table.totals[:, 0].argmin())
    columns = slice(batch.bounds[n] + n + 1, batch.bounds[n + 1] + n + 1)
    dead = np.flatnonzero(np.isneginf(table.log2_cells(columns)).all(axis=1))
    which = "The observations are" if len(batch) == 1 else f"Sequence {n + 1} is"
    if len(dead):
        position = int(dead[0]) + 1
        symbol = (*model.symbols, MISSING)[batch[n][position - 1]]
        cause = f"no path can emit {quoted(symbol)} at position {position:,}"
    else:
        position = len(batch[n]) + 1
        cause = f"no path can reach the end after position {position - 1:,}"
    raise ImpossibleSequence(f"{which} impossible under this model: {cause}.", position)
