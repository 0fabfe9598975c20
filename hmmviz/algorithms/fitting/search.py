"""The search for the likeliest model: race many starts, race the winner's neighbours, and refine the best."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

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


class Stage(NamedTuple):
    """How many observations a stage of the search sees, and how many new starts it races for each state."""

    length: int
    starts: int
    neighbours: int


# Most of the search needs only a part of a long series. States that differ little show only in more of it.
STAGES = (Stage(4000, starts=18, neighbours=12), Stage(64_000, starts=5, neighbours=4))
STRETCHES = 40
STRANGE_STRETCHES = 5
MOST_STARTS = 120
MOST_ROUNDS = 12
FINALISTS = 5
# The search ends after so many rounds of neighbours in vain, or fewer for few states. A round counts for less if many
# of its runs collapse, so a half stands for one usual round.
MOST_PATIENCE = 4.5
LATE_PATIENCE = 0.5
# Gains for each observation at which a run has converged: in the search, and in the end.
ROUGH_TOLERANCE = 3e-6
FINE_TOLERANCE = 1e-10
# While searching, a probability that has fallen can rise again, and nothing nears underflow.
PSEUDOCOUNT = 1e-4
LEAST_LIKELIHOOD = 1e-60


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

    random = np.random.default_rng(seed)
    tried: list[Runs] = []
    for stage in STAGES:
        part = _searched_part(job, stage.length)
        rough = _RoughJob(**vars(Job.of(blank, part)))
        rough_race = race(rough, smoothing, ROUGH_TOLERANCE)
        finalists = rough_race.finish(_finalists(tried[-1])) if tried else None
        tried.append(_explore(rough_race, Starts(rough, smoothing, random), stage, finalists))
        runs = tried[-1]
        if part is batch or watch.is_stopped:
            break
    else:
        runs = race(_RoughJob(**vars(job)), smoothing, ROUGH_TOLERANCE).finish(_finalists(runs))
    race(job, exact, FINE_TOLERANCE).refine(runs)
    return Found(
        model=model_in(runs.stack, runs.best, blank),
        collapsed=bool(runs.collapsed[runs.best]),
        starts=sum(len(each.scores) for each in tried),
        collapsed_starts=sum(int(each.collapsed.sum()) for each in tried),
        stopped=watch.is_stopped,
    )


def _finalists(runs: Runs) -> Runs:
    return Runs.starting_at(runs.stack.picked(runs.leaders(FINALISTS)))


def _explore(race: Race, starts: Starts, stage: Stage, finalists: Runs | None) -> Runs:
    size = starts.size
    runs = race.heats(_drawn([starts.from_data], stage.starts * size, race.job))
    runs = race.finish(finalists.joined(runs) if finalists else runs)
    # With finalists, the search is nearly over, and each round costs far more.
    most_patience = min(size - 1.5, LATE_PATIENCE if finalists else MOST_PATIENCE)
    is_rugged = not runs.agree
    patience = most_patience if is_rugged else min(most_patience, size - 2.5)
    fruitless = 0.0
    for _ in range(MOST_ROUNDS):
        if fruitless >= patience or race.watch.is_stopped:
            break
        was_sound, score = runs.standing
        # After a round in vain, the next best has its turn.
        centre = runs.leaders(int(fruitless) + 1)[-1]
        near = partial(starts.near, model_in(runs.stack, centre, race.job.model))
        count = len(runs.scores)
        draws = (near, starts.from_data) if is_rugged and not finalists else (near,)
        runs = race.finish(runs.joined(race.heats(_drawn(draws, stage.neighbours * size, race.job))))
        if runs.standing > (was_sound, score + SAME):
            fruitless = 0
            patience = most_patience
        else:
            fruitless += 1 - runs.collapsed[count:].mean() ** 2
    return runs


def _drawn(draws: Sequence[Callable[[int], Tables]], count: int, job: Job) -> Tables:
    """So many of each kind. A few at a time, since each start weighs every observation for every state."""
    count = min(count, MOST_STARTS)
    at_once = max(4, STACK_CELLS // (len(job.model.states) * max(len(job.steps.rows), len(job.values))))
    stacks = [draw(min(at_once, count - first)) for draw in draws for first in range(0, count, at_once)]
    return Tables(*map(np.concatenate, zip(*stacks)))


def _searched_part(job: Job, wanted: int) -> Batch:
    """Stretches spread over the data, and those with its strangest values, which may need a state of their own."""
    batch = job.batch
    length = len(batch.rows)
    if length <= wanted * 1.5:
        return batch
    stretch = wanted // STRETCHES
    rows = job.steps.rows
    surprises = np.append(-job.model.family.log_likelihoods(job.values)[0], -np.inf)[rows]
    strangest = np.maximum.reduceat(surprises, np.arange(0, length, stretch))
    known = np.flatnonzero(strangest > -np.inf)
    even = known[np.linspace(0, len(known) - 1, STRETCHES).astype(int)]
    stretches = np.union1d(even, np.argsort(strangest)[-STRANGE_STRETCHES:])
    times = (stretches[:, None] * stretch + np.arange(stretch)).ravel()
    times = times[times < length]
    begins = np.append(True, np.diff(times) > 1) | np.isin(times, batch.bounds)
    return Batch(batch.rows[times], np.append(np.flatnonzero(begins), len(times)))
