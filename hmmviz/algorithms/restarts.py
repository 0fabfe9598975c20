"""Random starts for training, and comparing what was learned with the truth."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from hmmviz.algorithms.baum_welch import Hold, Training, held_rows
from hmmviz.algorithms.emitting import normalised_rows
from hmmviz.model.models import HMM


def random_start(model: HMM, seed: int, states: int | None = None, hold: Hold = ()) -> HMM:
    """Random numbers in place of the model's, keeping its zeros and held rows.

    With another number of emitting `states`, every step is allowed, and the model keeps only its symbols and
    whether it ends.
    """
    if states is not None and states != np.count_nonzero(~model.is_silent):
        model, hold = _fully_connected(model, states), ()
    random, parts = np.random.default_rng(seed), {}
    for (name, table), held in zip(model.tables.items(), held_rows(model, hold)):
        weights = random.gamma(2, size=table.values.shape) * (table.values > 0)
        # States that tend to persist are the hard ones to find from a flat start, so half the starts favour them.
        if name == "transitions" and random.random() < 0.5:
            weights += np.diag(4 * weights.sum(axis=1) * (weights.diagonal() > 0))
        parts[str(name)] = np.where(held[:, None], table.values, normalised_rows(weights))
    return model.replace(**{**parts, "initial": parts["initial"][0]})


def _fully_connected(model: HMM, states: int) -> HMM:
    emits = np.arange(states + model.has_end) < states
    names = [f"S{state + 1}" if emitting else "End" for state, emitting in enumerate(emits)]
    transitions = normalised_rows(np.outer(emits, np.ones(len(emits))))
    emissions = normalised_rows(np.outer(emits, np.ones(len(model.symbols))))
    return HMM(names, model.symbols, emits / states, transitions, emissions)


def train_each(starts: Sequence[HMM], train: Callable[[HMM], Training]) -> list[Training]:
    """Two at a time: the kernels release the GIL."""
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(train, starts))
