"""A sample that was cut is a sequence that has not ended."""

import numpy as np
import pytest

from hmmviz import backward, baum_welch, count_labelled, example, forward, posterior, sample, viterbi, viterbi_training
from hmmviz.algorithms.counts import expected_counts
from hmmviz.algorithms.kernels import sweeps
from hmmviz.model.batch import Batch
from hmmviz.model.table import Entry
from tests.oracle import all_paths, expected_uses, random_case

LIFE = example("birth-life-death")


@pytest.mark.parametrize("in_logs", [False, True])
def test_every_algorithm_matches_enumeration(in_logs, monkeypatch):
    if in_logs:
        monkeypatch.setattr(sweeps, "scaled_sweep", lambda *job: False)
    for seed in range(100):
        model, observations = random_case(seed)
        batch = Batch.of(model.read(observations), open_ended=[True])
        paths = all_paths(model, observations, open_ended=True)
        total = sum(paths.values())
        note = f"seed {seed}"
        for algorithm in (forward, backward):
            assert algorithm(model, batch, exact=True).probability == total, note
            assert np.exp(algorithm(model, batch).swept.log_total) == pytest.approx(float(total)), note
        if not paths:
            continue
        assert paths[tuple(viterbi(model, batch).full_indices)] == max(paths.values()), note
        np.testing.assert_allclose(posterior(model, batch).smoothed[-1], posterior(model, batch).filtered[-1])
        counts, _ = expected_counts(model, batch)
        uses = expected_uses(model, observations, open_ended=True)
        for name, table in model.tables.items():
            for entry in (Entry(name, *place) for place in np.ndindex(table.values.shape)):
                assert counts.at(entry) == pytest.approx(float(uses[entry]), abs=1e-12), note


def test_cut_samples_teach_the_true_chance_of_going_on():
    drawn = sample(LIFE, 3000, length=100, seed=1)
    assert 0.3 < drawn.cut.mean() < 0.4
    start = LIFE.replace(transitions={"birth": {"life": 1}, "life": {"life": 0.5, "death": 0.5}})
    learned = [
        baum_welch(start, drawn.batch).model,
        viterbi_training(start, drawn.batch).model,
        count_labelled(start, drawn.batch, drawn.state_batch),
    ]
    assert [model.transitions[1, 1] for model in learned] == pytest.approx([0.99] * 3, abs=5e-4)
