"""Many paths: the best few, and how many there are."""

import heapq
from typing import NamedTuple

import numpy as np

from hmmviz.algorithms.forward_backward import Trellis
from hmmviz.algorithms.kernels.job import Job
from hmmviz.algorithms.kernels.sweeps import sweep_in_logs
from hmmviz.algorithms.paths import Path
from hmmviz.algorithms.terms import Cell
from hmmviz.algorithms.viterbi import cell_times, step_scores, trace, viterbi
from hmmviz.model.batch import Batch
from hmmviz.model.errors import whole_number
from hmmviz.model.models import HMM, Model
from hmmviz.model.observations import Observations
from hmmviz.model.positions import CODE, as_positions

# Places along a path whose turns are weighed at a time.
CHUNK = 50_000


def log_path_count(model: HMM, batch: Batch) -> float:
    """The log of how many paths can emit the observations: the forward algorithm, with every step weighing 1."""
    job = Job.of(model, batch)
    logs = job.logs
    ones = logs._replace(
        into=logs.into._replace(values=np.zeros_like(logs.into.values), matrix=_one_if_possible(logs.into.matrix)),
        entry=_one_if_possible(logs.entry),
        likelihoods=_one_if_possible(logs.likelihoods),
        offsets=np.zeros_like(logs.offsets),
    )
    return sweep_in_logs(ones, job.steps, best=False, keep=False).log_total


def _one_if_possible(logs: np.ndarray) -> np.ndarray:
    return np.where(logs > -np.inf, 0, logs)


class Turn(NamedTuple):
    """Reaching the state at `place` along a path, or its stop, from `source` instead, at a `loss` in base-2 logs."""

    loss: float
    place: int
    source: int


def best_paths(model: Model, observations: Observations | Batch, count: int) -> list[Path]:
    """The `count` most probable paths, best first, or all the possible ones if they are fewer.

    Read backwards, every other path follows an earlier one, turns off it, and then follows Viterbi's winners.
    """
    count = whole_number(count, "The count", least=1)
    best = viterbi(model, observations)
    trellis = best.trellis
    found: list[Path] = []
    # The whole loss, the number of the path to turn off, and the turn.
    waiting: list[tuple[float, int, Turn]] = []
    visits = best.full_indices
    loss = 0.0
    last_free_place = len(visits)
    while True:
        found.append(Path(trellis.model, as_positions(visits), trellis.batch.rows, trellis.open_ended))
        if len(found) == count:
            return found
        for turn in _cheapest_turns(trellis, visits, last_free_place, count - len(found)):
            heapq.heappush(waiting, (loss + turn.loss, len(found) - 1, turn))
        if not waiting:
            return found
        loss, number, turn = heapq.heappop(waiting)
        tail = found[number].visits[turn.place :]
        head = _best_head(trellis, tail, turn.source)
        visits = np.concatenate([head, tail])
        last_free_place = len(head) - 1


def _cheapest_turns(trellis: Trellis, visits: np.ndarray, last_place: int, count: int) -> list[Turn]:
    outside = len(trellis.model.states)
    sources = np.append(outside, visits)
    targets = np.append(visits, outside)
    times = np.append(0, cell_times(trellis.model, visits))
    turns = []
    for start in range(0, last_place + 1, CHUNK):
        places = np.arange(start, min(start + CHUNK, last_place + 1))
        scores = step_scores(trellis, times[places], targets[places])
        taken = (places - start, sources[places])
        losses = scores[taken][:, None] - scores
        losses[taken] = np.inf
        cheapest = np.argpartition(losses, min(count, losses.size - 1), axis=None)[:count]
        for row, source in zip(*np.unravel_index(cheapest, losses.shape)):
            if losses[row, source] < np.inf:
                turns.append(Turn(float(losses[row, source]), start + int(row), int(source)))
    return sorted(turns)[:count]


def _best_head(trellis: Trellis, tail: np.ndarray, source: int) -> np.ndarray:
    """Viterbi's path to the state `source`, just before `tail`."""
    model = trellis.model
    if source == len(model.states):
        return np.empty(0, CODE)
    time = len(trellis) - int(np.count_nonzero(~model.is_silent[tail]))
    paths, _ = trace(trellis.job, trellis.swept.columns.cells, until=Cell(time, source))
    return paths.rows
