import dataclasses
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from hmmviz import HMM, MarkovChain, ModelError, example, forward
from tests.oracle import awkward_model


def test_dicts_lists_arrays_and_frames_give_one_model():
    rows = [[0.3, 0.7], [1, 0]]
    frame = pd.DataFrame([[0, 1], [0.7, 0.3]], index=["b", "a"], columns=["b", "a"])
    by_name = MarkovChain("ab", {"a": 1}, {"a": {"a": "3/10", "b": "70%"}, "b": {"a": 1}})
    for table in (rows, np.array(rows), frame, pd.DataFrame(rows)):
        assert MarkovChain("ab", [1, 0], table) == by_name


def test_models_are_frozen():
    with pytest.raises(dataclasses.FrozenInstanceError):
        example("lunch").states = ()
    with pytest.raises(ValueError, match="read-only"):
        example("lunch").transitions[0, 0] = 1


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"transitions": [[0.3, 0.8], [0.7, 0.2]]}, "Hungry sums to 1.1.*columns sum to 1"),
        ({"emissions": [[1, 0, 0]]}, "1 rows, but needs 2"),
        ({"initial": {"Sleepy": 1}}, "Sleepy"),
        ({"initial": [2, -1]}, "Start: Hungry.*more than 1"),
        ({"states": ["a", "a"]}, "Two states"),
        ({"symbols": ["a", "?", "c"]}, "missing observation"),
        ({"emissions": {}}, "No state emits"),
        ({"emissions": {"Hungry": {"Soda": 1}}}, "Thirsty → Thirsty form a cycle"),
    ],
)
def test_a_bad_model_names_the_cause(change, cause):
    with pytest.raises(ModelError, match=cause):
        example("lunch").replace(**change)


def test_a_rounded_row_is_used_as_typed():
    model = HMM("a", "xyz", [1], [[1]], [[0.33, 0.33, 0.33]])
    assert forward(model, "x y").probability == pytest.approx(0.1089)


def test_a_silent_self_loop_of_one_is_the_end():
    model = example("birth-life-death")
    assert model.replace(transitions=model.chain.tables["transitions"]) == model


def test_a_notebook_shows_names_as_text():
    html = awkward_model()._repr_html_()
    assert "&lt;b&gt;x" in html and "<b>" not in html and html.count("<table") == 3


def test_importing_the_library_loads_no_interface():
    code = "import sys, hmmviz; print({'streamlit', 'plotly'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
