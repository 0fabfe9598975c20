"""A model seen from one symbol to the next: rows normalised, and routes through silent states summed."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from hmmviz.model.models import HMM


@dataclass(frozen=True, eq=False)
class EmittingChain:
    """Silent states keep their places, with zeros. `stops[i]` is the probability that i's symbol is the last."""

    initial: np.ndarray
    transitions: np.ndarray
    emissions: np.ndarray
    stops: np.ndarray
    stops_at_once: float
    has_end: bool

    def allows(self, states: np.ndarray) -> np.ndarray:
        """For each step along a path of emitting states, and then for its stop, whether the model can take it."""
        if not len(states):
            return np.array([self.stops_at_once > 0])
        steps = (self.transitions > 0)[states[:-1], states[1:]]
        return np.concatenate([[self.initial[states[0]] > 0], steps, [not self.has_end or self.stops[states[-1]] > 0]])


def normalised_rows(values: np.ndarray) -> np.ndarray:
    sums = values.sum(axis=-1, keepdims=True)
    return values / np.where(sums > 0, sums, 1)


@lru_cache(maxsize=32)
def emitting_chain(model: HMM) -> EmittingChain:
    # One more row for the start, and one more column for the stop.
    steps = np.column_stack([normalised_rows(np.vstack([model.transitions, model.initial])), [*model.is_end, 0]])
    for state in model.silent_order:
        steps += np.outer(steps[:, state], steps[state])
        steps[:, state] = steps[state] = 0
    emissions = normalised_rows(model.emissions)
    initial, transitions, stops = steps[-1, :-1].copy(), steps[:-1, :-1].copy(), steps[:-1, -1].copy()
    return EmittingChain(initial, transitions, emissions, stops, float(steps[-1, -1]), model.has_end)
