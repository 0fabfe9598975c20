"""Models to start from. Each shares the observations among the states by some trait, and is counted from that."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from hmmviz.algorithms.baum_welch import Reestimation
from hmmviz.algorithms.kernels.job import Job
from hmmviz.algorithms.posterior import posteriors
from hmmviz.algorithms.stacks import stack_of
from hmmviz.model.frequencies import normalised_rows
from hmmviz.model.lazy import lazy
from hmmviz.model.models import HMM
from hmmviz.model.table import Tables


class Trait(IntEnum):
    """What may tell one state's observations from another's."""

    SIZE = 0
    SPREAD = 1
    TIME = 2
    # How much likelier one random state makes an observation than another does. Symbols have no order but this.
    LEANING = 3


# A trait's chance of being drawn, and then of being averaged over a window, or taken from the time before or after.
TRAIT_SHARES = (0.5, 0.15, 0.1, 0.25)
AVERAGED_SHARE = 0.4
SHIFTED_SHARE = 0.15
LEANINGS = 4
# Of the neighbours, those that keep their states, and only try other steps between them.
SHAKEN_SHARE = 0.2
# The share of its weight that a state spreads over all the data, so that it begins wide enough to move.
LEAST_BACKGROUND = 0.002
MOST_BACKGROUND = 0.2
# The expected count that a start adds to each step, and the chance that a persistent start stays.
EVERY_STEP = 0.3
STAY = 0.9
# Random steps are uneven, since an optimum often has steps near 0, and from even steps it is a long way there.
CONCENTRATION = 0.3
LEAST_STEP = 0.01


@dataclass(frozen=True, eq=False)
class Starts:
    job: Job
    update: Reestimation
    random: np.random.Generator

    @property
    def size(self) -> int:
        return len(self.job.model.states)

    def from_data(self, count: int) -> Tables:
        """A trait is cut into bands, one for each state: of equal counts, of random counts, or of random widths."""
        traits = self._traits(count)
        ordered = np.sort(traits, axis=1)
        shares = self.random.random((count, self.size - 1))
        shares[::3] = np.arange(1, self.size) / self.size
        cuts = np.take_along_axis(ordered, (shares * traits.shape[1]).astype(int), axis=1)
        cuts[2::3] = (ordered[:, :1] + shares * (ordered[:, -1:] - ordered[:, :1]))[2::3]
        bands = (traits[:, None] >= cuts[..., None]).sum(axis=1)
        stack = self._counted((bands[:, None] == np.arange(self.size)[:, None]).astype(float))
        # Steps between bands are only one guess, so some starts persist instead, and some step at random.
        stack.transitions[2::6] = STAY * np.eye(self.size) + (1 - STAY) / self.size
        drawn = self.random.dirichlet(np.full(self.size, CONCENTRATION), stack.transitions[1::2].shape[:2])
        stack.transitions[1::2] = normalised_rows(drawn + LEAST_STEP)
        return stack

    def near(self, model: HMM, count: int) -> Tables:
        """One state gives up its observations, and takes a part of another's. Training cannot make such a jump."""
        smoothed = np.concatenate(posteriors(model, self.job.batch)).T
        each = np.arange(count)
        movers = (each + self.random.integers(self.size)) % self.size
        donors = (movers + self.random.integers(1, self.size, count)) % self.size
        # Where the mover was sure, its observations go to the state that steps to it or from it most.
        links = model.transitions + model.transitions.T + 1e-9
        weights = smoothed + 1e-6 * links[movers][..., None]
        weights[each, movers] = 0
        weights /= weights.sum(axis=1, keepdims=True)
        taken = weights[each, donors] * self._part_of(weights[each, donors])
        weights[each, donors] -= taken
        weights[each, movers] = taken
        is_shaken = self.random.random(count) < SHAKEN_SHARE
        weights[is_shaken] = smoothed
        stack = self._counted(weights)
        noise = self.random.gamma(1, size=stack.transitions.shape)
        noise[1::2] = 1
        return stack._replace(transitions=normalised_rows(stack.transitions * noise))

    def _part_of(self, weights: np.ndarray) -> np.ndarray:
        """For each row of weights, the times at which a trait is past its value at a time that the weights pick."""
        count = len(weights)
        traits = self._traits(count) * self.random.choice([-1, 1], (count, 1))
        totals = np.cumsum(weights, axis=1)
        picked = (totals >= self.random.random((count, 1)) * totals[:, -1:]).argmax(axis=1)
        return traits >= traits[np.arange(count), picked, None]

    def _traits(self, count: int) -> np.ndarray:
        """A number for each start and time."""
        random = self.random
        length = len(self.job.steps.rows)
        kinds = random.choice(len(Trait), count, p=TRAIT_SHARES)
        kinds[kinds == Trait.LEANING] += random.integers(LEANINGS, size=np.count_nonzero(kinds == Trait.LEANING))
        reaches = (max(length / 6, 1) ** random.random(count)).astype(int) * (random.random(count) < AVERAGED_SHARE)
        shifts = random.choice([-1, 1], count) * (random.random(count) < SHIFTED_SHARE)
        times = np.clip(np.arange(length) + shifts[:, None], 0, length - 1)
        firsts = np.maximum(times - reaches[:, None], 0)
        stops = np.minimum(times + reaches[:, None] + 1, length)
        plain = self._plain_traits
        sums = np.cumsum(np.column_stack([np.zeros(len(plain)), plain]), axis=1)
        rows = kinds[:, None]
        # Unlike a difference of sums, the trait itself is equal for equal observations.
        return np.where(
            reaches[:, None] > 0, (sums[rows, stops] - sums[rows, firsts]) / (stops - firsts), plain[rows, times]
        )

    @lazy
    def _plain_traits(self) -> np.ndarray:
        """[trait, time]. A missing observation counts as a middling one."""
        job = self.job
        family = job.model.family
        rows = job.steps.rows
        nothing_held = np.zeros(self.size, bool)
        pairs = [family.randomised(self.random, nothing_held, job.batch.rows)[:2] for _ in range(LEANINGS)]
        logs = family.with_numbers(np.concatenate(pairs)).log_likelihoods(job.values).clip(-1e9, None)
        of_values = np.vstack([job.values, logs[::2] - logs[1::2]])
        middling = np.median(of_values[:, rows[rows < len(job.values)]], axis=1, keepdims=True)
        sizes, *leanings = (np.hstack([of_values, middling]) - middling)[:, rows]
        return np.array([sizes, np.abs(sizes), np.arange(len(rows)), *leanings])

    def _counted(self, weights: np.ndarray) -> Tables:
        """The models that fit `weights[start, state, time]`."""
        job = self.job
        count, size, length = weights.shape
        moves = weights[..., :-1] @ weights[..., 1:].mT + EVERY_STEP
        background = LEAST_BACKGROUND * (MOST_BACKGROUND / LEAST_BACKGROUND) ** self.random.random((count, 1, 1))
        weights = weights + background * np.maximum(weights.sum(axis=2, keepdims=True), 1) / length
        width = len(job.values) + 1
        places = np.arange(count * size)[:, None] * width + job.steps.rows
        emitted = np.bincount(places.ravel(), weights.ravel(), count * size * width).reshape(count, size, width)
        counts = Tables(np.ones((count, 1, size)), moves, emitted[..., :-1])
        return self.update(job, stack_of([job.model.numbers] * count), counts)[0]
