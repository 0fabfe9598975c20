"""Marking a Viterbi path."""

from typing import NamedTuple

import numpy as np

from hmmviz.algorithms.paths import read_path
from hmmviz.algorithms.posterior import posterior
from hmmviz.algorithms.viterbi import viterbi
from hmmviz.model.batch import Batch
from hmmviz.model.models import HMM
from hmmviz.model.observations import Observations


class PathMistake(NamedTuple):
    sentence: str
    slip: str | None = None


def path_mistake(model: HMM, batch: Batch, path: Observations) -> PathMistake | None:
    """None for any best path."""
    best = viterbi(model, batch, exact=True)
    given = read_path(model, path, batch)
    states = given.indices
    if given.fraction == best.probability or np.array_equal(states, best.indices):
        return None
    emits = ~model.is_silent
    if all(column[state] == column[emits].max() for column, state in zip(best.trellis.values, states)):
        return PathMistake(
            "The path takes the best cell of each column. Trace back from the last column instead, along the winners.",
            slip="best of each column",
        )
    if np.array_equal(states[::-1], best.indices):
        return PathMistake("The path is reversed: a traceback finds its last state first.", slip="reversed")
    if np.array_equal(states, posterior(model, batch).indices):
        return PathMistake(
            "The path takes each position's most probable state. That is posterior decoding, not the best whole path.",
            slip="posterior path",
        )
    if not given.fraction:
        return PathMistake("The path has probability 0: the model cannot take it and emit these symbols.")
    return PathMistake("The path differs from the best one.")
