"""Parameters from data: Baum-Welch, Viterbi training, and counting along known paths."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np

from hmmviz.algorithms.counts import Tables, best_path_counts, expected_counts, path_counts
from hmmviz.algorithms.kernels.combine import reestimate
from hmmviz.algorithms.paths import read_path
from hmmviz.algorithms.sweep import Batch, many_sequences, weights_of
from hmmviz.algorithms.trellis import total_log_likelihood
from hmmviz.model.errors import quoted
from hmmviz.model.lazy import lazy
from hmmviz.model.models import HMM, MarkovChain, Model, as_hmm
from hmmviz.model.observations import Observations, decode
from hmmviz.model.probability import parse_number
from hmmviz.model.rows import normalised
from hmmviz.model.table import TITLES, Table

Hold = Iterable[str | tuple[str, str]]
Sequences = Iterable[Observations] | Batch
Update = Callable[[Tables, Tables], Tables]
# Called with each log-likelihood as it is found. A true result stops the training, which keeps what it has.
Watcher = Callable[[float], object]


@dataclass(frozen=True, eq=False)
class Iterates(Sequence[HMM]):
    """The model after each iteration, built when it is asked for."""

    start: HMM
    tables: list[Tables] = field(repr=False)

    def __len__(self) -> int:
        return len(self.tables)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[k] for k in range(len(self))[index]]
        tables = {}
        for (name, old), values in zip(self.start.tables.items(), self.tables[index]):
            kept = {row for row in {row for row, _ in old.fractions} if (values[row] == old.values[row]).all()}
            tables[name] = Table(
                values.view(), {place: exact for place, exact in old.fractions.items() if place[0] in kept}
            )
        return self.start.reweighted(tables)


@dataclass(frozen=True, eq=False)
class Training:
    """`models[0]` is the start, and `log_likelihoods[k]` belongs to `models[k]`."""

    models: Iterates
    log_likelihoods: np.ndarray
    converged: bool

    @lazy
    def model(self) -> HMM:
        return self.models[-1]

    @property
    def iterations(self) -> int:
        return len(self.models) - 1


def baum_welch(
    model: Model,
    sequences: Sequences,
    max_iterations: int = 100,
    tolerance: float = 1e-6,
    hold: Hold = (),
    pseudocount: float = 0,
    watch: Watcher | None = None,
) -> Training:
    """Re-estimate from expected counts until the log-likelihood moves by less than `tolerance`.

    `hold` names tables ("initial") or rows (("transitions", "Hungry")) that stay as they are.
    """
    hmm = as_hmm(model)
    update = reestimation(hmm, hold, pseudocount)
    return climb(hmm, many_sequences(hmm, sequences), update, max_iterations, tolerance, watch)


def viterbi_training(
    model: Model,
    sequences: Sequences,
    max_iterations: int = 100,
    tolerance: float = 1e-6,
    hold: Hold = (),
    pseudocount: float = 0,
    watch: Watcher | None = None,
) -> Training:
    """As `baum_welch`, but counting along the best paths only. The log-likelihoods are those of the best paths."""
    hmm = as_hmm(model)
    update = reestimation(hmm, hold, pseudocount)
    return climb(hmm, many_sequences(hmm, sequences), update, max_iterations, tolerance, watch, best_only=True)


def climb(
    model: HMM,
    batch: Batch,
    update: Update,
    max_iterations: int,
    tolerance: float,
    watch: Watcher | None = None,
    best_only: bool = False,
) -> Training:
    if not isinstance(max_iterations, int | np.integer) or max_iterations < 0:
        raise ValueError(f"max_iterations must be a whole number from 0, not {max_iterations!r}.")
    tables, weights = [Tables(*(table.copy() for table in Tables.of(model)))], weights_of(model)
    scores: list[float] = []
    while True:
        is_last = len(scores) == max_iterations
        if is_last and scores and not best_only:
            score = total_log_likelihood(weights, batch)
        else:
            counts, score = (best_path_counts if best_only else expected_counts)(model, batch, weights)
        converged = bool(scores) and abs(score - scores[-1]) < tolerance
        scores.append(score)
        if (watch and watch(score)) or converged or is_last:
            return Training(Iterates(model, tables), np.array(scores), converged)
        tables.append(new := update(tables[-1], counts))
        weights = weights.with_tables(new.initial[0], new.transitions, new.emissions)


def reestimation(model: HMM, hold: Hold, pseudocount: float) -> Update:
    """Each count over its row's total. A held row, or one with no counts, stays; so does a zero."""
    if not 0 <= pseudocount < math.inf:
        raise ValueError(f"The pseudocount must be 0 or more, not {pseudocount!r}.")
    allowed, held, extra = [table > 0 for table in Tables.of(model)], held_rows(model, hold), [float(pseudocount)] * 3
    return lambda old, counts: Tables(*map(reestimate, old, counts, extra, allowed, held))


def held_rows(model: HMM, hold: Hold) -> Tables:
    held = Tables(*(np.zeros(len(table), bool) for table in Tables.of(model)))
    for item in [hold] if isinstance(hold, str) else hold:
        table, *row = [item] if isinstance(item, str) else item
        if table not in TITLES:
            raise ValueError(f"Cannot hold {quoted(table)}: the tables are initial, transitions and emissions.")
        if row and (table == "initial" or str(row[0]) not in model.states):
            raise ValueError(f"Cannot hold {quoted(row[0])}: {table} has no such row.")
        getattr(held, table)[model.states.index(str(row[0])) if row else slice(None)] = True
    return held


def labelled_counts(model: HMM, batch: Batch, paths: Iterable[Observations]) -> Tables:
    labels = list(paths)
    if len(labels) != len(batch):
        raise ValueError(f"There are {len(batch)} sequences, but {len(labels)} paths.")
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
        raise ValueError(f"The pseudocount must be 0 or more, not {pseudocount!r}.")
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
