"""Parameters from data: Baum-Welch, Viterbi training, and counting along known paths."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np

from hmmviz.algorithms.counts import Tables, best_path_counts, expected_counts
from hmmviz.algorithms.forward_backward import total_log_likelihood
from hmmviz.algorithms.kernels.combine import FEW_STATES, reestimate
from hmmviz.algorithms.kernels.training import iterate
from hmmviz.algorithms.kernels.weights import LN2, weights_of
from hmmviz.model.batch import Batch, many_sequences
from hmmviz.model.errors import InputError, quoted
from hmmviz.model.lazy import lazy
from hmmviz.model.models import HMM, Model, as_hmm
from hmmviz.model.observations import Observations
from hmmviz.model.table import TITLES, Table

# Up to this many observations, iterations are done in runs of this many in one compiled call.
SMALL_JOB, RUN = 20_000, 16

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
        raise InputError(f"max_iterations must be a whole number from 0, not {max_iterations!r}.")
    tables, scores = [], [math.nan]
    for table, score in islice(_iterations(model, batch, update, max_iterations, best_only), max_iterations + 1):
        converged = abs(score - scores[-1]) < tolerance
        tables.append(table)
        scores.append(score)
        if (watch and watch(score)) or converged:
            break
    return Training(Iterates(model, tables), np.array(scores[1:]), converged)


def _iterations(model: HMM, batch: Batch, update: Update, last: int, best_only: bool) -> Iterator[tuple[Tables, float]]:
    """The tables after 0, 1, 2, … iterations, each with its score."""
    tables, weights, done = Tables.of(model), weights_of(model), 0
    is_small = len(model.states) <= FEW_STATES and len(batch.rows) <= SMALL_JOB and not best_only
    while is_small and isinstance(update, Reestimation):
        scores = np.empty(min(RUN, last + 1 - done))
        stacks = tuple(table[None].repeat(len(scores) + 1, axis=0) for table in tables)
        rule = (update.pseudocount, update.allowed, update.held)
        count = iterate(stacks, *weights[2:], batch.rows, batch.bounds, *rule, scores)
        yield from zip(map(Tables, *stacks), (scores[:count] * LN2).tolist())
        tables, done, is_small = Tables(*(stack[count] for stack in stacks)), done + count, count == len(scores)
    tables = Tables(*(table.copy() for table in tables))
    while True:
        weights = weights.with_tables(tables.initial[0], tables.transitions, tables.emissions)
        if 0 < done == last and not best_only:
            yield tables, total_log_likelihood(weights, batch)
        counts, score = (best_path_counts if best_only else expected_counts)(model, batch, weights)
        yield tables, score
        tables, done = update(tables, counts), done + 1


@dataclass(frozen=True, eq=False)
class Reestimation:
    """Each count over its row's total. A held row, or one with no counts, stays; so does a zero."""

    pseudocount: float
    allowed: tuple[np.ndarray, ...]
    held: tuple[np.ndarray, ...]

    def __call__(self, old: Tables, counts: Tables) -> Tables:
        return Tables(*map(reestimate, old, counts, [self.pseudocount] * 3, self.allowed, self.held))


def reestimation(model: HMM, hold: Hold, pseudocount: float) -> Reestimation:
    if not 0 <= pseudocount < math.inf:
        raise InputError(f"The pseudocount must be 0 or more, not {pseudocount!r}.")
    allowed = tuple(table > 0 for table in Tables.of(model))
    return Reestimation(float(pseudocount), allowed, tuple(held_rows(model, hold)))


def held_rows(model: HMM, hold: Hold) -> Tables:
    held = Tables(*(np.zeros(len(table), bool) for table in Tables.of(model)))
    for item in [hold] if isinstance(hold, str) else hold:
        table, *row = [item] if isinstance(item, str) else item
        if table not in TITLES:
            raise InputError(f"Cannot hold {quoted(table)}: the tables are initial, transitions and emissions.")
        if row and (table == "initial" or str(row[0]) not in model.states):
            raise InputError(f"Cannot hold {quoted(row[0])}: {table} has no such row.")
        getattr(held, table)[model.states.index(str(row[0])) if row else slice(None)] = True
    return held
