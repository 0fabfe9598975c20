"""Figures from books and papers. Each example's file cites its source."""

import math
from fractions import Fraction as F
from itertools import groupby

import numpy as np
import pytest

import hmmviz
from hmmviz import MarkovChain, backward, baum_welch, example, forward, long_run, path_probability, posterior, viterbi
from hmmviz.examples import load_example


def case(name):
    work = load_example(name).work
    return work.model, work.record.observations


def test_lunch():
    best = viterbi(*case("lunch"))
    assert forward(*case("lunch"), exact=True).probability == F(3147, 125000)
    assert (best.path, best.probability) == (["Hungry", "Hungry", "Thirsty"], pytest.approx(0.008316))
    assert forward(example("lunch"), "Burger ? Soda").probability == pytest.approx(0.0729)
    assert [p.probability for p in hmmviz.best_paths(*case("lunch"), 2)] == pytest.approx([0.008316, 0.007392])
    assert baum_welch(*case("lunch"), 1).model.transitions[0, 1] == pytest.approx(0.708229, abs=5e-7)


def test_durbin_figure_3_5():
    runs = [(state[0], len(list(run))) for state, run in groupby(viterbi(*case("casino")).path)]
    assert runs == [("F", 48), ("L", 18), ("F", 12), ("L", 34), ("F", 67), ("L", 13), ("F", 78), ("L", 19), ("F", 11)]


def test_eddy_splice_site():
    paths = hmmviz.best_paths(*case("splice-site"), 100)
    assert len(paths) == 14
    assert [path.log_probability for path in paths[:2]] == pytest.approx([-41.22, -41.71], abs=0.005)
    assert posterior(*case("splice-site")).smoothed[[18, 22], 1] == pytest.approx([0.46, 0.28], abs=0.005)


def test_eisner_spreadsheet():
    run = baum_welch(*case("ice-cream"), max_iterations=10, tolerance=0)
    likelihoods = [9.12756e-19, 1.10414e-16, 2.41977e-16, 4.20070e-16, 4.51357e-16]
    np.testing.assert_allclose(np.exp(run.log_likelihoods[[0, 1, 2, 5, 10]]), likelihoods, rtol=1e-5)
    cold_stays = [run.models[k].transitions[0, 0] for k in (1, 2, 5, 10)]
    assert cold_stays == pytest.approx([0.875741, 0.904034, 0.930582, 0.933723], abs=5e-7)
    assert run.model.emissions[0] == pytest.approx([0.640704, 0.148087, 0.211209], abs=5e-7)
    np.testing.assert_allclose(backward(*case("ice-cream")).values[0, :2], [1.17798e-18, 7.94958e-18], rtol=1e-5)


def test_umbrella_fever_and_gc_content():
    result = posterior(*case("umbrella"))
    assert result.filtered[:, 0] == pytest.approx([0.8182, 0.8834, 0.1907, 0.7308, 0.8673], abs=5e-5)
    assert result.smoothed[:, 0] == pytest.approx([0.8673, 0.8204, 0.3075, 0.8204, 0.8673], abs=5e-5)
    np.testing.assert_allclose(
        viterbi(*case("healthy-fever")).trellis.values, [[0.3, 0.04], [0.084, 0.027], [0.00588, 0.01512]]
    )
    assert viterbi(*case("gc-content")).path == ["High"] * 3 + ["Low"] * 6
    assert forward(example("gc-content"), "GGCA").probability == pytest.approx(0.00384315)


def test_chain_rule():
    assert path_probability(*case("cairo-weather"), exact=True) == F("0.001296")
    # Rabiner 1989, Proceedings of the IEEE 77(2), section II.
    weather = MarkovChain("rcs", {"s": 1}, [[0.4, 0.3, 0.3], [0.2, 0.6, 0.2], [0.1, 0.1, 0.8]])
    assert path_probability(weather, "sssrrscs") == pytest.approx(1.536e-4)
    assert long_run(weather).expected_stays == pytest.approx([5 / 3, 2.5, 5])


def test_grinstead_and_snell():
    oz, walk = long_run(example("land-of-oz"), exact=True), long_run(example("drunkards-walk"))
    assert oz.stationary.tolist() == [[F(2, 5), F(1, 5), F(2, 5)]]
    assert oz.mean_first_passage.tolist() == [[0, 4, F(10, 3)], [F(8, 3), 0, F(8, 3)], [F(10, 3), 4, 0]]
    assert oz.return_times.tolist() == [F(5, 2), 5, F(5, 2)]
    assert (walk.transient_states, walk.absorbing_states) == (["1", "2", "3"], ["Home", "Bar"])
    np.testing.assert_allclose(walk.absorption_times, [3, 4, 3])
    np.testing.assert_allclose(walk.absorption_probabilities, [[0.75, 0.25], [0.5, 0.5], [0.25, 0.75]])
    assert walk.mean_first_passage[1, 0] == math.inf


def test_durbin_cpg_log_odds():
    bits = np.log2(example("cpg-island").transitions / example("cpg-background").transitions)
    assert bits[1, 2] == pytest.approx(1.812, abs=0.01)
