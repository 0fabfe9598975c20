"""A model's steps as lists of arrows, so that work on a sparse model grows with its arrows."""

from typing import NamedTuple

import numpy as np
from numpy import ndarray as Array

from hmmviz.algorithms.kernels import FEW_STATES
from hmmviz.algorithms.kernels.arrays import Moves

# An entry of a whole matrix costs about this many times less than an arrow, since vector instructions can take it.
ARROW_COST = 6
CACHE_LINE = 64


class Pattern(NamedTuple):
    """Which steps may be taken, by target and then by source."""

    bounds: Array
    sources: Array
    targets: Array

    @staticmethod
    def of(is_step: Array) -> "Pattern":
        """From a table of [from, to]."""
        targets, sources = np.divmod(np.flatnonzero(is_step.T), len(is_step))
        bounds = np.searchsorted(targets, np.arange(len(is_step) + 1))
        return Pattern(bounds.astype(np.uint64), sources.astype(np.uint32), targets)

    @property
    def is_sparse(self) -> bool:
        size = len(self.bounds) - 1
        return size > FEW_STATES and len(self.sources) * ARROW_COST < size**2

    def moves(self, steps: Array) -> Moves:
        """With the values of `steps[from, to]`, which may have one more axis in front, for several models."""
        values = np.ascontiguousarray(steps[..., self.sources, self.targets])
        matrix = np.empty((*steps.shape[:-2], 0, 0)) if self.is_sparse else _aligned(steps.mT)
        return Moves(self.bounds, self.sources, values, matrix)


def _aligned(values: Array) -> Array:
    """A copy that starts on a cache line. Off it, each vector load may take two, and a sweep a quarter longer."""
    room = np.empty(values.size + CACHE_LINE // values.itemsize)
    start = -room.ctypes.data % CACHE_LINE // values.itemsize
    copy = room[start : start + values.size].reshape(values.shape)
    copy[...] = values
    return copy
