"""The rescaled kernels, run for each of many models in one call. A short sequence costs less than a call from Python.

A stack is Weights whose numbers have one more axis in front, for the model.
"""

import numpy as np
from numpy import ndarray as Array

from hmmviz.algorithms.kernels import FEW_STATES, inlined, kernel
from hmmviz.algorithms.kernels.arrays import Columns, Moves, Steps, Weights
from hmmviz.algorithms.kernels.posteriors import scaled_posteriors
from hmmviz.algorithms.kernels.scaled import scaled_sweep
from hmmviz.algorithms.kernels.uses import Tallies, add_moves, scaled_uses


@kernel
def stack_totals(stack: Weights, steps: Steps, columns: Columns, reverse: bool) -> Array:
    """The base-2 log of the sequences' total under each model; +inf where logs are needed."""
    results = np.full(len(stack.entry), np.inf)
    for m in range(len(results)):
        weights = _member(stack, m)
        if scaled_sweep(weights, steps, columns, reverse):
            results[m] = _total(weights, steps, columns)
    return results


@kernel
def stack_uses(
    stacks: tuple[Weights, Weights],
    steps: Steps,
    is_silent: Array,
    tables: tuple[Columns, Columns],
    tallies: Tallies,
    reverse: tuple[bool, bool],
) -> Array:
    """Fill each model's tallies. The results are as for `stack_totals`, and +inf for impossible sequences too.

    The pairs are for forward and backward. Passed in, `reverse` is no constant that the sweep is compiled again for.
    """
    ahead, behind = tables
    results = np.full(len(tallies.starts), np.inf)
    for m in range(len(results)):
        weights = _member(stacks[0], m)
        if not scaled_sweep(weights, steps, ahead, reverse[0]):
            continue
        total = _total(weights, steps, ahead)
        if total == -np.inf or not scaled_sweep(_member(stacks[1], m), steps, behind, reverse[1]):
            continue
        if not scaled_posteriors(ahead.cells, behind.cells, behind.totals, is_silent):
            continue
        own = Tallies(tallies.starts[m], tallies.moves[m], tallies.emitted[m])
        scaled_uses(ahead, behind.cells, weights.likelihoods, steps, own)
        if len(is_silent) > FEW_STATES:
            add_moves(ahead.cells, behind.cells, weights.into, own.moves)
        results[m] = total
    return results


@kernel
def _member(stack: Weights, m: int) -> Weights:
    into = Moves(stack.into.bounds, stack.into.sources, stack.into.values[m], stack.into.matrix[m])
    return Weights(into, stack.entry[m], stack.leave[m], stack.silent, stack.likelihoods[m], stack.offsets[m])


@inlined
def _total(weights: Weights, steps: Steps, columns: Columns) -> float:
    total = 0.0
    for n in range(len(columns.totals)):
        total += columns.totals[n, 0] + columns.totals[n, 1]
    for row in steps.rows:
        total += weights.offsets[row]
    return total
