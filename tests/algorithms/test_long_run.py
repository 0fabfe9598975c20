import math
import pickle
import random
from fractions import Fraction

import numpy as np
import pytest

from hmmviz import InputError, MarkovChain, estimate_chain, long_run, n_step_matrix, state_forecast
from hmmviz.algorithms.long_run import expected_visits
from hmmviz.teaching.derivations import limit_in_words
from tests.oracle import random_row

FIELDS = (
    "stationary",
    "fundamental_matrix",
    "absorption_probabilities",
    "absorption_times",
    "mean_first_passage",
    "return_times",
    "expected_stays",
)


def chain(rows):
    names = [*"abcdef", *(f"s{n}" for n in range(len(rows)))][: len(rows)]
    return MarkovChain(names, {"a": 1}, rows)


def walk(size, back, absorbing=()):
    """It steps back or on, and stays put where it would leave the line."""
    rows = np.full((size, size), Fraction(0))
    for state in range(size):
        if state in absorbing:
            rows[state, state] = 1
        else:
            rows[state, max(state - 1, 0)] += back
            rows[state, min(state + 1, size - 1)] += 1 - back
    return chain(rows.tolist())


def nearest_float(value):
    return math.inf if value > 2**1024 else float(value)


def assert_floats_match_fractions(model, note=""):
    exact, rounded = long_run(model, exact=True), long_run(model)
    for field in FIELDS:
        values = getattr(exact, field)
        assert all(isinstance(value, Fraction) or value == math.inf for value in values.flat), f"{field} {note}"
        expected = np.vectorize(nearest_float, otypes=[float])(values)
        np.testing.assert_allclose(
            getattr(rounded, field), expected, rtol=1e-12, atol=1e-320, strict=True, err_msg=f"{field} {note}"
        )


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
        assert (exact.stationary @ steps == exact.stationary).all(), seed
        assert (exact.stationary.sum(axis=1) == 1).all(), seed
        assert (exact.absorption_probabilities.sum(axis=1) == 1).all(), seed
        assert len(exact.stationary) == size - np.linalg.matrix_rank(steps.astype(float) - np.eye(size)), seed
        for j in range(size):
            stopping = np.where(np.arange(size)[:, None] == j, np.eye(size), steps).astype(float)
            absorbed = np.linalg.matrix_power(stopping, 9999)
            for i, time in enumerate(exact.mean_first_passage[:, j]):
                onward = 1 + sum(p * exact.mean_first_passage[k, j] for k, p in enumerate(rows[i]) if p)
                assert time == (0 if i == j else onward), seed
                assert (time < np.inf) == (absorbed[i, j] > 1 - 1e-9), seed
        note = f"seed {seed}"
        np.testing.assert_allclose(rounded.mean_first_passage, exact.mean_first_passage.astype(float), err_msg=note)
        forecast = state_forecast(chain(rows), 5)[5]
        np.testing.assert_allclose(forecast, n_step_matrix(chain(rows), 5)[0], atol=1e-15, err_msg=note)
        reducible += len(exact.classes) > 1
    assert reducible > 30


def test_a_walk_whose_shares_span_more_than_floats_do():
    back = Fraction(1, 10**7)
    weights = [((1 - back) / back) ** state for state in range(50)]  # By detailed balance.
    shares = [weight / sum(weights) for weight in weights]
    assert long_run(walk(50, back), exact=True).stationary[0].tolist() == shares
    np.testing.assert_allclose(long_run(walk(50, back)).stationary[0], np.array(shares, float), 1e-13, atol=1e-320)


@pytest.mark.parametrize("back", [Fraction(1, 10**30), 1 - Fraction(1, 10**30)])
@pytest.mark.parametrize("absorbing", [(), (0,), (13,), (0, 13), (5,)])
def test_every_field_survives_overflow(back, absorbing):
    assert_floats_match_fractions(walk(14, back, absorbing))


def test_random_chains_with_tiny_steps_match_fractions():
    for seed in range(40):
        rng = random.Random(seed)
        size = rng.randint(2, 7)
        rows = np.full((size, size), Fraction(0))
        for row in rows:
            likely, *rare = rng.sample(range(size), rng.randint(1, min(size, 3)))
            row[rare] = [Fraction(rng.randint(1, 4), 10 ** rng.choice([1, 12, 150, 300])) for _ in rare]
            row[likely] = 1 - row.sum()
        assert_floats_match_fractions(chain(rows.tolist()), f"seed {seed}")


def test_visits_past_the_range_of_floats_leave_the_others_right():
    steps = walk(14, Fraction(1, 10**30)).transitions.copy()
    stops = np.zeros(14)
    stops[0], steps[0] = 0.5, np.eye(14)[1] / 2
    visits = expected_visits(np.eye(14)[0], steps, stops)
    np.testing.assert_allclose(visits[[0, 1, 2, 13]], [2, 1e30, 1e60, np.inf])


def test_fifty_states_exactly():
    weights = np.random.default_rng(1).multinomial(100, np.full(50, 0.02), 50)
    steps = weights.astype(object) * Fraction(1, 100)
    run = long_run(chain(steps.tolist()), exact=True)
    assert (run.stationary @ steps == run.stationary).all()
    onward = 1 + steps @ run.mean_first_passage[:, 7]
    assert onward[7] == run.return_times[7]
    assert (np.delete(onward, 7) == np.delete(run.mean_first_passage[:, 7], 7)).all()


def test_fractions_too_long_to_work_out_are_refused():
    with pytest.raises(InputError, match=r"fractions of about [0-9,]+ digits"):
        long_run(chain(np.random.default_rng(1).dirichlet(np.full(50, 0.05), 50)), exact=True)


def test_fields_wait_until_they_are_read():
    run = long_run(chain([[0.5, 0.5], [1, 0]]), exact=True)
    assert run.return_times.tolist() == [1.5, 3]
    assert "mean_first_passage" not in vars(run)
    assert pickle.loads(pickle.dumps(run)).mean_first_passage.tolist() == [[0, 2], [1, 0]]


def test_a_huge_number_of_steps_reaches_the_stationary_distribution():
    model = chain([[0.1, 0.2, 0.7], [0.3, 0.6, 0.1], [0.55, 0.35, 0.1]])
    np.testing.assert_allclose(n_step_matrix(model, 10**30), long_run(model).stationary.repeat(3, axis=0))


def test_estimating_a_chain_by_counting():
    assert estimate_chain("abc", ["aabab"]) == MarkovChain("abc", [1, 0, 0], [["1/3", "2/3", 0], [1, 0, 0], [0, 0, 1]])
