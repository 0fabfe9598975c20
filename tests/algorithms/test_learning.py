from fractions import Fraction as F
from operator import attrgetter

import numpy as np
import pytest
from hmmlearn.hmm import CategoricalHMM

from hmmviz import HMM, baum_welch, count_labelled, example, forward, sample, viterbi, viterbi_training
from hmmviz.algorithms.baum_welch import train_together
from hmmviz.algorithms.counts import count_by_position, expected_counts
from hmmviz.algorithms.kernels import sweeps as sweep
from hmmviz.algorithms.matching import match_states, twin_states
from hmmviz.algorithms.random_starts import random_start
from hmmviz.algorithms.training import Stopping
from hmmviz.algorithms.what_if import Dials, running_log_likelihood
from hmmviz.model.batch import many_sequences, one_sequence
from hmmviz.model.edits import new_model
from hmmviz.model.rounding import rounded
from hmmviz.model.table import Entry
from hmmviz.teaching.reestimation import exact_uses
from tests.oracle import expected_uses, possible_cases


@pytest.mark.parametrize("in_logs", [False, True])
def test_expected_counts_match_enumeration(in_logs, monkeypatch):
    if in_logs:
        monkeypatch.setattr(sweep, "scaled_sweep", lambda *job: False)
    for model, observations in possible_cases(120):
        uses, batch = expected_uses(model, observations), one_sequence(model, observations)
        twice = expected_counts(model, many_sequences(model, [observations] * 2))[0]
        exact = exact_uses(model, batch.rows)
        for name, table in model.tables.items():
            for entry in (Entry(name, *place) for place in np.ndindex(table.values.shape)):
                assert twice.at(entry) == pytest.approx(2 * uses[entry], abs=1e-12)
                assert count_by_position(model, batch, entry).sum() == pytest.approx(uses[entry], abs=1e-12)
                assert sum(exact[entry]) == uses[entry]


@pytest.mark.parametrize("heads", range(100, 400, 37))
def test_counts_at_the_edge_of_underflow(heads):
    trap = HMM("ab", "HT", [0.5, 0.5], np.eye(2), [[0.9, 0.1], [0.1, 0.9]])
    counts = expected_counts(trap, one_sequence(trap, "H" * heads + "T" * heads))[0]
    np.testing.assert_allclose(counts.transitions, np.eye(2) * (heads - 0.5), rtol=1e-9)
    np.testing.assert_allclose(counts.emissions, heads / 2, rtol=1e-9)


@pytest.mark.parametrize("states", [2, 3, 9])
def test_training_agrees_with_hmmlearn(states):
    model, data = new_model(states, 4, seed=states), np.random.default_rng(1).integers(4, size=(3, 200))
    peer = CategoricalHMM(states, n_iter=8, tol=-np.inf, init_params="")
    peer.startprob_, peer.transmat_, peer.emissionprob_ = model.initial, model.transitions, model.emissions
    peer.fit(data.reshape(-1, 1), [200] * 3)
    run = baum_welch(model, data, 8, tolerance=0)
    np.testing.assert_allclose(run.log_likelihoods[:-1], list(peer.monitor_.history), rtol=1e-10)
    for ours, theirs in zip(run.model.tables.values(), ([peer.startprob_], peer.transmat_, peer.emissionprob_)):
        np.testing.assert_allclose(ours.values, theirs, atol=1e-9)


@pytest.mark.parametrize(("train", "score"), [(baum_welch, forward), (viterbi_training, viterbi)])
def test_training_never_falls_and_every_iterate_is_a_model(train, score):
    for model, observations in possible_cases(150):
        run = train(model, [observations], 12)
        assert (np.diff(run.log_likelihoods) > -1e-12).all()
        for iterate, log_likelihood in zip(run.models, run.log_likelihoods, strict=True):
            assert score(iterate, observations).log_probability == pytest.approx(log_likelihood, abs=1e-11)
            assert iterate.replace() == iterate
            assert not iterate.transitions[model.transitions == 0].any()
            assert (iterate.is_silent == model.is_silent).all() and (iterate.is_end == model.is_end).all()
        assert forward(rounded(run.model, model), observations).probability > 0


def test_training_in_logs_equals_training_rescaled(monkeypatch):
    trap = HMM("ab", "HT", [0.5, 0.5], np.eye(2), [[0.6, 0.4], [0.4, 0.6]])
    cases = [*possible_cases(40), (trap, "H" * 900 + "T" * 1000), (example("lunch"), "B I S B")]
    settings = {"max_iterations": 15, "tolerance": 0, "hold": ["initial"]}
    runs = [[baum_welch(*case, **settings, pseudocount=extra) for case in cases for extra in (0, 0.5)]]
    monkeypatch.setattr(sweep, "scaled_sweep", lambda *job: False)
    runs.append([baum_welch(*case, **settings, pseudocount=extra) for case in cases for extra in (0, 0.5)])
    for number, (rescaled, in_logs) in enumerate(zip(*runs)):
        for name in ("log_likelihoods", "model.transitions"):
            read = attrgetter(name)
            np.testing.assert_allclose(read(rescaled), read(in_logs), atol=1e-9, err_msg=f"case {number}")


def test_held_rows_pseudocounts_and_stopping():
    model = example("casino")
    run = baum_welch(model, "666 6", 3, hold=["initial", ("emissions", "Fair")], pseudocount=1)
    assert run.model.tables["emissions"].row(0) == [F(1, 6)] * 6 and run.model.initial.tolist() == [0.5, 0.5]
    assert run.model.emissions[1].min() > 0.1 and not run.converged
    assert baum_welch(model, "666", watch=lambda score: score > -1).iterations == 1
    assert baum_welch(model, "666").converged
    with pytest.raises(ValueError, match="no such row"):
        baum_welch(model, "6", hold=[("emissions", "Odd")])


def test_counting_labelled_sequences():
    learned = count_labelled(example("birth-life-death"), ["xxx", "x"], ["life life life", "life"])
    assert learned.tables["transitions"].row(1) == [0, F(1, 2), F(1, 2)]


def test_restarts_find_both_dice():
    truth = example("casino")
    data = many_sequences(truth, sample(truth, length=30_000, seed=5).symbols)
    runs = train_together([random_start(truth, seed) for seed in range(10)], data, Stopping(100, 1e-6))
    assert match_states(max(runs, key=lambda run: run.log_likelihoods[-1]).model, truth).error < 0.05


def test_swapped_labels_are_matched_and_twins_are_found():
    model = example("lunch")
    swapped = HMM("ab", model.symbols, model.initial[::-1], model.transitions[::-1, ::-1], model.emissions[::-1])
    assert (match_states(swapped, model).pairs, match_states(swapped, model).error) == ({0: 1, 1: 0}, 0)
    assert (twin_states(new_model(2, 3)), twin_states(model)) == ([(0, 1)], [])


def test_a_sweep_finds_where_the_path_flips():
    model = example("lunch")
    bands = Dials(model, [Entry("transitions", 1, 1)]).path_bands(one_sequence(model, "B I S"))
    after = next(band for band in bands if band.low == pytest.approx(0.225, abs=1e-8))
    assert after.indices.tolist() == [0, 1, 1]


@pytest.mark.parametrize("second", [Entry("transitions", 0, 0), Entry("emissions", 1, 0)])
def test_the_climb_lies_on_the_landscape(second):
    model, entries = example("casino"), [Entry("emissions", 1, 5), second]
    dials, batch = Dials(model, entries), one_sequence(model, "3166626664125366")
    run, surface = dials.climb(batch), dials.landscape(batch, np.array([0.2, 0.7]))
    track = np.array([[float(iterate.exact(entry)) for entry in entries] for iterate in run.models])
    np.testing.assert_allclose(dials.log_likelihoods(batch, track), run.log_likelihoods)
    assert (np.diff(run.log_likelihoods) > -1e-12).all() and run.iterations > 2
    assert surface[0, 1] == pytest.approx(forward(dials.adopted(F("0.7"), F("0.2")), batch).log_probability)
    assert np.isnan(surface[1, 1]) == (second.table == "emissions")


def test_the_running_likelihood_is_each_prefixes():
    model = example("lunch")
    assert np.exp(running_log_likelihood(model, one_sequence(model, "B I S"))) == pytest.approx(
        [0.27, 0.0984, 0.025176]
    )
