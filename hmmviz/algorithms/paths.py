"""Single paths: the probability of one, the best few, and how many there are."""

import heapq
import math
import reprlib
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import count as counter

import numpy as np

from hmmviz.algorithms.forward_backward import Trellis, exp
from hmmviz.algorithms.kernels.sweeps import Swept, sweep
from hmmviz.algorithms.kernels.weights import LN2, Weights, log_weights_of, weights_of
from hmmviz.algorithms.terms import parameter
from hmmviz.algorithms.viterbi import cell_times, step_scores, trace, viterbi
from hmmviz.model.batch import Batch, one_sequence
from hmmviz.model.errors import InputError
from hmmviz.model.lazy import lazy
from hmmviz.model.models import HMM, Model, as_hmm
from hmmviz.model.observations import CODE, Observations, decode, encode
from hmmviz.model.table import Entry

CHUNK = 50_000


@dataclass(frozen=True, eq=False)
class Path:
    """A full path, as positions in the model's states, with the observations that it emits if there are any."""

    model: HMM
    visits: np.ndarray
    rows: np.ndarray | None = None

    def __repr__(self) -> str:
        return f"Path({reprlib.repr(self.full_path)}, log_probability={self.log_probability:.6g})"

    @property
    def indices(self) -> np.ndarray:
        return self.visits[~self.model.is_silent[self.visits]]

    @property
    def path(self) -> list[str]:
        """One state for each observation."""
        return decode(self.model.states, self.indices)

    @property
    def full_path(self) -> list[str]:
        return decode(self.model.states, self.visits)

    @property
    def is_unfinished(self) -> bool:
        """Whether it stops where the model cannot, which gives the observations probability 0."""
        return self.rows is not None and not self.model.is_final[self.visits[-1]]

    @lazy
    def log_probability(self) -> float:
        weights, visits = log_weights_of(self.model), self.visits
        total = weights.entry[visits[0]] + weights.into[visits[1:], visits[:-1]].sum()
        if self.rows is not None:
            total += weights.likelihoods[self.rows, self.indices].sum() + weights.leave[visits[-1]]
        return float(total * LN2)

    @property
    def probability(self) -> float:
        return exp(self.log_probability)

    @property
    def fraction(self) -> Fraction:
        return math.prod((parameter(self.model, e) for e in self.factors()), start=Fraction(not self.is_unfinished))

    def factors(self) -> Iterator[Entry]:
        """The entries whose product is the probability, in order."""
        previous, time = None, 0
        for state in map(int, self.visits):
            yield Entry("initial", 0, state) if previous is None else Entry("transitions", previous, state)
            if self.rows is not None and not self.model.is_silent[state]:
                yield Entry("emissions", state, int(self.rows[time]))
                time += 1
            previous = state


def read_path(model: Model, path: Observations, observations: Observations | Batch | None = None) -> Path:
    """A path by its states' names. With observations, its end may be left out, or all its silent states."""
    hmm = as_hmm(model)
    visits = encode(hmm.states, path, "state")
    if not len(visits) and (observations is None or not hmm.has_end):
        raise InputError("The path is empty. Give at least one state.")
    if visits.max(initial=0) == len(hmm.states):
        raise InputError(f"Position {visits.argmax() + 1} of the path is missing. A path names every state.")
    if observations is None:
        return Path(hmm, visits)
    rows = one_sequence(hmm, observations).rows
    emitting = np.count_nonzero(~hmm.is_silent[visits])
    if emitting != len(rows):
        raise InputError(f"The path has {emitting:,} emitting states, but there are {len(rows):,} observations.")
    return Path(hmm, completed(hmm, visits), rows)


def completed(model: HMM, visits: np.ndarray) -> np.ndarray:
    """The path with the silent states that it cannot do without, by their likeliest route."""
    if not model.silent_order:
        return visits
    size = len(model.states)
    # Position `size` is the start as a source, and the stop as a target.
    steps = np.column_stack([np.vstack([model.transitions, model.initial]), [*model.is_final, 0]])
    sources, targets = np.append(size, visits), np.append(visits, size)
    gaps = np.flatnonzero(steps[sources, targets] == 0)
    if model.is_silent[visits].any():
        gaps = gaps[gaps == len(visits)]
    pairs = list(zip(sources[gaps].tolist(), targets[gaps].tolist()))
    routes = {pair: _silent_route(model, steps, *pair) for pair in set(pairs)}
    places = np.repeat(gaps, [len(routes[pair]) for pair in pairs])
    return np.insert(visits, places, [state for pair in pairs for state in routes[pair]])


def _silent_route(model: HMM, steps: np.ndarray, source: int, target: int) -> list[int]:
    best: dict[int, tuple[float, list[int]]] = {source: (1.0, [])}
    for state in model.silent_order:
        if state != source:
            options = ((weight * steps[via, state], [*route, state]) for via, (weight, route) in best.items())
            best[state] = max(options, key=lambda option: option[0])
    return max(((w * steps[via, target], route) for via, (w, route) in best.items()), key=lambda option: option[0])[1]


def path_probability(
    model: Model, path: Observations, observations: Observations | None = None, exact: bool = False
) -> float | Fraction:
    """Of the path alone, by the chain rule, or of the path together with the observations."""
    found = read_path(model, path, observations)
    return found.fraction if exact else found.probability


def log_path_count(model: HMM, batch: Batch) -> float:
    """The log of how many paths can emit the observations: the forward algorithm, with every step weighing 1."""
    into, entry, leave, silent, likelihoods = weights_of(model)
    ones = Weights(np.sign(into), np.sign(entry), leave, silent, np.sign(likelihoods))
    return float(sweep(ones, batch, keep=False).log_totals[0])


def best_paths(model: Model, observations: Observations | Batch, count: int) -> list[Path]:
    """The `count` most probable paths, best first, or all the possible ones if they are fewer.

    Read backwards, every other path follows an earlier one, turns off it, and then follows Viterbi's winners.
    """
    if not isinstance(count, int | np.integer) or count < 1:
        raise InputError(f"The count must be a whole number from 1, not {count!r}.")
    best = viterbi(model, observations)
    trellis, found, order = best.trellis, [], counter()
    turns: list[tuple[float, int, np.ndarray, int]] = []
    loss, visits, shared = 0.0, best.full_indices, 0
    while True:
        found.append(Path(trellis.model, visits, trellis.batch.rows))
        if len(found) == count:
            return found
        for extra, place, source in _cheapest_turns(trellis, visits, len(visits) - shared, count - len(found)):
            heapq.heappush(turns, (loss + extra, next(order), visits[place:], source))
        if not turns:
            return found
        loss, _, tail, source = heapq.heappop(turns)
        visits, shared = np.concatenate([_best_head(trellis, tail, source), tail]), len(tail) + 1


def _cheapest_turns(trellis: Trellis, visits: np.ndarray, last: int, count: int) -> list[tuple[float, int, int]]:
    """(loss, place, source) for reaching `visits[place]`, or the stop, from another state, up to place `last`."""
    size = len(trellis.model.states)
    targets, sources = np.append(visits, size), np.append(size, visits)
    times, turns = np.append(0, cell_times(trellis.model, visits)), []
    for start in range(0, last + 1, CHUNK):
        places = np.arange(start, min(start + CHUNK, last + 1))
        scores = step_scores(trellis, times[places], targets[places])
        losses = scores[places - start, sources[places], None] - scores
        losses[places - start, sources[places]] = np.inf
        flat = losses.ravel()
        for index in np.argpartition(flat, min(count, len(flat) - 1))[:count].tolist():
            if flat[index] < np.inf:
                turns.append((float(flat[index]), start + index // (size + 1), index % (size + 1)))
    return sorted(turns)[:count]


def _best_head(trellis: Trellis, tail: np.ndarray, source: int) -> np.ndarray:
    """Viterbi's path to the state `source`, just before `tail`."""
    model, table = trellis.model, trellis.swept
    if source == len(model.states):
        return np.empty(0, CODE)
    time = len(trellis) - np.count_nonzero(~model.is_silent[tail])
    weights = log_weights_of(model)._replace(leave=np.where(np.arange(len(model.states)) == source, 0, -np.inf))
    head = Swept(table.cells[: time + 1], table.shifts, table.totals, in_logs=True)
    return trace(weights, Batch.of(trellis.batch.rows[:time]), head, keep_silent=True)[0].rows
