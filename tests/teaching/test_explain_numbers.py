"""Explanations of models that emit numbers."""

import math
import re

import pytest

from hmmviz import GaussianHMM, PoissonHMM, backward, forward, viterbi
from hmmviz.algorithms.paths import read_path
from hmmviz.algorithms.terms import TOTAL, Cell
from hmmviz.model.table import Entry
from hmmviz.teaching.arithmetic import arithmetic
from hmmviz.teaching.explain import explain
from hmmviz.teaching.notation import SCALES, Style
from hmmviz.teaching.path_products import path_product
from hmmviz.teaching.sentences import in_words
from hmmviz.teaching.solution import worked_solution
from hmmviz.text.document import plain_text
from hmmviz.text.latex import latex_document
from hmmviz.text.markdown import markdown_document
from hmmviz.text.numbers import in_ascii

STEPS = [[0.9, 0.1], [0.3, 0.7]]
GAUSSIAN = GaussianHMM("ab", [0.5, 0.5], STEPS, means=[0, 3], sds=[1, 2])
POISSON = PoissonHMM("ab", [0.5, 0.5], STEPS, rates=[2, 10])


def line(table, cell):
    return plain_text(arithmetic(explain(table, cell), Style()).parts)


def test_a_density_is_shown_with_its_numbers_in():
    assert line(forward(GAUSSIAN, "1 4"), Cell(1, 1)) == (
        "α1(b) = 0.5 × 0.120985 ≈ 0.0604927, where bb(1) = exp(−(1 − 3)² / (2 × 2²)) / (2 × √(2π)) ≈ 0.120985"
    )
    assert line(forward(GAUSSIAN, "1"), TOTAL).startswith("p(observations) = 0.120985 + 0.0604927")


def test_a_poisson_term_is_shown_with_its_numbers_in():
    assert line(forward(POISSON, "3"), Cell(1, 0)).endswith("where ba(3) = exp(−2) × 2³ / 3! ≈ 0.180447")
    assert line(backward(POISSON, "0 3"), Cell(1, 0)).endswith(", and bb(3) = exp(−10) × 10³ / 3! ≈ 0.00756665")


def evaluated(formula):
    """As a student would type it into a calculator."""
    code = re.sub("×10([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)", lambda power: "e" + in_ascii(power[1]), formula)
    code = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹]+", lambda power: "**" + in_ascii(power[0]), code)
    code = re.sub(r"(\d+)!", r"factorial(\1)", code)
    return eval(code.replace("−", "-").replace("×", "*").replace("√(2π)", "sqrt(2 * pi)"), vars(math).copy())


@pytest.mark.parametrize(
    ("model", "value"),
    [
        (GAUSSIAN.replace(means=[-2.5, 0], sds=[3e-7, 1]), -2.5000004),
        (GAUSSIAN.replace(means=[1_000_000.25, 0]), 1_000_001.5),
        (GAUSSIAN, -1.5),
        (POISSON.replace(rates=[3e-7, 1]), 2),
        (POISSON.replace(rates=[0, 1]), 0),
    ],
)
def test_each_working_evaluates_to_its_number(model, value):
    explanation = explain(forward(model, [value]), Cell(1, 0))
    entry, number = explanation.emission
    assert evaluated(explanation.entries.working(entry)) == pytest.approx(math.exp(number.log), rel=1e-5)


def test_a_missing_number_needs_no_working_and_lights_no_parameter():
    table = forward(GAUSSIAN, "1 ? 4")
    missing = explain(table, Cell(2, 0))
    assert "where" not in line(table, Cell(2, 0)) and "is missing" in in_words(missing)
    assert missing.parameters == {Entry("transitions", 0, 0), Entry("transitions", 1, 0)}
    assert {Entry("emissions", 1, 0), Entry("emissions", 1, 1)} < explain(table, Cell(3, 1)).parameters


def test_a_path_through_numbers():
    assert plain_text(path_product(read_path(POISSON, "a b", "3 ?")).parts) == "0.5 × 0.180447 × 0.1 × 1 ≈ 0.00902235"
    long = read_path(POISSON, "a" * 30, [0] * 30)
    assert plain_text(path_product(long).parts).startswith("0.5 × 0.9²⁹ × 0.135335³⁰ ≈ ")


@pytest.mark.parametrize("scale", SCALES)
def test_a_worked_solution_calls_a_density_a_density(scale):
    steps = {"a": {"a": 0.5, "via": 0.5}, "via": {"b": 1}, "b": {"b": 0.9, "end": 0.1}}
    model = GaussianHMM(["a", "via", "b", "end"], {"a": 1}, steps, means={"a": 0, "b": 3}, sds={"a": 0.1, "b": 2})
    blocks = worked_solution(model, "0 ? 100", style=Style(scale=scale))
    text = markdown_document("Title", blocks)
    assert "the density of the values so far" in text and "symbol" not in text and "nan" not in text
    assert " → ".join(viterbi(model, "0 ? 100").full_path) in text
    assert "U+" not in latex_document("Title", blocks)
