"""Marking a Viterbi path."""

from typing import NamedTuple

import numpy as np

from hmmviz.algorithms.comparison import are_tied
from hmmviz.algorithms.paths import read_path
from hmmviz.algorithms.posterior import posterior
from hmmviz.algorithms.viterbi import viterbi
from hmmviz.model.batch import Batch
from hmmviz.model.models import HMM
from hmmviz.model.observations import Observations
from hmmviz.teaching.notation import nouns_for


class PathMistake(NamedTuple):
    sentence: str
    slip: str | None = None


def path_mistake(model: HMM, batch: Batch, path: Observations) -> PathMistake | None:
    """None for any best path."""
    best = viterbi(model, batch, exact=model.has_symbols)
    given = read_path(model, path, batch)
    states = given.indices
    is_tied = (
        given.fraction == best.probability
        if model.has_symbols
        else are_tied(best.log_probability, given.log_probability)
    )
    if is_tied or np.array_equal(states, best.indices):
        return None
    emits = ~model.is_silent
    columns = best.trellis.values if model.has_symbols else best.trellis.log_values
    if all(column[state] == column[emits].max() for column, state in zip(columns, states)):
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
    if given.log_probability == -np.inf:
        return PathMistake(
            f"The path has probability 0: the model cannot take it and emit these {nouns_for(model).seen}s."
        )
    return PathMistake("The path differs from the best one.")
