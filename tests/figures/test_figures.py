import json

import numpy as np
import pytest

from hmmviz import EXAMPLES, example, forward, sample, viterbi
from hmmviz.algorithms.statistics import exact_distribution, measured
from hmmviz.figures import Size, histogram, state_diagram, trellis_heatmap
from hmmviz.figures.curves import thinned
from hmmviz.figures.geometry import scene_for
from hmmviz.figures.layout import layout_of
from hmmviz.figures.strips import Strip, strips_figure
from hmmviz.model.edits import new_model
from hmmviz.model.models import as_hmm
from tests.oracle import awkward_model, random_model


def texts(figure):
    return [text for trace in figure["data"] for text in trace.get("text", ())]


@pytest.mark.parametrize(
    "model", [*map(example, EXAMPLES), *map(random_model, range(12)), new_model(1, 1), new_model(50, 9, 1)]
)
def test_plotly_accepts_the_figures_of_any_model(model):
    drawn, hmm = sample(model, 20, 6, seed=1), as_hmm(model)
    exact = exact_distribution(hmm, "symbol", 6)
    observations = ["?"] * 3
    for figure in (
        state_diagram(model),
        trellis_heatmap(forward(model, observations)),
        histogram(measured(drawn, "symbol").values, exact),
    ):
        assert len(figure.to_plotly().data) == len(json.loads(json.dumps(figure, allow_nan=False))["data"])


def test_figures_show_their_numbers():
    assert {"0.3", "0.7", "0.8", "0.2", "0.55", "start 0.4"} <= set(texts(state_diagram(example("lunch"))))
    assert {"0.0216", "0.008316"} <= set(texts(trellis_heatmap(viterbi(example("lunch"), "B I S"))))
    assert "70.7%" in texts(trellis_heatmap(forward(example("lunch"), "B I S"), scale="shares"))


@pytest.mark.parametrize("name", EXAMPLES)
def test_no_text_is_empty(name):
    """plotly never draws a point's text again once it has been empty."""
    model = example(name)
    strip = Strip("", np.array([0, 1, 1]), model.states)
    for figure in (state_diagram(model), trellis_heatmap(forward(model, "? ?")), strips_figure([strip], Size())):
        assert texts(figure) and "" not in texts(figure)


def test_names_are_not_markup():
    for figure in (state_diagram(awkward_model(), Size(1400, 900)), trellis_heatmap(forward(awkward_model(), [1, 2]))):
        text = json.dumps(figure)
        assert "&lt;b&gt;x" in text and "<b>x</b>" not in text and "$" not in text


@pytest.mark.parametrize("name", ["splice-site", "profile", "birth-life-death"])
def test_left_to_right_models_read_left_to_right(name):
    places = layout_of(example(name)).places
    assert all(places[i].real < places[j].real for i, j in np.argwhere(example(name).transitions) if i != j)


@pytest.mark.parametrize("states", [*range(1, 13), 50])
def test_nodes_are_apart_and_inside(states):
    scene = scene_for(layout_of(new_model(states, 2)), Size(540, 400), 0)
    gaps = np.abs(scene.centres[:, None] - scene.centres) + 1e9 * np.eye(states)
    assert gaps.min() > 2 * scene.radius and scene.is_inside(scene.centres, scene.radius).all()
    assert scene.radius >= (15 if states <= 12 else 4)


def test_thinning_keeps_a_lone_peak():
    values = np.zeros(100_000)
    values[54_321] = 1
    x, y = thinned(np.arange(100_000), values)
    assert len(x) <= 1100 and x[y.argmax()] == 54_321
