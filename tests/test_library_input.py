"""What programs pass the library gives the right answer or a clear error, and what it returns can be passed back."""

import copy
import pickle
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import hmmviz
from hmmviz import HMM, InputError, MarkovChain, baum_welch, example, forward, sample, viterbi

LUNCH = example("lunch")
CASINO = example("casino")
MEAL = ["Burger", "Ice-cream", "Soda"]


def test_a_data_frame_is_read_by_its_values():
    assert forward(LUNCH, pd.DataFrame({"Soda": MEAL})).probability == pytest.approx(0.025176)
    assert hmmviz.log_likelihoods(LUNCH, pd.DataFrame({"Soda": MEAL})) == pytest.approx(np.log([0.025176]))


@pytest.mark.parametrize("algorithm", [forward, baum_welch])
@pytest.mark.parametrize(
    ("observations", "cause"),
    [
        (pd.DataFrame({"Burger": MEAL, "Soda": MEAL}), "has the columns"),
        ({"Burger": 3, "Soda": 1}, "not a dict"),
        ({"Burger", "Soda"}, "not a set"),
    ],
)
def test_what_is_no_sequence_is_refused(algorithm, observations, cause):
    with pytest.raises(InputError, match=cause):
        algorithm(LUNCH, observations)


def test_named_columns_count_under_a_default_index():
    frame = pd.DataFrame({"b": [0.7, 0.2], "a": [0.3, 0.8]})
    assert MarkovChain("ab", [1, 0], frame).transitions.tolist() == [[0.3, 0.7], [0.8, 0.2]]


@pytest.mark.parametrize(
    "observations",
    [
        np.ma.array([0, 1, 2], mask=[0, 1, 0]),
        ["Burger", pd.NA, "Soda"],
        pd.Series([0, pd.NA, 2], dtype="Int64"),
    ],
)
def test_masked_and_absent_entries_are_missing(observations):
    assert forward(LUNCH, observations).probability == pytest.approx(0.0729)


def test_states_may_be_an_array_and_hold_may_be_none():
    assert LUNCH.replace(states=np.array(["a", "b"])).states == ("a", "b")
    assert baum_welch(LUNCH, [MEAL], 1, hold=None).model == baum_welch(LUNCH, [MEAL], 1).model


@pytest.mark.parametrize("observations", [[True], np.array([True])])
def test_true_is_the_symbol_of_that_name(observations):
    assert forward(HMM("a", [True, False], [1], [[1]], [[0.9, 0.1]]), observations).probability == pytest.approx(0.9)


@pytest.mark.parametrize("passed", [lambda indices: indices[:], list, lambda indices: indices.tolist()])
def test_returned_positions_mean_the_same_when_passed_back(passed):
    drawn = sample(CASINO, length=50, seed=1)
    assert forward(CASINO, passed(drawn.symbol_indices)).observations == drawn.symbols[0]
    numbered = CASINO.replace(states=[1, 0])
    best = viterbi(numbered, drawn.symbols[0])
    assert hmmviz.path_probability(numbered, passed(best.indices), drawn.symbols[0]) == pytest.approx(
        best.probability, rel=1e-9, abs=0
    )


def test_small_integer_types_do_not_wrap():
    assert sample(LUNCH, np.int16(1000), np.int16(1000), seed=1).lengths.sum() == 1_000_000


def test_more_symbols_than_16_bits_count():
    emissions = np.zeros((1, 70_000))
    emissions[0, [40_000, 69_999]] = 0.25, 0.75
    model = HMM("a", [f"w{n}" for n in range(70_000)], [1], [[1]], emissions)
    assert forward(model, ["w40000", "w69999"]).probability == pytest.approx(0.1875)
    assert set(sample(model, length=100, seed=1).symbols[0]) == {"w40000", "w69999"}


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))])
def test_copies_are_frozen_and_whole(copied):
    twin = copied(LUNCH)
    assert twin == LUNCH
    for table in (twin.initial, twin.transitions, twin.emissions):
        assert not table.flags.writeable
    best = copied(viterbi(LUNCH, MEAL, exact=True))
    assert (best.probability, best.path) == (Fraction("0.008316"), viterbi(LUNCH, MEAL).path)
    assert copied(baum_welch(LUNCH, [MEAL], 2)).iterations == 2


def test_a_coin_too_unlikely_for_floats_is_trained_too():
    coins = HMM("ab", "HT", [0.5, 0.5], np.eye(2), [[0.99, 0.01], [0.01, 0.99]])
    assert baum_welch(coins, "H" * 200, max_iterations=1).model.emissions.tolist() == [[1, 0], [1, 0]]


def test_exact_fractions_count_the_digits_of_a_trained_model():
    rolls = sample(CASINO, length=3500, seed=1).symbols[0]
    trained = baum_welch(CASINO, [rolls], max_iterations=2).model
    with pytest.raises(InputError, match="too many for exact fractions"):
        forward(trained, rolls, exact=True)
    assert float(forward(trained, rolls[:20], exact=True).probability) == pytest.approx(
        forward(trained, rolls[:20]).probability, rel=1e-9, abs=0
    )


def test_with_a_pseudocount_it_is_the_objective_that_never_falls():
    run = baum_welch(CASINO, "6 6 6 1 6 6", max_iterations=20, pseudocount=5)
    assert np.diff(run.log_likelihoods).min() < 0 <= np.diff(run.objectives).min()
    prior = 5 * sum(np.log(table.values).sum() for table in run.model.tables.values())
    assert run.objectives[-1] == pytest.approx(run.log_likelihoods[-1] + prior)


@pytest.mark.parametrize(
    "call",
    [
        lambda: sample(LUNCH, 2.5, 10),
        lambda: sample(LUNCH, 1, "ten"),
        lambda: sample(LUNCH, 1, 10, seed=-1),
        lambda: baum_welch(LUNCH, MEAL, max_iterations=-1),
        lambda: baum_welch(LUNCH, MEAL, tolerance="small"),
        lambda: baum_welch(LUNCH, MEAL, pseudocount=-1),
        lambda: baum_welch(LUNCH, MEAL, pseudocount=float("nan")),
        lambda: baum_welch(LUNCH, MEAL, hold=3),
        lambda: baum_welch(LUNCH, None),
        lambda: baum_welch(LUNCH, MEAL, watch=3),
        lambda: hmmviz.count_labelled(LUNCH, [MEAL], None),
        lambda: hmmviz.best_paths(LUNCH, MEAL, 0),
        lambda: hmmviz.posterior(LUNCH, MEAL).forecast(-1),
        lambda: hmmviz.state_forecast(LUNCH, -1),
        lambda: hmmviz.state_forecast(LUNCH, 10**12),
        lambda: hmmviz.posterior(LUNCH, MEAL).forecast(10**12),
        lambda: hmmviz.n_step_matrix(LUNCH, 1.5),
        lambda: hmmviz.long_run("lunch"),
        lambda: hmmviz.estimate_chain("ab", []),
        lambda: forward("lunch", MEAL),
        lambda: forward(LUNCH, 3),
        lambda: LUNCH.replace(means=[0, 1]),
        lambda: LUNCH.chain.replace(symbols="ab"),
        lambda: example("dinner"),
    ],
)
def test_a_bad_argument_raises_an_input_error(call):
    with pytest.raises(InputError):
        call()
