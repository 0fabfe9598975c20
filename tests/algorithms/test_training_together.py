"""Starts that are trained in step end as each would alone."""

import numpy as np
import pytest

from hmmviz import GaussianHMM, ImpossibleSequence, InputError, baum_welch, example, sample, viterbi_training
from hmmviz.algorithms import baum_welch as learning
from hmmviz.algorithms.baum_welch import train_together
from hmmviz.algorithms.random_starts import random_start
from hmmviz.algorithms.training import Stopping
from hmmviz.model.edits import new_model

CASINO = example("casino")
# So far apart that the rescaled sweep gives way to logs, though not for most random starts.
FAR_APART = GaussianHMM("ab", [0.6, 0.4], [[0.9, 0.1], [0.3, 0.7]], means=[0, 100], sds=[1, 2])


@pytest.mark.parametrize("best_only", [False, True])
@pytest.mark.parametrize("model", [CASINO, example("profile"), new_model(6, 3, seed=1), FAR_APART])
def test_each_run_is_as_it_would_be_alone(model, best_only):
    batch = sample(model, 3, 30, seed=1).batch
    options = {"hold": ["initial", ("emissions", model.states[1])], "pseudocount": 0.5}
    starts = [model, *(random_start(model, seed, data=batch) for seed in range(4))]
    runs = train_together(starts, batch, Stopping(30, 0.01), **options, best_only=best_only)
    for start, run in zip(starts, runs, strict=True):
        alone = (viterbi_training if best_only else baum_welch)(start, batch, 30, 0.01, **options)
        np.testing.assert_allclose(run.objectives, alone.objectives)
        for ours, theirs in zip(run.model.numbers, alone.model.numbers):
            np.testing.assert_allclose(ours, theirs, atol=1e-12)
        assert (run.converged, run.collapsed, run.models[0]) == (alone.converged, alone.collapsed, start)


@pytest.mark.parametrize("cells", [40, 10**6])
def test_each_start_has_its_own_watcher(cells, monkeypatch):
    monkeypatch.setattr(learning, "STACK_CELLS", cells)
    seen = [[] for _ in range(5)]
    watchers = [lambda score, n=n: seen[n].append(score) or len(seen[n]) > n for n in range(5)]
    starts = [random_start(CASINO, seed) for seed in range(5)]
    runs = train_together(starts, "6 6 1 2 6", Stopping(10, 0, watchers))
    assert [run.log_likelihoods.tolist() for run in runs] == seen
    assert [run.iterations for run in runs] == [0, 1, 2, 3, 4]


def test_starts_may_have_different_zeros_but_not_different_states():
    stuck = CASINO.replace(transitions=np.eye(2))
    runs = train_together([stuck, CASINO], "6 6 1 2 6", Stopping(3, 0))
    assert runs[1].log_likelihoods == pytest.approx(baum_welch(CASINO, "6 6 1 2 6", 3, 0).log_likelihoods)
    with pytest.raises(InputError, match="differ only in their numbers"):
        train_together([CASINO, new_model(3, 6)], "6", Stopping(3, 0))
    with pytest.raises(ImpossibleSequence):
        train_together([CASINO, CASINO.replace(emissions=np.eye(2, 6))], "6", Stopping(3, 0))
