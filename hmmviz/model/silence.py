"""Silent states: which of them are ends, and the order in which a column fills them."""

from fractions import Fraction
from graphlib import CycleError, TopologicalSorter

import numpy as np

from hmmviz.model.errors import ModelError
from hmmviz.model.table import Table, sums_to_one


def with_ends_closed(transitions: Table, is_silent: np.ndarray) -> Table:
    """A silent state that only loops to itself is an end, which has no way out."""
    steps = transitions.values
    only_loops = sums_to_one(steps.diagonal()) & (np.count_nonzero(steps, axis=1) == 1)
    ends = np.flatnonzero(is_silent & only_loops).tolist()
    return transitions.with_rows({end: [Fraction(0)] * len(steps) for end in ends}) if ends else transitions


def silent_order(states: tuple[str, ...], transitions: np.ndarray, is_silent: np.ndarray) -> tuple[int, ...]:
    """The silent states, each after those that step to it."""
    sources = {
        target: np.flatnonzero(is_silent & (transitions[:, target] > 0)).tolist()
        for target in np.flatnonzero(is_silent).tolist()
    }
    try:
        return tuple(TopologicalSorter(sources).static_order())
    except CycleError as error:
        cycle = " → ".join(states[state] for state in error.args[1])
        raise ModelError(f"The silent states {cycle} form a cycle. Remove a step, or let one emit.") from None
