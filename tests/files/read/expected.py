"""The right reading of each saved file."""

import json
from pathlib import Path

import numpy as np

from hmmviz import HMM
from hmmviz.model.observations import decode

SAVED = Path(__file__).parent / "saved"
EXPECTED = json.loads((SAVED / "expected.json").read_text(encoding="utf-8"))


def cases(key):
    return [name for name, expected in EXPECTED.items() if key in expected]


def assert_is(model, expected):
    states = expected.get("states", model.states)
    assert sorted(model.states) == sorted(states)
    order = [model.states.index(state) for state in states]
    assert model.transitions[np.ix_(order, order)].tolist() == expected["transitions"]
    assert model.initial[order].tolist() == expected.get("initial", [1 / len(states)] * len(states))
    assert isinstance(model, HMM) == ("emissions" in expected)
    if "emissions" in expected:
        assert model.emissions[order].tolist() == expected["emissions"]
        assert list(model.symbols) == expected.get("symbols", ["1", "2", "3"])


def sequences_in(work):
    return [decode(work.model.alphabet, record.codes(work.model)) for record in work.sequences]
