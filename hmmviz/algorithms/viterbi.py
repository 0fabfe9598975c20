"""Viterbi's algorithm: the most probable path."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from hmmviz.algorithms.forward_backward import Trellis
from hmmviz.algorithms.kernels.logs import tie_margin, trace_back
from hmmviz.algorithms.kernels.sweeps import Swept, best_sweep, require_possible
from hmmviz.algorithms.kernels.weights import Weights, log_weights_of
from hmmviz.algorithms.terms import TOTAL, Cell, Term, products
from hmmviz.model.batch import Batch, many_sequences, one_sequence, split
from hmmviz.model.lazy import lazy
from hmmviz.model.models import HMM, Model, as_hmm
from hmmviz.model.observations import CODE, Observations, decode


@dataclass(frozen=True, eq=False)
class BestPath:
    """`indices` is `path` as positions in the model's states. `tied` says that another path is as probable."""

    trellis: Trellis
    indices: np.ndarray
    tied: bool

    def __repr__(self) -> str:
        path = decode(self.trellis.model.states, self.indices[:20]) + ["…"] * (len(self.indices) > 20)
        return f"BestPath(path={path}, log_probability={self.log_probability:.6g}, tied={self.tied})"

    @property
    def probability(self) -> float | Fraction:
        return self.trellis.probability

    @property
    def log_probability(self) -> float:
        return self.trellis.log_probability

    @lazy
    def path(self) -> list[str]:
        """One state for each observation."""
        return decode(self.trellis.model.states, self.indices)

    @lazy
    def full_indices(self) -> np.ndarray:
        trellis, model = self.trellis, self.trellis.model
        if not model.silent_order:
            return self.indices
        if trellis.exact:
            return _exact_trace(trellis)[0]
        return trace(log_weights_of(model), trellis.batch, trellis.swept, keep_silent=True)[0].rows

    @lazy
    def full_path(self) -> list[str]:
        """Every state visited, the silent ones and the end too."""
        return decode(self.trellis.model.states, self.full_indices)


def viterbi(model: Model, observations: Observations | Batch, exact: bool = False) -> BestPath:
    hmm = as_hmm(model)
    trellis = Trellis(hmm, one_sequence(hmm, observations), "viterbi", exact)
    require_possible(hmm, trellis.batch, trellis.swept)
    if exact:
        visits, tied = _exact_trace(trellis)
        return BestPath(trellis, visits[~hmm.is_silent[visits]], tied)
    paths, ties = trace(log_weights_of(hmm), trellis.batch, trellis.swept)
    return BestPath(trellis, paths.rows, bool(ties[0]))


def viterbi_paths(model: Model, sequences: Iterable[Observations] | Batch) -> list[np.ndarray]:
    """The best path of each sequence, as positions in the model's states."""
    hmm = as_hmm(model)
    batch = many_sequences(hmm, sequences)
    table = best_sweep(log_weights_of(hmm), batch)
    require_possible(hmm, batch, table)
    return split(trace(log_weights_of(hmm), batch, table)[0].rows, batch.bounds)


def trace(log_weights: Weights, batch: Batch, table: Swept, keep_silent: bool = False) -> tuple[Batch, np.ndarray]:
    """The best paths of possible sequences, and whether each has a tie."""
    into, entry, leave, silent, likelihoods = log_weights
    visits = np.empty(len(batch.rows) + keep_silent * len(silent) * len(table.cells), CODE)
    ends = np.empty_like(batch.bounds)
    tied = trace_back(into, entry, leave, likelihoods, batch.bounds, table.cells, visits, ends)
    return Batch(visits[len(visits) - ends[-1] :], ends), tied


def winners(trellis: Trellis, cell: Cell) -> list[Term]:
    """The terms of a Viterbi cell that reach its maximum; the path takes the first. None if the cell is 0."""
    terms = trellis.recipe(cell).terms
    if trellis.exact:
        values = products(terms, trellis.fraction)
        return [term for term, value in zip(terms, values) if value == max(values) and trellis.fraction(cell)]
    if trellis.log_cell(cell) == -np.inf:
        return []
    wins = winning_steps(trellis, len(trellis) if cell == TOTAL else source_time(trellis.model, cell))[cell.state]
    return [term for term in terms if wins[-1 if term.state is None else term.state]]


def step_scores(trellis: Trellis, times: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Base-2 logs, shifted by column, of reaching each target from each state in the column at its time.

    The position after the last state is the stop as a target, and the start as a source.
    """
    weights = log_weights_of(trellis.model)
    scores = trellis.swept.cells[times] + np.vstack([weights.into, weights.leave])[targets]
    return np.column_stack([scores, np.where(times == 0, np.append(weights.entry, -np.inf)[targets], -np.inf)])


def winning_steps(trellis: Trellis, time: int) -> np.ndarray:
    """Whether [target, source] is a best step out of the column at `time`, in the positions of `step_scores`."""
    targets = np.arange(len(trellis.model.states) + 1)
    scores = step_scores(trellis, np.full(len(targets), time), targets)
    top = scores.max(axis=1, keepdims=True)
    return (scores >= top - tie_margin.py_func(top, time)) & (top > -np.inf)  # type: ignore[attr-defined]


def source_time(model: HMM, cell: Cell) -> int:
    """The column that a step into this cell comes from."""
    return cell.time if model.is_silent[cell.state] else cell.time - 1


def cell_times(model: HMM, visits: np.ndarray) -> np.ndarray:
    """The trellis column of each state along a full path."""
    return np.cumsum(~model.is_silent[visits])


def _exact_trace(trellis: Trellis) -> tuple[np.ndarray, bool]:
    visits: list[int] = []
    tied, source = False, TOTAL
    while True:
        first, *others = winners(trellis, source)
        tied |= bool(others)
        if not isinstance(first.factors[0], Cell):
            return np.array(visits[::-1], CODE), tied
        source = first.factors[0]
        visits.append(source.state)
