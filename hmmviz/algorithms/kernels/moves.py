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
    # In the flattened table of [to, from].
    places: Array
    is_sparse: bool

    @staticmethod
    def of(is_step: Array) -> "Pattern":
        """From a table of [from, to]."""
        size = len(is_step)
        places = np.flatnonzero(is_step.T)
        targets, sources = np.divmod(places, size)
        bounds = np.searchsorted(targets, np.arange(size + 1))
        is_sparse = size > FEW_STATES and len(places) * ARROW_COST < size**2
        return Pattern(bounds.astype(np.uint64), sources.astype(np.uint32), targets, places, is_sparse)

    def moves(self, steps: Array) -> Moves:
        """With the values of `steps[from, to]`, which may have one more axis in front, for several models."""
        models = steps.shape[:-2]
        if self.is_sparse:
            matrix = np.empty((*models, 0, 0))
            values = np.ascontiguousarray(steps[..., self.sources, self.targets])
        else:
            matrix = _aligned(steps.mT) if steps.shape[-1] > FEW_STATES else steps.mT.copy()
            values = matrix.reshape(*models, -1).take(self.places, axis=-1)
        return Moves(self.bounds, self.sources, values, matrix)


def _aligned(values: Array) -> Array:
    """A copy that starts on a cache line. Off it, each vector load may take two, and a sweep a quarter longer."""
    room = np.empty(values.size + CACHE_LINE // values.itemsize)
    start = -room.ctypes.data % CACHE_LINE // values.itemsize
    copy = room[start : start + values.size].reshape(values.shape)
    copy[...] = values
    return copy
