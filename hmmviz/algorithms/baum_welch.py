"""Parameters from data whose states are hidden: Baum-Welch, and Viterbi training."""

import math
import numbers
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from hmmviz.algorithms.counts import Tables, count_along_best_paths, count_over_all_paths
from hmmviz.algorithms.forward_backward import total_log_likelihood
from hmmviz.algorithms.holding import Hold, held_rows
from hmmviz.algorithms.kernels.job import Job
from hmmviz.model.batch import Sequences, many_sequences
from hmmviz.model.errors import InputError, whole_number
from hmmviz.model.frequencies import reestimated_rows
from hmmviz.model.models import HMM, Model, as_hmm
from hmmviz.model.probability import parse_pseudocount

# Called with each log-likelihood as it is found. A true result stops the training, which keeps what it has.
Watcher = Callable[[float], object]


@dataclass(frozen=True, eq=False)
class Training:
    """`models[0]` is the start, and entry k of each array belongs to `models[k]`.

    `objectives` is what training maximises: the log-likelihood plus the pseudocounts' log prior.
    """

    models: tuple[HMM, ...] = field(repr=False)
    log_likelihoods: np.ndarray
    objectives: np.ndarray
    converged: bool
    # Whether the last iteration ran into a floor, as when a state closes in on one value.
    collapsed: bool

    @property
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
    """Re-estimate from expected counts until the objective moves by less than `tolerance`.

    `hold` names tables ("initial") or rows (("transitions", "Hungry")) that stay as they are.
    """
    hmm = as_hmm(model)
    job = Job.of(hmm, many_sequences(hmm, sequences))
    return climb(job, Reestimation.of(hmm, hold, pseudocount), Stopping(max_iterations, tolerance, watch))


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
    job = Job.of(hmm, many_sequences(hmm, sequences))
    stopping = Stopping(max_iterations, tolerance, watch)
    return climb(job, Reestimation.of(hmm, hold, pseudocount), stopping, best_only=True)


class Update(Protocol):
    def __call__(self, job: Job, counts: Tables) -> HMM:
        """The next model."""

    def log_prior(self, model: HMM) -> float:
        """What the update maximises beside the log-likelihood."""


@dataclass(frozen=True)
class Stopping:
    max_iterations: int
    tolerance: float
    watch: Watcher | None = None

    def __post_init__(self) -> None:
        whole_number(self.max_iterations, "max_iterations")
        if not isinstance(self.tolerance, numbers.Real) or math.isnan(self.tolerance):
            raise InputError(f"The tolerance must be a number, not {self.tolerance!r}.")
        if self.watch is not None and not callable(self.watch):
            raise InputError(f"watch must be a function of the log-likelihood, not {self.watch!r}.")


def climb(job: Job, update: Update, stopping: Stopping, best_only: bool = False) -> Training:
    """Count, update, and again."""
    magnify = job.model.family.learns_from_any_weight
    models: list[HMM] = []
    scores: list[float] = []
    objectives: list[float] = []
    while True:
        is_last = len(models) == stopping.max_iterations
        if best_only:
            counts, score = count_along_best_paths(job)
        elif is_last and models:
            # No more counts are needed, and the first count has shown that the sequences are possible.
            score = total_log_likelihood(job)
        else:
            counts, score = count_over_all_paths(job, magnify)
        objective = score + update.log_prior(job.model)
        converged = bool(objectives) and abs(objective - objectives[-1]) < stopping.tolerance
        models.append(job.model)
        scores.append(score)
        objectives.append(objective)
        is_stopped = stopping.watch is not None and stopping.watch(score)
        if is_stopped or converged or is_last:
            collapsed = len(models) > 1 and job.model.family.collapsed
            return Training(tuple(models), np.array(scores), np.array(objectives), bool(converged), collapsed)
        job = job.with_model(update(job, counts))


@dataclass(frozen=True, eq=False)
class Reestimation:
    """Each count over its row's total, and the family's own best fit. A held row, or one with no counts, stays."""

    held: Tables
    pseudocount: float

    @staticmethod
    def of(model: HMM, hold: Hold, pseudocount: object) -> "Reestimation":
        return Reestimation(held_rows(model, hold), float(parse_pseudocount(pseudocount)))

    def __call__(self, job: Job, counts: Tables) -> HMM:
        model = job.model
        held = self.held
        initial = reestimated_rows(model.initial[None], counts.initial, held.initial, self.pseudocount)
        transitions = reestimated_rows(model.transitions, counts.transitions, held.transitions, self.pseudocount)
        family = model.family.reestimated(job.values, counts.emissions, held.emissions, self.pseudocount)
        return model.reweighted(initial, transitions, family)

    def log_prior(self, model: HMM) -> float:
        """Each pseudocount is one more use of its entry."""
        if not self.pseudocount:
            return 0.0
        learning = [table.values[~getattr(self.held, name)] for name, table in model.tables.items()]
        return self.pseudocount * sum(float(np.log(rows[rows > 0]).sum()) for rows in learning)
