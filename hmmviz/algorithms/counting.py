"""Parameters by counting, where the states are known."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from hmmviz.algorithms.baum_welch import Hold, Sequences, held_rows
from hmmviz.algorithms.counts import Tables, path_counts
from hmmviz.algorithms.paths import read_path
from hmmviz.model.batch import Batch, many_sequences
from hmmviz.model.errors import InputError
from hmmviz.model.models import HMM, MarkovChain, Model, as_hmm
from hmmviz.model.observations import Observations, decode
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


def estimate_chain(states: Sequence[str], sequences: Sequences) -> MarkovChain:
    """A chain from observed states, by counting. A state that is never left gets a uniform row."""
    uniform = [Fraction(1, len(states))] * len(states) if states else []
    blank = MarkovChain(states, uniform, [uniform] * len(states)).observed
    batch = many_sequences(blank, sequences)
    return count_labelled(blank, batch, [decode(blank.states, batch[n]) for n in range(len(batch))]).chain
