"""The bundles of arrays that kernels take. Each array is writable and contiguous, so a kernel is compiled once."""

import math
from typing import NamedTuple

import numpy as np
from numpy import ndarray as Array

LN2 = math.log(2)


def log2(values: Array) -> Array:
    with np.errstate(divide="ignore"):
        return np.log2(values)


class Weights(NamedTuple):
    """A model as a sweep takes it, in probabilities or in their base-2 logs."""

    # [j, i] is the step from i to j.
    into: Array
    # [0] is for a sequence that ended, and [1] for an open-ended one.
    entry: Array
    leave: Array
    # The silent states, in the order in which to fill them.
    silent: Array
    # [row, state], over 2 ** offsets[row]. The last row is a missing observation's: 1 for each emitting state.
    likelihoods: Array
    offsets: Array

    def reversed(self) -> "Weights":
        """Backward is the forward sweep on these."""
        return Weights(
            self.into.T.copy(), self.leave, self.entry, self.silent[::-1].copy(), self.likelihoods, self.offsets
        )


class Steps(NamedTuple):
    """Sequences end to end, each observation as its row of the likelihoods."""

    rows: Array
    bounds: Array
    open_ended: Array


class Columns(NamedTuple):
    """What a sweep fills. Leaving the rows' offsets aside, true values are `cells` × 2 ** `shifts`."""

    cells: Array
    shifts: Array
    # For each sequence, the base-2 log of its total, and that total's shift.
    totals: Array

    @staticmethod
    def empty(steps: Steps, states: int, keep: bool) -> "Columns":
        """Without `keep`, there is room only for each sequence's last column."""
        sequences = len(steps.open_ended)
        count = sequences + len(steps.rows) if keep else sequences
        return Columns(np.empty((count, states)), np.empty(count), np.empty((sequences, 2)))
