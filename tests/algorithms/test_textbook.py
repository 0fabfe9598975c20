"""The compiled algorithms, held to the book's."""

import ast
import inspect
from fractions import Fraction

import numpy as np
import pytest

from hmmviz import HMM, backward, baum_welch, example, forward, path_probability, posterior, viterbi
from hmmviz.algorithms import textbook


def random_case(seed):
    """Asymmetric tables, some with zeros, and a sequence that each can emit."""
    rng = np.random.default_rng(seed)
    # Several sizes have code of their own, so each is met with zeros and without.
    states, symbols = seed // 2 % 12 + 1, rng.integers(2, 6)
    steps = rng.random((states, states)) * (rng.random((states, states)) > seed % 2 * 0.6) + np.eye(states) / 10
    steps /= steps.sum(axis=1, keepdims=True)
    tables = rng.dirichlet(np.ones(states)), steps, rng.dirichlet(np.ones(symbols), states)
    model = HMM([f"s{n}" for n in range(states)], "abcde"[:symbols], *tables)
    return model, tables, rng.integers(symbols, size=rng.integers(1, 60))


@pytest.mark.parametrize("seed", range(30))
def test_the_kernels_agree_with_the_book(seed):
    model, (initial, transitions, emissions), codes = random_case(seed)
    observations = [model.symbols[code] for code in codes]
    alpha = textbook.forward(initial, transitions, emissions, codes)
    beta = textbook.backward(transitions, emissions, codes)
    np.testing.assert_allclose(forward(model, observations).values, alpha, rtol=1e-10)
    np.testing.assert_allclose(backward(model, observations).values, beta, rtol=1e-10)
    np.testing.assert_allclose(posterior(model, observations).smoothed, alpha * beta / alpha[-1].sum(), rtol=1e-10)

    path, delta = textbook.viterbi(initial, transitions, emissions, codes)
    best = viterbi(model, observations)
    names = [model.states[state] for state in path]
    np.testing.assert_allclose(best.trellis.values, delta, rtol=1e-10)
    assert path_probability(model, names, observations) == pytest.approx(best.probability, rel=1e-10, abs=0)
    assert best.tied or best.path == names

    trained = baum_welch(model, [observations], max_iterations=1).model
    stepped = textbook.baum_welch_step(initial, transitions, emissions, codes)
    for table, expected in zip((trained.initial, trained.transitions, trained.emissions), stepped):
        np.testing.assert_allclose(table, expected, rtol=1e-9)


def test_the_book_works_in_fractions():
    (initial,), transitions, emissions = (np.array(table.rows()) for table in example("lunch").tables.values())
    codes = np.array([example("lunch").symbols.index(name) for name in ("Burger", "Ice-cream", "Soda")])
    assert textbook.forward(initial, transitions, emissions, codes)[-1].sum() == Fraction("0.025176")
    assert textbook.viterbi(initial, transitions, emissions, codes)[1][-1].max() == Fraction("0.008316")


def test_it_imports_only_numpy():
    nodes = list(ast.walk(ast.parse(inspect.getsource(textbook))))
    modules = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    modules |= {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    assert modules == {"numpy"}
