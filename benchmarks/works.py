"""The models and sequences that the app is timed on."""

import numpy as np

import hmmviz
from hmmviz.model.edits import new_model
from hmmviz.model.models import Model
from hmmviz.model.work import Record, Work


def sampled_work(model: Model, length: int) -> Work:
    return Work(model, (Record.of(model, hmmviz.sample(model, 1, length, seed=1).batch[0]),))


def random_work(states: int, length: int, symbols: int = 6) -> Work:
    return sampled_work(new_model(states, symbols, seed=1), length)


def sparse_work(states: int, length: int) -> Work:
    """A ring on which each state stays, or goes one or two further."""
    stays = np.eye(states)
    steps = 0.5 * stays + 0.3 * np.roll(stays, 1, axis=1) + 0.2 * np.roll(stays, 2, axis=1)
    emissions = np.random.default_rng(1).multinomial(96, [0.25] * 4, states) + 1
    names = [f"S{number}" for number in range(1, states + 1)]
    return sampled_work(hmmviz.HMM(names, "ACGT", np.full(states, 1 / states), steps, emissions / 100), length)
