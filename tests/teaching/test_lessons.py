"""Every number in a lesson's answer is one that the library computes for that step's model."""

import re
from fractions import Fraction

import pytest

import hmmviz
from hmmviz.algorithms.statistics import exact_distribution
from hmmviz.examples import EXAMPLES, load_example
from hmmviz.model.models import as_hmm

STEPS = [step for name in EXAMPLES for step in load_example(name).lesson]


def computed(work):
    model, observations = as_hmm(work.model), work.record.observations
    best, chances, run = (
        hmmviz.viterbi(model, observations),
        hmmviz.posterior(model, observations),
        hmmviz.long_run(model),
    )
    total, truth = hmmviz.forward(model, observations).probability, work.record.true_states(model)
    values = [1, total, total / model.initial.max(), *run.stationary.flat, *run.expected_stays]
    values += [value for table in model.tables.values() for value in table.values.flat]
    if truth is not None:
        values += [len(truth), (best.indices == truth).sum()]
    elif model.has_end:
        lengths = exact_distribution(model, "length", 8192)
        values += [lengths.mean, lengths.deviation]
    elif work.example == "lunch":
        values += [*best.trellis.values.flat, chances.filtered[1, 1], chances.smoothed[1, 1]]
        values += [
            len(hmmviz.best_paths(model, observations, 99)),
            hmmviz.baum_welch(model, observations, 1).model.transitions[0, 1],
        ]
    return values


@pytest.mark.parametrize("step", STEPS, ids=lambda step: step.question[:30])
def test_stated_numbers_are_computed(step):
    values = computed(step.work)
    for number in re.findall(r"(?<!column )(?<![\d.])\d+(?:[./]\d+)?", step.answer):
        slack = 0.5 * 10 ** -len(number.partition(".")[2]) if len(number) > 4 else 1e-9
        assert any(abs(value - Fraction(number)) <= slack for value in values), number


def test_every_example_has_a_source_a_hint_and_a_possible_sequence():
    for example in map(load_example, EXAMPLES):
        assert example.work.source and example.hint
        assert hmmviz.forward(example.work.model, example.work.record.observations).log_probability > -1e4
    assert all(len(load_example(name).lesson) >= 4 for name in EXAMPLES[:5])
