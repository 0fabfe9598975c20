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
    if not _multiply(forward.ravel(), backward.ravel()):
        return False
    size = len(is_silent)
    rest = (backward, backward_totals, is_silent)
    if size == 2:
        _normalise(2, backward, backward_totals, is_silent)
    elif size == 4:
        _normalise(4, *rest)
    else:
        _normalise(size, *rest)
    return True


@inlined
def _multiply(forward: Array, backward: Array) -> bool:
    """One flat loop fills the vector instructions, whatever the number of states."""
    is_lost = False
    for cell in range(len(forward)):
        joint = forward[cell] * backward[cell]
        is_lost |= (joint < TINY) & (min(forward[cell], backward[cell]) > 0)
        backward[cell] = joint
    return not is_lost


@inlined
def _normalise(size: int, joint: Array, backward_totals: Array, is_silent: Array) -> None:
    n = 0
    for place in range(np.uint64(len(joint))):
        total = 0.0
        for j in range(size):
            total += 0.0 if is_silent[j] else joint[place, j]
        if total == 0:
            total = np.exp2(backward_totals[n, 0])
            n += 1
        for j in range(size):
            joint[place, j] = min(joint[place, j] / total, 1.0)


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
