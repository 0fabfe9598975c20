"""Many runs of Baum-Welch side by side, of which only the promising go on."""

import itertools
from dataclasses import dataclass

import numpy as np

from hmmviz.algorithms.baum_welch import Reestimation
from hmmviz.algorithms.kernels.job import Job
from hmmviz.algorithms.stacks import expected_counts_of_each
from hmmviz.algorithms.training import Watcher
from hmmviz.model.frequencies import normalised_rows
from hmmviz.model.table import Tables

# The iterations of each heat, and the share of the runs that it takes.
HEATS = ((7, 1.0), (9, 0.35))
LAP = 15
LONG_LAP = 100
MOST_ITERATIONS = 600
# A run is ranked as if it would gain as much as it last did for this many more iterations.
HOPE = 8
# After the heats, a run goes on beside the best only while this many such iterations would put it ahead.
LAST_HOPE = 30
MOST_CHALLENGERS = 24
OPEN_LAPS = 3
# A run that has not been scored yet is last, and may gain anything.
UNKNOWN = 1e100
# Runs whose log-likelihoods are this close are taken for one.
SAME = 0.01
# The runs agree if this share of them came this close to the best log-likelihood.
AGREEING_SHARE = 0.2
AGREEMENT = 0.1
# Unless this share are stuck this close to it. Where optima crowd, a better one may well be among them.
RIVAL_SHARE = 0.05
RIVALRY = 2
# As many runs go side by side as keep their tables to about this size.
CELLS_AT_ONCE = 150_000


@dataclass(frozen=True, eq=False)
class Runs:
    """Where each run has got to. Its model scores at least `scores`, and its last iteration gained `gains`."""

    stack: Tables
    scores: np.ndarray
    gains: np.ndarray
    collapsed: np.ndarray
    iterations: np.ndarray

    @staticmethod
    def starting_at(stack: Tables) -> "Runs":
        count = len(stack.initial)
        scores = np.full(count, -UNKNOWN)
        return Runs(stack, scores, np.full(count, UNKNOWN), np.zeros(count, bool), np.zeros(count, int))

    def joined(self, other: "Runs") -> "Runs":
        stack = Tables(*map(np.concatenate, zip(self.stack, other.stack)))
        _, *records = zip(vars(self).values(), vars(other).values())
        return Runs(stack, *map(np.concatenate, records))

    def ranked(self, hope: float = 0) -> np.ndarray:
        """From the best down. Those that have collapsed are left out, unless all have."""
        rivals = np.flatnonzero(~self.collapsed | self.collapsed.all())
        return rivals[np.argsort(-self.prospects(hope)[rivals], kind="stable")]

    def prospects(self, hope: float) -> np.ndarray:
        return self.scores + hope * np.abs(self.gains)

    def leaders(self, count: int) -> np.ndarray:
        """The best runs that differ."""
        ranked = self.ranked()
        scores = self.scores[ranked]
        return ranked[np.append(True, scores[1:] < scores[:-1] - SAME)][:count]

    @property
    def best(self) -> int:
        return int(self.ranked()[0])

    @property
    def agree(self) -> bool:
        """Whether so many have come to the best, and so few to rest just below it, that it is hardly in doubt."""
        behind = np.where(self.collapsed, np.inf, self.scores[self.best] - self.scores)
        is_close = behind < AGREEMENT
        is_rival = ~is_close & (behind < RIVALRY) & (np.abs(self.gains) < behind / LAST_HOPE)
        return bool(is_close.mean() >= AGREEING_SHARE and is_rival.mean() < RIVAL_SHARE)

    @property
    def standing(self) -> tuple[bool, float]:
        """Larger for the runs whose best is better."""
        return not self.collapsed[self.best], float(self.scores[self.best])


@dataclass
class Watch:
    """Once its watcher has asked for a stop, it stays stopped."""

    watcher: Watcher | None
    is_stopped: bool = False

    def report(self, log_likelihood: float) -> None:
        self.is_stopped = bool(self.watcher and self.watcher(log_likelihood))


@dataclass(frozen=True, eq=False)
class Race:
    """A run has converged once an iteration gains less than `tolerance`."""

    job: Job
    update: Reestimation
    tolerance: float
    watch: Watch

    @property
    def at_once(self) -> int:
        size = len(self.job.model.states)
        return max(1, CELLS_AT_ONCE // (size * (size + len(self.job.values))))

    def heats(self, starts: Tables) -> Runs:
        runs = Runs.starting_at(starts)
        for iterations, share in HEATS:
            entrants = runs.ranked(HOPE)[: round(share * len(runs.scores))]
            self._advance(runs, self._unfinished(runs, entrants), iterations)
        return runs

    def finish(self, runs: Runs) -> Runs:
        """Until the best has converged and none may overtake it. When it collapses, the next takes its place.

        The others have a few laps to overtake it in, and only one if the runs agree.
        """
        for lap in itertools.count():
            is_decided = lap >= OPEN_LAPS or (lap > 0 and runs.agree)
            ranked = runs.ranked()[:1] if is_decided else runs.ranked(HOPE)
            best = runs.best
            lead = runs.scores[best]
            matters = _may_overtake(runs.scores[ranked], runs.gains[ranked], lead) | (ranked == best)
            chosen = self._unfinished(runs, ranked[matters])[:MOST_CHALLENGERS]
            if not len(chosen):
                break
            # The best cannot overtake itself, so it would otherwise never get a whole lap.
            self._advance(runs, chosen, LAP, -np.inf if chosen.tolist() == [best] else lead)
        return runs

    def refine(self, runs: Runs) -> None:
        """As `finish`, for the best alone, and from whatever tolerance the runs had before."""
        runs.gains[:] = UNKNOWN
        runs.iterations[:] = 0
        while len(best := self._unfinished(runs, runs.ranked()[:1])):
            self._advance(runs, best, LONG_LAP)

    def _unfinished(self, runs: Runs, chosen: np.ndarray) -> np.ndarray:
        is_unfinished = (np.abs(runs.gains[chosen]) >= self.tolerance) & (runs.iterations[chosen] < MOST_ITERATIONS)
        return chosen[is_unfinished & (not self.watch.is_stopped)]

    def _advance(self, runs: Runs, chosen: np.ndarray, iterations: int, lead: float = -np.inf) -> None:
        """It ends early once each run has converged or collapsed, or cannot overtake the `lead`."""
        for first in range(0, len(chosen), self.at_once):
            if not self.watch.is_stopped:
                self._climb(runs, chosen[first : first + self.at_once], iterations, lead)

    def _climb(self, runs: Runs, chosen: np.ndarray, iterations: int, lead: float) -> None:
        """Baum-Welch with Nesterov's momentum, which a run loses whenever it overshoots."""
        tried = reached = runs.stack.picked(chosen)
        scores = np.full(len(chosen), -UNKNOWN)
        streaks = np.zeros(len(chosen))
        for iteration in range(1, iterations + 1):
            before = scores
            counts, scores = expected_counts_of_each(self.job, tried)
            gains = scores - before
            former = reached
            reached, collapsed = self.update(self.job, tried, counts)
            self.watch.report(float(scores.max()))
            goes_on = (np.abs(gains) >= self.tolerance) & _may_overtake(scores, gains, lead)
            if iteration > 1:
                goes_on &= ~collapsed
            if self.watch.is_stopped or iteration == iterations or not goes_on.any():
                break
            streaks = np.where(gains > 0, streaks + 1, 1)
            tried = self._pushed(reached, former, (streaks - 1) / (streaks + 2))
        for table, rows in zip(runs.stack, reached):
            table[chosen] = rows
        runs.scores[chosen] = scores
        runs.gains[chosen] = gains
        runs.collapsed[chosen] = collapsed
        runs.iterations[chosen] += iteration

    def _pushed(self, reached: Tables, former: Tables, momenta: np.ndarray) -> Tables:
        """Further along the last move. No number changes by more than half, so a positive one stays positive."""
        pushed = []
        for name, now, before in zip(Tables._fields, reached, former):
            most = np.abs(now) / 2
            table = now + np.minimum(np.maximum(momenta[:, None, None] * (now - before), -most), most)
            pushed.append(normalised_rows(table) if name in self.update.probabilities else table)
        return Tables(*pushed)


def _may_overtake(scores: np.ndarray, gains: np.ndarray, lead: float) -> np.ndarray:
    """One that is level with the lead and slowing down has only found the same optimum."""
    is_level = (np.abs(scores - lead) < SAME) & (np.abs(gains) < SAME / 4)
    return (scores + LAST_HOPE * np.abs(gains) > lead + SAME) & ~is_level
