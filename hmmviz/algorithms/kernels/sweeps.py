"""Between models and kernels: the arrays that go in, and the tables that come out."""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, TypeVar

import numpy as np

from hmmviz.algorithms.kernels.logs import log_sweep
from hmmviz.algorithms.kernels.scaled import scaled_sweep
from hmmviz.algorithms.kernels.weights import LN2, Weights, log2
from hmmviz.model.batch import Batch
from hmmviz.model.errors import ImpossibleSequence, quoted
from hmmviz.model.models import HMM, MISSING

# Multiplications from which a second thread pays for its start.
WORTH_A_THREAD = 1_000_000

A = TypeVar("A")
B = TypeVar("B")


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
