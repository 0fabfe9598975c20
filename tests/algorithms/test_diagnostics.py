"""Diagnostics against Zucchini and MacDonald's earthquakes, SciPy, and sums over all paths."""

import itertools

import numpy as np
import pytest
from scipy import optimize, stats

from hmmviz import HMM, GaussianHMM, PoissonHMM, forward, long_run, posterior, sample
from hmmviz.algorithms.diagnostics.autocorrelation import data_autocorrelation, model_autocorrelation, settled_shares
from hmmviz.algorithms.diagnostics.forecast import value_forecast
from hmmviz.algorithms.diagnostics.residuals import pseudo_residuals
from hmmviz.algorithms.diagnostics.states import state_use
from hmmviz.model.batch import Batch, many_sequences
from tests.series import EARTHQUAKES, NILE

# The book's stationary model of three states.
BOOK = PoissonHMM(
    "abc",
    [0.4436, 0.4045, 0.1519],
    [[0.9546, 0.0244, 0.0209], [0.0498, 0.8994, 0.0509], [0, 0.1966, 0.8034]],
    rates=[13.146, 19.721, 29.714],
)
SKEWED = "abc", [0.6, 0.3, 0.1], [[0.7, 0.25, 0.05], [0.05, 0.6, 0.35], [0.3, 0.1, 0.6]]
GAUSSIAN = GaussianHMM(*SKEWED, means=[-1, 0.5, 4], sds=[1, 2, 0.5])
POISSON = PoissonHMM(*SKEWED, rates=[0, 3, 9])
SYMBOLS = HMM(SKEWED[0], "xyz", *SKEWED[1:], [[0.8, 0.2, 0], [0.1, 0.7, 0.2], [0.2, 0.1, 0.7]])


def test_the_book_s_forecasts_for_2007_to_2036():
    ahead = value_forecast(BOOK, EARTHQUAKES, 30)
    years = [0, 1, 2, 9, 19, 29]
    assert ahead.means[years] == pytest.approx([13.7, 14.1, 14.5, 16.4, 17.5, 18.0], abs=0.06)
    for year in years:
        below = ahead.states[year] @ stats.poisson.cdf(np.arange(60), BOOK.rates[:, None])
        assert (ahead.lows[year], ahead.highs[year]) == tuple(np.searchsorted(below, [0.05, 0.95]))
    assert (ahead.lows[0], ahead.highs[0]) == (8, 21)


def test_the_book_s_autocorrelation():
    lags = np.arange(1, 9)
    shares = settled_shares(BOOK, state_use(BOOK, EARTHQUAKES))
    assert shares == pytest.approx(BOOK.initial, abs=1e-3)
    expected = 0.4447 * 0.9141**lags + 0.1940 * 0.7433**lags
    assert model_autocorrelation(BOOK, shares, 8).values == pytest.approx(expected, abs=1e-3)
    in_data = data_autocorrelation(BOOK, many_sequences(BOOK, EARTHQUAKES), 8).values
    assert in_data.round(3).tolist() == [0.570, 0.444, 0.426, 0.379, 0.297, 0.251, 0.251, 0.149]


def test_a_gaussian_interval_solves_the_mixture():
    ahead = value_forecast(GAUSSIAN, "0 4.2", 3, level=0.8)
    for shares, low, high in zip(ahead.states, ahead.lows, ahead.highs):

        def beyond(value, share, shares=shares):
            return shares @ stats.norm.cdf(value, GAUSSIAN.means, GAUSSIAN.sds) - share

        assert [low, high] == pytest.approx([optimize.brentq(beyond, -20, 20, (share,)) for share in (0.1, 0.9)])


def test_a_gaussian_residual_is_the_integral_of_the_likelihood():
    sequences = [[0.3, 4.1, None, -2.0], [3.0, 1.0]]
    grid = np.linspace(-16, 16, 64_001)
    densities = stats.norm.pdf(grid, GAUSSIAN.means[:, None], GAUSSIAN.sds[:, None])
    expected = []
    for values in sequences:
        for time, value in enumerate(values):
            if value is not None:
                others = posterior(GAUSSIAN, [*values[:time], None, *values[time + 1 :]]).smoothed[time]
                below = grid <= value + 1e-9
                expected.append(stats.norm.ppf(np.trapezoid((others @ densities)[below], grid[below])))
    found = pseudo_residuals(GAUSSIAN, sequences)
    assert found.places.tolist() == [0, 1, 3, 4, 5]
    assert found.values == pytest.approx(expected, abs=1e-5)
    assert found.expected == pytest.approx(stats.norm.ppf((stats.rankdata(expected) - 0.5) / 5))


def test_a_count_s_residual_is_at_the_middle_of_its_step():
    counts = [0, 4, 11, 0]
    found = pseudo_residuals(POISSON, counts)
    for time, count in enumerate(counts):
        others = [forward(POISSON, [*counts[:time], other, *counts[time + 1 :]]).probability for other in range(50)]
        middle = (sum(others[:count]) + others[count] / 2) / sum(others)
        assert found.values[time] == pytest.approx(stats.norm.ppf(middle)), time


def test_the_residuals_of_a_model_s_own_sample_are_normal_and_an_outlier_is_finite():
    values = sample(GAUSSIAN, length=6000, seed=2).batch.rows.copy()
    found = pseudo_residuals(GAUSSIAN, values, most=2000)
    assert len(found.values) == 2000 and stats.kstest(found.values, "norm").pvalue > 0.05
    values[[0, 70]] = -1e6, 1e6
    assert pseudo_residuals(GAUSSIAN, values).values[[0, 70]] == pytest.approx([-7.94, 7.94], abs=0.01)


@pytest.mark.parametrize("model", [GAUSSIAN, POISSON, SYMBOLS], ids=lambda model: model.family.name)
def test_a_long_sample_has_the_model_s_autocorrelation(model):
    batch = sample(model, length=200_000, seed=1).batch
    expected = model_autocorrelation(model, long_run(model).stationary[0], 5).values
    assert expected[0] > 0.15
    assert data_autocorrelation(model, batch, 5).values == pytest.approx(expected, abs=0.01)


def test_no_pair_spans_a_gap_or_two_sequences():
    batch = Batch.of(np.array([1.0, 3.0, np.nan, 5.0]), np.array([7.0, 4.0]))
    # The distances from 4 are −3, −1, ?, 1 and 3, 0.
    # Of 6 positions, the gap spoils one pair at lag 0, two at lag 1, and one at lag 2.
    expected = np.array([3 / 4, -1 / 5, -3 / 6, 0, 0, 0, 0]) / (20 / 5)
    assert data_autocorrelation(GAUSSIAN, batch, 7).values == pytest.approx(expected)
    assert np.isnan(data_autocorrelation(GAUSSIAN, Batch.of(np.full(7, 0.1)), 1).values).all()


def test_gaps_do_not_pull_the_autocorrelation_towards_zero():
    values = sample(GAUSSIAN, length=50_000, seed=1).batch.rows.copy()
    whole = data_autocorrelation(GAUSSIAN, Batch.of(values.copy()), 3).values
    values[np.random.default_rng(0).random(len(values)) < 0.5] = np.nan
    assert data_autocorrelation(GAUSSIAN, Batch.of(values), 3).values == pytest.approx(whole, abs=0.025)


def test_a_chain_that_leaves_a_state_for_good_has_no_settled_shares():
    model = GaussianHMM("ab", [1, 0], [[0.96, 0.04], [1e-30, 1]], means=[1100, 850], sds=[130, 125])
    assert settled_shares(model, state_use(model, NILE)) is None


def test_stays_and_shares_by_all_paths():
    counts = [3, 0, 8]
    times = np.zeros(3)
    for path in itertools.product(range(3), repeat=3):
        chance = POISSON.initial[path[0]] * POISSON.transitions[path[:-1], path[1:]].prod()
        times += np.bincount(path, minlength=3) * chance * stats.poisson.pmf(counts, POISSON.rates[list(path)]).prod()
    use = state_use(POISSON, counts)
    assert use.shares == pytest.approx(times / times.sum())
    assert use.stays == pytest.approx([1 / 0.3, 2.5, 2.5])
