"""Forward × backward over the total, for rescaled tables and for tables in logs.

Each observation comes from exactly one emitting state, so a column's emitting cells give its total, whatever its
shift. A column before the first observation has none, and takes its sequence's total from the backward sweep.
"""

import numpy as np
from numpy import ndarray as Array

from hmmviz.algorithms.kernels import inlined, kernel
from hmmviz.algorithms.kernels.logs import log_of_sum, relative
from hmmviz.algorithms.kernels.scaled import TINY


@kernel
def scaled_posteriors(forward: Array, backward: Array, backward_totals: Array, is_silent: Array) -> bool:
    """Turn the backward cells into posteriors. False if one that is not 0 neared underflow."""
    size = len(is_silent)
    if size == 2:
        return _scaled(2, forward, backward, backward_totals, is_silent)
    if size == 4:
        return _scaled(4, forward, backward, backward_totals, is_silent)
    return _scaled(size, forward, backward, backward_totals, is_silent)


@inlined
def _scaled(size: int, forward: Array, backward: Array, backward_totals: Array, is_silent: Array) -> bool:
    n = 0
    for place in range(np.uint64(len(forward))):
        total = 0.0
        is_lost = False
        for j in range(size):
            joint = forward[place, j] * backward[place, j]
            is_lost |= (joint < TINY) & (min(forward[place, j], backward[place, j]) > 0)
            total += 0.0 if is_silent[j] else joint
            backward[place, j] = joint
        if is_lost:
            return False
        if total == 0:
            total = np.exp2(backward_totals[n, 0])
            n += 1
        for j in range(size):
            backward[place, j] = min(backward[place, j] / total, 1.0)
    return True


@kernel
def log_posteriors(joint: Array, backward_totals: Array, is_silent: Array) -> None:
    """Turn the base-2 logs of forward × backward into those of the posteriors."""
    size = len(is_silent)
    n = 0
    for place in range(len(joint)):
        top = -np.inf
        for j in range(size):
            top = max(top, -np.inf if is_silent[j] else joint[place, j])
        total = 0.0
        if top == -np.inf:
            top = backward_totals[n, 0]
            total = 1.0
            n += 1
        for j in range(size):
            joint[place, j] -= top
            total += 0.0 if is_silent[j] else relative(joint[place, j], 0.0)
        rest = log_of_sum(total)
        for j in range(size):
            joint[place, j] = min(joint[place, j] - rest, 0.0)
