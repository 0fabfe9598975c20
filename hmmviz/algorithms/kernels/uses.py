"""Expected counts, for rescaled tables and for tables in logs.

A state's posterior is shared among the steps into it, in proportion to what each brought to its forward cell.
"""

from typing import NamedTuple

import numpy as np
from numpy import ndarray as Array

from hmmviz.algorithms.kernels import FEW_STATES, inlined, kernel
from hmmviz.algorithms.kernels.arrays import Columns, Moves, Steps
from hmmviz.algorithms.kernels.logs import NEGLIGIBLE, log_of_sum, relative

# Below any cell that a rescaled sweep accepts.
BELOW_ANY_CELL = 1e-305


class Tallies(NamedTuple):
    """`starts` and `moves[from, to]` are yet to be multiplied by their probabilities. `emitted` is [state, row]."""

    starts: Array
    moves: Array
    emitted: Array

    @staticmethod
    def empty(size: int, values: int, *models: int) -> "Tallies":
        """For one model or, with their number, a stack."""
        return Tallies(
            np.zeros((*models, size)), np.zeros((*models, size, size)), np.zeros((*models, size, values + 1))
        )


@kernel
def scaled_uses(forward: Columns, smoothed: Array, likelihoods: Array, steps: Steps, tallies: Tallies) -> None:
    """Add up the tallies, and turn `smoothed` into the weights of arriving.

    Afterwards a step from i in column t to j is expected `forward.cells[t, i] × step × smoothed[t, j]` times. With
    few states, those are added up on the way. With more, `add_moves` or a matrix product afterwards is faster.
    """
    size = len(tallies.starts)
    rest = (forward, smoothed, likelihoods, steps, tallies)
    if size == 2:
        _scaled(2, forward, smoothed, likelihoods, steps, tallies)
    elif size == 3:
        _scaled(3, *rest)
    elif size == 4:
        _scaled(4, *rest)
    else:
        _scaled(size, *rest)


@inlined
def _scaled(size: int, forward: Columns, smoothed: Array, likelihoods: Array, steps: Steps, tallies: Tallies) -> None:
    cells, shifts, _ = forward
    rows, bounds, _ = steps
    starts, moves, emitted = tallies
    missing = np.uint64(len(likelihoods) - 1)
    for n in range(len(bounds) - 1):
        first = bounds[n] + n
        last = bounds[n + 1] + n
        for column in range(first, last + 1):
            place = np.uint64(column)
            following = np.uint64(min(column + 1, last))
            row = np.uint64(rows[np.uint64(column - n)]) if column < last else missing
            change = shifts[following] - shifts[place]
            rescaling = np.exp2(-change) if change else 1.0
            # No observation follows the last column.
            rescaling *= column < last
            for j in range(size):
                if likelihoods[missing, j]:
                    emitted[j, row] += smoothed[following, j]
                    weight = _ratio(smoothed[following, j], cells[following, j]) * (likelihoods[row, j] * rescaling)
                else:
                    weight = _ratio(smoothed[place, j], cells[place, j])
                smoothed[place, j] = weight
            if size <= FEW_STATES:
                for i in range(size):
                    for j in range(size):
                        moves[i, j] += cells[place, i] * smoothed[place, j]
        for j in range(size):
            starts[j] += smoothed[first, j]


@kernel
def add_moves(cells: Array, arriving: Array, into: Moves, moves: Array) -> None:
    totals = np.zeros(len(into.sources))
    for place in range(len(cells)):
        for j in range(len(moves)):
            for arrow in range(into.bounds[j], into.bounds[j + 1]):
                totals[arrow] += cells[place, into.sources[arrow]] * arriving[place, j]
    for j in range(len(moves)):
        for arrow in range(into.bounds[j], into.bounds[j + 1]):
            moves[into.sources[arrow], j] = totals[arrow]


@inlined
def _ratio(posterior: float, cell: float) -> float:
    # The cap is never reached. It keeps the compiler from multiplying two small numbers before it divides.
    return min(posterior / max(cell, BELOW_ANY_CELL), 1 / BELOW_ANY_CELL)


class Arrows(NamedTuple):
    """Steps with their base-2 logs. Those into j are `bounds[j]` up to `bounds[j + 1]`; a start's source is −1."""

    sources: Array
    logs: Array
    bounds: Array
    is_silent: Array
    # Cells whose posterior is no more than this are passed over.
    least: float


class LogSums(NamedTuple):
    """A table of sums, each as the base-2 log of its largest term, and the sum over that term."""

    tops: Array
    sums: Array

    @staticmethod
    def empty(*shape: int) -> "LogSums":
        return LogSums(np.full(shape, -np.inf), np.ones(shape))

    def logs(self) -> Array:
        return self.tops + np.log2(self.sums)


@kernel
def log_uses(forward: Array, smoothed: Array, arrows: Arrows, steps: Steps, used: LogSums, emitted: LogSums) -> None:
    """From tables in base-2 logs, add up `emitted[state, row]` and the arrows' uses.

    `used` is [0, arrow] or, if it has a row for each column, [column that the arrow leaves, arrow].
    """
    rows, bounds, _ = steps
    terms = np.empty(len(arrows.sources))
    for n in range(len(bounds) - 1):
        first = bounds[n] + n
        last = bounds[n + 1] + n
        for place in range(first, last + 1):
            slot = place if len(used.tops) > 1 else 0
            for j in range(len(arrows.is_silent)):
                arrival = place if arrows.is_silent[j] else place + 1
                if arrival > last or smoothed[arrival, j] <= arrows.least:
                    continue
                if not arrows.is_silent[j]:
                    _add(emitted, j, rows[place - n], smoothed[arrival, j])
                incoming = range(arrows.bounds[j], arrows.bounds[j + 1])
                top = -np.inf
                for a in incoming:
                    if arrows.sources[a] >= 0:
                        terms[a] = arrows.logs[a] + forward[place, arrows.sources[a]]
                    else:
                        terms[a] = arrows.logs[a] if place == first else -np.inf
                    top = max(top, terms[a])
                total = 0.0
                for a in incoming:
                    terms[a] -= top
                    total += relative(terms[a], 0.0)
                share = smoothed[arrival, j] - log_of_sum(total)
                for a in incoming:
                    _add(used, slot, a, terms[a] + share)


@inlined
def _add(table: LogSums, i: int, j: int, term: float) -> None:
    top = table.tops[i, j]
    if term > top:
        table.sums[i, j] = 1 + table.sums[i, j] * relative(top, term)
        table.tops[i, j] = term
    elif term > top - NEGLIGIBLE:
        table.sums[i, j] += np.exp2(term - top)
