import numpy as np
import pytest

from hmmviz import HMM, backward, example, forward, posterior
from hmmviz.algorithms.binning import Runs, Shares, bin_edges, binned_extremes, binned_kinds
from hmmviz.teaching.explain import PosteriorTable

RARE = HMM(["usual", "rare"], "xy", [1, 0], [[0.999, 0.001], [0.2, 0.8]], [[0.999, 0.001], [0.01, 0.99]])


def test_shares_are_those_worked_by_hand():
    shares = Shares(forward(example("lunch"), "B I S")).columns(1, 4)
    assert shares[1] == pytest.approx([0.03 / 0.27, 0.0696 / 0.0984, 0.018744 / 0.025176])
    assert shares.sum(axis=0) == pytest.approx(1)


@pytest.mark.parametrize("algorithm", [forward, backward])
def test_silent_cells_add_nothing_to_a_column(algorithm):
    model = example("profile")
    shares = Shares(algorithm(model, "A G C")).columns(0, 4)
    assert shares[~model.is_silent, :3].sum(axis=0) == pytest.approx([0, 1, 1])
    assert 0 <= shares.min() <= shares.max() <= 1


def test_an_impossible_column_has_no_shares():
    model = HMM("a", "xy", [1], [[1]], [[1, 0]])
    assert Shares(forward(model, "x y x")).columns(1, 4).tolist() == [[1, 0, 0]]


def test_a_group_sums_its_states():
    table = forward(example("ice-cream"), "2 3 3 1")
    alone = Shares(table).columns(1, 5)
    emits = ~table.model.is_silent[:, None]
    assert Shares(table, groups=(1, 0, 1)).columns(1, 5)[1] == pytest.approx((alone * emits)[[0, 2]].sum(axis=0))


@pytest.mark.parametrize("times", [range(1, 50_004), range(20_000, 20_700), range(7, 45_000), range(49_990, 50_004)])
def test_bins_hold_the_means_and_peaks_of_the_posterior(times):
    model = example("casino")
    seen = forward(model, np.random.default_rng(0).choice(list("1234566"), 50_003).tolist()).batch
    smoothed = posterior(model, seen).smoothed
    edges = bin_edges(times, 100)
    parts = np.split(smoothed, edges - 1)[1:-1]
    means, peaks = Shares(PosteriorTable(model, seen)).binned(edges)
    # Wide bins begin at the edge of a block, up to 5 positions early.
    assert pytest.approx(np.array([part.mean(axis=0) for part in parts]), abs=0.012) == means.T
    assert np.median(abs(peaks.T - [part.max(axis=0) for part in parts])) < 1e-6


@pytest.mark.parametrize("start", [0, 61_234, 199_995])
def test_a_short_run_of_a_rare_state_shows_among_200_000(start):
    table = forward(RARE, "x" * start + "y" * 5 + "x" * (199_995 - start))
    shown = Shares(table).binned(bin_edges(range(1, 200_001), 400)).shown
    assert np.flatnonzero(shown[1] > 0.05).tolist() == [start // 500]
    assert shown[1].max() > 0.8
    assert Shares(table).largest(range(1, 200_001), [1]) == (pytest.approx(start + 4, abs=1), 1)


def test_a_state_that_is_everywhere_shows_its_mean():
    path = np.tile([0, 0, 0, 1], 1000)
    assert binned_kinds(path, bin_edges(range(4000), 50), 2).shown.T.tolist() == [[0.75, 0.25]] * 50


def test_extremes_pass_over_missing_numbers():
    values = np.array([9, 3, np.nan, 1, np.nan, np.nan, 7, 99])
    least, greatest = binned_extremes(values, np.array([1, 4, 6, 7]))
    np.testing.assert_array_equal([least, greatest], [[1, np.nan, 7], [3, np.nan, 7]])


def test_runs():
    assert list(Runs.of(np.array([2, 2, 0, 1, 1, 1])).each()) == [(2, 0, 2), (0, 2, 3), (1, 3, 6)]
    assert list(Runs.of(np.array([], int)).each()) == []
