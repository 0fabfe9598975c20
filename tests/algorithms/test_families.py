"""Models that emit numbers, against published figures, hmmlearn, SciPy and enumeration."""

import copy
import math
import pickle

import numpy as np
import pandas as pd
import pytest
from hmmlearn import hmm as peers
from scipy import stats

import hmmviz
from hmmviz import HMM, GaussianHMM, InputError, ModelError, PoissonHMM, baum_welch, forward, posterior, sample, viterbi
from hmmviz.algorithms.kernels.job import Job
from hmmviz.algorithms.random_starts import random_start
from hmmviz.algorithms.restarts import best_run
from hmmviz.algorithms.what_if import Dials
from hmmviz.model.batch import one_sequence
from hmmviz.model.emissions.numeric import NumericFamily, Parameter
from hmmviz.model.table import Entry
from hmmviz.teaching.solution import worked_solution
from tests.oracle import all_paths, emitting_part, random_model
from tests.series import EARTHQUAKES

EVEN = "ab", [0.5, 0.5], [[0.9, 0.1], [0.1, 0.9]]
SKEWED = "ab", [0.6, 0.4], [[0.9, 0.1], [0.3, 0.7]]
GAUSSIAN = GaussianHMM(*EVEN, means=[0, 3], sds=[1, 1])
POISSON = PoissonHMM(*EVEN, rates=[2, 10])


@pytest.mark.parametrize(
    ("iteration", "rates", "loss"),
    [
        (0, [10, 30], 413.27542),
        (1, [13.742, 24.169], 343.76023),
        (2, [14.090, 24.061], 343.13618),
        (30, [15.419, 26.014], 341.87871),
    ],
)
def test_zucchini_and_macdonald_table_4_1(iteration, rates, loss):
    run = baum_welch(POISSON.replace(rates=[10, 30]), EARTHQUAKES, max_iterations=30, tolerance=0)
    assert run.models[iteration].rates.round(3).tolist() == rates
    assert round(-run.log_likelihoods[iteration], 5) == loss


@pytest.mark.parametrize(
    ("model", "observations", "expected", "places"),
    [
        (GAUSSIAN, "0 100 0", -4712.3645, 4),
        (GAUSSIAN, "0 ? 3", -4.149296, 6),
        (GAUSSIAN.replace(initial=[1, 0], means=[0, 50]), "50", -1250.9189, 4),
        (POISSON, "2 900 3", -3172.0735, 4),
    ],
)
def test_values_far_from_every_state(model, observations, expected, places):
    assert round(forward(model, observations).log_probability, places) == expected
    assert round(hmmviz.backward(model, observations).swept.log_total, places) == expected
    assert round(baum_welch(model, observations, max_iterations=1).log_likelihoods[0], places) == expected
    np.testing.assert_allclose(posterior(model, observations).smoothed.sum(axis=1), 1)


@pytest.mark.parametrize("far", [1e9, 3.3e17, 1e100])
def test_a_wild_value_does_not_blur_its_neighbours(far):
    model = GaussianHMM(*SKEWED, means=[0, 3], sds=[1, 2])
    np.testing.assert_allclose(
        posterior(model, [0, far, 1]).smoothed, posterior(model, [0, 30, 1]).smoothed, atol=1e-12
    )


def test_a_rate_of_0_emits_0_surely():
    model = PoissonHMM("a", [1], [[1]], rates=[0])
    assert forward(model, "0 0").probability == 1 and sample(model, length=50).observations == [[0] * 50]
    with pytest.raises(hmmviz.ImpossibleSequence, match="“2” at position 2"):
        viterbi(model, "0 2")


@pytest.mark.parametrize(
    ("model", "observations", "cause"),
    [
        (POISSON, "2 -1", "“-1” at position 2 is not a count"),
        (POISSON, np.array([2, 0, 1.5]), "“1.5” at position 3 is not a count"),
        (POISSON, [1, math.inf], "position 2 is past the limit"),
        (GAUSSIAN, [0, -math.inf], "position 2 is past the limit"),
        (GAUSSIAN, [0, 10**400], "position 2"),
        (GAUSSIAN, "1 x", "“x” at position 2 is not a number"),
        (GAUSSIAN, "1,5 2,5", "one number or two"),
        (GAUSSIAN, [1j], "not a number"),
        (GAUSSIAN, "", "no observations"),
    ],
)
def test_a_bad_value_is_refused_by_position(model, observations, cause):
    with pytest.raises(InputError, match=cause):
        forward(model, observations)


@pytest.mark.parametrize(
    "observations",
    [
        "0 NA 3",
        "0,,3",
        [0, None, 3],
        ["0", "", "3"],
        np.array([0, np.nan, 3]),
        np.ma.array([0, 7, 3], mask=[0, 1, 0]),
        pd.Series([0, pd.NA, 3], dtype="Int64"),
        pd.DataFrame({"x": [0, None, 3]}),
    ],
)
def test_a_missing_number_keeps_its_place(observations):
    assert forward(GAUSSIAN, observations).log_probability == pytest.approx(-4.149296, abs=5e-7)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"sds": [1, 0]}, "SD: b: “0” is not from"),
        ({"sds": [1, None]}, "SD: b has none"),
        ({"means": [0]}, "1 entries, but needs 2"),
        ({"means": [0, math.inf]}, "Mean: b"),
        ({"rates": [1, 2]}, "has no “rates”"),
    ],
)
def test_bad_parameters_name_the_cause(change, cause):
    with pytest.raises(ModelError, match=cause):
        GAUSSIAN.replace(**change)


def test_what_needs_symbols_says_so():
    with pytest.raises(InputError, match="Exact fractions are for models that emit symbols"):
        forward(GAUSSIAN, "1", exact=True)
    with pytest.raises(InputError, match="emits numbers"):
        _ = sample(POISSON, length=1).symbols


def random_pair(family, states, seed):
    """One model as ours and as hmmlearn's, with its priors and floors off."""
    rng = np.random.default_rng(seed)
    chain = range(states), rng.dirichlet(np.ones(states)), rng.dirichlet(np.ones(states), states)
    settings = {"n_iter": 5, "tol": -np.inf, "init_params": "", "implementation": "log"}
    if family == "gaussian":
        ours = GaussianHMM(*chain, means=rng.normal(0, 3, states), sds=rng.uniform(0.5, 2, states))
        peer = peers.GaussianHMM(states, covars_prior=0, min_covar=0, **settings)
        peer.means_, peer.covars_ = ours.means[:, None], ours.sds[:, None] ** 2
    else:
        ours = PoissonHMM(*chain, rates=rng.uniform(0.5, 40, states))
        peer = peers.PoissonHMM(states, **settings)
        peer.lambdas_ = ours.rates[:, None]
    peer.startprob_, peer.transmat_ = ours.initial, ours.transitions
    return ours, peer


@pytest.mark.parametrize("family", ["gaussian", "poisson"])
@pytest.mark.parametrize(("states", "length"), [(2, 200), (3, 200), (4, 300), (7, 500), (2, 30_000)])
def test_agreement_with_hmmlearn(family, states, length):
    model, peer = random_pair(family, states, seed=states)
    data = np.array(sample(model, 2, length, seed=1).observations)
    column = data[0][:, None]
    assert forward(model, data[0]).log_probability == pytest.approx(peer.score(column), rel=1e-11)
    np.testing.assert_allclose(posterior(model, data[0]).smoothed, peer.predict_proba(column), atol=1e-8)
    best_log, best_path = peer.decode(column)
    assert viterbi(model, data[0]).log_probability == pytest.approx(best_log, rel=1e-11)
    # Counts repeat, so paths can tie.
    assert hmmviz.Path(model, viterbi(model, data[0]).indices, data[0]).log_probability == pytest.approx(best_log)
    assert viterbi(model, data[0]).tied or viterbi(model, data[0]).indices.tolist() == best_path.tolist()

    run = baum_welch(model, data, max_iterations=5, tolerance=0)
    peer.fit(data.reshape(-1, 1), [length] * 2)
    np.testing.assert_allclose(run.log_likelihoods[:-1], list(peer.monitor_.history), rtol=1e-10)
    np.testing.assert_allclose(run.model.transitions, peer.transmat_, atol=1e-8)
    theirs = [peer.lambdas_] if family == "poisson" else [peer.means_, np.sqrt(peer.covars_[:, 0])]
    np.testing.assert_allclose(run.model.family.numbers, np.hstack(theirs), rtol=1e-7)


@pytest.mark.parametrize("far", [1, 60])
def test_silent_states_ends_and_gaps_match_enumeration(far):
    checked = 0
    for seed in range(80):
        shape = random_model(seed)
        rng = np.random.default_rng(seed)
        means = np.where(shape.is_silent, np.nan, rng.normal(0, 2 * far, len(shape.states)))
        sds = np.where(shape.is_silent, np.nan, rng.uniform(0.1, 2, len(shape.states)))
        model = GaussianHMM(shape.states, shape.initial, shape.transitions, means, sds)
        values = np.where(rng.random(3) < 0.25, np.nan, rng.normal(0, 2 * far, 3))
        paths = {path: emitting_part(shape, path) for path in all_paths(shape, "???")}
        if not paths:
            continue
        logs = np.log([float(weight) for weight in all_paths(shape, "???").values()])
        logs += [np.nansum(stats.norm.logpdf(values, means[states], sds[states])) for states in paths.values()]
        total = np.logaddexp.reduce(logs)
        smoothed = np.zeros((3, len(model.states)))
        for states, log in zip(paths.values(), logs):
            smoothed[range(3), states] += math.exp(log - total)
        note = f"seed {seed}"
        assert forward(model, values).log_probability == pytest.approx(total), note
        assert hmmviz.backward(model, values).swept.log_total == pytest.approx(total), note
        assert viterbi(model, values).log_probability == pytest.approx(logs.max()), note
        found = [path.log_probability for path in hmmviz.best_paths(model, values, 3)]
        assert found == pytest.approx(sorted(logs, reverse=True)[:3]), note
        np.testing.assert_allclose(posterior(model, values).smoothed, smoothed, atol=1e-9, err_msg=note)
        checked += 1
    assert checked > 50


@pytest.mark.parametrize(
    ("model", "state", "truth"),
    [
        (GaussianHMM(*SKEWED, means=[0, -7], sds=[1, 3]), 1, stats.norm(-7, 3)),
        (PoissonHMM(*SKEWED, rates=[0.3, 1e6]), 0, stats.poisson(0.3)),
        (PoissonHMM(*SKEWED, rates=[0.3, 1e6]), 1, stats.poisson(1e6)),
    ],
)
def test_samples_follow_their_states_distribution(model, state, truth):
    drawn = sample(model, length=40_000, seed=3)
    values = drawn.values[drawn.state_indices == state]
    cuts = truth.ppf(np.linspace(0.01, 0.99, 30))
    np.testing.assert_allclose((values[:, None] <= cuts).mean(axis=0), truth.cdf(cuts), atol=0.015)


def test_counting_labelled_numbers():
    learned = hmmviz.count_labelled(GAUSSIAN, ["1 3 ? 10 16"], ["a a a b b"])
    assert (learned.means.tolist(), learned.sds.tolist()) == ([2, 13], [1, 3])
    assert learned.transitions.tolist() == [[2 / 3, 1 / 3], [0, 1]]
    assert hmmviz.viterbi_training(GAUSSIAN, "-1 1 9 13").model.means.tolist() == [0, 11]


def test_a_state_without_weight_or_held_keeps_its_parameters():
    unreached = GAUSSIAN.replace(initial=[1, 0], transitions=np.eye(2))
    assert baum_welch(unreached, "1 2 6").model.family.numbers[1].tolist() == [3, 1]
    assert baum_welch(GAUSSIAN, "1 2 6", hold=[("emissions", "a")]).model.family.numbers[0].tolist() == [0, 1]


@pytest.mark.parametrize("unit", [1, 1e-9])
def test_a_run_that_collapses_stops_at_the_floor_and_never_wins(unit):
    data = np.array([0, 1, -1, 0.5, 4, 4, 4, 2, 6, -0.5]) * unit
    start = GaussianHMM(*SKEWED, means=[0, 4 * unit], sds=[2 * unit, 0.1 * unit])
    spike = baum_welch(start, data)
    assert spike.collapsed and spike.model.sds[1] == pytest.approx(data.std() / 1000)
    broad = baum_welch(start.replace(sds=[unit, 2 * unit]), data)
    assert not broad.collapsed and broad.objectives[-1] < spike.objectives[-1]
    assert best_run([spike, broad]) is broad


def test_dials_turn_the_steps_of_a_model_of_numbers():
    dials = Dials(GAUSSIAN, [Entry("transitions", 0, 1)])
    [log] = dials.log_likelihoods(one_sequence(GAUSSIAN, "0 12 0"), np.array([[0.4]]))
    assert log == pytest.approx(
        forward(GAUSSIAN.replace(transitions=[[0.6, 0.4], [0.1, 0.9]]), "0 12 0").log_probability
    )


@pytest.mark.parametrize("model", [GAUSSIAN, POISSON])
def test_copies_are_equal_and_frozen(model):
    for twin in (copy.deepcopy(model), pickle.loads(pickle.dumps(model))):
        assert twin == model and type(twin) is type(model) and not twin.family.numbers.flags.writeable


class Exponential(NumericFamily):
    name = "exponential"
    parameters = (Parameter("scales", "Scale", lowest=1e-9),)

    def log_likelihoods(self, values):
        return stats.expon.logpdf(values, scale=self.scales[:, None])

    def estimate(self, values, shares):
        return {"scales": shares @ values}

    def quantiles(self, state, shares):
        return -self.scales[state] * np.log1p(-shares)


def test_a_family_from_outside_the_package():
    truth = HMM.of_family(Exponential, *SKEWED, scales=[1, 30])
    by_hand = 0.6 * math.exp(-2) + 0.4 * math.exp(-2 / 30) / 30
    assert forward(truth, "2").probability == pytest.approx(by_hand)
    drawn = sample(truth, length=10_000, seed=1)
    assert (viterbi(truth, drawn.values).indices == drawn.state_indices).mean() > 0.95
    learned = baum_welch(random_start(truth, seed=1, data=drawn.batch), drawn.values).model
    assert sorted(learned.family.scales) == pytest.approx([1, 30], rel=0.06)
    assert "exponential(2; Scale 30)" in str(worked_solution(truth, "2 ?"))


def test_the_kernels_likelihoods_are_right_to_the_last_digits():
    """Enough values for several chunks and threads, from the peak down to the least that the table holds."""
    model = GaussianHMM(*EVEN, means=[0, 0], sds=[1, 20])
    values = np.linspace(-37, 37, 300_001)
    job = Job.of(model, one_sequence(model, values))
    np.testing.assert_allclose(job.scaled.likelihoods, np.exp2(job.logs.likelihoods), rtol=1e-15)
    np.testing.assert_allclose(job.scaled.likelihoods[:-1], stats.norm.pdf(values[:, None], 0, [1, 20]), rtol=1e-12)
