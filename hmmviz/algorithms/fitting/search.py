"""The search for the likeliest model: race many starts, race the winner's neighbours, and refine the best."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from hmmviz.algorithms.baum_welch import Reestimation
from hmmviz.algorithms.fitting.race import SAME, Race, Runs, Watch
from hmmviz.algorithms.fitting.starts import Starts
from hmmviz.algorithms.holding import held_rows
from hmmviz.algorithms.kernels.job import Job
from hmmviz.algorithms.stacks import STACK_CELLS, model_in
from hmmviz.algorithms.training import Watcher
from hmmviz.model.batch import Batch
from hmmviz.model.models import HMM
from hmmviz.model.table import Tables

STARTS_A_STATE = 18
NEIGHBOURS_A_STATE = 12
MOST_STARTS = 120
MOST_ROUNDS = 12
FINALISTS = 5
MOST_PATIENCE = 4.5
# The best is hardly in doubt if this share of the starts came this close to its log-likelihood.
AGREEING_SHARE = 0.2
AGREEMENT = 0.1
# Gains for each observation at which a run has converged: in the search, and in the end.
ROUGH_TOLERANCE = 3e-6
FINE_TOLERANCE = 1e-10
# While searching, a probability that has fallen can rise again, and nothing nears underflow.
PSEUDOCOUNT = 1e-4
LEAST_LIKELIHOOD = 1e-60
# A longer series is searched on stretches that add up to this, and only the finalists see all of it.
SEARCHED_LENGTH = 4000
STRETCH = 100


@dataclass(frozen=True, eq=False)
class Found:
    model: HMM
    collapsed: bool
    starts: int
    collapsed_starts: int
    stopped: bool


class _RoughJob(Job):
    """A narrow state would send every sweep through logs, which is slow, for paths that count for nothing."""

    def likelihoods(self, numbers: np.ndarray, in_logs: bool = False) -> tuple[np.ndarray, np.ndarray]:
        table, offsets = super().likelihoods(numbers, in_logs)
        return table if in_logs else np.maximum(table, LEAST_LIKELIHOOD, out=table), offsets


def search(blank: HMM, batch: Batch, seed: int, watcher: Watcher | None) -> Found:
    """`blank` gives the states and the family. All its steps are possible."""
    watch = Watch(watcher)
    exact = Reestimation(tuple(blank.tables), held_rows(blank, ()), pseudocount=0)
    smoothing = replace(exact, pseudocount=PSEUDOCOUNT)
    job = Job.of(blank, batch)

    def race(on: Job, update: Reestimation, tolerance: float) -> Race:
        return Race(on, update, tolerance * len(on.steps.rows), watch)

    part = _searched_part(job)
    rough = _RoughJob(**vars(Job.of(blank, part)))
    starts = Starts(rough, smoothing, np.random.default_rng(seed))
    runs = tried = _explore(race(rough, smoothing, ROUGH_TOLERANCE), starts)
    if part is not batch:
        finalists = Runs.starting_at(runs.stack.picked(runs.leaders(FINALISTS)))
        runs = race(_RoughJob(**vars(job)), smoothing, ROUGH_TOLERANCE).finish(finalists)
    race(job, exact, FINE_TOLERANCE).refine(runs)
    return Found(
        model=model_in(runs.stack, runs.best, blank),
        collapsed=bool(runs.collapsed[runs.best]),
        starts=len(tried.scores),
        collapsed_starts=int(tried.collapsed.sum()),
        stopped=watch.is_stopped,
    )


def _explore(race: Race, starts: Starts) -> Runs:
    size = starts.size
    runs = race.finish(race.heats(_drawn(starts.from_data, STARTS_A_STATE * size, race.job)))
    patience = _patience(runs, size)
    fruitless = 0.0
    for _ in range(MOST_ROUNDS):
        if fruitless >= patience or race.watch.is_stopped:
            break
        was_sound, score = runs.standing
        # After a round in vain, the next best has its turn.
        centre = runs.leaders(int(fruitless) + 1)[-1]
        near = partial(starts.near, model_in(runs.stack, centre, race.job.model))
        count = len(runs.scores)
        runs = race.finish(runs.joined(race.heats(_drawn(near, NEIGHBOURS_A_STATE * size, race.job))))
        if runs.standing > (was_sound, score + SAME):
            fruitless = 0
            patience = max(patience, min(size - 1.5, MOST_PATIENCE))
        else:
            fruitless += 1 - runs.collapsed[count:].mean() ** 2
    return runs


def _patience(runs: Runs, size: int) -> float:
    """How many rounds in vain end the search. More states have more ways to be arranged, unless the starts agree."""
    agree = ~runs.collapsed & (runs.scores > runs.scores[runs.best] - AGREEMENT)
    return min(size - 2.5 if agree.mean() >= AGREEING_SHARE else size - 1.5, MOST_PATIENCE)


def _drawn(draw: Callable[[int], Tables], count: int, job: Job) -> Tables:
    """A few at a time, since each start weighs every observation for every state."""
    count = min(count, MOST_STARTS)
    at_once = max(12, STACK_CELLS // (len(job.model.states) * max(len(job.steps.rows), len(job.values))))
    stacks = [draw(min(at_once, count - first)) for first in range(0, count, at_once)]
    return Tables(*map(np.concatenate, zip(*stacks)))


def _searched_part(job: Job) -> Batch:
    """Stretches spread over the data, and those with its strangest values, which may need a state of their own."""
    batch = job.batch
    length = len(batch.rows)
    if length <= SEARCHED_LENGTH * 1.5:
        return batch
    rows = job.steps.rows
    surprises = np.append(-job.model.family.log_likelihoods(job.values)[0], -np.inf)[rows]
    strangest = np.maximum.reduceat(surprises, np.arange(0, length, STRETCH))
    known = np.flatnonzero(strangest > -np.inf)
    count = SEARCHED_LENGTH // STRETCH
    even = known[np.linspace(0, len(known) - 1, count).astype(int)]
    stretches = np.union1d(even, np.argsort(strangest)[-count // 8 :])
    times = (stretches[:, None] * STRETCH + np.arange(STRETCH)).ravel()
    times = times[times < length]
    begins = np.append(True, np.diff(times) > 1) | np.isin(times, batch.bounds)
    return Batch(batch.rows[times], np.append(np.flatnonzero(begins), len(times)))
