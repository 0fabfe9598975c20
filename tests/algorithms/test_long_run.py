import random

import numpy as np

from hmmviz import MarkovChain, estimate_chain, long_run, n_step_matrix, state_forecast
from hmmviz.teaching.derivations import limit_in_words
from tests.oracle import random_row


def chain(rows):
    return MarkovChain("abcdef"[: len(rows)], {"a": 1}, rows)


def test_periodic_and_one_state_chains():
    cycle = long_run(chain([[0, 1, 0], [0, 0, 1], [1, 0, 0]]))
    assert cycle.periods == {"a": 3, "b": 3, "c": 3}
    assert "no single limit" in limit_in_words(cycle)
    np.testing.assert_allclose(cycle.stationary, [[1 / 3] * 3])
    single = long_run(chain([[1]]))
    assert (single.stationary.tolist(), single.return_times.tolist(), single.expected_stays[0]) == ([[1]], [1], np.inf)


def test_a_nearly_reducible_chain_keeps_its_digits():
    run = long_run(chain([["0.999999999999", "1e-12"], ["3e-12", "0.999999999997"]]))
    np.testing.assert_allclose(run.stationary, [[0.75, 0.25]], rtol=1e-14)
    np.testing.assert_allclose(run.mean_first_passage, [[0, 1e12], [1e12 / 3, 0]], rtol=1e-14)


def test_random_chains_satisfy_their_defining_equations_exactly():
    reducible = 0
    for seed in range(150):
        rng = random.Random(seed)
        size = rng.randint(1, 6)
        rows = [random_row(rng, rng.sample(range(size), rng.randint(1, min(size, 3))), size) for _ in range(size)]
        steps, exact, rounded = np.array(rows), long_run(chain(rows), exact=True), long_run(chain(rows))
        assert (exact.stationary @ steps == exact.stationary).all() and (exact.stationary.sum(axis=1) == 1).all()
        assert (exact.absorption_probabilities.sum(axis=1) == 1).all()
        assert len(exact.stationary) == size - np.linalg.matrix_rank(steps.astype(float) - np.eye(size))
        for (i, j), time in np.ndenumerate(exact.mean_first_passage):
            onward = 1 + sum(p * exact.mean_first_passage[k, j] for k, p in enumerate(rows[i]) if p)
            assert time == (0 if i == j else onward)
            absorbed = np.linalg.matrix_power(
                np.where(np.arange(size)[:, None] == j, np.eye(size), steps).astype(float), 9999
            )
            assert (time < np.inf) == (absorbed[i, j] > 1 - 1e-9)
        np.testing.assert_allclose(rounded.mean_first_passage, exact.mean_first_passage.astype(float))
        np.testing.assert_allclose(state_forecast(chain(rows), 5)[5], n_step_matrix(chain(rows), 5)[0], atol=1e-15)
        reducible += len(exact.classes) > 1
    assert reducible > 30


def test_estimating_a_chain_by_counting():
    assert estimate_chain("abc", ["aabab"]) == MarkovChain(
        "abc", [1, 0, 0], [["1/3", "2/3", 0], [1, 0, 0], ["1/3"] * 3]
    )
