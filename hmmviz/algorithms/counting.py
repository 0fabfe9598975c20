"""Parameters by counting, where the states are known."""

from collections.abc import Iterable
from fractions import Fraction

import numpy as np

from hmmviz.algorithms.baum_welch import Hold, Sequences, held_rows
from hmmviz.algorithms.counts import Tables, path_counts
from hmmviz.algorithms.paths import read_path
from hmmviz.model.batch import Batch, many_sequences
from hmmviz.model.errors import InputError
from hmmviz.model.models import HMM, MarkovChain, Model, as_hmm
from hmmviz.model.names import checked_names
from hmmviz.model.observations import Observations
from hmmviz.model.probability import parse_number
from hmmviz.model.rows import normalised


def labelled_counts(model: HMM, batch: Batch, paths: Iterable[Observations]) -> Tables:
    labels = list(paths)
    if len(labels) != len(batch):
        raise InputError(f"There are {len(batch)} sequences, but {len(labels)} paths.")
    full = [read_path(model, path, Batch.of(batch[n])).visits for n, path in enumerate(labels)]
    return path_counts(model, batch, Batch.of(*full))


def count_labelled(
    model: Model, sequences: Sequences, paths: Iterable[Observations], hold: Hold = (), pseudocount: float = 0
) -> HMM:
    """The model re-estimated, in exact fractions, from sequences whose states are known: one path for each."""
    hmm = as_hmm(model)
    counts = labelled_counts(hmm, many_sequences(hmm, sequences), paths)
    extra, parts = parse_number(pseudocount), {}
    if extra < 0:
        raise InputError(f"The pseudocount must be 0 or more, not {pseudocount!r}.")
    for (name, table), used, held in zip(hmm.tables.items(), counts, held_rows(hmm, hold)):
        rows = used.astype(int).astype(object) + (table.values > 0).astype(object) * extra
        parts[str(name)] = table.with_rows({i: normalised(row) for i, row in enumerate(rows) if any(row) and ~held[i]})
    return hmm.replace(**parts)


def transition_counts(states: Iterable[object], sequences: Sequences) -> np.ndarray:
    """How often each state was followed by each, as [from, to]. Steps to or from a missing state are not counted."""
    names = checked_names(states, "state")
    return _step_counts(len(names), _observed_states(names, sequences))


def estimate_chain(states: Iterable[object], sequences: Sequences) -> MarkovChain:
    """A chain from observed states, by counting. A state that is never left absorbs."""
    names = checked_names(states, "state")
    batch = _observed_states(names, sequences)
    steps = _step_counts(len(names), batch)
    steps += np.diag(~steps.any(axis=1))
    starts = np.bincount(batch.rows[batch.bounds[:-1]], minlength=len(names) + 1)[:-1]
    if not starts.any():
        starts += 1
    return MarkovChain(names, _shares(starts), [_shares(row) for row in steps])


def _observed_states(names: tuple[str, ...], sequences: Sequences) -> Batch:
    stays = np.eye(len(names))
    return many_sequences(MarkovChain(names, stays[0], stays).observed, sequences)


def _step_counts(size: int, batch: Batch) -> np.ndarray:
    sources = np.roll(batch.rows, 1)
    sources[batch.bounds[:-1]] = size
    counts = np.zeros((size + 1, size + 1), np.int64)
    np.add.at(counts, (sources, batch.rows), 1)
    return counts[:size, :size]


def _shares(counts: np.ndarray) -> list[Fraction]:
    return normalised([Fraction(count) for count in counts.tolist()])
