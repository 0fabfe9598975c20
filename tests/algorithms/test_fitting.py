"""`fit` against best known log-likelihoods, published criteria, closed forms, and the models that made the data."""

import math

import numpy as np
import pandas as pd
import pytest
from hmmlearn import hmm

from hmmviz import HMM, GaussianHMM, InputError, PoissonHMM, baum_welch, example, fit, log_likelihoods, sample, viterbi
from hmmviz.algorithms.fitting import free_parameters, suitable_families
from tests.series import BEST_KNOWN, DURATIONS, EARTHQUAKES, GROWTH, NILE, column

SKEWED = "abc", [0.6, 0.3, 0.1], [[0.9, 0.08, 0.02], [0.05, 0.8, 0.15], [0.3, 0.1, 0.6]]
TWO_LEVELS = np.array([-1, 1, -1, 1, 9, 11, 9, 11])


@pytest.mark.parametrize(("name", "values", "family", "states", "best"), BEST_KNOWN)
def test_the_best_known_log_likelihood_is_reached(name, values, family, states, best):
    for seed in range(3):
        found = fit(values, states, family, seed)
        assert found.log_likelihood == pytest.approx(best, abs=2e-4), seed
        assert (np.diff(found.model.family.centres) > 0).all(), seed


@pytest.mark.parametrize(("states", "aic", "bic"), [(2, 693.757, 707.122), (3, 679.055, 708.456)])
def test_the_criteria_of_the_earthquakes(states, aic, bic):
    found = fit(EARTHQUAKES, states)
    assert (round(found.aic, 3), round(found.bic, 3)) == (aic, bic)


def test_zucchini_and_macdonald_s_three_states():
    model = fit(EARTHQUAKES, 3).model
    assert isinstance(model, PoissonHMM)
    assert model.rates == pytest.approx([13.134, 19.713, 29.710], abs=6e-4)
    published = [[0.9393, 0.0321, 0.0286], [0.0404, 0.9064, 0.0532], [0, 0.1903, 0.8097]]
    assert model.transitions == pytest.approx(np.array(published), abs=1e-4)


def test_the_nile_changes_once_and_growth_calms_in_1984():
    path = viterbi(fit(NILE, 2, "gaussian").model, NILE).indices
    assert [column("nile", "year")[time + 1] for time in np.flatnonzero(np.diff(path))] == ["1899"]
    model = fit(GROWTH, 2).model
    first_calm = np.argmax(viterbi(model, GROWTH).indices == model.sds.argmin())
    assert column("us-growth", "quarter")[first_calm] == "1984Q3"


@pytest.mark.parametrize(("unit", "log_likelihood"), [(1, -13.600849), (1e-4, 60.081874)])
def test_the_unit_changes_nothing_but_the_densities(unit, log_likelihood):
    found = fit(TWO_LEVELS * unit, 2)
    assert found.log_likelihood == pytest.approx(log_likelihood, abs=1e-6)
    assert found.model.family.numbers / unit == pytest.approx(np.array([[0, 1], [10, 1]]), abs=1e-6)
    assert viterbi(found.model, TWO_LEVELS * unit).path == ["S1"] * 4 + ["S2"] * 4


@pytest.mark.parametrize("states", [3, 4])
def test_repeated_values_give_no_spike(states):
    found = fit(DURATIONS, states)
    assert found.collapsed_starts and not found.collapsed
    assert found.model.sds.min() > 20 * DURATIONS.std() / 1000
    assert not baum_welch(found.model, DURATIONS, max_iterations=200, tolerance=0).collapsed


def test_one_state_is_the_mean_and_the_sd():
    found = fit([1.0, None, 2, 6], 1, "gaussian")
    assert found.model.family.numbers[0] == pytest.approx([3, math.sqrt(14 / 3)])
    assert found.log_likelihood == pytest.approx(-1.5 * math.log(2 * math.pi * 14 / 3) - 1.5)
    assert found.bic == pytest.approx(2 * math.log(3) - 2 * found.log_likelihood)


@pytest.mark.parametrize(
    "truth",
    [
        GaussianHMM(*SKEWED, means=[0, 0.5, 400], sds=[1, 4, 0.9]),
        PoissonHMM(*SKEWED, rates=[0, 3, 9]),
        HMM(SKEWED[0], "wxyz", *SKEWED[1:], [[0.7, 0.2, 0.1, 0], [0.1, 0.1, 0.7, 0.1], [0.1, 0.1, 0.1, 0.7]]),
    ],
    ids=lambda model: model.family.name,
)
@pytest.mark.parametrize(("count", "length"), [(12, 30), (1, 9000)])
def test_it_does_as_well_as_training_from_the_truth(truth, count, length):
    drawn = sample(truth, count, length, seed=3).batch
    sequences = [truth.family.decode(drawn[n]) for n in range(count)]
    sequences[0][5:8] = [None] * 3
    found = fit(sequences, 3)
    assert found.model.family.name == truth.family.name
    assert found.observations == count * length - 3
    assert found.log_likelihood == pytest.approx(log_likelihoods(found.model, sequences).sum())
    assert found.log_likelihood > baum_welch(truth, sequences).log_likelihoods[-1] - 0.02


def test_a_rare_state_of_a_long_series_is_found():
    values = np.random.default_rng(1).normal(size=12_000)
    values[6000:] += 2
    values[3410:3430] += 30
    assert fit(values, 3).model.means == pytest.approx([0, 2, 30], abs=0.5)


def test_hmmlearn_agrees_on_the_criteria():
    found = fit(GROWTH, 3)
    model = found.model
    peer = hmm.GaussianHMM(3)
    peer.n_features = 1
    peer.startprob_, peer.transmat_ = model.initial, model.transitions
    peer.means_, peer.covars_ = model.means[:, None], model.sds[:, None] ** 2
    assert (found.aic, found.bic) == pytest.approx((peer.aic(GROWTH[:, None]), peer.bic(GROWTH[:, None])))


def test_free_parameters_leave_out_zeros_and_held_rows():
    model = HMM("ab", "xyz", [1, 0], [[0.9, 0.1], [0, 1]], [[0.2, 0.3, 0.5], [0.5, 0.5, 0]])
    assert free_parameters(model) == 0 + 1 + 3
    assert free_parameters(model, [("emissions", "a")]) == 0 + 1 + 1
    assert free_parameters(GaussianHMM(*SKEWED, [0, 1, 2], [1, 1, 1]), ["transitions"]) == 2 + 6


@pytest.mark.parametrize(
    ("sequences", "symbols"),
    [
        ("HHTHTTHH", ("H", "T")),
        ("sun rain ? sun, sun", ("rain", "sun")),
        (["ACGTTA", "GGTACA"], ("A", "C", "G", "T")),
        (["up down up", "down down up"], ("down", "up")),
        (["New York", "Paris", None, "New York"], ("New York", "Paris")),
        (["UP", "DOWN", "UP", "UP", "DOWN"], ("DOWN", "UP")),
        ([["a", "b"], ["b", "c", "a"]], ("a", "b", "c")),
        (np.array([10, 2, 2, 1]), ("1", "2", "10")),
        (pd.Series([6, 1, None, 6]), ("1", "6")),
        (iter("abba"), ("a", "b")),
    ],
)
def test_the_symbols_come_from_the_data(sequences, symbols):
    assert fit(sequences, 1, "categorical").model.symbols == symbols


@pytest.mark.parametrize(
    ("sequences", "family"),
    [("3 0 ? 7", "poisson"), ([3.0, math.nan, 1.0], "poisson"), ([3, -1], "gaussian"), ("HHT", "categorical")],
)
def test_the_family_that_the_data_suggests(sequences, family):
    assert fit(sequences, 1).model.family.name == suitable_families(sequences)[0] == family


def test_whole_numbers_that_jump_too_far_for_counts_are_offered_as_measurements_first():
    assert suitable_families(NILE) == ["gaussian", "poisson"]
    far_apart = sample(PoissonHMM(*SKEWED, rates=[3, 200, 5000]), length=300, seed=1).values
    for counts in (EARTHQUAKES, far_apart, [2, 90] * 5):
        assert suitable_families(counts) == ["poisson", "gaussian"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (([5, 5, 5, 5], 2), "constant: every value is 5"),
        (([2.5, None, 2.5], 1), "constant"),
        (("HHHH", 2), "constant: every value is H"),
        (([4.2], 1), "only one value"),
        (([1, 2, None, 3], 4), "more states than values: 4 states for 3 values"),
        (([None, None], 1), "Every value is missing"),
        (([], 2), "no sequences"),
        (("", 2), "no observations"),
        (([1, 2], 0), "number of states must be a whole number"),
        (([1, 2], 2, "normal"), "no family “normal”"),
        (([1, 2.5], 2, "poisson"), "position 2 is not a count"),
        (("1.5 2 x 4", 2), "“x” at position 3 is not a number"),
        (([1, math.inf], 2), "position 2 is past the limit"),
        (([1e-200, 3e-200], 1), "differ too little"),
        (([1, 2], 2, None, -1), "seed"),
    ],
)
def test_what_cannot_be_fitted_is_refused(arguments, words):
    with pytest.raises(InputError, match=words):
        fit(*arguments)


@pytest.mark.parametrize("after", [1, 12, 30])
def test_a_stop_keeps_the_best_so_far(after):
    rolls = sample(example("casino"), length=7000, seed=1).batch[0]
    seen = []
    found = fit(rolls, 3, "categorical", watch=lambda score: seen.append(score) or len(seen) == after)
    assert found.stopped and len(seen) == after
    assert found.log_likelihood == pytest.approx(log_likelihoods(found.model, rolls).sum())


def test_a_seed_gives_the_same_model_again():
    assert fit(NILE, 3, "gaussian", seed=5).model == fit(NILE, 3, "gaussian", seed=5).model
