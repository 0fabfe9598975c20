"""Models with few arrows take other loops, which must give the same numbers."""

from fractions import Fraction

import numpy as np
import pytest
from hmmlearn.hmm import CategoricalHMM

from hmmviz import HMM, backward, baum_welch, best_paths, forward, posterior, sample, viterbi
from hmmviz.algorithms.best_paths import log_path_count
from hmmviz.algorithms.counts import expected_counts
from hmmviz.algorithms.kernels import moves, sweeps
from hmmviz.algorithms.what_if import Dials
from hmmviz.model.batch import one_sequence
from hmmviz.model.table import Entry


def sparse_model(size, seed, silent=0):
    """Each state steps to three others. The last ones are silent, and step only to emitting ones."""
    rng = np.random.default_rng(seed)
    steps = np.zeros((size, size))
    for state in range(size):
        targets = rng.choice(size if state < size - silent else size - silent, 3, replace=False)
        steps[state, targets] = rng.dirichlet(np.ones(3))
    emissions = rng.dirichlet(np.ones(4), size)
    emissions[size - silent :] = 0
    return HMM(range(size), "abcd", rng.dirichlet(np.ones(size)), steps, emissions)


@pytest.mark.parametrize("length", [50, 3000])
def test_agreement_with_hmmlearn(length):
    model = sparse_model(40, seed=1)
    data = np.array(sample(model, length=length, seed=1).symbol_indices)
    assert forward(model, data).job.shape.into.is_sparse
    peer = CategoricalHMM(40, n_iter=1, init_params="", implementation="scaling")
    peer.startprob_, peer.transmat_, peer.emissionprob_ = model.initial, model.transitions, model.emissions
    assert forward(model, data).log_probability == pytest.approx(peer.score(data[:, None]), rel=1e-11)
    np.testing.assert_allclose(posterior(model, data).smoothed, peer.predict_proba(data[:, None]), atol=1e-9)
    assert viterbi(model, data).log_probability == pytest.approx(peer.decode(data[:, None])[0], rel=1e-11)
    is_left = peer.fit(data[:, None]).transmat_.any(axis=1)
    np.testing.assert_allclose(
        baum_welch(model, data, 1).model.transitions[is_left], peer.transmat_[is_left], atol=1e-9
    )


@pytest.mark.parametrize("in_logs", [False, True])
def test_arrows_and_the_whole_matrix_agree_with_silent_states(in_logs, monkeypatch):
    if in_logs:
        monkeypatch.setattr(sweeps, "scaled_sweep", lambda *job: False)
    model = sparse_model(30, seed=2, silent=6)
    batch = sample(model, length=40, seed=1).batch

    def results():
        tables = [algorithm(model, batch).log_values for algorithm in (forward, backward)]
        paths = np.concatenate([path.visits for path in best_paths(model, batch, 5)])
        return [*tables, *expected_counts(model, batch)[0], paths, log_path_count(model, batch)]

    by_arrows = results()
    monkeypatch.setattr(moves, "ARROW_COST", 10**6)
    assert not forward(model, batch).job.shape.into.is_sparse
    for sparse, dense in zip(by_arrows, results()):
        np.testing.assert_allclose(sparse, dense, rtol=1e-10)


def test_a_dial_can_open_a_step_that_the_model_lacks():
    model = sparse_model(30, seed=3)
    entry = Entry("transitions", 0, int(model.transitions[0].argmin()))
    dials = Dials(model, [entry])
    batch = one_sequence(model, "abcdabcd")
    turned = dials.model_at(0.5).replace()
    assert turned.exact(entry) == Fraction(1, 2)
    assert dials.log_likelihoods(batch, np.array([[0.5]])) == pytest.approx([forward(turned, batch).log_probability])
