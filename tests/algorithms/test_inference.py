import math
from fractions import Fraction as F

import numpy as np
import pytest
from hmmlearn.hmm import CategoricalHMM

import hmmviz
from hmmviz import HMM, ImpossibleSequence, backward, best_paths, example, forward, path_probability, posterior, viterbi
from hmmviz.algorithms.best_paths import log_path_count
from hmmviz.model.batch import one_sequence
from tests.oracle import all_paths, emitting_part, possible_cases, random_case

TRAP = HMM("ab", "HT", [0.5, 0.5], [[1, 0], [0, 1]], [[0.9, 0.1], [0.1, 0.9]])


def test_likelihoods_match_enumeration():
    for model, observations in map(random_case, range(400)):
        total = sum(all_paths(model, observations).values())
        for algorithm in (forward, backward):
            exact, rounded = algorithm(model, observations, exact=True), algorithm(model, observations)
            assert exact.probability == total
            assert rounded.probability == pytest.approx(float(total), rel=1e-12)
            np.testing.assert_allclose(rounded.values, exact.values.astype(float), rtol=1e-12)
            np.testing.assert_allclose(rounded.start_values, exact.start_values.astype(float), rtol=1e-12)
            assert rounded.swept.log_totals[0] == pytest.approx(rounded.log_probability)


def test_viterbi_matches_enumeration_with_its_ties():
    ties = 0
    for model, observations in possible_cases(600):
        paths = all_paths(model, observations)
        most = max(paths.values())
        best = [path for path, weight in paths.items() if weight == most]
        earliest = min(best, key=lambda path: path[::-1])
        for exact in (False, True):
            result = viterbi(model, observations, exact)
            assert result.full_path == [model.states[state] for state in earliest]
            assert result.indices.tolist() == emitting_part(model, earliest)
            assert result.tied == (len(best) > 1)
            assert result.probability == pytest.approx(paths[earliest], rel=1e-12)
        ties += len(best) > 1
    assert ties > 20


def test_posteriors_match_enumeration():
    for model, observations in possible_cases(400):
        paths, expected = all_paths(model, observations), np.zeros((len(observations), len(model.states)))
        total = sum(paths.values())
        for path, weight in paths.items():
            expected[range(len(observations)), emitting_part(model, path)] += float(weight / total)
        result = posterior(model, observations)
        np.testing.assert_allclose(result.smoothed, expected, rtol=1e-12)
        allowed = result.indices.tolist() in [
            emitting_part(model, p) for p in all_paths(model, "?" * len(observations))
        ]
        assert (result.first_impossible_step is None) == allowed


def test_best_paths_are_all_the_paths_in_order():
    for model, observations in possible_cases(150):
        paths, found = all_paths(model, observations), best_paths(model, observations, 40)
        assert [path.fraction for path in found] == sorted(paths.values(), reverse=True)[:40]
        assert len({tuple(path.visits) for path in found}) == len(found)
        assert all(paths[tuple(p.visits)] == path_probability(model, p.full_path, observations, True) for p in found)
        assert math.exp(log_path_count(model, one_sequence(model, observations))) == pytest.approx(len(paths))


@pytest.mark.parametrize(("states", "length"), [(2, 300), (5, 500), (13, 200), (40, 2000), (2, 120_000)])
def test_agreement_with_hmmlearn(states, length):
    rng = np.random.default_rng(states)
    tables = rng.dirichlet(np.ones(states)), rng.dirichlet(np.ones(states), states), rng.dirichlet(np.ones(4), states)
    model, peer, data = HMM(range(states), "abcd", *tables), CategoricalHMM(states), rng.integers(4, size=length)
    peer.startprob_, peer.transmat_, peer.emissionprob_ = tables
    assert forward(model, data).log_probability == pytest.approx(peer.score(data[:, None]), rel=1e-11)
    np.testing.assert_allclose(posterior(model, data).smoothed, peer.predict_proba(data[:, None]), atol=1e-8)
    best = viterbi(model, data)
    assert best.log_probability == pytest.approx(peer.decode(data[:, None])[0], rel=1e-11)
    assert hmmviz.Path(model, best.indices, data).log_probability == pytest.approx(best.log_probability, rel=1e-11)


def test_many_sequences_at_once_equal_one_at_a_time():
    model = example("profile")
    sequences = hmmviz.sample(model, 30, seed=1).symbols
    assert hmmviz.log_likelihoods(model, sequences) == pytest.approx(
        [forward(model, s).log_probability for s in sequences]
    )
    for sequence, table, path in zip(
        sequences, hmmviz.posteriors(model, sequences), hmmviz.viterbi_paths(model, sequences)
    ):
        np.testing.assert_allclose(table, posterior(model, sequence).smoothed)
        assert path.tolist() == viterbi(model, sequence).indices.tolist()


def test_a_cell_that_underflows_still_counts():
    observations = "H" * 400 + "T" * 500
    assert forward(TRAP, observations).log_probability == pytest.approx(-974.407, abs=5e-4)
    assert backward(TRAP, observations).log_probability == pytest.approx(-974.407, abs=5e-4)
    np.testing.assert_allclose(posterior(TRAP, observations).smoothed, [[9.0**-100, 1]] * 900, rtol=1e-9)


@pytest.mark.parametrize("heads", range(100, 400, 23))
def test_posteriors_at_the_edge_of_underflow(heads):
    observations = "H" * heads + "T" * heads
    np.testing.assert_allclose(posterior(TRAP, observations).smoothed, 0.5, rtol=1e-9)
    assert viterbi(TRAP, observations).tied


def test_tiny_parameters_underflow_in_one_step():
    model = HMM("ab", "xy", [1, 0], [[1, 1e-200], [0, 1]], [[1, 0], [1, 1e-200]])
    assert forward(model, "xy").log_probability == pytest.approx(-400 * math.log(10))
    assert posterior(model, "xy").path == ["a", "b"]


def test_logs_neither_break_a_tie_nor_invent_one():
    def decoded(emission):
        return viterbi(HMM("abc", "xy", [0.1, 0.3, 0.6], np.eye(3), [[0.9, 0.1], [emission, 0.7], [0, 1]]), "x")

    assert (decoded(0.3).path, decoded(0.3).tied) == (["a"], True)
    assert (decoded(0.300000000001).path, decoded(0.300000000001).tied) == (["b"], False)


@pytest.mark.parametrize("decoder", [viterbi, posterior, hmmviz.baum_welch])
@pytest.mark.parametrize(
    ("model", "observations", "position"), [("land-of-oz", "Rain Nice Nice", 3), ("splice-site", "CCC", 4)]
)
def test_an_impossible_sequence_names_its_position(decoder, model, observations, position):
    assert forward(example(model), observations).probability == backward(example(model), observations).probability == 0
    with pytest.raises(ImpossibleSequence) as caught:
        decoder(example(model), observations)
    assert caught.value.position == position


def test_a_million_observations():
    model = example("casino")
    drawn = hmmviz.sample(model, length=1_000_000, seed=1)
    rolls = drawn.symbol_indices + 1
    assert forward(model, rolls).log_probability == pytest.approx(backward(model, rolls).swept.log_totals[0], rel=1e-13)
    np.testing.assert_allclose(posterior(model, rolls).smoothed.sum(axis=1), 1, rtol=1e-10)
    assert 0.75 < (viterbi(model, rolls).indices == drawn.state_indices).mean() < 0.85


def test_a_path_may_leave_out_its_silent_states():
    model = example("birth-life-death")
    for path in ("life life life", "birth life life life", "birth life life life death"):
        assert path_probability(model, path, "xxx", exact=True) == F("0.009801")


def test_the_forecast_is_the_next_symbols_share():
    model = example("lunch")
    ahead = posterior(model, "Burger").forecast(2).symbols
    assert ahead[1, 2] == pytest.approx(0.0729 / 0.27)


def test_segments_are_the_runs_of_a_state_or_of_a_group():
    best = viterbi(example("splice-site"), "CTTCATGTGAAAGCAGACGTAAGTCA")
    assert [segment[1:] for segment in best.segments] == [(1, 18), (19, 19), (20, 26)]
    model = example("land-of-oz").with_groups({"Rain": "wet", "Snow": "wet"})
    best = viterbi(model, "Rain Rain Snow Nice Snow")
    assert best.segments == [("wet", 1, 3), ("Nice", 4, 4), ("wet", 5, 5)]
    assert best.state_segments == [("Rain", 1, 2), ("Snow", 3, 3), ("Nice", 4, 4), ("Snow", 5, 5)]
    after_rain = {name: shares[1] for name, shares in posterior(model, "Rain ?").by_group.items()}
    assert after_rain == pytest.approx({"wet": 0.75, "Nice": 0.25})
